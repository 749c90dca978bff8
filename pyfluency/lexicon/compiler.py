"""From a draft and the scoring options to the parts that the kernels read."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from pyfluency_kernels import lexicon as role
from pyfluency_kernels import words as reason
from pyfluency_kernels.arrays import F32, U8
from pyfluency_kernels.declarations import N_MEASURES
from pyfluency_kernels.lexicon import ENTRY_SHIFT, Lexicon, Masks
from pyfluency_kernels.measures.clusters import TROYER
from pyfluency_kernels.measures.switching import Categories
from pyfluency_kernels.model import Task
from pyfluency_kernels.projection import NO_PROJECTION
from pyfluency_kernels.similarity import Properties, Similarity
from pyfluency_kernels.strings import make_strings
from pyfluency_kernels.text.tagger import Tagger

from ..core.options import ScoringOptions
from .clues import clues_part, listed_languages
from .dictionary import dictionary_part
from .draft import Draft
from .keys import key_table, opening_filter, spellings_part
from .meanings import Claims, Meanings, describing, meanings_of, with_sound_alikes
from .pronunciation import compile_sounds
from .sources import Entry
from .talk import tagger_of

REJECTABLE = (
    ("mythical", "mythical", reason.MYTHICAL),
    ("extinct", "extinct", reason.EXTINCT),
    ("brands", "brand", reason.BRAND),
)
RARE_ZIPF = 1.5
LINKED_QUANTILE = 0.9
VECTOR_LENGTH = 2**14  # a product of two then fits 32 bits


def compile_task(
    name: str,
    draft: Draft,
    options: ScoringOptions,
    corrections: Sequence[tuple[str, str]] = (),
    tagger: Tagger | None = None,
) -> Task:
    """`corrections` are a spelling file's (word, misspelling) rows. `tagger` is one in training."""
    literal = options.preset == "snafu"
    languages = () if literal else draft.languages
    meanings, claims = meanings_of(draft, literal)
    _add_corrections(meanings, draft, corrections, literal)
    keys, values = key_table(meanings if literal else with_sound_alikes(draft, meanings))
    correctable = languages and all(len(each.table) for each in languages)
    describers = {w.language: [*chain(*(own for own, _ in describing(w)))] for w in draft.wordings}
    own = {each.wording.language: each.meanings for each in claims}
    codes = [each.code for each in listed_languages(draft.languages)]
    usual_names = draft.usual_names()
    properties = np.array(list(draft.properties.values()), np.float32)
    return Task(
        name=make_strings([name]),
        score_names=None,
        n_measures=N_MEASURES,
        folding=draft.script.part,
        lexicon=Lexicon(
            names=make_strings(usual for _, usual in usual_names),
            keys=keys,
            meanings=values,
            openings=opening_filter(meanings),
            **_entry_tables(draft, options),
        ),
        dictionary=dictionary_part(languages),
        spellings=spellings_part(
            _correctable(draft, meanings, claims) if correctable else {}, len(draft.entries)
        ),
        similarity=_similarity(draft.vectors, draft.pairs, draft.linked),
        sounds=compile_sounds(usual_names if draft.languages else []),
        properties=Properties(make_strings(draft.properties), properties.reshape(-1)),
        projection=NO_PROJECTION,
        norms=None,
        clustering=TROYER,
        literal=literal,
        time_limit=np.inf,
        clues=clues_part(languages, own) if languages else None,
        tagger=(tagger or tagger_of(draft, describers, own)) if languages else None,
        languages=make_strings(codes) if draft.languages else None,
        n_languages=len(draft.languages),
        masks=_masks(draft),
        categories=None if draft.sides is None else Categories(draft.sides),
        meaning=None if draft.meanings is None else _similarity(draft.meanings, draft.pairs, 1.0),
    )


def _correctable(draft: Draft, meanings: Meanings, claims: list[Claims]) -> Meanings:
    """The names that a misspelling may mean. Under a letter, a rare word is too long a shot."""
    rare = ~(draft.properties["frequency"] >= RARE_ZIPF) if draft.letter else None
    likely = set().union(*(each.likely_meant() for each in claims))
    return {
        key: meaning
        for key, meaning in meanings.items()
        if (key in likely or not any(key in each.meanings for each in claims))
        and role.reason_of(meaning) not in (reason.SPELLING, reason.SOUND_ALIKE)
        and (rare is None or not rare[role.entry_of(meaning)])
    }


def _add_corrections(
    meanings: dict[str, int], draft: Draft, corrections: Sequence[tuple[str, str]], literal: bool
) -> None:
    """A user's corrections come before all else, and are not chained.

    SNAFU does not fold its spelling file: there "horse-fly" is no response and no scheme word.
    """
    before, fold = dict(meanings), draft.script.fold
    for word, misspelling in corrections:
        if literal and misspelling != fold(misspelling):
            continue
        key = word.replace(" ", "").lower() if literal else fold(word)
        if key not in before:
            draft.entries.append(Entry(word, marks=("outside",)))
            before[key] = len(draft.entries) << ENTRY_SHIFT
            meanings.setdefault(fold(word), before[key])
        meant = before[key]
        if fold(misspelling) != key and role.entry_of(meant) >= 0:
            meant = role.with_reason(meant, reason.SPELLING_FILE)
        meanings[fold(misspelling)] = meant
    for name, values in draft.properties.items():
        unknown = np.full(len(draft.entries) - len(values), np.nan, np.float32)
        draft.properties[name] = np.concatenate([values, unknown])


