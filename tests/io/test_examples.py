"""Three invented lists in twenty shapes, ten files to refuse, and the public data sets."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.core.options import ReadOptions
from pyfluency.io.keys import find_keys
from pyfluency.io.reader import read_table
from pyfluency.io.sheet import NoResponses

SHAPES = sorted(path.name for path in (Path(__file__).parent / "examples").glob("[0-9]*"))
COUNTS = {"007": [5, 0, 0, 5], "012": [7, 1, 0, 6], "103": [6, 0, 1, 5]}
TIMED = ("02", "04", "14", "15", "18", "19", "20")


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_same_scores(name, examples, score):
    def scores(name):
        table = score(examples / name, "--task", "animals", "--measures", "all").table
        return table.set_index("participant").sort_index().drop(columns="visit")

    table = scores(name)
    counts = table[["n_responses", "n_repetitions", "n_intrusions", "n_correct"]]
    assert counts.T.to_dict("list") == COUNTS
    expected = scores("02_long_forager.txt" if name.startswith(TIMED) else "01_long_snafu.csv")
    # Only the hand-typed lists have plurals and the like to mend.
    pd.testing.assert_frame_equal(table, expected)


def test_there_are_twenty_shapes():
    assert len(SHAPES) == 20


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("two_word_columns.csv", ['"word"', '"response"', "--response-column"]),
        ("duplicate_id.csv", ["007", "lines 2 and 4", "visit"]),
        ("duplicate_position.csv", ["007", "lines 3 and 4", "position 2"]),
        ("blank_id.csv", ["line 4", "no ID"]),
        ("totals_only.csv", ["counts", "words"]),
        ("unclosed_quote.csv", ["line 2", "quote"]),
        ("grid_without_ids.csv", ["rows", "columns", "--layout"]),
        ("two_speakers.TextGrid", ["speaker1", "speaker2", "--speaker"]),
        ("truncated_whisper.json", ["JSON ends early"]),
        ("empty.csv", ["empty"]),
    ],
)
def test_refusals_name_the_file_and_the_cause(name, phrases, examples, score):
    status, out, err = score(examples / "refuse" / name, "--task", "animals")
    assert (status, out) == (2, "")
    assert [phrase for phrase in [name, *phrases] if phrase not in err] == []


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("two_word_columns.csv", {"response_column": "Response"}, ["tiger", "lynx", "rat"]),
        ("grid_without_ids.csv", {"layout": "rows"}, ["tiger", "lion", "cat"]),
        ("grid_without_ids.csv", {"layout": "columns"}, ["tiger", "cow", "eagle"]),
        ("duplicate_position.csv", {"position_column": "none"}, ["tiger", "lion", "cat", "dog"]),
    ],
)
def test_the_option_that_a_refusal_names_settles_it(name, options, expected, examples):
    assert (
        pf.read(examples / "refuse" / name, "animals", **options).responses[0].as_py() == expected
    )


@pytest.mark.parametrize(
    ("name", "keys", "word", "onset", "scale"),
    [
        ("ucsd/animals.csv", ["id", "listnum"], "item", None, 1),
        ("snafu/sample.csv", ["id", "listnum"], "item", "RTstart", 1000),
        ("switches/animals.csv", ["subject"], "participant_response", "response_onset_time", 1),
        ("letter-p/lists.csv", ["subject"], "item", None, 1),
        ("forager/expected_timed.csv", ["id"], "entry", "time", 1),
        ("hills/typed.csv", ["subject", "domain"], "entry", "ctime", 1),
    ],
)
def test_public_data_reads_as_pandas_groups_it(name, keys, word, onset, scale, shared):
    lists = pf.read(shared / "data" / name)
    groups = pd.read_csv(shared / "data" / name).groupby(keys, sort=False)
    assert lists.responses.to_pylist() == groups[word].agg(list).tolist()
    if onset is None:
        assert lists.onsets is None
        return
    times = [group.to_numpy() / scale for _, group in groups[onset]]
    np.testing.assert_allclose(lists.onsets, np.concatenate(times))


@pytest.mark.parametrize(
    ("name", "keys"),
    [("oasis2", ("Subject ID", "Visit")), ("paquid", ("ID", None)), ("csf", (None, None))],
)
def test_a_test_battery_is_a_table_and_not_lists(name, keys, shared):
    path = shared / "data" / "battery" / f"{name}.csv"
    with pytest.raises(NoResponses):
        pf.read(path, "animals")
    assert find_keys(read_table(path), "", ReadOptions()) == keys
