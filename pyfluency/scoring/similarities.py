"""What a task knows of its entries, as matrices. An entry of -1 is unknown, and gives NaN."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F64, I64, U8
from pyfluency_kernels.jit import routine
from pyfluency_kernels.measures.semantic import PATH_SIMILARITY, RELATEDNESS_STEPS
from pyfluency_kernels.measures.sounds import MAX_PHONEMES
from pyfluency_kernels.model import Task
from pyfluency_kernels.strings import read_strings

from .task import TaskEngine


def members(engine: TaskEngine) -> I64:
    """The entries that earn credit, with one for those that the rules merge."""
    lexicon = engine.part.lexicon
    return np.unique(lexicon.same_as[lexicon.excluded == 0]).astype(np.int64)


def entries_of(engine: TaskEngine, names: Sequence[str | None]) -> I64:
    found = pc.index_in(pa.array(names, pa.string()), engine.labels.words)
    return found.fill_null(-1).to_numpy().astype(np.int64)


def _padded(values: F64, entries: I64, unknown: float) -> F64:
    """`values[entries]`, where a table may be shorter than the lexicon."""
    padded = np.concatenate([values, np.full((1, *values.shape[1:]), unknown)])
    return padded[np.minimum(entries, len(values))]


def frequencies(task: Task, entries: I64) -> F64:
    names = read_strings(task.properties.names) if task.properties else []
    if "frequency" not in names:
        return np.full(len(entries), np.nan)
    values = task.properties.values.reshape(len(names), -1)[names.index("frequency")]
    return _padded(values, entries, np.nan)


def semantic(task: Task, rows: I64, columns: I64) -> F64:
    """The cosines behind the measures of the group `similarity`."""
    if not task.similarity or not task.similarity.dimensions:
        return np.full((len(rows), len(columns)), np.nan)
    vectors = task.similarity.vectors.reshape(-1, task.similarity.dimensions)
    scales = np.where(task.similarity.inverse_lengths > 0, task.similarity.inverse_lengths, np.nan)
    dots = _padded(vectors, rows, 0.0) @ _padded(vectors, columns, 0.0).T
    return dots * np.outer(_padded(scales, rows, np.nan), _padded(scales, columns, np.nan))


def phonological(task: Task, rows: I64, columns: I64) -> F64:
    """1 - the edit distance of two pronunciations / the length of the longer."""
    if not task.sounds:
        return np.full((len(rows), len(columns)), np.nan)
    starts = task.sounds.starts.astype(np.int64)
    spans = np.column_stack([starts[:-1], starts[1:]])
    left, right = (_padded(spans, each, 0).astype(np.int64) for each in (rows, columns))
    return _sound_matrix(task.sounds.phonemes.copy(), left, right)


@routine
def _sound_matrix(phonemes: U8, rows: I64, columns: I64) -> F64:
    """Each row of `rows` and `columns` is where a word's phonemes start and end."""
    matrix, edits = np.empty((len(rows), len(columns))), np.empty(MAX_PHONEMES + 1, np.int64)
    for a in range(len(rows)):
        start, length = rows[a, 0], rows[a, 1] - rows[a, 0]
        for b in range(len(columns)):
            other = columns[b, 1] - columns[b, 0]
            for i in range(length + 1):
                edits[i] = i
            for j in range(other):
                phoneme, corner, latest = phonemes[columns[b, 0] + j], j, j + 1
                for i in range(length):
                    swapped, corner = corner + (phonemes[start + i] != phoneme), edits[i + 1]
                    latest = edits[i + 1] = min(swapped, min(corner, latest) + 1)
            matrix[a, b] = 1 - edits[length] / max(length, other) if length and other else np.nan
    return matrix


def _pair_bytes(task: Task, rows: I64, columns: I64, offset: int) -> U8:
    found = np.zeros((len(rows), len(columns)), np.uint8)
    if task.similarity:
        high, low = np.maximum.outer(rows, columns), np.minimum.outer(rows, columns)
        known = (low >= 0) & (high < task.similarity.n_paired)
        found[known] = task.similarity.pairs[(high * (high + 1) + 2 * low)[known] + offset]
    return found


def path(task: Task, rows: I64, columns: I64) -> F64:
    """What `cumulative_similarity` averages."""
    nodes = _pair_bytes(task, rows, columns, 0)
    return np.where(nodes > 0, PATH_SIMILARITY[nodes], np.nan)


def relatedness(task: Task, rows: I64, columns: I64) -> F64:
    """What `cumulative_relatedness` averages."""
    steps = _pair_bytes(task, rows, columns, 1)
    return np.where(steps > 0, (steps - 1.0) / RELATEDNESS_STEPS, np.nan)


KINDS = {kind.__name__: kind for kind in (semantic, phonological, path, relatedness)}
