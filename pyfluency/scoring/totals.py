"""The sum of each visit's letters."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.cautions import NOT_GIVEN
from pyfluency_kernels.totals import FORMS, finish_totals, is_whole

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..io.cells import Mask, as_array
from ..io.keys import visit_codes
from .scored import Scored
from .task import TaskEngine

TOTAL = "letters"


def letter_bit(engine: TaskEngine) -> int:
    place = engine.part.lexicon.letter - ord("a")
    return 1 << place if 0 <= place < len(ascii_uppercase) else 0


def totals_of(pieces: Sequence[Scored], engines: Sequence[TaskEngine]) -> list[Scored]:
    """For each set of letters that visits have, their sums. `engines` are the model's own."""
    known = sum(map(letter_bit, engines))
    if known.bit_count() < 2:
        raise InputError(
            "--totals adds up two or more letter tasks, and here are fewer. Leave it out."
        )
    if not (pieces := [piece for piece in pieces if letter_bit(piece.engine)]):
        return []
    facts = pa.concat_tables([piece.lists.table for piece in pieces])
    sizes = [len(piece.lists) for piece in pieces]
    bits = np.repeat([letter_bit(piece.engine) for piece in pieces], sizes)
    cautions = np.concatenate([piece.cautions for piece in pieces])
    visit = visit_codes(facts)
    letters = _letters(visit, bits, cautions & NOT_GIVEN == 0, known)
    summed = bits & letters[visit] != 0
    places = [p for p in pieces[0].scores if all(p in piece.scores for piece in pieces)]
    scores = (np.concatenate([piece.scores[place] for piece in pieces]) for place in places)
    sums: Any = np.column_stack([np.bincount(visit[summed], own[summed]) for own in scores])
    found, last = np.zeros(len(letters), np.int32), np.zeros(len(letters), np.int64)
    np.bitwise_or.at(found, visit[summed], cautions[summed])
    np.maximum.at(last, visit, np.concatenate([piece.places for piece in pieces]))
    abroad = np.bincount(visit, np.repeat([p.engine not in engines for p in pieces], sizes)) > 0
    n_measures = pieces[0].engine.part.n_measures
    finish_totals(sums, np.array(places, np.int32), n_measures, letters, known, found)
    lists = _visit_lists(facts, visit, pieces[0].lists)
    totals = []
    for own, foreign in sorted({*zip(letters.tolist(), abroad.tolist())}):
        rows = np.flatnonzero((letters == own) & (abroad == foreign))
        engine = next(each for each in engines if letter_bit(each) & own)
        stored = None if foreign else engine.part.totals
        norms, change = next(
            ((n, c) for key, n, c in zip(*stored or ()) if key == own), (None, None)
        )
        columns = dict(zip(places, np.ascontiguousarray(sums[rows].T)))
        total = Scored(
            TOTAL, engine, last[rows], lists.take(rows), columns, found[rows], norms, change
        )
        totals.append(replace(total, letters=spelled(own)))
    return totals


def _letters(visit: I64, bits: I64, given: Mask, known: int) -> I64:
    """Each visit's letters to sum: those given, or the one usual form among them, or else all."""
    listed, taken = np.zeros((2, visit.max() + 1), np.int64)
    np.bitwise_or.at(listed, visit, bits)
    np.bitwise_or.at(taken, visit, bits * given)
    for own in np.unique(taken).tolist():
        forms = [own] if is_whole(own, known) else [form for form in FORMS if form & own == form]
        if len(forms) == 1:
            listed[taken == own] = forms[0]
    return listed


def spelled(letters: int) -> str:
    """A set of letters as people write it: F+A+S, C+F+L."""
    own = [letter for place, letter in enumerate(ascii_uppercase) if letters >> place & 1]
    return "+".join({"AFS": "FAS", "MPR": "PMR"}.get("".join(own), own))


def _visit_lists(facts: pa.Table, visit: I64, like: Lists) -> Lists:
    """An empty list for each visit, with the facts on which its letters do not disagree."""
    columns, n = {}, visit.max() + 1
    for name in facts.column_names:
        coded = as_array(facts[name]).dictionary_encode()
        codes = coded.indices.fill_null(-1).to_numpy()
        highest, differs = np.full(n, -1), np.zeros(n, bool)
        np.maximum.at(highest, visit, codes)
        np.logical_or.at(differs, visit, (codes >= 0) & (codes != highest[visit]))
        unknown = (highest < 0) | (differs & (name not in KEYS))
        columns[name] = coded.dictionary.take(pa.array(highest, mask=unknown))
    table = pa.table(columns | {"task": pa.repeat(TOTAL, n)})
    nothing = pa.repeat(pa.scalar([], like.responses.type), n)
    return Lists(table, nothing, source=like.source, varying=like.varying, duration=like.duration)
