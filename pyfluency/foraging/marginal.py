"""The marginal-value view: how long words take around a switch (Hills, Jones & Todd 2012)."""

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import F64, I64

from ..cohort.groups import Groups, labelled, people_of, rows_by
from ..core.errors import InputError
from ..io.cells import Mask, owners_of
from ..scoring.sequences import Sequences
from .cues import LIKE_DISTANCES, Cues
from .switches import BY_SIMILARITY, arrivals, switches

POSITIONS = (-2, -1, 1, 2, 3)
CAUTIONS = {
    "lists_left_out": "some lists were not given, could not be read or have no times",
    "no_words": "no timed word is at this position",
    "like_distances": LIKE_DISTANCES,
    "circular": "the slope rule finds switches from these same times",
}
SCHEMA = pa.schema(
    dict.fromkeys(("task", "switch"), pa.string())
    | dict.fromkeys(("position", "n_people", "n_lists", "n_words"), pa.int64())
    | dict.fromkeys(("pause", "ratio", "se_ratio"), pa.float64())
    | {"cautions": pa.string()}
)


def _positions(sequences: Sequences, rule: str, switched: Mask) -> dict[int, Mask]:
    """1 is a switch, and 2 and 3 follow in its cluster. -2 and -1 lead to one, and open none."""
    arrived = arrivals(sequences, rule, switched, np.ones_like(switched))
    opens = arrived.copy()
    opens[sequences.firsts] = True
    openings, cluster = np.append(np.flatnonzero(opens), len(opens)), np.cumsum(opens) - 1
    start, end, here = openings[cluster], openings[cluster + 1], np.arange(len(opens))
    after, before = switched[start], np.append(arrived, False)[end] & ~opens
    return {
        k: after & (here - start == k - 1) if k > 0 else before & (here - end == k)
        for k in POSITIONS
    }


def _means(owners: I64, values: F64) -> F64:
    which = np.unique(owners, return_inverse=True)[1]
    return np.bincount(which, values) / np.bincount(which)


def marginal_values(
    sequences: Sequences, groups: Groups | None, rule: str, semantic: object
) -> pa.Table:
    """A row for each position, and group. Each person counts once."""
    lists, pauses = sequences.lists, sequences.said["pause"].to_numpy()
    if np.isnan(pauses).all():
        raise InputError(
            f"{lists.source}: the marginal-value view needs the words' times. Give --onset-column"
            " or --interval-column."
        )
    cues = Cues(sequences, semantic) if rule in BY_SIMILARITY else None
    positions = _positions(sequences, rule, switches(sequences, rule, cues))
    owners, timed = owners_of(sequences.starts), ~np.isnan(pauses)
    totals = np.bincount(owners[timed], pauses[timed], len(lists))
    timed &= totals[owners] > 0
    counts = np.bincount(owners[timed], minlength=len(lists))
    ratios = pauses * (counts / np.where(totals > 0, totals, 1))[owners]
    people, rows = people_of(lists)[owners], []
    for own in rows_by(groups, lists):
        words = np.concatenate([np.arange(*sequences.starts[i : i + 2]) for i in own])
        used = counts[own] > 0
        theirs = sequences.cautions_of(own, used)
        for position, there in positions.items():
            found = words[there[words] & timed[words]]
            each, n = _means(people[found], ratios[found]), len(set(people[found].tolist()))
            holds = {
                "lists_left_out": not used.all(),
                "no_words": not n,
                "like_distances": cues and cues.like_distances,
                "circular": rule == "slope",
            }
            codes = [theirs, *filter(holds.get, CAUTIONS)]
            rows.append(
                {
                    "task": sequences.task,
                    "switch": rule,
                    "position": position,
                    "n_people": n,
                    "n_lists": len(np.unique(owners[found])),
                    "n_words": len(found),
                    "pause": _means(people[found], pauses[found]).mean() if n else np.nan,
                    "ratio": each.mean() if n else np.nan,
                    "se_ratio": each.std(ddof=1) / np.sqrt(n) if n > 1 else np.nan,
                    "cautions": ";".join(filter(None, codes)) or None,
                }
            )
    labels = np.repeat(groups.labels if groups else [], len(POSITIONS))
    return labelled(pa.Table.from_pylist(rows, SCHEMA), groups, labels)
