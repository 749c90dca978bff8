"""The tagger of English talk, as a part of a model."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from pyfluency_kernels.arrays import I32, U8
from pyfluency_kernels.text import tagger
from pyfluency_kernels.text.tagger import Tagger

from .keys import key_table
from .language import english_words, marked_words
from .sources import DATA

TRAINED = DATA / "english" / "tagger.npz"
MARKS = {
    "clause": tagger.CLAUSE | tagger.FUNCTION,
    "function": tagger.FUNCTION,
    "linking": tagger.LINKING,
    "hesitation": tagger.HESITATION,
    "shorthand": tagger.SHORTHAND,
    "participant": tagger.PARTICIPANT,
    "examiner": tagger.EXAMINER,
    "speaker": tagger.SPEAKER,
}


@cache
def english_tagger() -> Tagger:
    with np.load(TRAINED) as trained:
        words = dict(zip(trained["words"].tobytes().decode().split(), trained["classes"].tolist()))
        return tagger_part(words, trained["weights"], trained["units"])


def tagger_part(classes: Mapping[str, int], weights: U8, units: I32) -> Tagger:
    """`classes` are those of folded words, commonest first."""
    dictionary, ranks = english_words(), {word: rank for rank, word in enumerate(classes)}
    meanings = {word: own | tagger.KNOWN * (word in dictionary) for word, own in classes.items()}
    for phrases in (phrases for mark, phrases in marked_words("notes.txt") if mark == "note"):
        for word in (
            max(phrase.split(), key=lambda w: ranks.get(w, len(ranks))) for phrase in phrases
        ):
            meanings[word] = meanings.get(word, 0) | tagger.NOTED
    for mark, words in marked_words("marks.txt"):
        for word in words:
            meanings[word] = meanings.get(word, 0) | MARKS[mark]
    return Tagger(*key_table(meanings), weights.reshape(-1), units)
