"""The commands in new processes, as users run them."""

import io
import json
import subprocess
import sys

import pandas as pd
import pytest

import pyfluency as pf


@pytest.fixture
def run(tmp_path):
    def run(*arguments, code=0):
        command = [sys.executable, "-m", "pyfluency", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        return done

    (tmp_path / "lists.csv").write_text("id,item\n007,tiger\n007,lion\n012,cow\n")
    return run


def test_export_info_and_score_with_the_model(run):
    run("export", "--task", "animals,tools", "--rules", "forms=merge", "-o", "m.pfm")
    facts = json.loads(run("info", "m.pfm", "--json").stdout)
    assert list(facts["tasks"]) == ["animals", "tools"] and not facts["predicts"]
    assert "forms=merge" in run("info", "m.pfm").stdout
    scored = run("score", "lists.csv", "--model", "m.pfm", "--task", "animals").stdout
    table = pd.read_csv(io.StringIO(scored), dtype={"participant": str})
    assert table[["participant", "n_correct"]].to_numpy().tolist() == [["007", 2], ["012", 1]]


def test_train_on_real_lists_and_predict_in_a_new_process(run, shared, tmp_path):
    data = shared / "data/ucsd/animals.csv"
    outcome = [
        "--outcome",
        "group",
        "--positive",
        "ProbAD",
        "--negative",
        "NC",
        "--covariates",
        "SEX,EDUC",
    ]
    run("train", data, *outcome, "--method", "clark", "-o", "m.pfm")
    assert (tmp_path / "m.pfm").stat().st_size < 10_000_000
    risks = pd.read_csv(io.StringIO(run("predict", data, "--model", "m.pfm").stdout))
    unreadable = pf.score(data).unreadable
    assert len(risks) == 787 and 0 < unreadable.sum() == risks.risk.isna().sum()


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda data: data[:-100], "truncated"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "checksum"),
        (lambda data: b"id,item\n", "not a pyfluency model"),
    ],
)
def test_a_damaged_model_gives_an_error_and_no_output(run, tmp_path, damage, message):
    (tmp_path / "m.pfm").write_bytes(damage(pf.Scorer().file.tobytes()))
    assert message in run("score", "lists.csv", "--model", "m.pfm", "-o", "out.csv", code=2).stderr
    assert not list(tmp_path.glob("*out*"))


def test_an_unknown_task_gives_an_error_and_no_output(run):
    done = run("score", "lists.csv", "--task", "birds", code=2)
    assert "Use one of: animals" in done.stderr and not done.stdout


def test_scoring_loads_no_heavy_library(tmp_path):
    (tmp_path / "lists.csv").write_text("id,item\n1,tiger\n")
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
        "from pyfluency.cli import main; main('score lists.csv --task animals'.split())"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    modules = set(done.stdout.decode().split())
    assert "numba" in modules and not modules & {"sklearn", "matplotlib", "statsmodels"}


def test_predicting_imports_nothing_that_only_training_needs(tmp_path):
    cohort = pf.simulate_cohort(30)
    pf.train(cohort, outcome="group", positive="impaired", method="linear").save(tmp_path / "m.pfm")
    cohort.to_csv(tmp_path / "c.csv", index=False)
    command = [sys.executable, "-X", "importtime", "-m", "pyfluency", "predict", "c.csv", "--model"]
    done = subprocess.run([*command, "m.pfm"], cwd=tmp_path, capture_output=True, text=True)
    assert "risk" in done.stdout and "pyarrow" in done.stderr
    assert "scipy.stats" not in done.stderr and "sklearn" not in done.stderr
