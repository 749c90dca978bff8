"""What a recogniser's lists add to the table of words."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import U8
from pyfluency_kernels.verdicts import DOUBTED
from pyfluency_kernels.words import UNRECOGNIZED, Words

from ..core.likeness import most_alike
from ..io.cells import mask


def with_suggestions(words: pa.Table, members: pa.Array) -> pa.Table:
    """A misheard word may be further from what was said than any slip of the keys."""
    heard = pc.match_substring(words["cautions"], "machine_transcribed").fill_null(False)
    if not pc.any(heard).as_py():
        return words
    suggestions, known = words["suggestion"].combine_chunks(), members.to_pylist()
    lacking = pc.and_(pc.equal(words["status"], "unrecognized"), suggestions.is_null())
    wanted: np.ndarray = mask(pc.and_(heard, lacking).combine_chunks())
    nearest = cache(lambda response: most_alike(response, known, 1)[0])
    found = pa.array(map(nearest, words["response"].filter(wanted).to_pylist()), pa.string())
    column = pc.replace_with_mask(suggestions, wanted, found)
    return words.set_column(words.column_names.index("suggestion"), "suggestion", column)


def lasting(rulings: U8, words: Words) -> U8:
    """The ruling on each word of a list that is to be read again. Doubt stays where it acted."""
    own = rulings[words.item]
    doubted = (words.status == UNRECOGNIZED) & (DOUBTED in rulings)
    return np.where((own == 0) | (own == DOUBTED), DOUBTED * doubted, own).astype(np.uint8)