def _entry_tables(draft: Draft, options: ScoringOptions) -> dict[str, Any]:
    entries = draft.entries
    index = {entry.word: i for i, entry in enumerate(entries)}
    same_as, excluded = np.arange(len(entries), dtype=np.int32), np.zeros(len(entries), np.uint8)
    rejected = {mark: why for rule, mark, why in REJECTABLE if options.rule(rule) == "reject"}
    rejected |= {
        "outside": reason.SPELLING_FILE,
        "proper": reason.PROPER_NOUN,
        "number": reason.NUMBER,
    }
    roots: dict[str, int] = {}
    merge = options.rule("forms") == "merge"
    for i, entry in enumerate(entries):
        excluded[i] = next((rejected[mark] for mark in entry.marks if mark in rejected), 0)
        if merge:
            for base in entry.marked("form"):
                same_as[i] = index.get(base, i)
        for root in entry.marked("root"):
            same_as[i] = roots.setdefault(root, i)
    broader = (
        _broader(draft, index) if options.rule("superordinates") == "drop" else [[]] * len(entries)
    )
    colourless = [bool({e.word, *e.subcategories} & set(draft.colourless)) for e in entries]
    ids = {name: i for i, name in enumerate(draft.subcategories)}
    own = [sorted({ids[name] for name in entry.subcategories if name in ids}) for entry in entries]
    return {
        "same_as": same_as,
        "excluded": excluded,
        "subcategory_names": make_strings(draft.subcategories),
        "subcategory_starts": np.cumsum([0, *map(len, own)], dtype=np.uint32),
        "subcategories": np.array(list(chain(*own)), np.uint16),
        "broader_starts": np.cumsum([0, *map(len, broader)], dtype=np.uint32),
        "broader": np.array(list(chain(*broader)), np.int32),
        "compounds": draft.compounds,
        "letter": ord(draft.letter or "\0"),
        "open_class": bool(draft.letter) or draft.inflection == "verb",
        "colourless": np.array(
            colourless if any(each.colours for each in draft.wordings) else [], np.uint8
        ),
        "head_first": any(each.head == "first" for each in draft.languages),
        "joins": any(each.settings.get("joins") for each in draft.languages),
    }


def _masks(draft: Draft) -> Masks | None:
    if len(draft.subcategories) > 64:
        return None
    bits = {name: 1 << i for i, name in enumerate(draft.subcategories)}
    own = [sum({bits.get(name, 0) for name in entry.subcategories}) for entry in draft.entries]
    return Masks(np.array(own, np.uint64))


def _broader(draft: Draft, index: dict[str, int]) -> list[list[int]]:
    """For each entry, those that it is a kind of: by a mark, or by its name, as a barn owl is."""
    entries, covering = draft.entries, defaultdict(list)
    for i, entry in enumerate(entries):
        for subcategory in entry.marked("superordinate"):
            covering[subcategory].append(i)
    above = [{k for name in entry.subcategories for k in covering[name]} for entry in entries]
    for own, entry in zip(above, entries):
        own.update(index[word] for word in entry.marked("kind") if word in index)
        named = not (draft.compounds or entry.marked("kind"))  # Ice cream is no cream.
        head = index.get(entry.word.rpartition(" ")[2]) if named else None
        # A sea horse is no horse, nor a prairie dog a dog: their first subcategories differ.
        if head is not None and {*entries[head].subcategories[:2]} <= {*entry.subcategories}:
            own.add(head)
    return [sorted(k for k in own if k != i and i not in above[k]) for i, own in enumerate(above)]


def _similarity(given: F32, pairs: U8, linked: float | None) -> Similarity:
    with np.errstate(divide="ignore", invalid="ignore"):
        directions = np.nan_to_num(given / np.linalg.norm(given, axis=1)[:, None])
        vectors = np.rint(directions * VECTOR_LENGTH).astype(np.int16)
        lengths = np.linalg.norm(vectors.astype(np.float64), axis=1)
        inverse_lengths = np.where(lengths > 0, 1 / lengths, np.nan).astype(np.float32)
    if linked is None:
        sample = directions[lengths > 0][:500]
        cosines = (sample @ sample.T)[np.tril_indices(len(sample), -1)]
        linked = float(np.quantile(cosines, LINKED_QUANTILE)) if len(cosines) else 1.0
    return Similarity(
        n_paired=int((2 * len(pairs)) ** 0.5),
        pairs=pairs.reshape(-1),
        dimensions=vectors.shape[1],
        vectors=vectors.reshape(-1),
        inverse_lengths=inverse_lengths,
        linked=linked,
    )
