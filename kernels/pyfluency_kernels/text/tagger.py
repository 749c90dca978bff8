"""The network that tells talk from responses, by the words around each. It uses only integers."""

from typing import NamedTuple

import numpy as np

from ..arrays import I32, U8, U16, U32, U64
from ..jit import inlined, kernel
from ..parts import part

# What is known of a word: its class in the low bits, and then these. A language's marks.txt
# explains them.
CLASS_BITS = 12
CLAUSE, FUNCTION, HESITATION, SHORTHAND, PROPER, PARTICIPANT, EXAMINER, SPEAKER, LINKING = (
    1 << CLASS_BITS + bit for bit in range(9)
)
# These spare a search: the word is in the dictionary; it is the rarest of a note's phrase.
KNOWN, NOTED = LINKING << 1, LINKING << 2
# Where nouns come first: it is such a noun; it describes the one before it; it joins on more.
LEADS, FOLLOWS, LINK = LINKING << 3, LINKING << 4, LINKING << 5
GLOSSED = LINKING << 6  # a name in a language that the network was not trained on

# A token's shape joins what it is to the task, what comes before it, and the kind of task.
EDGE, NO_WORD, OTHER_WORD, DESCRIPTIVE, MEMBER, SAID_BEFORE, REJECTED, CONTINUED = range(8)
NO_BREAK, AFTER_HESITATION, AFTER_COMMA, AFTER_STOP, AFTER_QUESTION = range(5)
N_KINDS, N_BREAKS = 8, 5
N_SHAPES = 2 * N_KINDS * N_BREAKS

REACH, N_UNITS = 4, 32
WINDOW = 2 * REACH + 1
ROW_BYTES = WINDOW * N_UNITS


@part("TALK", shared=True)
class Tagger(NamedTuple):
    """A table of words, like a lexicon's, and a network with one hidden layer.

    `weights` is [row, place in the window, unit], with a row for each shape and then each class.
    `units` has each unit's bias, then each one's output weight, then the output's bias.
    """

    keys: U64
    meanings: U32
    weights: U8
    units: I32


class Line(NamedTuple):
    """The tokens that the network reads, with REACH places of EDGE at either end."""

    name: I32  # the name that starts here, or -1
    shape: U16
    word: U16


@kernel
def valid_tagger(model: U8, tagger: Tagger) -> bool:
    slots, n_classes = len(tagger.keys), len(tagger.weights) // ROW_BYTES - N_SHAPES
    for word in tagger.meanings:
        if word % (1 << CLASS_BITS) >= n_classes:
            return False
    whole = slots > 0 and not slots & (slots - 1) and len(tagger.meanings) == slots
    return whole and len(tagger.units) == 2 * N_UNITS + 1


@inlined
def shape_of(kind: int, before: int, open_class: bool) -> int:
    return (open_class * N_BREAKS + before) * N_KINDS + kind


@kernel
def is_talk(tagger: Tagger, line: Line, at: int) -> bool:
    """Whether sum(output × max(0, bias + the weights of the window's shapes and classes)) > 0."""
    weights, units, first = tagger.weights, tagger.units, np.uint64(at - REACH)
    total = np.int32(units[2 * N_UNITS])
    for unit in range(np.uint64(N_UNITS)):
        # Narrow types and no stores let the compiler do many units at once.
        gathered = np.uint16(0)
        for place in range(np.uint64(WINDOW)):
            column = place * np.uint64(N_UNITS) + unit
            shape = line.shape[first + place] * np.uint64(ROW_BYTES) + column
            word = (line.word[first + place] + np.uint64(N_SHAPES)) * np.uint64(ROW_BYTES) + column
            gathered = np.uint16(gathered + weights[shape] + weights[word])
        active = max(np.int32(0), np.int32(units[unit] + np.int32(gathered)))
        total = np.int32(total + np.int32(active * units[np.uint64(N_UNITS) + unit]))
    return bool(total > 0)
