"""What a task knows of words, and the scratch in which one list's text is read."""

from typing import NamedTuple

from .. import status
from ..arrays import I32, U8, U32, U64
from ..jit import inlined
from ..lexicon import Dictionary, Lexicon
from ..model import Task
from ..parts import carve, open_part, scratch_bytes
from ..status import MAX_TOKENS
from ..words import Words
from .clues import Clues
from .judging import MAX_SUBCATEGORIES
from .spelling import LONGEST_SPELLING, Spellings
from .tagger import REACH, Line, Tagger
from .tokens import LONGEST_FOLD, Tokens


class Vocabulary(NamedTuple):
    """`clues` and `tagger` are empty in a task that has none."""

    lexicon: Lexicon
    dictionary: Dictionary
    spellings: Spellings
    clues: Clues
    tagger: Tagger


class Names(NamedTuple):
    """Name `k` is tokens `first[k]` to `first[k + 1]`. Fillers and talk are names too."""

    first: I32
    meaning: I32  # 0 if it is no word at all
    kind: U64  # the key of a word joined on before the entry ("redsquirrel"), or 0


class Tags(NamedTuple):
    """For each token: what the tagger knows of it, the marks before it, and if it is set apart."""

    word: U32
    gap: U8
    apart: U8


class Tallies(NamedTuple):
    """Scratch at STATES_AT, an item for each response."""

    lengths: I32
    marks: U32


class Reading(NamedTuple):
    folded: U8
    tokens: Tokens
    names: Names
    tags: Tags
    line: Line
    distances: I32


LINE_LENGTH = MAX_TOKENS + 2 * REACH
NAMES_AT = scratch_bytes(Tokens, MAX_TOKENS + 1)
TAGS_AT = NAMES_AT + scratch_bytes(Names, MAX_TOKENS + 1)
LINE_AT = TAGS_AT + scratch_bytes(Tags, MAX_TOKENS + 1)
ASIDES_AT = LINE_AT + scratch_bytes(Line, LINE_LENGTH)
FOLDED_AT = ASIDES_AT + scratch_bytes(Words, status.MAX_RESPONSES)
STATES_AT = FOLDED_AT + LONGEST_FOLD // 2 * status.MAX_LIST_BYTES + 8
READING_BYTES = STATES_AT + MAX_SUBCATEGORIES


@inlined
def open_reading(scratch: U8) -> Reading:
    return Reading(
        scratch[FOLDED_AT:STATES_AT],
        carve(scratch, 0, Tokens, MAX_TOKENS + 1),
        carve(scratch, NAMES_AT, Names, MAX_TOKENS + 1),
        carve(scratch, TAGS_AT, Tags, MAX_TOKENS + 1),
        carve(scratch, LINE_AT, Line, LINE_LENGTH),
        carve(scratch, STATES_AT, Tallies, 3 * (LONGEST_SPELLING + 1)).lengths,
    )


@inlined
def open_vocabulary(model: U8, task: Task, with_talk: bool) -> Vocabulary:
    dictionary = open_part(model, task.dictionary, Dictionary)
    lexicon = open_part(model, task.lexicon, Lexicon)
    clues = Clues(dictionary.fingerprints[:0], dictionary.fingerprints[:0])
    if task.clues >= 0:
        clues = open_part(model, task.clues, Clues)
    tagger = Tagger(lexicon.keys[:0], lexicon.meanings[:0], lexicon.excluded[:0], lexicon.same_as)
    if task.tagger >= 0 and with_talk:
        tagger = open_part(model, task.tagger, Tagger)
    spellings = open_part(model, task.spellings, Spellings)
    return Vocabulary(lexicon, dictionary, spellings, clues, tagger)
