"""`train` and `predict` on the command line."""

import io
import subprocess
import sys

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from pyfluency.api.simulate import simulate_cohort
from pyfluency.cli import main

STUDY = [
    "--outcome",
    "group",
    "--positive",
    "impaired",
    "--covariates",
    "age",
    "--method",
    "linear",
]


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulate_cohort(30).to_csv("cohort.csv", index=False)
    return tmp_path


def test_a_model_trained_on_real_lists_runs_in_a_new_process(shared, tmp_path):
    lists, model = shared / "data/ucsd/animals.csv", tmp_path / "m.pfm"
    study = ["--outcome", "group", "--positive", "ProbAD", "--negative", "NC"]
    assert run("train", lists, *study, "--covariates", "SEX,EDUC", "-o", model) == 0
    command = [sys.executable, "-m", "pyfluency", "predict", lists, "--model", model]
    risks = pd.read_csv(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    assert len(risks) == 787
    assert risks.loc[risks["risk"].isna(), "reason"].notna().all()
    groups = pd.read_csv(lists).groupby(["id", "listnum"])["group"].first()
    known = risks.join(groups, on=["participant", "visit"]).dropna(subset="risk")
    known = known[known["group"].isin(["NC", "ProbAD"])]
    assert roc_auc_score(known["group"] == "ProbAD", known["risk"]) > 0.91


def test_a_missing_covariate_is_an_error_that_writes_nothing(folder, capsys):
    assert run("train", "cohort.csv", *STUDY, "-o", "m.pfm") == 0
    pd.read_csv("cohort.csv").drop(columns="age").to_csv("new.csv", index=False)
    assert run("predict", "new.csv", "--model", "m.pfm", "-o", "risks.csv") == 2
    assert 'new.csv: there is no column "age"' in capsys.readouterr().err
    assert not (folder / "risks.csv").exists()


def test_a_single_class_is_an_error_that_writes_nothing(folder):
    pd.read_csv("cohort.csv").assign(group="impaired").to_csv("cases.csv", index=False)
    assert run("train", "cases.csv", *STUDY, "-o", "m.pfm") == 2
    assert not (folder / "m.pfm").exists()


def test_neither_command_overwrites_its_input(folder):
    assert run("train", "cohort.csv", *STUDY, "-o", "m.pfm") == 0
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert run("train", "cohort.csv", *STUDY, "-o", "cohort.csv") == 2
    assert run("predict", "cohort.csv", "--model", "m.pfm", "-o", "cohort.csv") == 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
