"""What c/pyfluency.c calls for models, scores and risks."""

import math

import numpy as np

from pyfluency_kernels import status
from pyfluency_kernels.arrays import U8, as_int
from pyfluency_kernels.container import root_index
from pyfluency_kernels.declarations import (
    ICA,
    MEASURES,
    PROPERTIES,
)
from pyfluency_kernels.jit import kernel
from pyfluency_kernels.lexicon import Lexicon
from pyfluency_kernels.model import Task
from pyfluency_kernels.parts import Link, carve, open_part
from pyfluency_kernels.predict.doubts import covariate_caution, reads_history
from pyfluency_kernels.predict.features import History
from pyfluency_kernels.predict.labels import (
    BLANKS,
    UNKNOWN,
    covariate_value,
    find_label,
    label_key,
    plain_number,
)
from pyfluency_kernels.predict.parts import Features, Predictor
from pyfluency_kernels.predict.visit import predict_scratch_bytes, predict_visit
from pyfluency_kernels.scoring import WORDS_AT, Results, score_batch, scoring_bytes
from pyfluency_kernels.similarity import Properties
from pyfluency_kernels.strings import Strings, count_strings, make_strings
from pyfluency_kernels.text.reading import Batch
from pyfluency_kernels.text.suggesting import is_doubtful, suggest_entry
from pyfluency_kernels.text.tokens import Folding
from pyfluency_kernels.validate import validate
from pyfluency_kernels.words import REPETITION, UNDECIDED, Words

from .exporting import Bytes, Doubles, Ints, Longs, array_at, export, open_root

# pf_names and pf_word_field in pyfluency.h
TASKS, SCORES, ENTRIES, COVARIATES, LEVELS, FEATURES = range(6)
STRING, START, END, ONSET, SWITCH, DROP_SWITCH, DELTA_SWITCH, SLOPE_SWITCH, CLUSTER_START = range(9)
LANGUAGES, REPEATS = 8, 9
ENTRY, STATUS, REASON, SUGGESTION, LANGUAGE = range(100, 105)

GROUP_OF_MEASURE = np.array([measure.group.bit_length() - 1 for measure in MEASURES], np.uint8)
PROPERTY_GROUP, ICA_GROUP = PROPERTIES.bit_length() - 1, ICA.bit_length() - 1
BLANK_STARTS, BLANK_TEXT = make_strings(BLANKS)


@kernel
def string_offset(model: U8, link: Link, index: int) -> int:
    """Where a string is in the file, or -1."""
    if not 0 <= index < count_strings(model, link):
        return -1
    strings = open_part(model, link, Strings)
    return int(np.int64(strings.text.ctypes.data - model.ctypes.data)) + int(strings.starts[index])


@kernel
def names_link(model: U8, names: int, owner: int) -> int:
    root = open_root(model)
    if (0 <= names <= ENTRIES or names == LANGUAGES) and 0 <= owner < len(root.tasks):
        task = open_part(model, root.tasks[owner], Task)
        if names == LANGUAGES:
            return task.languages
        if names == ENTRIES:
            return open_part(model, task.lexicon, Lexicon).names
        return task.name if names == TASKS else task.score_names
    if root.predictor >= 0:
        predictor = open_part(model, root.predictor, Predictor)
        if names == COVARIATES:
            return predictor.covariates
        if names == LEVELS and 0 <= owner < len(predictor.levels):
            return predictor.levels[owner]
        if names == FEATURES:
            return open_part(model, predictor.features, Features).names
    return -1


@export
def validate_model(data: Bytes, size: int) -> int:
    return validate(array_at(data, size))


@export
def find_root_text(data: Bytes, size: int, notices: int, length: Longs) -> int:
    model = array_at(data, size)
    text = open_root(model).notices if notices else open_root(model).card
    length[0] = len(text)
    return int(np.int64(text.ctypes.data - model.ctypes.data)) if len(text) else 0


