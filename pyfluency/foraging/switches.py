"""Which words open a cluster, by any of the scorer's rules."""

from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F64, I64, U8
from pyfluency_kernels.measures.clusters import CLUSTERINGS
from pyfluency_kernels.measures.neighbours import DELTA_FALL, DELTA_RISE
from pyfluency_kernels.measures.switches import similarity_delta, similarity_drop
from pyfluency_kernels.words import SWITCHES

from ..core.errors import InputError
from ..core.network_options import SequenceOptions, SwitchOptions
from ..io.cells import Mask, mask, owners_of
from ..scoring.sequences import Sequences
from .cues import Cues

BY_SIMILARITY = ("drop", "delta", "chain", "clique")


def rule_of(asked: SwitchOptions, options: SequenceOptions) -> str:
    """--clusters names a rule too."""
    clusters = options.scoring.clusters and options.scoring.checked().clusters
    if clusters and asked.switch and asked.switch != clusters:
        raise InputError("--switch and --clusters name different rules. Give one.")
    rule = asked.switch or clusters or "drop"
    if options.responses == "typed" and rule not in BY_SIMILARITY:
        raise InputError(
            f"--switch {rule} needs the scorer's reading. Leave out --responses typed."
        )
    if asked.semantic is not None and rule in ("chain", "clique"):
        raise InputError(
            f"--switch {rule} has a threshold only for the task's own similarities. Leave out"
            " --semantic, or give --switch drop or delta."
        )
    return rule


def untimed(sequences: Sequences) -> Mask:
    """The lists with words, to none of which the slope rule could give a code."""
    coded = mask(sequences.said["slope_switch"].is_valid())
    found = np.bincount(owners_of(sequences.starts)[coded], minlength=len(sequences.lists))
    return (found == 0) & (np.diff(sequences.starts) > 0)


def switches(sequences: Sequences, rule: str, cues: Cues | None) -> Mask:
    """For each word. One on which the rule is silent, such as the last under drop, is no switch."""
    if rule == "slope" and sequences.lists.onsets is None:
        raise InputError(
            f"{sequences.lists.source}: --switch slope needs times, and no word has one. Give"
            " --onset-column, or another rule."
        )
    if cues is None or rule not in BY_SIMILARITY:
        column = sequences.said["switch" if rule in CLUSTERINGS else "slope_switch"]
        found = mask(pc.equal(column, SWITCHES)).copy()
        found[sequences.firsts] = False
        return found
    matrix, rows = cues.among_said, cues.rows[cues.choices]
    seen = np.flatnonzero(cues.choices >= 0)
    seen = seen[~np.isnan(matrix.diagonal()[rows[seen]])]
    rows, codes = rows[seen], np.zeros(len(seen), np.uint8)
    neighbours = matrix[np.roll(rows, 1), rows].tolist()
    for start, end in pairwise(seen.searchsorted(sequences.starts).tolist()):
        own, similarities = codes[start:end], neighbours[start:end]
        if rule == "drop":
            similarity_drop(similarities, end - start, own)
        elif rule == "delta":
            similarity_delta(similarities, end - start, DELTA_RISE, DELTA_FALL, own)
        elif cues.engine:
            _runs(matrix, rows[start:end], cues.engine.part.similarity.linked, rule == "chain", own)
    found = np.zeros(len(cues.choices), bool)
    found[seen] = codes == SWITCHES
    return found


def arrivals(sequences: Sequences, rule: str, switched: Mask, among: Mask) -> Mask:
    """For each word `among` those kept, whether it is in another cluster than the one before.

    It may be, and be no switch, if a response that is left out opened its cluster.
    """
    if rule not in CLUSTERINGS:
        return switched[among]
    clusters = sequences.said["cluster"].to_numpy()[among]
    lists = owners_of(sequences.starts)[among]
    return (np.diff(clusters, prepend=0) > 0) & (np.diff(lists, prepend=-1) == 0)


def _runs(matrix: F64, rows: I64, threshold: float, chain: bool, codes: U8) -> None:
    """A switch is not linked to the word before it, or to all of the latest clique."""
    apart = np.tril(matrix[np.ix_(rows, rows)] < threshold, -1)
    if chain:
        codes[1:] = apart.diagonal(-1)
    elif len(rows):
        starts = np.maximum.accumulate((apart * np.arange(1, len(rows) + 1)).max(axis=1))
        codes[1:] = np.diff(starts) > 0
