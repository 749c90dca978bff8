"""Where each word of a network is drawn. Words get cells of a grid, so that no two can overlap."""

import math
from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64, I64

WIDTH = 1000
CELLS_PER_WORD = 1.45
FEWEST_COLUMNS, MOST_COLUMNS = 5, 12
BENDS = np.array([0.1, -0.1, 0.22, -0.22, 0.36, -0.36, 0.5, -0.5])
ACROSS = 2.5  # the length of an edge between communities, where one within is 1


class Layout(NamedTuple):
    points: F64  # [word, x or y]
    cell_width: float
    height: float


def layout(n: int, a: I64, b: I64, communities: I64) -> Layout:
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    columns = int(np.clip(round(math.sqrt(n) * 0.9) + 2, FEWEST_COLUMNS, MOST_COLUMNS))
    rows = max(math.ceil(n * CELLS_PER_WORD / (columns - 0.5)), 2)
    width = WIDTH / columns
    height = width * (0.5 if n > 60 else 0.6)
    # Every other row is shifted by half a cell, as bricks are.
    cells = np.array(
        [
            ((column + 0.5 + row % 2 / 2) * width, (row + 0.5) * height)
            for row in range(rows)
            for column in range(columns - row % 2)
        ]
    )
    points = _stress(n, a, b, np.where(communities[a] == communities[b], 1.0, ACROSS))
    spread = np.maximum(points.std(axis=0), 1e-9)
    points = (points - points.mean(axis=0)) / spread * cells.std(axis=0) + cells.mean(axis=0)
    chosen = linear_sum_assignment(cdist(points, cells, "sqeuclidean"))[1]
    return Layout(cells[chosen], width, rows * height)


def curve(points: F64, boxes: F64, u: int, v: int) -> str:
    """An SVG path between two words, bent to pass behind as few of the others as it can."""
    start, end = points[u], points[v]
    controls = (start + end) / 2 + BENDS[:, None] * (end - start)[::-1] * (-1, 1)
    t = np.linspace(0.05, 0.95, 16)[:, None, None]
    along = (1 - t) ** 2 * start + 2 * t * (1 - t) * controls + t**2 * end
    low, high = points - boxes / 2 - 4, points + boxes / 2 + 4
    near = ((high > along.min(axis=(0, 1))) & (low < along.max(axis=(0, 1)))).all(axis=1)
    near[[u, v]] = False
    x, y = along[..., :1], along[..., 1:]
    hidden = (x > low[near, 0]) & (x < high[near, 0]) & (y > low[near, 1]) & (y < high[near, 1])
    outside = ((along < 0) | (along > high.max(axis=0))).any(axis=(0, 2))
    control = controls[np.argmin(hidden.any(axis=0).sum(axis=1) + 9 * outside + 2 * abs(BENDS))]
    return "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*start, *control, *end)


def _stress(n: int, a: I64, b: I64, lengths: F64) -> F64:
    """Points whose distances are near those along the edges, by stress majorization."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import shortest_path
    from scipy.spatial.distance import cdist

    wanted = shortest_path(coo_array((lengths, (a, b)), (n, n)).tocsr(), directed=False)
    wanted = np.minimum(wanted, wanted[np.isfinite(wanted)].max() + 1)
    weights = np.divide(1, wanted**2, out=np.zeros((n, n)), where=wanted > 0)
    solver = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    squares = wanted**2 - (wanted**2).mean(axis=0)
    values, vectors = np.linalg.eigh(squares.mean(axis=1)[:, None] - squares)
    points = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]) / 2)
    points += np.random.default_rng(0).normal(0, 0.01, points.shape)
    for _ in range(100):
        pulls = weights * wanted / np.maximum(cdist(points, points), 1e-9)
        points = solver @ (pulls.sum(axis=1)[:, None] * points - pulls @ points)
    return points
