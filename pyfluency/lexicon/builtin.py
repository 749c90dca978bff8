"""Drafts of the built-in category tasks, from their sources and derived tables."""

from collections.abc import Sequence

import numpy as np

from .draft import Draft
from .language import english_fillers
from .sources import DATA, families, members_of, read_family

# The cut that best matches speakers' own marks of their switches.
LINKED_COSINE = 0.19


def category_draft(task: str) -> Draft:
    family = families()[task]
    entries, settings = read_family(family)
    own = settings["tasks"][task]
    members = {entry.word: entry for entry in members_of(task)}
    others = [name for e in entries if e.word not in members for name in (e.word, *e.aliases)]
    with np.load(DATA / family / "derived.npz") as derived:
        ranks = {word: rank for rank, word in enumerate(derived["words"].tolist())}
    order = sorted(members, key=lambda word: ranks.get(word, len(ranks)))
    draft = Draft(
        entries=[members[word] for word in order],
        subcategories=own["subcategories"],
        fillers=english_fillers() + settings.get("fillers", []),
        modifiers=settings.get("modifiers", []),
        kinds=settings.get("kinds", []),
        colours=settings.get("colours", []),
        colourless=settings.get("colourless", []),
        outside=[*settings.get("outside", []), *others],
        never=settings.get("never", []),
        compounds=settings["compounds"],
        inflection=settings["inflection"],
    )
    add_derived(draft, family, order)
    return draft


def add_derived(draft: Draft, family: str, words: Sequence[str | None]) -> None:
    """Give each entry the similarities and frequency that `family` has for its word, if any."""
    with np.load(DATA / family / "derived.npz") as derived:
        ranks = {word: rank for rank, word in enumerate(derived["words"].tolist())}
        rows = np.array([ranks.get(word, -1) for word in words], np.int32)
        known = rows >= 0
        later, earlier = np.tril_indices(len(rows))
        high, low = np.maximum(rows[later], rows[earlier]), np.minimum(rows[later], rows[earlier])
        tables = np.stack([derived["path"], derived["relatedness"]], axis=1)
        draft.pairs = tables[high * (high + 1) // 2 + low]
        draft.pairs[low < 0] = 0
        draft.vectors = (derived["vectors"][rows] * known[:, None]).astype(np.float32)
        draft.linked = LINKED_COSINE
        draft.properties["frequency"] = np.where(known, derived["zipf"][rows], np.float32("nan"))