@export
def model_reads_history(data: Bytes, size: int) -> int:
    model = array_at(data, size)
    link = open_root(model).predictor
    return link >= 0 and reads_history(model, open_part(model, link, Predictor))


@export
def score_group(data: Bytes, size: int, task_number: int, score: int) -> int:
    model = array_at(data, size)
    task = open_part(model, open_root(model).tasks[task_number], Task)
    if score < task.n_measures:
        return GROUP_OF_MEASURE[score]
    n_properties = count_strings(model, open_part(model, task.properties, Properties).names)
    return PROPERTY_GROUP if score < task.n_measures + n_properties else ICA_GROUP


@export
def count_names(data: Bytes, size: int, names: int, owner: int) -> int:
    model = array_at(data, size)
    if names == TASKS:
        return len(open_root(model).tasks)
    if names == LANGUAGES and 0 <= owner < len(open_root(model).tasks):
        return open_part(model, open_root(model).tasks[owner], Task).n_languages
    return max(0, count_strings(model, names_link(model, names, owner)))


@export
def find_name(data: Bytes, size: int, names: int, owner: int, index: int) -> int:
    model = array_at(data, size)
    if names == TASKS:
        owner, index = index, 0
    return string_offset(model, names_link(model, names, owner), index)


@export
def find_subcategory(data: Bytes, size: int, task: int, entry: int, index: int) -> int:
    model = array_at(data, size)
    link = open_part(model, open_root(model).tasks[task], Task).lexicon
    lexicon = open_part(model, link, Lexicon)
    starts = lexicon.subcategory_starts
    own = lexicon.subcategories[starts[entry] : starts[entry + 1]]
    if not 0 <= index < len(own):
        return -1
    return string_offset(model, lexicon.subcategory_names, int(np.int64(own[index])))


@export
def workspace_bytes(n_scores: int) -> int:
    return scoring_bytes(n_scores)


@export
def score_lists(
    data: Bytes,
    size: int,
    task: int,
    groups: int,
    running: Bytes,
    text: Bytes,
    text_size: int,
    string_starts: Ints,
    n_strings: int,
    onsets: Doubles,
    n_onsets: int,
    verdicts: Bytes,
    n_verdicts: int,
    given: Ints,
    n_given: int,
    duration: float,
    list_starts: Ints,
    n_lists: int,
    scratch: Bytes,
    scratch_size: int,
    columns: Ints,
    width: int,
    scores: Doubles,
    found: Ints,
    n_found: int,
    progress: Longs,
) -> int:
    """`progress` takes the number of lists scored, and the last one's responses and cautions."""
    model, work = array_at(data, size), array_at(scratch, scratch_size)
    batch = Batch(
        array_at(text, text_size),
        array_at(string_starts, n_strings + 1),
        array_at(list_starts, n_lists + 1),
        array_at(onsets, n_onsets),
        array_at(running, 1),
        array_at(verdicts, n_verdicts),
        array_at(given, n_given),
        duration,
        0,
        False,
    )
    places = array_at(columns, width)
    results = Results(
        places,
        array_at(scores, n_lists * width),
        width,
        1,
        work[:0],
        places[:0],
        array_at(found, n_found),
    )
    code, progress[0], progress[1], progress[2] = score_batch(
        model, open_root(model).tasks[task], groups, batch, work, results
    )
    return code


