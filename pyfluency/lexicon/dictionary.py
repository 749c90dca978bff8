"""The words of some languages, by which errors are told from non-words and are never corrected."""

from functools import cache

import numpy as np

from pyfluency_kernels.lexicon import Dictionary

from .folding import script_of
from .keys import hash_names
from .language import Languages


@cache
def frequencies(languages: Languages) -> dict[str, float]:
    """Each folded word, proper names included, and its highest Zipf frequency or 0."""
    fold, found = script_of(languages).fold, dict[str, float]()
    for table in (each.table for each in languages):
        for word, zipf in zip(
            map(fold, table["word"].to_pylist()), table["zipf"].fill_null(0).to_pylist()
        ):
            found[word] = max(zipf, found.get(word, 0))
    return found


@cache
def dictionary_part(languages: Languages) -> Dictionary:
    return Dictionary(np.unique(hash_names(frequencies(languages))[1]))
