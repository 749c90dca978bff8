import logging

import pandas as pd
import pytest

import pyfluency as pf

LISTS = {"007": ["cat", "xqzw", "table", "um a cat and a blorp"], "012": ["XQZW", "dog", "blorp"]}


def counts(overrides):
    table = pf.score(LISTS, "animals", overrides=overrides)
    return table.iloc[:, 4:8].to_numpy().tolist()  # correct, repeated, intruding, unrecognized


@pytest.fixture
def words():
    return pf.Scorer().words(LISTS)


def test_an_unedited_table_changes_nothing(words, tmp_path):
    words.to_csv(tmp_path / "words.csv", index=False)
    assert counts(tmp_path / "words.csv") == counts(None) == [[1, 1, 1, 2], [1, 0, 0, 2]]


@pytest.mark.parametrize(
    "row, column, value, expected",
    [
        (1, "word", "zebra", [2, 1, 1, 1]),
        (1, "word", "cat", [1, 2, 1, 1]),
        (1, "status", "correct", [2, 1, 1, 1]),
        (0, "status", "intrusion", [1, 0, 2, 2]),
        (2, "status", "Ignore", [1, 1, 0, 2]),
        (3, "status", "correct", [2, 0, 1, 2]),
        (4, "word", "lion", [2, 1, 1, 1]),
    ],
)
def test_an_edit_changes_that_response_alone(words, row, column, value, expected):
    words.loc[row, column] = value
    assert counts(words) == [expected, [1, 0, 0, 2]]


def test_a_row_without_a_participant_applies_to_the_whole_archive():
    overrides = pd.DataFrame({"response": ["xqzw"], "word": ["zebra"]})
    assert counts(overrides) == [[2, 1, 1, 1], [2, 0, 0, 1]]
    word = pf.Scorer(overrides=overrides).words(LISTS).iloc[5]
    assert (word.response, word.word, word.reason) == ("XQZW", "zebra", "override")


def test_a_word_accepted_twice_is_still_a_repetition():
    overrides = pd.DataFrame({"response": ["blorp"], "status": ["correct"]})
    table = pf.score([["blorp", "cat", "Blorp"]], "animals", overrides=overrides)
    assert (table.n_correct[0], table.n_repetitions[0]) == (2, 1)


def test_an_override_that_matches_nothing_is_reported_with_its_row(words, caplog):
    words.loc[1, "position"] = 9
    with pytest.raises(pf.InputError, match='row 3: no response "xqzw"'):
        counts(words)
    with caplog.at_level(logging.WARNING):
        counts(pd.DataFrame({"response": ["gone"], "word": ["zebra"]}))
    assert 'row 2: "gone"' in caplog.text


def test_an_unknown_status_is_refused(words):
    words.loc[0, "status"] = "fine"
    with pytest.raises(pf.InputError, match='row 2: "fine" is not a status'):
        counts(words)