@export
def word_number(scratch: Bytes, scratch_size: int, i: int, field: int) -> float:
    """A field of a word as a number. For a suggestion, 0 if the word should have one."""
    words = carve(array_at(scratch, scratch_size), WORDS_AT, Words, status.MAX_RESPONSES)
    if field == STRING:
        return float(words.item[i])
    if field == START:
        return float(words.start[i])
    if field == END:
        return float(words.end[i])
    if field == ONSET:
        return float(words.onset[i])
    if SWITCH <= field <= SLOPE_SWITCH:
        codes = words.switch[i], words.drop_switch[i], words.delta_switch[i], words.slope_switch[i]
        return math.nan if codes[field - SWITCH] == UNDECIDED else float(codes[field - SWITCH])
    if field == CLUSTER_START and words.cluster_start[i] >= 0:
        return float(words.cluster_start[i])
    if field == ENTRY and words.entry[i] >= 0:
        return float(words.entry[i])
    if field == LANGUAGE:
        return float(words.language[i])
    if field == STATUS:
        return float(words.status[i])
    if field == REASON and words.reason[i]:
        return float(words.reason[i])
    if field == REPEATS and words.status[i] == REPETITION and words.first[i] < i:
        return float(words.first[i])
    doubtful = is_doubtful(words.status[i], words.reason[i], words.entry[i])
    return 0.0 if field == SUGGESTION and doubtful else math.nan


@export
def word_suggestion(
    data: Bytes,
    size: int,
    task: int,
    text: Bytes,
    text_size: int,
    scratch: Bytes,
    room: int,
    i: int,
) -> int:
    model, work = array_at(data, size), array_at(scratch, room)
    words = carve(work, WORDS_AT, Words, status.MAX_RESPONSES)
    response = array_at(text, text_size)[words.start[i] : words.end[i]]
    return suggest_entry(model, open_root(model).tasks[task], response, work)


@export
def person_bytes(data: Bytes, size: int) -> int:
    model = array_at(data, size)
    return predict_scratch_bytes(model, open_root(model).predictor)


@export
def predict_risk(
    data: Bytes,
    size: int,
    n_visits: int,
    scores: Doubles,
    n_scores: int,
    cautions: Ints,
    n_lists: int,
    covariates: Doubles,
    n_covariates: int,
    scratch: Bytes,
    scratch_size: int,
    result: Doubles,
    capacity: int,
    found: Longs,
) -> int:
    model, work = array_at(data, size), array_at(scratch, scratch_size)
    tables = (
        array_at(scores, n_scores),
        array_at(cautions, n_lists),
        array_at(covariates, n_covariates),
    )
    visits = History(tables[0], tables[1], tables[2], as_int(0), n_visits - 1)
    link, out = open_root(model).predictor, array_at(result, capacity)
    code, found[0] = predict_visit(model, link, visits, work, out)
    return code


@export
def judge_covariate(data: Bytes, size: int, covariate: int, value: float) -> int:
    model = array_at(data, size)
    predictor = open_part(model, open_root(model).predictor, Predictor)
    return covariate_caution(model, predictor, covariate, value)


@kernel
def open_cases(data: Bytes, size: int) -> Folding:
    file = array_at(data, size)
    return open_part(file, root_index(file), Folding)


@export
def key_of_label(cases: Bytes, cases_size: int, text: Bytes, size: int, spare: Bytes) -> int:
    key = label_key(open_cases(cases, cases_size), array_at(text, size), array_at(spare, 8))
    return as_int(key)


@export
def read_covariate(
    data: Bytes,
    size: int,
    covariate: int,
    cases: Bytes,
    cases_size: int,
    text: Bytes,
    text_size: int,
    value: Doubles,
    spare: Bytes,
) -> int:
    """Make `value` the covariate's, from the text if there is any. Returns whether it is known."""
    model, label, work = array_at(data, size), array_at(text, text_size), array_at(spare, 8)
    predictor, folding = (
        open_part(model, open_root(model).predictor, Predictor),
        open_cases(cases, cases_size),
    )
    number = plain_number(label) if text_size else value[0]
    blank = (
        not text_size
        or find_label(folding, Strings(BLANK_STARTS, BLANK_TEXT), label, number, work) >= 0
    )
    if math.isnan(number) and blank:
        value[0] = math.nan
    else:
        value[0] = covariate_value(model, predictor, covariate, folding, label, number, work)
    return value[0] != UNKNOWN
