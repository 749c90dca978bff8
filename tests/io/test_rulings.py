"""Rulings and marks of validity that come with the lists."""

import json

import pandas as pd
import pytest

import pyfluency as pf
from benchmarks.specimens import cohort

ROWS = [
    ("a", "dog", None, None),
    ("a", "", "", None),
    ("a", "saola", " Correct", "no"),
    ("a", "dog", "distinct", None),
    ("a", "cat, cow", "ignore", None),
    ("a", "pig", "intrusion", None),
    ("b", "dog", None, "fire alarm"),
    ("b", "cat", None, None),
    ("c", "saola", None, "0"),
    ("c", "owl", None, None),
]
TABLE = pd.DataFrame(ROWS, columns=["id", "word", "Ruling", "Not valid"])


def assert_ruled(scores):
    assert scores["n_correct"].fillna(-1).tolist() == [3, -1, 1]
    assert scores["n_intrusions"][0] == 1 and scores["cautions"][1] == "not_valid"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl"])
def test_a_file_gives_its_rulings(suffix, tmp_path):
    path = tmp_path / f"lists.{suffix}"
    if suffix == "jsonl":
        records = (
            {
                "id": name,
                "not_valid": name == "b",
                "responses": [{"word": w, **({"ruling": r} if r else {})} for _, w, r, _ in own],
            }
            for name in "abc"
            for own in [[row for row in ROWS if row[0] == name]]
        )
        path.write_text("\n".join(map(json.dumps, records)))
    else:
        getattr(TABLE, f"to_{suffix.replace('xlsx', 'excel')}")(path, index=False)
    assert_ruled(pf.score(path, task="animals"))


def test_rulings_follow_their_rows():
    shuffled = TABLE.assign(position=range(len(TABLE))).iloc[[3, 6, 0, 9, 2, 5, 7, 1, 4, 8]]
    assert_ruled(pf.score(shuffled, task="animals"))


def test_overrides_apply_on_top():
    overrides = pd.DataFrame({"response": ["pig"], "word": [None], "status": ["correct"]})
    scorer = pf.Scorer("animals", overrides=overrides)
    assert scorer.score(TABLE)["n_correct"].fillna(-1).tolist() == [4, -1, 1]
    assert scorer.words(TABLE).query("participant == 'a'")["status"].tolist() == [
        *["correct"] * 3,
        "ignore",
        "ignore",
        "correct",
    ]


def test_an_ignored_response_is_shown_and_can_be_restored():
    assert pf.Scorer().words(TABLE)["status"].tolist().count("ignore") == 2
    overrides = pd.DataFrame({"response": ["cow"], "word": [None], "status": ["correct"]})
    assert pf.Scorer(overrides=overrides).score(TABLE)["n_correct"][0] == 4


def test_rulings_are_no_evidence_of_another_task():
    words = ["dog", "cat", "bear", "wolf", "fox", "cow"]
    table = pd.DataFrame({"id": "a", "word": words, "ruling": [None, *["intrusion"] * 4, None]})
    assert pf.score(table, task="animals")["unreadable"][0] == 0


def test_plain_responses_and_ruled_ones_may_share_a_file():
    ruled = [{"word": "dog"}, {"word": "saola", "ruling": "correct"}]
    records = [{"id": "a", "responses": ["cat"]}, {"id": "b", "responses": ruled}]
    assert pf.score(records, task="animals")["n_correct"].tolist() == [1, 2]


def test_a_table_without_lists_cannot_mark_a_test():
    table = cohort(()).assign(not_valid="yes")
    with pytest.raises(pf.InputError, match="only beside word lists"):
        pf.train(table, outcome="group", positive="impaired")


def test_only_a_list_with_rulings_counts_as_reviewed():
    overrides = pd.DataFrame({"response": ["dog"], "word": [None], "status": ["correct"]})
    trained = pf.train(
        cohort(("animals",)), outcome="group", positive="impaired", overrides=overrides
    )
    cautions = pf.Scorer.from_bytes(trained.file).score(TABLE)["cautions"].fillna("")
    assert ["unreviewed" in each for each in cautions] == [False, False, True]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TABLE.assign(Ruling="fine"), '"fine" in the column "Ruling" is not a ruling'),
        ([{"id": 1, "responses": ["cat", "dog"], "ruling": ["correct"]}], "differ in number"),
        ([{"id": 1, "word_1": "cat", "word_2": "dog", "ruling_2": "aside"}], "one response each"),
        ([{"id": 1, "responses": "cat, dog", "ruling": "correct"}], "one response each"),
    ],
)
def test_a_ruling_that_cannot_act_is_refused(data, message):
    with pytest.raises(pf.InputError, match=message):
        pf.score(data, task="animals")
