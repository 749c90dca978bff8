"""No run loses a file, a reviewer's work, or track of its temporary files."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import pyfluency as pf
from tests.doubts import STUDY, codes

LISTS = "id,word\n1,cat\n1,window\n1,xqzw\n1,dog\n1,cat\n2,window\n"
SCORE = ("score", "lists.csv", "--task", "animals")


@pytest.fixture(autouse=True)
def lists(run):
    Path("lists.csv").write_text(LISTS)


@pytest.mark.parametrize("option", ["-o", "--report", "--words", "--rejects"])
@pytest.mark.parametrize("held", [LISTS, "participant,age\n1,70\n", "cat dog cow"])
def test_an_output_never_replaces_data_unless_forced(run, option, held):
    Path("site1.csv").write_text(held)
    with pytest.raises(pf.InputError, match="site1.csv: this would replace.*--force"):
        run(*SCORE, option, "site1.csv")
    assert Path("site1.csv").read_text() == held
    run(*SCORE, option, "site1.csv", "--force")
    assert Path("site1.csv").read_text() != held


@pytest.mark.parametrize(
    "command",
    [
        ("train", "-o"),
        ("evaluate", "--json"),
        ("evaluate", "--risks"),
        ("validity", "-o"),
        ("norms", "-o"),
    ],
)
def test_outputs_are_checked_before_the_input_is_read(run, command):
    with pytest.raises(pf.InputError, match="would replace"):
        run(command[0], "absent.csv", command[1], "lists.csv")


@pytest.mark.parametrize("name", ["words.csv", "words.xlsx", "words.parquet"])
def test_a_run_replaces_its_own_results_until_they_are_edited(run, name):
    outputs = ("-o", "scores.csv", "--words", name, "--report", "r.html", "--rejects", "r.csv")
    run(*SCORE, *outputs), run(*SCORE, *outputs)
    kind = {"csv": "csv", "xlsx": "excel", "parquet": "parquet"}[name[6:]]
    words = getattr(pd, f"read_{kind}")(name, **({"engine": "openpyxl"} if kind == "excel" else {}))
    getattr(words.assign(status=["ignore", *words["status"][1:]]), f"to_{kind}")(name, index=False)
    with pytest.raises(pf.InputError, match="a reviewer's edits"):
        run(*SCORE, *outputs)


def test_a_second_round_keeps_the_first(run):
    def review(number, edits):
        words = pd.read_csv(f"words{number}.csv")
        for (row, column), value in edits.items():
            words.loc[row, column] = value
        words.to_csv(f"words{number}.csv", index=False)
        scores = run(
            *SCORE, "--overrides", f"words{number}.csv", "--words", f"words{number + 1}.csv"
        )
        return scores.iloc[:, 4:8].to_numpy().tolist()

    run(*SCORE, "--words", "words0.csv")
    first = {(0, "status"): "ignore", (1, "status"): "ignore", (5, "status"): "ignore"}
    assert review(0, first) == [[2, 0, 0, 1], [0, 0, 0, 0]]
    words = pd.read_csv("words1.csv")
    assert words["position"].tolist() == [1, 2, 3, 4, 5, 1] and words["cluster_start"][
        3:5
    ].tolist() == [4, 4]
    assert review(1, {(2, "word"): "zebra"}) == [[3, 0, 0, 0], [0, 0, 0, 0]]
    assert review(2, {(0, "status"): "correct"}) == [[3, 1, 0, 0], [0, 0, 0, 0]]
    run(*SCORE, "--overrides", "words3.csv", "--report", "r.html")
    assert re.search(r'\{[^{}]*"window"[^{}]*"ignore"', Path("r.html").read_text())


@pytest.mark.parametrize("correction", ["zzebbra", "cat dog", "um"])
def test_a_correction_that_the_lexicon_cannot_read_is_refused_by_row(correction):
    overrides = pd.DataFrame({"response": ["window", "xqzw"], "word": ["table", correction]})
    with pytest.raises(pf.InputError, match=f'row 3: the lexicon does not read "{correction}"'):
        pf.score("lists.csv", "animals", overrides=overrides)


def test_one_list_takes_the_overrides_that_name_nobody():
    scorer = pf.Scorer(overrides=pd.DataFrame({"response": ["xqzw"], "word": ["zebra"]}))
    score = scorer.score_list(["cat", "xqzw"])
    assert score.n_correct == 2 and score.words[1].reason == "override"


def test_a_model_says_when_it_lacks_the_overrides_of_its_training(cohort):
    overrides = pd.DataFrame({"response": ["window"], "status": ["ignore"]})
    pf.train(cohort, **STUDY, task="animals", overrides=overrides).save("m.pfm")
    assert set(codes(pf.load("m.pfm").predict([["cat"]]))) == {"unreviewed"}
    assert set(codes(pf.load("m.pfm", overrides).predict([["cat"]]))) == {""}


@pytest.mark.parametrize("name", ["SIGHUP", "SIGQUIT", "SIGUSR1", "SIGXCPU", "SIGTERM", "SIGINT"])
def test_a_signal_leaves_no_temporary_file(name, tmp_path):
    program = f"""
import signal
from pyfluency.io.saving import whole_file
with whole_file("out.csv") as partial:
    partial.write_text("private")
    signal.raise_signal(signal.{name})
"""
    done = subprocess.run(
        [sys.executable, "-c", program],
        capture_output=True,
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    )
    assert done.returncode and [path.name for path in tmp_path.iterdir()] == ["lists.csv"]
