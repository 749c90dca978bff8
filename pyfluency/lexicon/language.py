"""What is known of English: its words and its fillers. Other languages get neither."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow.parquet as pq

from pyfluency_kernels.lexicon import Dictionary

from .folding import fold
from .keys import hash_names
from .sources import DATA

NO_DICTIONARY = Dictionary(np.empty(0, np.uint32))


@cache
def english_words() -> frozenset[str]:
    """The folded words of English, proper names included."""
    words = pq.read_table(DATA / "english" / "words.parquet", columns=["word"])["word"].to_pylist()
    return frozenset(map(fold, words))


@cache
def english_dictionary() -> Dictionary:
    return Dictionary(np.unique(hash_names(english_words())[1]))


@cache
def english_fillers() -> list[str]:
    lines = (DATA / "english" / "fillers.txt").read_text(encoding="utf-8").splitlines()
    return [name.strip() for line in lines if line[0] != "#" for name in line.split(",")]


def marked_words(name: str) -> Iterator[tuple[str, list[str]]]:
    """Each line of a file of marks: the mark, and its words or phrases."""
    for line in (DATA / "english" / name).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            mark, _, words = line.partition(":")
            yield mark, [word.strip() for word in words.split(",")]
