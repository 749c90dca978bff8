"""The words that show a list to be a note, in another language, or for another task."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pyfluency_kernels.text import doubts
from pyfluency_kernels.text.doubts import Clues

from .folding import fold
from .keys import hash_names
from .language import marked_words
from .pronunciation import word_table
from .sources import DATA, members_of

MARKS = {
    "note": doubts.NOTE,
    "hint": doubts.HINT,
    "neutral": doubts.NEUTRAL,
    "first person": doubts.FIRST_PERSON,
}
# Not verbs, since most things in a room are also the name of an action.
OTHER_TASKS = (
    "animals",
    "fruits",
    "vegetables",
    "foods",
    "supermarket",
    "clothing",
    "tools",
    "vehicles",
)
EVERYDAY_ZIPF = 4.0


@cache
def english_clues() -> Clues:
    marks: dict[str, int] = defaultdict(int)
    for word in pq.ParquetFile(DATA / "foreign" / "words.parquet").read()["word"].to_pylist():
        marks[word] = doubts.FOREIGN
    for names, mark in _marked_names():
        for name in map(fold, names):
            marks[name] |= mark
    fingerprints, rows = np.unique(hash_names(marks)[1], return_inverse=True)
    np.bitwise_or.at(
        merged := np.zeros(len(fingerprints), np.uint16),
        rows,
        np.array([*marks.values()], np.uint16),
    )
    return Clues(fingerprints, merged)


def _marked_names() -> Iterator[tuple[Iterable[str], int]]:
    yield from ((names, MARKS[mark]) for mark, names in marked_words("notes.txt"))
    words = word_table()
    participles = (
        pc.ends_with(words["word"], "ed").to_numpy()
        & pc.not_equal(words["word"], words["root"]).to_numpy()
    )
    yield words["word"].filter(participles).to_pylist(), doubts.HINT
    everyday = set(words.filter(pc.field("zipf") >= EVERYDAY_ZIPF)["word"].to_pylist())
    yield {fold(name) for name in _spanish_names()} - everyday, doubts.FOREIGN
    for bit, task in enumerate(OTHER_TASKS):
        names = [name for entry in members_of(task) for name in (entry.word, *entry.aliases)]
        yield (
            [name + ending for name in names for ending in ("", "s", "es")],
            doubts.FIRST_TASK << bit,
        )


def _spanish_names() -> Iterator[str]:
    for path in (DATA / "spanish").glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            for name in (name for row in csv.DictReader(file) for name in row["names"].split(";")):
                yield from (name, name + ("s" if name[-1] in "aeiou" else "es"))
