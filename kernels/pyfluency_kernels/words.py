"""What the text kernel hands to the measures, and to users as the audit trail."""

from typing import NamedTuple

from .arrays import F64, I32, U8, U64

# An aside is a stretch of talk. It is no response.
STATUSES = ("correct", "repetition", "intrusion", "unrecognized", "aside")
CORRECT, REPETITION, INTRUSION, UNRECOGNIZED, ASIDE = range(5)

# Why a response was not taken as typed. Model files hold these numbers, so add at the end.
REASONS = (
    "",
    "inflection",
    "alias",
    "spelling file",
    "spelling corrected",
    "modifier dropped",
    "kind of",
    "override",
    "mythical",
    "extinct",
    "brand",
    "sex or age form",
    "superordinate",
    "wrong letter",
    "proper noun",
    "number",
    "same root",
    "first word decides",
    "sounds alike",
    "may be two",
    "compound",
)
(
    AS_TYPED,
    INFLECTION,
    ALIAS,
    SPELLING_FILE,
    SPELLING,
    MODIFIED,
    KIND_OF,
    OVERRIDE,
    MYTHICAL,
    EXTINCT,
    BRAND,
    FORM,
    SUPERORDINATE,
    WRONG_LETTER,
    PROPER_NOUN,
    NUMBER,
    SAME_ROOT,
    FIRST_WORD,
    SOUND_ALIKE,
    MAY_BE_TWO,
    COMPOUND,
) = range(len(REASONS))

CONTINUES, SWITCHES, UNDECIDED = range(3)
NO_LANGUAGE = 255


class Words(NamedTuple):
    """An item for each response of a list, in spoken order."""

    entry: I32  # -1 outside the lexicon
    status: U8
    reason: U8
    identity: U64  # equal for responses that name the same thing
    first: I32  # the first response with this identity
    subcategories: U64  # a mask, in which two responses of a list share a bit for each in common
    onset: F64
    cluster_start: I32  # where the first cluster that holds it starts; -1 if none does
    switch: U8
    drop_switch: U8
    delta_switch: U8
    slope_switch: U8
    item: I32  # the input string in which the response starts
    start: I32  # its bytes in the input text
    end: I32
    token: I32  # its first token
    language: U8  # among the task's, or NO_LANGUAGE


class Correct(NamedTuple):
    """The correct responses. Several kinds of one entry ("blue heron", "grey heron") count once."""

    entries: I32
    positions: I32
    subcategories: U64
