"""Where each word of a network is drawn. Words get cells of a grid, so that no two can overlap."""

import math
from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64, I64

WIDTH = 1000
CELLS_PER_WORD = 1.45
FEWEST_COLUMNS, MOST_COLUMNS = 5, 12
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
