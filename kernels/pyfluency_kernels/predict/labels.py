"""A covariate that a host gives as text, read as a table's cell is."""

import math

import numpy as np

from ..arrays import U8, as_int
from ..jit import kernel
from ..lexicon import FNV_BASIS, FNV_PRIME
from ..parts import open_part
from ..strings import Strings, count_strings
from ..text.tokens import Folding, fold_wide
from .parts import Predictor

# "none" is not among them, being a real answer to questions such as which medication.
BLANKS = (
    "",
    "na",
    "n/a",
    "#n/a",
    "#nv",
    "#n/d",
    "nan",
    "<na>",
    "null",
    "?",
    "-",
    "--",
    "–",
    "—",
    ".",
)
UNKNOWN = -math.inf
SPACE, PLUS, MINUS, POINT, ZERO, NINE = b" +-.09"
LAST_CASED = 0x1F000


def case_folding() -> Folding:
    """`str.casefold` as a table, with a plain space for every other."""
    characters = [*map(chr, range(LAST_CASED))]
    folds = [" " if each.isspace() else each.casefold() for each in characters]
    points = [point for point in range(128, LAST_CASED) if folds[point] != characters[point]]
    texts = [folds[point].encode() for point in points]
    return Folding(
        np.array([*map(ord, folds[:128])], np.uint8),
        np.array(points, np.uint32),
        np.cumsum([0, *map(len, texts)], dtype=np.uint32),
        np.frombuffer(b"".join(texts), np.uint8),
    )


@kernel
def label_key(cases: Folding, text: U8, spare: U8) -> np.uint64:
    """Equal for labels that differ only in case and spacing. `spare` takes one character's fold."""
    key, at, spaced = FNV_BASIS, as_int(0), False
    while at < len(text):
        width, length, spare[0] = as_int(1), as_int(1), cases.ascii[text[at] & 127]
        if text[at] > 127:
            width, length = fold_wide(cases, text, at, len(text), spare, as_int(0))
        at += width
        if spare[0] == SPACE:
            spaced = key != FNV_BASIS
            continue
        key, spaced = (key ^ np.uint64(SPACE)) * FNV_PRIME if spaced else key, False
        for i in range(length):
            key = (key ^ np.uint64(spare[i])) * FNV_PRIME
    return key


@kernel
def plain_number(text: U8) -> float:
    """The value of digits with at most a sign and a decimal point, or else NaN."""
    start, end = 0, len(text)
    while start < end and text[start] <= SPACE:
        start += 1
    while start < end and text[end - 1] <= SPACE:
        end -= 1
    value, scale, digits, pointed = 0.0, 1.0, 0, False
    for i in range(start, end):
        if ZERO <= text[i] <= NINE:
            value, digits = 10 * value + (as_int(text[i]) - ZERO), digits + 1
            scale *= 10 if pointed else 1
        elif text[i] == POINT and not pointed:
            pointed = True
        elif i == start and text[i] in (PLUS, MINUS):
            scale = -1.0 if text[i] == MINUS else 1.0
        else:
            return math.nan
    return value / scale if digits else math.nan


@kernel
def find_label(cases: Folding, labels: Strings, text: U8, number: float, spare: U8) -> int:
    """The first label that is this text or this number, or -1."""
    key = label_key(cases, text, spare)
    for i in range(len(labels.starts) - 1):
        own = labels.text[as_int(labels.starts[i]) : as_int(labels.starts[i + 1]) - 1]
        if plain_number(own) == number or (len(text) and label_key(cases, own, spare) == key):
            return i
    return -1


@kernel
def covariate_value(
    model: U8,
    predictor: Predictor,
    covariate: int,
    cases: Folding,
    text: U8,
    number: float,
    spare: U8,
) -> float:
    """A covariate's number or level, given as `text` or else as `number`; or UNKNOWN."""
    link = predictor.levels[covariate]
    if count_strings(model, link) < 0:
        return UNKNOWN if math.isnan(number) else number
    level = find_label(cases, open_part(model, link, Strings), text, number, spare)
    lenient = covariate < len(predictor.lenient) and predictor.lenient[covariate] != 0
    return float(level) if level >= 0 else math.nan if lenient else UNKNOWN
