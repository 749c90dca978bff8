"""The draft of a switching task: two categories in one lexicon."""

from dataclasses import replace

import numpy as np

from pyfluency_kernels.measures.switching import FIRST, SECOND

from ..core.errors import InputError
from ..io.names import SWITCH
from .builtin import category_draft
from .draft import Draft, Wording
from .language import Languages
from .sources import Entry

MOST_SHARED = 0.5  # of the smaller category's entries


def switching_draft(task: str, languages: Languages) -> Draft:
    """Similarity is known only within a category, so the draft has none."""
    drafts = {name: category_draft(name, languages) for name in task.split(SWITCH)}
    first, second = [*drafts.values()][0], [*drafts.values()][-1]
    rows: dict[str, list[tuple[str, int]]] = {}
    for name, draft in drafts.items():
        for row, entry in enumerate(draft.entries):
            rows.setdefault(entry.word, []).append((name, row))
    n_shared = len(first.entries) + len(second.entries) - len(rows)
    if n_shared > MOST_SHARED * min(len(first.entries), len(second.entries)):
        raise InputError(
            f'The two categories of "{task}" have most of their words in common, so no switch'
            " can be told. Choose two that are apart, as in fruits/furniture."
        )
    members, fold = [_keys(first), _keys(second)], first.script.fold
    wordings = [
        _joined(
            [draft.wordings[k] for draft in drafts.values()],
            [
                [n for task, row in own for n in drafts[task].wordings[k].names[row]]
                for own in rows.values()
            ],
            members,
            first,
        )
        for k in range(len(first.wordings))
    ]
    frequency = [drafts[own[0][0]].properties["frequency"][own[0][1]] for own in rows.values()]
    joined = Draft(
        entries=[
            _merged([(name, drafts[name].entries[row]) for name, row in own])
            for own in rows.values()
        ],
        subcategories=[f"{name}: {s}" for name, own in drafts.items() for s in own.subcategories],
        wordings=wordings,
        properties={"frequency": np.array(frequency, np.float32)},
    )
    usual = [fold(name) for _, name in joined.usual_names()]
    sides = [FIRST * (key in members[0]) | SECOND * (key in members[1]) for key in usual]
    colourless = [
        word
        for name, own in drafts.items()
        for each in own.colourless
        for word in (each, f"{name}: {each}")
    ]
    return replace(joined, sides=np.array(sides, np.uint8), colourless=colourless)


def _keys(draft: Draft) -> set[str]:
    return {draft.script.fold(n) for each in draft.wordings for own in each.names for n in own}


def _merged(entries: list[tuple[str, Entry]]) -> Entry:
    """One entry for a word, with its subcategories under the name of each category that has it."""
    subcategories = [f"{name}: {s}" for name, entry in entries for s in entry.subcategories]
    name, entry = entries[0]
    marks = [mark.replace("superordinate:", f"superordinate:{name}: ") for mark in entry.marks]
    return entry._replace(subcategories=tuple(subcategories), marks=tuple(marks))


def _joined(
    wordings: list[Wording], names: list[list[str]], members: list[set[str]], draft: Draft
) -> Wording:
    """A member of one category never describes one of the other: "table grape" is a switch."""
    fold = draft.script.fold

    def is_switch(name: str) -> bool:
        words = [fold(word) for word in name.split()]
        cuts = [("".join(words[:i]), "".join(words[i:])) for i in range(1, len(words))]
        return any(
            a in one and b in other and not (a in other and b in one)
            for a, b in cuts
            for one, other in (members, members[::-1])
        )

    def of_both(kind: str) -> list[str]:
        own = zip(wordings, members[::-1])
        return [w for each, other in own for w in getattr(each, kind) if fold(w) not in other]

    return Wording(
        wordings[0].language,
        [tuple(name for name in dict.fromkeys(own) if not is_switch(name)) for own in names],
        outside=[name for name in of_both("outside") if not is_switch(name)],
        **{kind: of_both(kind) for kind in ("fillers", "modifiers", "kinds", "colours", "never")},
    )
