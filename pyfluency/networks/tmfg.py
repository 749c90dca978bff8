"""SemNeT's network: the triangulated maximally filtered graph (TMFG) of cosines between words."""

import numpy as np

from pyfluency_kernels.arrays import F64, I64
from pyfluency_kernels.jit import routine, step

from .walks import Edges, Walks

FEWEST_WORDS = 4
TIED = 1e-12


def tmfg(walks: Walks) -> Edges:
    """The weight is the cosine: the people who said both / the root of the two words' counts."""
    shared = walks.by_person().together()
    cosines = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()))
    a, b = triangulated(cosines)
    return Edges.between(a[cosines[a, b] > 0], b[cosines[a, b] > 0], cosines)


def triangulated(similarity: F64) -> tuple[I64, I64]:
    """3n - 6 edges, grown from the four words with the most similarity above the mean."""
    n = len(similarity)
    if n < FEWEST_WORDS:
        a, b = np.triu_indices(n, 1)
        return a, b
    strengths = (similarity * (similarity > similarity.mean())).sum(axis=1).round(10)
    first = np.argsort(-strengths, kind="stable")[:4]
    faces, ends = np.zeros((2 * n - 4, 3), np.int64), np.zeros((2, 3 * n - 6), np.int64)
    faces[:4] = first[[[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]]
    ends[:, :6] = first[[[0, 0, 0, 1, 1, 2], [1, 2, 3, 2, 3, 3]]]
    unused = np.delete(np.arange(n), first)
    _grow(similarity, unused, faces, np.full(len(faces), -1), np.zeros(len(faces)), ends)
    return ends[0], ends[1]


@step
def _best_word(similarity: F64, face: I64, unused: I64) -> tuple[int, float]:
    x, y, z = similarity[face[0]], similarity[face[1]], similarity[face[2]]
    best, most = -1, -np.inf
    for word in unused:
        gain = x[np.uint64(word)] + y[np.uint64(word)] + z[np.uint64(word)]
        if gain > most + TIED:
            best, most = word, gain
    return best, most


@routine
def _grow(similarity: F64, unused: I64, faces: I64, best: I64, gains: F64, ends: I64) -> None:
    """Put words into faces, the best pair first. Ties go to the first face, then the first word.

    A face whose best word has gone keeps its old gain, as a bound, until that bound leads.
    """
    n_faces, n_edges = 4, 6
    for face in range(n_faces):
        gains[face] = np.inf
    for left in range(len(unused), 0, -1):
        chosen, most = 0, -np.inf
        for face in range(n_faces):
            if gains[face] > most + TIED:
                if best[face] < 0:
                    best[face], gains[face] = _best_word(similarity, faces[face], unused[:left])
                if gains[face] > most + TIED:
                    chosen, most = face, gains[face]
        word, x, y, z = best[chosen], faces[chosen, 0], faces[chosen, 1], faces[chosen, 2]
        for k in range(3):
            ends[0, n_edges + k], ends[1, n_edges + k] = faces[chosen, k], word
        for face, a, b in ((chosen, x, y), (n_faces, x, z), (n_faces + 1, y, z)):
            faces[face, 0], faces[face, 1], faces[face, 2], gains[face] = a, b, word, np.inf
        n_faces, n_edges = n_faces + 2, n_edges + 3
        for face in range(n_faces):
            best[face] = -1 if best[face] == word else best[face]
        for k in range(left - 1):
            unused[k] = unused[k + (unused[k] >= word)]
