"""The scores of a list that are learned from a cohort: word evidence and ICA components."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyfluency_kernels.arrays import F32, F64
from pyfluency_kernels.model import Task
from pyfluency_kernels.projection import NO_PROJECTION, Projection
from pyfluency_kernels.similarity import Properties
from pyfluency_kernels.strings import make_strings, read_strings

from ..core.model_file import component_names
from ..scoring.audit import CorrectWords
from .ica import project_lists, shared_widely

PROPERTY = "word_evidence"
EVIDENCE = f"mean_{PROPERTY}"
# A word's share of cases is drawn towards the overall share, as if this many more people said it.
PRIOR_PEOPLE = 4


class WordScores(NamedTuple):
    """What a fit adds to a task: a value for each lexicon entry, a projection, both or neither."""

    evidence: F32 | None = None
    projection: Projection | None = None

    @property
    def names(self) -> list[str]:
        components = component_names(self.projection.n_components if self.projection else 0)
        return components if self.evidence is None else [EVIDENCE, *components]

    def columns(self, words: CorrectWords) -> list[F64]:
        """These scores for lists of correct words, as the scoring kernel gives them from text."""
        columns = []
        if self.evidence is not None:
            columns.append(mean_evidence(self.evidence, words))
        if self.projection is not None:
            columns.append(project_lists(self.projection, words))
        return columns

    def added_to(self, task: Task) -> Task:
        """The task with these scores added."""
        names = read_strings(task.properties.names)
        values = dict(zip(names, np.split(task.properties.values, len(names) or 1)))
        if self.evidence is not None:
            values[PROPERTY] = self.evidence
        properties = Properties(make_strings(values), np.ravel(list(values.values())))
        return task._replace(properties=properties, projection=self.projection or NO_PROJECTION)


def fit_evidence(words: CorrectWords, outcome: F64, person: NDArray, n_entries: int) -> F32:
    """How far each word shifts the log-odds that its speaker is a case, against the average word.

    Lists with a NaN outcome are ignored. Each participant counts once, however many visits.
    A word that few people said shifts nothing.
    """
    known = ~np.isnan(outcome)
    visits = np.bincount(person, known)[person]
    weights = np.repeat(known / np.maximum(visits, 1), np.diff(words.starts))
    is_case = np.repeat(outcome == 1, np.diff(words.starts))
    said = np.bincount(words.entries, weights, n_entries)
    by_cases = np.bincount(words.entries, weights * is_case, n_entries)
    overall = (by_cases.sum() + 0.5) / (said.sum() + 1)
    shares = (by_cases + PRIOR_PEOPLE * overall) / (said + PRIOR_PEOPLE)
    evidence = np.log(shares / (1 - shares) * (1 - overall) / overall)
    speakers = np.repeat(person, np.diff(words.starts))
    return np.where(
        shared_widely(words.entries[weights > 0], speakers[weights > 0], n_entries), evidence, 0
    ).astype(np.float32)


def mean_evidence(evidence: F32, words: CorrectWords) -> F64:
    """Each list's mean over its correct words; NaN if it has none."""
    counts = np.diff(words.starts)
    totals = np.bincount(
        np.repeat(np.arange(len(counts)), counts), evidence[words.entries], len(counts)
    )
    return totals / np.where(counts, counts, np.nan)
