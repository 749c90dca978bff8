import io
import json
import re

import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx

import pyfluency as pf
from pyfluency.cli import main
from pyfluency.report import plots
from pyfluency.report.evaluation import evaluation_page

QUICK = ["--outcome", "group", "--positive", "impaired", "--folds", "3", "--repeats", "1"]
MARKUP = "<script>alert(1)</script> $\\x$"


@pytest.fixture(scope="module")
def cohort():
    return pf.simulate_cohort(60)


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments)])
    return stop.value.code


def test_evaluate_writes_its_table_json_risks_and_report(cohort, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    cohort.rename(columns={"sex": MARKUP}).replace({"F": MARKUP}).to_csv("c.csv", index=False)
    files = ["--json", "e.json", "--risks", "r.csv", "--report", "e.html"]
    options = ["--method", "linear", "--method", "auto", "--covariates", MARKUP]
    assert run("evaluate", "c.csv", *QUICK, *options, *files) == 0
    out, err = capfd.readouterr()
    table, results = pd.read_csv(io.StringIO(out)), json.loads((tmp_path / "e.json").read_text())
    assert table["model"].tolist() == ["count", "linear", "auto"] and "95% interval" in err
    assert table["auc"].tolist() == approx([model["auc"] for model in results["models"].values()])
    assert len(pd.read_csv("r.csv")) == 3 * results["n_visits"]
    page = (tmp_path / "e.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page
    assert not re.search(r'(src|href)="(?!data:)', page) and not re.search(r"\bP\d{3}\b", page)
    assert "None" not in re.sub('src=".*?"', "", page)
    assert page == evaluation_page(results)


def test_evaluate_never_overwrites_an_input(cohort, tmp_path, capfd):
    cohort.to_csv(path := tmp_path / "c.csv", index=False)
    assert run("evaluate", path, *QUICK, "--json", path) == 2
    assert "overwrite" in capfd.readouterr().err and len(pd.read_csv(path)) == len(cohort)


def test_each_methods_own_plots_draw_on_the_axes_given():
    cohort = pf.simulate_cohort(40, ["animals", "fruits"], n_visits=2)
    method = {"clark": {"n_trees": 20}, "knn": {}, "svm": {}, "pmkl": {}}
    options = {"outcome": "group", "positive": "impaired", "folds": 2, "repeats": 1, "threads": 1}
    result = pf.evaluate(cohort, method=method, **options)
    for name in (name for name in dir(plots) if name.startswith("plot_")):
        ax = Figure().add_subplot()
        assert getattr(plots, name)(result, ax=ax) is ax and ax.has_data(), name
    assert "fruits" not in result["models"]["knn"]["selection_frequency"]
    with pytest.raises(pf.InputError, match="Use one of: pmkl"):
        plots.plot_kernel_weights(result, "knn")


def test_validity_counts_each_person_once(cohort, tmp_path, capfd):
    cohort.to_csv(path := tmp_path / "c.csv", index=False)
    options = ["--against", "mmse", "--adjust", "age,sex", "--group", "group", "--decline", "mmse"]
    assert run("validity", path, "--measures", "n_correct", *options) == 0
    found = pd.read_csv(io.StringIO(capfd.readouterr().out)).set_index("analysis")
    first = cohort[cohort["visit"] == 1]
    counts = pf.score(first).set_index("participant")["n_correct"]
    expected = counts.corr(first.groupby("participant")["mmse"].first())
    assert found.loc["correlation", ["n", "estimate"]].tolist() == [60, round(expected, 4)]
    assert found.loc["cohens_d", "versus"] == "control less impaired"
    assert (found.loc[["alpha", "cohens_d", "partial_correlation"], "low"] > 0).all()
    assert found.loc["decline", "low"] < found.loc["decline", "high"]
