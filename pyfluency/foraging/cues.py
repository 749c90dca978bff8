"""The words that a forager chooses among, and what is known of them."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64, I64

from ..core.errors import InputError
from ..io.cells import Mask, as_array
from ..io.keys import codes
from ..scoring import similarities
from ..scoring.sequences import Sequences, plain_words, read_words
from .tables import FLOOR, check_size, floored, read_frequencies, read_matrix

LIKE_DISTANCES = "your matrix has 0 on its diagonal: check that it does not hold distances"


class Cue(NamedTuple):
    """Logarithms, and for each word of the vocabulary whether its own had to be filled in."""

    logs: F64
    imputed: Mask


class Cues:
    """The vocabulary is the words of the user's tables, or else the lexicon's members.

    Attributes:
        choices: The place in the vocabulary of each word of the sequences, or -1.
        rows: For each word of the vocabulary that was said, its row in the matrices.
        like_distances: Whether one of the user's matrices may hold distances.
    """

    def __init__(
        self, sequences: Sequences, semantic: Any, phonological: Any = None, frequency: Any = None
    ) -> None:
        matrices = {"semantic": semantic, "phonological": phonological}
        self.tables = {name: read_matrix(m, name) for name, m in matrices.items() if m is not None}
        self.like_distances = any(
            own.values.diagonal().max() <= FLOOR for own in self.tables.values()
        )
        if frequency is not None:
            self.tables["frequency"] = read_frequencies(frequency)
        model, self.engine, self.task = sequences.model, sequences.engine, sequences.task
        if self.tables:
            source, self.words, _ = next(iter(self.tables.values()))
            check_size(source, self.words)
            names = read_words(model, self.task, self.words) if model else [None] * len(self.words)
            self.choices = _own_choices(sequences, self.words, names)
        elif model and self.engine:
            names = self.engine.labels.words.take(similarities.members(self.engine)).to_pylist()
            said: Any = sequences.words
            said = read_words(model, self.task, said) if sequences.as_typed else said
            numbers = {name: number for number, name in enumerate(names)}
            self.choices = np.array([numbers.get(w, -1) for w in said], np.int64)[sequences.nodes]
        else:
            raise self._lacking("semantic")
        self.size = len(names)
        self.entries = similarities.entries_of(self.engine, names) if self.engine else None
        self.said = np.unique(self.choices[self.choices >= 0])
        self.rows = np.zeros(self.size, np.int64)
        self.rows[self.said] = np.arange(len(self.said))

    def _lacking(self, name: str) -> InputError:
        task = f"The task {self.task}" if self.task else "A list with no task"
        return InputError(f"{task} has no {name} cue for these words. Give your own with --{name}.")

    def _matrix(self, name: str, rows: I64, columns: I64) -> F64:
        if table := self.tables.get(name):
            places = np.array(table.places(self.words))
            return table.values[np.ix_(places[rows], places[columns])]
        if self.engine is None or self.entries is None:
            return np.full((len(rows), len(columns)), np.nan)
        return similarities.KINDS[name](self.engine.part, self.entries[rows], self.entries[columns])

    @cached_property
    def among_said(self) -> F64:
        """[row, row]: semantic similarity, NaN where unknown."""
        matrix = self._matrix("semantic", self.said, self.said)
        if len(matrix) and np.isnan(matrix).all():
            raise self._lacking("semantic")
        return matrix

    def similarity(self, name: str, needed: bool = True) -> Cue | None:
        """[row, word]. An unknown pair gets the mean of its row, which favours no word."""
        logs = np.log(floored(self._matrix(name, self.said, np.arange(self.size))))
        if (known := ~np.isnan(logs)).all():
            return Cue(np.ascontiguousarray(logs), np.zeros(self.size, bool))
        if not known.any():
            if needed:
                raise self._lacking(name)
            return None
        means = np.where(known, logs, 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
        return Cue(
            np.ascontiguousarray(np.where(known, logs, means[:, None])), known.sum(axis=0) == 0
        )

    def frequency(self) -> Cue:
        """A word that is too rare to have a frequency gets the lowest."""
        values = np.full(self.size, np.nan)
        if table := self.tables.get("frequency"):
            values = table.values[table.places(self.words)]
        elif self.engine and self.entries is not None:
            values = similarities.frequencies(self.engine.part, self.entries)
        if not (known := values > 0).any():
            raise self._lacking("frequency")
        return Cue(np.log(np.where(known, values, values[known].min())), ~known)


def _own_choices(sequences: Sequences, words: list[str], names: list[Any]) -> I64:
    """A table may have both "hippo" and "hippopotamus". Then the response's spelling decides."""
    spelled = {word: number for number, word in enumerate(words)}
    meant = {name: number for number, name in reversed([*enumerate(names)])}
    meant |= {word: number for number, word in enumerate(sequences.spelled(words))} | spelled
    responses = as_array(sequences.said["response"])
    pairs = codes([responses, as_array(sequences.nodes)], len(responses))
    firsts = np.unique(pairs, return_index=True)[1]
    choices = []
    for response, node in zip(plain_words(responses.take(firsts)), sequences.nodes[firsts]):
        own, name = spelled.get(response), sequences.words[node]
        choices.append(own if own is not None and names[own] == name else meant.get(name, -1))
    return np.array(choices, np.int64)[pairs]
