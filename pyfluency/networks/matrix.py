"""Who said which word."""

import numpy as np
import pyarrow as pa

from pyfluency_kernels.cautions import NO_STANDING

from ..core.errors import InputError
from ..scoring.audit import caution_column
from ..scoring.sequences import Sequences
from .estimate import walks_of

MAX_CELLS = 500_000_000
FACTS = ("participant", "n_lists", "cautions")


def word_matrix(sequences: Sequences) -> pa.Table:
    """For each participant, `FACTS` and 0 or 1 for each word, or nulls if no list is usable."""
    walks, ids = walks_of(sequences), sequences.lists.table["participant"]
    firsts = np.unique(walks.people, return_index=True)[1]
    if len(firsts) * len(walks.words) > MAX_CELLS:
        raise InputError(f"The matrix would have over {MAX_CELLS:,} cells. Split the input.")
    said = np.zeros((len(walks.words), len(firsts)), np.int8)
    said[walks.nodes, walks.people[walks.owners]] = 1
    n_lists = np.bincount(
        walks.people[sequences.cautions & NO_STANDING == 0], minlength=len(firsts)
    )
    bits = np.zeros(len(firsts), np.int32)
    np.bitwise_or.at(bits, walks.people, sequences.cautions)
    columns = [pa.array(each, mask=n_lists == 0) for each in said]
    facts = [ids.take(firsts), pa.array(n_lists), caution_column(bits)]
    return pa.table([*facts, *columns], names=[*FACTS, *sequences.words])
