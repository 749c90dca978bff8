"""What holds for the public names as a whole."""

import subprocess
import sys
from pathlib import Path

import pytest

import pyfluency as pf
from docs.make_reference import PAGES
from pyfluency.archive import score_files
from pyfluency.lexicon import tasks


@pytest.mark.parametrize(
    "call, meant",
    [
        (lambda: pf.read([["cat"]], participant="id"), "participant_column"),
        (lambda: pf.Scorer(timelimit=60), "time_limit"),
        (lambda: pf.score([["cat"]], measure="all"), "measures"),
        (lambda: pf.Scorer().score([["cat"]], femal=1), "female"),
        (lambda: pf.Scorer().predict([["cat"]], contributor=1), "contributors"),
        (lambda: pf.train("none.csv", covariate="age"), "covariates"),
        (lambda: pf.evaluate("none.csv", n_folds=3), "folds"),
        (lambda: pf.validity("none.csv", groups="dx"), "group"),
        (lambda: pf.fit_norms("none.csv", control={}), "controls"),
        (lambda: score_files(pf.Scorer(), "none.csv", None, reject="r.csv"), "rejects"),
    ],
)
def test_an_unknown_keyword_names_the_right_one(call, meant):
    with pytest.raises(pf.InputError, match=f'Did you mean "{meant}"'):
        call()


def test_mypy_sees_the_type_of_every_public_name(tmp_path):
    program = "import pyfluency as pf\n" + "".join(f"reveal_type(pf.{n})\n" for n in pf.__all__)
    (tmp_path / "program.py").write_text(program)
    command = [sys.executable, "-m", "mypy", str(tmp_path / "program.py")]
    lines = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    types = [
        line.partition("type is ")[2] for line in lines.stdout.splitlines() if "Revealed" in line
    ]
    assert len(types) == len(pf.__all__) and '"Any"' not in types


def test_a_time_limit_or_a_kind_of_clusters_compiles_no_lexicon(monkeypatch):
    pf.Scorer("boats")
    monkeypatch.delattr(tasks, "_compile")
    scorer = pf.Scorer("boats", time_limit=17.25, clusters="static")
    assert scorer.score_list(["canoe", "yacht"], [1, 18]).n_correct == 1


@pytest.mark.parametrize("name", PAGES)
def test_the_reference_pages_are_up_to_date(name):
    page = Path(__file__).parents[1] / "docs" / name
    assert page.read_text(encoding="utf-8") == PAGES[name](), "Run python -m docs.make_reference"
