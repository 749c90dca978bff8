"""The picture of a network: its words, their labels and their edges."""

import unicodedata
from typing import Any

import numpy as np

from ..networks.louvain import louvain
from ..networks.rows import Estimate
from .network_layout import WIDTH, curve, layout

MOST_WORDS, MOST_EDGES = 250, 1_500
LONGEST_LINE = 18
# Dark enough for text on white. The last is for communities past the tenth.
COLOURS = "#0b62a4 #b8500a #1b7a3d #b0245e #6a44a8 #7d6200 #00757d #c22a22 #5c6e12 #7a4a32 #4a5563"


def picture(net: Estimate, seed: int) -> dict[str, Any] | None:
    """The commonest words that have an edge, and the edges among them."""
    n, (a, b, _) = len(net.words), net.edges
    counts = np.bincount(net.walks.nodes, minlength=n)
    degrees = np.bincount(np.r_[a, b], minlength=n)
    ranked = np.argsort(-counts, kind="stable")
    shown = np.sort(ranked[degrees[ranked] > 0][:MOST_WORDS])
    if not len(shown):
        return None
    communities = louvain(net.edges, n, seed)[0][shown]
    among = np.isin(a, shown) & np.isin(b, shown)
    a, b = shown.searchsorted(a[among]), shown.searchsorted(b[among])
    points, cell, height = layout(len(shown), a, b, communities)
    ranks = np.argsort(np.argsort(-np.bincount(communities), kind="stable"))[communities]
    colours = np.take(COLOURS.split(), ranks, mode="clip")
    # Where edges would hide the words, the shortest are drawn.
    drawn = np.argsort(np.argsort(np.hypot(*(points[a] - points[b]).T), kind="stable")) < MOST_EDGES
    within = communities[a] == communities[b]
    sizes = min(cell / 6.6, 20) * (1 + 0.3 * np.sqrt(counts[shown] / max(counts.max(), 1)))
    labels = [_label(net.words[node], size, cell - 4) for node, size in zip(shown, sizes)]
    boxes = np.array([[*label["box"].values()] for label in labels])
    curves = np.array([curve(points, boxes, u, v) for u, v in zip(a[drawn], b[drawn])], object)
    ends, within, words = (a[drawn], b[drawn]), within[drawn], []
    for k, node in enumerate(shown):
        own = (a == k) | (b == k)
        neighbours = [net.words[other] for other in shown[(a + b - k)[own]]]
        facts = {"word": net.words[node], "count": counts[node], "neighbours": neighbours}
        place = {"x": round(points[k, 0], 1), "y": round(points[k, 1], 1), "colour": colours[k]}
        edges = "".join(curves[(ends[0] == k) | (ends[1] == k)])
        words.append(facts | place | labels[k] | {"edges": edges})
    return {
        "width": WIDTH,
        "height": round(height),
        "words": words,
        "within": {
            c: "".join(curves[within & (colours[ends[0]] == c)]) for c in sorted({*colours})
        },
        "across": "".join(curves[~within]),
        "n_linked": int(np.count_nonzero(degrees)),
        "n_drawn": int(drawn.sum()),
        "lone": [net.words[node] for node in ranked[degrees[ranked] == 0]],
    }


def _ems(text: str) -> float:
    """About how wide a text is. The page holds it to that, whatever the font."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    narrow, broad = (sum(map(text.count, letters)) for letters in ("iljtfr -'", "mw"))
    return 0.57 * len(text) + 0.45 * wide - 0.24 * narrow + 0.3 * broad


def _label(word: str, size: float, room: float) -> dict[str, Any]:
    """On one line or two, and smaller where it must be."""
    lines, breaks = [word], [k + 1 for k, letter in enumerate(word[:-1]) if letter in " -"]
    if breaks and _ems(word) * size > room - 8:
        middle = min(breaks, key=lambda k: abs(2 * k - len(word)))
        lines, size = [word[:middle].strip(), word[middle:]], min(size, room / 6)
    lines = [line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…" for line in lines]
    size = min(size, (room - 8) / max(map(_ems, lines)))
    widths = [round(_ems(line) * size, 1) for line in lines]
    box = {"width": max(widths) + 8, "height": round(size * (1.05 * len(lines) + 0.4), 1)}
    return {"lines": list(zip(lines, widths)), "size": round(size, 1), "box": box}
