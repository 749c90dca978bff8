"""The words that show a list to be a note, in another language, or for another task."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

import numpy as np
import pyarrow.compute as pc

from pyfluency_kernels.text import clues
from pyfluency_kernels.text.clues import FIRST_LANGUAGE, FOREIGN, MAX_LANGUAGES, Clues

from .builtin import named_entries
from .dictionary import frequencies
from .folding import script_of
from .inflection import plurals
from .keys import hash_names
from .language import Language, Languages, built_in_languages, source_language
from .sources import families, members_of

MARKS = {
    "note": clues.NOTE,
    "hint": clues.HINT,
    "neutral": clues.NEUTRAL,
    "first person": clues.FIRST_PERSON,
}
# Not verbs, since most things in a room are also the name of an action. Nor furniture and body
# parts, which a patient who has lost the task names because they are in sight.
OTHER_TASKS = (
    "animals",
    "fruits",
    "vegetables",
    "foods",
    "supermarket",
    "clothing",
    "tools",
    "vehicles",
)
# Of these only the dictionary's words, as a mark would cost "firechief" its credit under a letter.
ONE_WORD_TASKS = ("occupations", "countries", "sports")
USED_ZIPF, COMMON_ZIPF, EVERYDAY_ZIPF = 3.0, 3.45, 4.0


def listed_languages(asked: Languages) -> Languages:
    """Those that are asked for, and then those that a list may be found to be in."""
    return (*dict.fromkeys([*asked, *built_in_languages().values()]),)[:MAX_LANGUAGES]


def clues_part(asked: Languages, claims: Mapping[Language | None, Iterable[str]]) -> Clues:
    """Among several languages, each of their `claims` and common words shows which it is in."""
    if len(asked) == 1:
        return _for_one(asked)
    marks, named = defaultdict(int, _marks(asked)), defaultdict[str, int](int)
    for bit, language in enumerate(asked):
        for key in claims[language]:
            named[key] |= FIRST_LANGUAGE << bit
    for bit, language in enumerate(asked):
        for key in set(map(script_of(asked).fold, _common_words(language))) - named.keys():
            marks[key] |= FIRST_LANGUAGE << bit
    return _packed(marks | {key: marks[key] | bits for key, bits in named.items()})


@cache
def _for_one(asked: Languages) -> Clues:
    return _packed(_marks(asked))


def _packed(marks: dict[str, int]) -> Clues:
    fingerprints, rows = np.unique(hash_names(marks)[1], return_inverse=True)
    merged = np.zeros(len(fingerprints), np.uint32)
    np.bitwise_or.at(merged, rows, np.array([*marks.values()], np.uint32))
    return Clues(fingerprints, merged)


@cache
def _marks(asked: Languages) -> dict[str, int]:
    """Another language's word is foreign unless it is in real use here. Its names count even so."""
    fold, zipfs, marks = script_of(asked).fold, frequencies(asked), defaultdict[str, int](int)
    for bit, other in [*enumerate(listed_languages(asked))][len(asked) :]:
        names = {fold(name) for _, own in _names(other) for name in own}
        # A nickname that is an everyday word here ("dog" in Portuguese) shows nothing.
        usual = {
            fold(entry.aliases[0]) for _, entry in named_entries(other, families()[OTHER_TASKS[0]])
        }
        names = {key for key in names if key in usual or zipfs.get(key, 0) < EVERYDAY_ZIPF}
        for key in names | set(map(fold, _common_words(other))):
            foreign = zipfs.get(key, 0) < USED_ZIPF and len(key) > 2
            if foreign or key in names:
                marks[key] |= FIRST_LANGUAGE << bit | FOREIGN * foreign
    # An examiner may write a note in the source language, whatever the test's.
    for key in map(fold, source_language().notes):
        marks[key] |= clues.NOTE * (zipfs.get(key, 0) < COMMON_ZIPF)
    for language in asked:
        for words, mark in _marked(language):
            for key in map(fold, words):
                marks[key] |= mark
    return dict(marks)


def _common_words(language: Language) -> list[str]:
    table = language.table.filter(pc.field("zipf") >= COMMON_ZIPF)
    table = table.filter(table["own"]) if "own" in table.column_names else table
    return table["word"].to_pylist()


@cache
def _names(language: Language) -> list[tuple[int, list[str]]]:
    """The mark of each other task that a language has, and its names and plurals."""
    found = []
    for bit, task in enumerate(OTHER_TASKS + ONE_WORD_TASKS):
        if language.has_task(task):
            members = {entry.word for entry in members_of(task)}
            named = named_entries(language, families()[task])
            names = [name for base, entry in named if base in members for name in entry.aliases]
            if task in ONE_WORD_TASKS:
                known = frequencies((language,))
                names = [name for name in names if name in known]
            inflected = (name for name in names if language.is_source or " " not in name)
            forms = [form for name in inflected for form in plurals(language, name)]
            found.append((clues.FIRST_TASK << bit, names + forms))
    return found


def _marked(language: Language) -> Iterator[tuple[Iterable[str], int]]:
    yield from (
        (words, MARKS[mark]) for mark, words in language.marked_words("notes.txt") if mark in MARKS
    )
    yield from ((names, mark) for mark, names in _names(language))
    if participle := language.settings.get("participle"):
        words = language.table.filter(pc.field("word") != pc.field("root"))["word"].to_pylist()
        yield filter(re.compile(participle).search, words), clues.HINT
