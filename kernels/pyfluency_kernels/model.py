"""The root of a model file, and its tasks."""

from typing import NamedTuple

from .arrays import U8
from .parts import NO_ITEMS, Link, Links, part


@part("TASK")
class Task(NamedTuple):
    """All that the scores of one task depend on.

    A row of its scores holds the first `n_measures` declared measures, then the mean of each
    property, then the ICA scores.
    """

    name: Link
    score_names: Link
    n_measures: int
    folding: Link
    lexicon: Link
    dictionary: Link
    spellings: Link
    similarity: Link
    sounds: Link
    properties: Link
    projection: Link
    norms: Link
    clustering: int
    literal: int
    time_limit: float
    clues: Link = None
    trained_seconds: float = 0.0
    reviewed: int = 0
    tagger: Link = None
    languages: Link = None
    n_languages: int = 0
    categories: Link = None
    meaning: Link = None
    change: Link = None
    totals: Link = None
    masks: Link = None


@part("MODL")
class Root(NamedTuple):
    card: U8
    tasks: Links
    predictor: Link
    notices: U8 = NO_ITEMS
