"""Telling a file that needs a newer library from a damaged one."""

from . import status
from .arrays import U8, as_int
from .declarations import N_MEASURES
from .jit import kernel
from .lexicon import N_REASONS, Lexicon, reason_of
from .measures.clusters import STATIC
from .model import Task
from .parts import HEADER_WORDS, PARTS_WORD, TAG_BITS, is_part, open_part, word_at
from .predict.parts import FIRST, Features
from .predict.pmkl import GAUSSIAN, MultipleKernels


@kernel
def any_above(values: U8, last: int) -> bool:
    for value in values:
        if value > last:
            return True
    return False


@kernel
def has_newer_value(model: U8, i: int) -> bool:
    """Whether a field that chooses from a list goes past the end of this library's list."""
    if is_part(model, i, Task):
        task = open_part(model, i, Task)
        return task.n_measures > N_MEASURES or task.clustering > STATIC
    if is_part(model, i, Lexicon):
        lexicon = open_part(model, i, Lexicon)
        for meaning in lexicon.meanings:
            if reason_of(as_int(meaning)) >= N_REASONS:
                return True
        return any_above(lexicon.excluded, as_int(N_REASONS - 1))
    if is_part(model, i, Features):
        return any_above(open_part(model, i, Features).spans, as_int(FIRST))
    if is_part(model, i, MultipleKernels):
        return any_above(open_part(model, i, MultipleKernels).kinds, as_int(GAUSSIAN))
    return False


@kernel
def check_kinds(model: U8, shapes: tuple[tuple[int, int, int], ...]) -> int:
    """Check each part against `shapes`: the tag and the fewest and most fields of each kind.

    After OK, `open_part` stays inside the file.
    """
    code = status.OK
    for i in range(word_at(model, PARTS_WORD)):
        word, fewest, most = word_at(model, HEADER_WORDS + 2 * i), -1, -1
        for shape in shapes:
            if shape[0] == word & TAG_BITS:
                fewest, most = shape[1:]
        if word >> 32 < fewest:
            code = status.MODEL_MALFORMED
        elif word >> 32 > most or has_newer_value(model, i):
            return status.MODEL_TOO_NEW
    return code
