"""Scoring a batch of lists: the kernel that every host calls."""

import math
from typing import NamedTuple

import numpy as np

from . import cautions, status
from . import declarations as at
from .arrays import F64, I32, U8
from .jit import entry, kernel
from .measures.clusters import STATIC, TROYER, generalized_clusters, snafu_clusters, troyer_clusters
from .measures.counts import count_responses
from .measures.further import FURTHER_BYTES, further_measures
from .measures.semantic import property_mean, semantic_indices
from .model import Task
from .parts import advance, carve, open_part, scratch_bytes
from .projection import Projection, project
from .similarity import Properties, Similarity
from .status import MAX_RESPONSES
from .strings import count_strings
from .text.asides import open_asides, put_back
from .text.judging import collect_correct
from .text.reading import Batch, read_list
from .text.scratch import READING_BYTES
from .words import UNDECIDED, Correct, Words

CORRECT_AT = READING_BYTES + FURTHER_BYTES
WORDS_AT = CORRECT_AT + scratch_bytes(Correct, MAX_RESPONSES)
SCORES_AT = WORDS_AT + scratch_bytes(Words, MAX_RESPONSES)


class Row(NamedTuple):
    scores: F64


class Results(NamedTuple):
    """Score `columns[c]` of list `row` goes to `values[row * row_step + c * column_step]`.

    If `word_starts` is not empty, the lists' words are kept end to end in `trail`, a carved
    `Words` with room for all of them and MAX_RESPONSES more. Otherwise the last list's words are
    left in the scratch at WORDS_AT.
    """

    columns: I32
    values: F64
    row_step: int
    column_step: int
    trail: U8
    word_starts: I32
    cautions: I32  # for each list, unless empty


@kernel
def scoring_bytes(n_scores: int) -> int:
    """The scratch that scoring needs for a task with this many scores."""
    return SCORES_AT + 8 * (at.N_MEASURES + n_scores)


@kernel
def measure_list(
    model: U8, task: Task, groups: int, words: Words, n: int, asides: int, scratch: U8, scores: F64
) -> None:
    """Write the measures of `groups`, and NaN for the others."""
    for i in range(len(scores)):
        scores[i] = math.nan
    correct = carve(scratch, CORRECT_AT, Correct, MAX_RESPONSES)
    m = collect_correct(words, n, correct)
    similarity = open_part(model, task.similarity, Similarity)

    count_responses(words, n, task.literal != 0, scores)
    scores[at.N_ASIDES] = asides
    for i in range(n):
        words.switch[i] = words.slope_switch[i] = UNDECIDED
        words.drop_switch[i] = words.delta_switch[i] = UNDECIDED
        words.cluster_start[i] = -1
    if groups & (at.CLUSTERS | at.TIMING):
        if task.clustering == TROYER:
            troyer_clusters(words, n, scores)
        else:
            snafu_clusters(words, n, task.clustering == STATIC, scores)
    if groups & at.CLUSTERS:
        generalized_clusters(n, correct, m, scores)
    if groups & at.SEMANTIC:
        semantic_indices(similarity, correct.entries, m, scores)
    further_measures(model, task, groups, words, n, correct, m, scratch[READING_BYTES:], scores)

    # In an older file, the task's own scores have the places of the measures declared since.
    for i in range(task.n_measures, at.N_MEASURES):
        scores[i] = math.nan
    properties = open_part(model, task.properties, Properties)
    n_properties = count_strings(model, properties.names)
    for k in range(n_properties):
        values = properties.values[k * (len(properties.values) // n_properties) :]
        mean = property_mean(values, correct.entries, m) if groups & at.PROPERTIES else math.nan
        scores[task.n_measures + k] = mean
    projection = open_part(model, task.projection, Projection)
    if groups & at.ICA and projection.n_components:
        components = scores[task.n_measures + n_properties :]
        project(projection, correct.entries, correct.positions, m, n, components)


@entry
def score_batch(
    model: U8, link: int, groups: int, batch: Batch, scratch: U8, results: Results
) -> tuple[int, int, int, int]:
    """Score lists of the task at `link`.

    Returns a status, the number of lists scored, and the last one's words and cautions.
    """
    task = open_part(model, link, Task)
    n_scores = max(at.N_MEASURES, count_strings(model, task.score_names))
    scores = carve(scratch, SCORES_AT, Row, n_scores).scores
    words = carve(scratch, WORDS_AT, Words, MAX_RESPONSES)
    keeping, n, found = len(results.word_starts) > 0, 0, 0
    if keeping:
        words = carve(results.trail, 0, Words, len(results.trail) // scratch_bytes(Words, 8) * 8)
        results.word_starts[0] = 0
    for row in range(len(batch.list_starts) - 1):
        n, asides, found = read_list(model, task, batch, row, scratch, words)
        if n < 0:
            return -n, row, 0, 0
        measure_list(model, task, groups, words, n, asides, scratch, scores)
        if asides and (keeping or row == len(batch.list_starts) - 2):
            put_back(words, n, open_asides(scratch), asides)
        n += asides
        scores[at.UNREADABLE] = found & cautions.NO_STANDING != 0
        for i in range(n_scores if found & cautions.NO_SCORES else 0):
            scores[i] = math.nan
        if len(results.cautions):
            results.cautions[row] = found
        for c in range(len(results.columns)):
            place = np.uint64(row * results.row_step + c * results.column_step)
            results.values[place] = scores[np.uint32(results.columns[c])]
        if keeping:
            results.word_starts[row + 1] = results.word_starts[row] + n
            words = advance(words, n)
    return status.OK, len(batch.list_starts) - 1, n, found
