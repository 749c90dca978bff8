"""The tagger of talk, as a part. Other languages borrow the source's, through glosses."""

from collections.abc import Mapping
from functools import cache
from string import ascii_lowercase

import numpy as np

from pyfluency_kernels.arrays import I32, U8
from pyfluency_kernels.lexicon import SOLID, entry_of, reason_of
from pyfluency_kernels.text import tagger
from pyfluency_kernels.text.tagger import Tagger
from pyfluency_kernels.words import MODIFIED

from .dictionary import frequencies
from .draft import Draft
from .folding import fold, script_of
from .keys import key_table
from .language import Language, Languages, source_language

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
TRAINED = "tagger.npz"
ROLES = tagger.PARTICIPANT | tagger.EXAMINER | tagger.SPEAKER
CLASS = (1 << tagger.CLASS_BITS) - 1


@cache
def _trained() -> tuple[dict[str, int], U8, I32]:
    with np.load(source_language().folder / TRAINED) as trained:
        words = dict(zip(trained["words"].tobytes().decode().split(), trained["classes"].tolist()))
        return source_words(words), trained["weights"].reshape(-1), trained["units"]


def source_words(classes: Mapping[str, int]) -> dict[str, int]:
    """What is known of each folded word. `classes` has them commonest first."""
    source, ranks = source_language(), {word: rank for rank, word in enumerate(classes)}
    known = frequencies((source,))
    meanings = {word: own | tagger.KNOWN * (word in known) for word, own in classes.items()}
    for phrase in source.notes:
        word = max(phrase.split(), key=lambda w: ranks.get(w, len(ranks)))
        meanings[word] = meanings.get(word, 0) | tagger.NOTED
    for mark, words in source.marked_words("marks.txt"):
        for word in words:
            meanings[word] = meanings.get(word, 0) | MARKS[mark]
    return meanings


@cache
def _words(language: Language, languages: Languages) -> dict[str, int]:
    """A word is known as its gloss is. A letter labels a speaker as it does in the source."""
    known, own_fold = _trained()[0], script_of(languages).fold
    if language.is_source:
        return known
    meanings: dict[str, int] = {}
    for gloss, words in reversed([*language.marked_words("glosses.txt")]):
        own = known.get(fold(gloss), 0) & ~(tagger.NOTED | tagger.PROPER) | tagger.KNOWN
        meanings |= dict.fromkeys(map(own_fold, words), own)
    for letter in ascii_lowercase:
        if not meanings.get(letter, 0) & ROLES:
            meanings[letter] = meanings.get(letter, 0) | known.get(letter, 0) & ROLES
    noted = [max(phrase.split(), key=len) for phrase in language.notes]
    links = language.settings.get("links", []) if language.head == "first" else []
    for marked, mark in ((noted, tagger.NOTED), (links, tagger.LINK)):
        for word in map(own_fold, marked):
            meanings[word] = meanings.get(word, 0) | mark
    return meanings


@cache
def small_words(languages: Languages) -> frozenset[str]:
    """The folded function words."""
    marked = (_words(each, languages).items() for each in languages)
    return frozenset(word for own in marked for word, marks in own if marks & tagger.FUNCTION)


@cache
def _source_tagger() -> Tagger:
    words, weights, units = _trained()
    return Tagger(*key_table(words), weights, units)


def tagger_of(
    draft: Draft,
    describers: Mapping[Language | None, list[str]],
    claims: Mapping[Language | None, Mapping[str, int]],
) -> Tagger:
    """A name has the class of its entry's word. `describers` are each language's adjectives."""
    if draft.languages == (source_language(),):
        return _source_tagger()
    known, weights, units = _trained()
    words: dict[str, int] = {}
    for language in draft.languages:
        others = [each for each in draft.languages if each is not language]
        taken = {draft.script.fold(word) for each in others for word in describers[each]}
        for word, own in _words(language, draft.languages).items():
            if word in taken and word in words:
                continue
            earlier = words.setdefault(word, own)
            words[word] = own if own & ~earlier & tagger.FUNCTION else earlier | own & tagger.LINK
    for language in (each for each in draft.languages if not each.is_source):
        leads = language.head == "first"
        for key in map(draft.script.fold, describers[language]):
            words[key] = words.get(key, 0) | tagger.FOLLOWS * leads
        if draft.letter:
            continue
        for key, meaning in claims[language].items():
            if entry_of(meaning) >= 0 and meaning & SOLID and reason_of(meaning) != MODIFIED:
                entry = draft.entries[entry_of(meaning)]
                word = [*entry.marked("kind"), entry.word][0].split()[-1]
                own = words.get(key, known.get(fold(word), 0) & CLASS)
                words[key] = own | tagger.GLOSSED | tagger.LEADS * leads
    return Tagger(*key_table(words), weights, units)
