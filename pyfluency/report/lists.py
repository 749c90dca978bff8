"""What a report holds of each task and each of its lists."""

import logging
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from pyfluency_kernels import declarations as at
from pyfluency_kernels.arrays import I32
from pyfluency_kernels.cautions import NO_STANDING
from pyfluency_kernels.measures.clusters import TROYER

from ..core.errors import InputError
from ..core.options import NormOptions
from ..scoring.norms import describe, standings_of
from ..scoring.scored import Compared, Scored
from .bands import bands
from .plain import REASONS, sound_label, task_label

log = logging.getLogger("pyfluency")

Data = dict[str, Any]
_TOKEN = ("response", "word", "status", "reason", "suggestion", "repeats")
# Any other score of an unreadable list would pass for severe impairment.
_ALWAYS_SHOWN = (at.N_RESPONSES, at.N_INTRUSIONS, at.N_UNRECOGNIZED)


def task_data(
    piece: Scored, groups: int, options: NormOptions, keep: Sequence[str]
) -> tuple[Data, list[Data]]:
    """What the lists of one task share, and a record of each."""
    n, unreadable = len(piece.lists), piece.cautions & NO_STANDING != 0
    scores = {
        place: values if place in _ALWAYS_SHOWN else np.where(unreadable, np.nan, values)
        for place, values in piece.scores.items()
        if place != at.UNREADABLE and piece.engine.measures[place].group & groups
    }
    norms, standings = _norms(piece, options)
    tokens, records = _words(piece, *piece.words) if piece.words else ([], [{} for _ in range(n)])
    changes = piece.changes if piece.change else None
    fields = {
        "unscored": unreadable.astype(int).tolist(),
        "cautions": piece.cautions.tolist(),
        "scores": [*zip(*map(plain_numbers, scores.values()))],
        "kept": [*zip(*(piece.lists.column(name).to_pylist() for name in keep))] or [()] * n,
        "standing": _rows(standings, n),
        "change": _rows(changes, n),
        "changeCautions": changes.cautions.tolist() if changes else [0] * n,
    }
    if piece.lists.unheard is not None:
        fields["unheard"] = plain_numbers(piece.lists.unheard)
    for record, values in zip(records, zip(*fields.values())):
        record.update(zip(fields, values))
    return {
        "name": piece.letters or piece.name,
        "label": f"total of {piece.letters}" if piece.letters else task_label(piece.name),
        "language": piece.engine.language,
        "isTotal": bool(piece.letters),
        "measures": [[m.name, m.label] for m in map(piece.engine.measures.__getitem__, scores)],
        "overlap": piece.engine.part.clustering == TROYER,
        "tokens": tokens,
        "norms": norms,
        "change": piece.change.source.tobytes().decode(errors="replace") if piece.change else None,
    }, records


def _words(piece: Scored, starts: I32, table: pa.Table) -> tuple[list[Data], list[Data]]:
    """The different responses; and for each list its responses by number, bands and onsets."""
    numbers: dict[tuple[Any, ...], int] = {}
    rows = zip(*(table[name].to_pylist() for name in (*_TOKEN, "subcategories")))
    codes = [numbers.setdefault(row, len(numbers)) for row in rows]
    tokens = [dict(zip(_TOKEN, row)) for row in numbers]
    for token in tokens:
        token["reason"] = REASONS.get(token["reason"], token["reason"])
    sets = [frozenset(row[-1].split("; ") if row[-1] else ()) for row in numbers]
    named = sound_label if piece.engine.part.lexicon.letter else str
    firsts, positions = (table[name].to_pylist() for name in ("cluster_start", "position"))
    onsets, records = plain_numbers(table["onset"]), []
    for start, end in pairwise(starts.tolist()):
        own, times = codes[start:end], onsets[start:end]
        found = list(bands(firsts[start:end], [sets[code] for code in own], named))
        timed = any(time is not None for time in times)
        records.append({"words": own, "bands": found, "onsets": times if timed else None})
        if own and positions[end - 1] != len(own):  # A reviewer split a response.
            records[-1]["positions"] = positions[start:end]
    return tokens, records


def _norms(piece: Scored, options: NormOptions) -> tuple[Data, Compared | None]:
    """The task's norms and each list's standing, or why there are none."""
    if piece.norms is None:
        return {"why": "There are no norms for this task under these scoring rules."}, None
    try:
        standings = piece.standings or standings_of(piece, options)
    except InputError as error:
        log.info("The report has no norms. %s", error)
        why = "The input does not give age, sex and education in a form that the norms can use."
        return {"why": why}, None
    source = piece.norms.source.tobytes().decode(errors="replace")
    return {"source": source, "covers": describe(piece.norms)}, standings


def _rows(compared: Compared | None, n: int) -> list[tuple[float | None, ...] | None]:
    """Each list's values in the order of the columns, or None where the first is undefined."""
    rows = zip(*map(plain_numbers, compared.columns.values())) if compared else [(None,)] * n
    return [None if row[0] is None else row for row in rows]


def plain_numbers(values: Any) -> list[float | None]:
    """Numbers for JSON, with null for what is undefined. Only the page rounds them."""
    values = np.asarray(values, float)
    pairs = zip(values.tolist(), np.isfinite(values).tolist())
    return [(int(v) if v.is_integer() else v) if known else None for v, known in pairs]
