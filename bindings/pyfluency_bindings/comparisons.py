"""What c/comparisons.inc calls for totals, norms and change."""

import math

import numpy as np

from pyfluency_kernels import status
from pyfluency_kernels.arrays import U8, as_int
from pyfluency_kernels.change import Change, judge_change
from pyfluency_kernels.declarations import N_CORRECT, N_MEASURES, N_RESPONSES
from pyfluency_kernels.jit import kernel
from pyfluency_kernels.lexicon import Lexicon
from pyfluency_kernels.model import Task
from pyfluency_kernels.norms import N_TERMS, Norms, comparable_count, comparable_seconds, standing
from pyfluency_kernels.parts import carve, open_part
from pyfluency_kernels.scoring import SCORES_AT, WORDS_AT, Row
from pyfluency_kernels.text.onsets import length_cautions, planned_seconds
from pyfluency_kernels.totals import Totals, finish_total, is_whole
from pyfluency_kernels.words import ASIDE, Words

from .exporting import Bytes, Doubles, Ints, Longs, array_at, export, open_root


@kernel
def open_task(model: U8, number: int) -> Task:
    return open_part(model, open_root(model).tasks[number], Task)


@kernel
def letter_of(model: U8, number: int) -> int:
    """A task's bit in a set of letters, or 0."""
    place = open_part(model, open_task(model, number).lexicon, Lexicon).letter - 97
    return 1 << place if 0 <= place < 26 else 0


@kernel
def references(model: U8, number: int, letters: int) -> tuple[int, int]:
    """The links to the norms and the change of a task, or of the sum of `letters` with it."""
    task = open_task(model, number)
    if letters == 0:
        return task.norms, task.change
    if task.totals >= 0:
        totals = open_part(model, task.totals, Totals)
        for k in range(len(totals.letters)):
            if totals.letters[k] == letters:
                return totals.norms[k], totals.changes[k]
    return -1, -1


@export
def task_letter(data: Bytes, size: int, task: int) -> int:
    return letter_of(array_at(data, size), task)


@export
def find_norms_source(data: Bytes, size: int, task: int, length: Longs) -> int:
    model = array_at(data, size)
    link = open_task(model, task).norms
    if link < 0:
        return -1
    source = open_part(model, link, Norms).source
    length[0] = len(source)
    return int(np.int64(source.ctypes.data - model.ctypes.data))


@export
def list_performance(
    data: Bytes,
    size: int,
    number: int,
    scratch: Bytes,
    scratch_size: int,
    n_words: int,
    found: int,
    duration: float,
    result: Doubles,
) -> int:
    """The count and the seconds to compare, of the list whose scores are still in the scratch."""
    task, work = open_task(array_at(data, size), number), array_at(scratch, scratch_size)
    scores = carve(work, SCORES_AT, Row, N_MEASURES).scores
    words = carve(work, WORDS_AT, Words, status.MAX_RESPONSES)
    latest = math.nan if scores[N_RESPONSES] else 0.0
    for i in range(n_words):
        if words.status[i] != ASIDE and not math.isnan(words.onset[i]):
            latest = words.onset[i]
    wrong = length_cautions(latest, duration, task.time_limit, task.trained_seconds)
    planned = planned_seconds(duration, task.time_limit, task.trained_seconds)
    result[0] = comparable_count(scores[N_CORRECT], found)
    result[1] = comparable_seconds(planned, wrong)
    return status.OK


@export
def total_cautions(
    data: Bytes,
    size: int,
    number: int,
    letters: int,
    found: int,
    total: Doubles,
    places: Ints,
    width: int,
) -> int:
    """Turn the sums of the letters' scores into their total's."""
    model, known = array_at(data, size), as_int(0)
    for each in range(len(open_root(model).tasks)):
        known |= letter_of(model, each)
    n_measures, whole = open_task(model, number).n_measures, is_whole(letters, known)
    return finish_total(array_at(total, width), array_at(places, width), n_measures, whole, found)


@export
def find_standing(
    data: Bytes, size: int, task: int, letters: int, test: Doubles, person: Doubles, result: Doubles
) -> int:
    model = array_at(data, size)
    link = references(model, task, letters)[0]
    result[0] = result[1] = math.nan
    if link >= 0:
        norms, terms = open_part(model, link, Norms), array_at(person, N_TERMS)
        result[0], result[1], _, _ = standing(norms, test[0], terms, test[1])
    return status.OK


@export
def find_change(
    data: Bytes,
    size: int,
    task: int,
    letters: int,
    test: Doubles,
    earlier: Doubles,
    result: Doubles,
) -> int:
    model = array_at(data, size)
    link = references(model, task, letters)[1]
    result[0] = result[1] = math.nan
    if link >= 0:
        result[0], result[1], _, _ = judge_change(
            open_part(model, link, Change), test[0], test[1], earlier[0], earlier[1], earlier[2]
        )
    return status.OK
