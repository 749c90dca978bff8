"""Drafts of the built-in category tasks, from their sources and derived tables."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ..core.errors import InputError
from .draft import Draft, Wording
from .language import Language, Languages
from .sources import DATA, Entry, families, members_of, read_family

# The cut that best matches speakers' own marks of their switches.
LINKED_COSINE = 0.19
KIND = "kind:"
LISTS = ("modifiers", "kinds", "colours", "outside", "never")


@cache
def named_entries(language: Language, family: str) -> list[tuple[str, Entry]]:
    """A family's entries under this language's names, each with the word that it stands on.

    A kind that only this language has takes all that is known of that word.
    """
    entries = {entry.word: entry for entry in read_family(family).entries}
    if language.is_source:
        return [(word, e._replace(aliases=(word, *e.aliases))) for word, e in entries.items()]
    found = []
    for word, names in language.rows(family):
        if (base := entries.get(word.removeprefix(KIND))) is None or not names:
            raise InputError(
                f'{language.folder / family}.csv: "{word}" is not an entry, or has no names. Give'
                " rows of word,names, where the word is one of the built-in lexicon's."
            )
        own = base._replace(aliases=tuple(names))
        if word != base.word:
            marks = [mark for mark in base.marks if not mark.startswith(("superordinate", KIND))]
            own = own._replace(word=f"{language.code} {names[0]}", marks=(*marks, word))
        found.append((base.word, own))
    return found


def family_settings(language: Language, family: str) -> dict[str, Any]:
    return read_family(family).settings if language.is_source else language.settings.get(family, {})


def category_draft(task: str, languages: Languages) -> Draft:
    family, members = families()[task], {entry.word for entry in members_of(task)}
    settings, ranks = read_family(family).settings, _ranks(family)
    named = [named_entries(each, family) for each in languages]
    found = {e.word: (base, e) for own in named for base, e in own if base in members}
    order = sorted(found.values(), key=lambda pair: ranks.get(pair[1].word, len(ranks)))
    wordings = []
    for language, own in zip(languages, named):
        names: dict[str, tuple[str, ...]] = defaultdict(tuple)
        words = family_settings(language, family)
        for _, entry in own:
            owned = (
                f"{my} {name}" for my in words.get("possessives", ()) for name in entry.aliases
            )
            names[entry.word] += (*entry.aliases, *owned)
        lists = {name: list(words.get(name, ())) for name in LISTS}
        lists["outside"] += [name for base, e in own if base not in members for name in e.aliases]
        fillers = language.fillers + words.get("fillers", [])
        wordings.append(Wording(language, [names[e.word] for _, e in order], fillers, **lists))
    draft = Draft(
        entries=[entry for _, entry in order],
        subcategories=settings["tasks"][task]["subcategories"],
        wordings=wordings,
        colourless=settings.get("colourless", []),
        compounds=settings["compounds"],
        inflection=settings["inflection"],
    )
    add_derived(draft, family, [base for base, _ in order])
    return draft


@cache
def _ranks(family: str) -> dict[str | None, int]:
    """Each word's row in the derived tables, where the commonest come first."""
    with np.load(DATA / family / "derived.npz") as derived:
        return {word: rank for rank, word in enumerate(derived["words"].tolist())}


def add_derived(draft: Draft, family: str, words: Sequence[str | None]) -> None:
    """Give each entry the similarities and frequency that `family` has for its word, if any."""
    rows = np.array([_ranks(family).get(word, -1) for word in words], np.int32)
    with np.load(DATA / family / "derived.npz") as derived:
        known = rows >= 0
        later, earlier = np.tril_indices(len(rows))
        high, low = np.maximum(rows[later], rows[earlier]), np.minimum(rows[later], rows[earlier])
        tables = np.stack([derived["path"], derived["relatedness"]], axis=1)
        draft.pairs = tables[high * (high + 1) // 2 + low]
        draft.pairs[low < 0] = 0
        draft.vectors = (derived["vectors"][rows] * known[:, None]).astype(np.float32)
        draft.linked = LINKED_COSINE
        draft.properties["frequency"] = np.where(known, derived["zipf"][rows], np.float32("nan"))
