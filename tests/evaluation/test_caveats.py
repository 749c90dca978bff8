"""Each caveat of an evaluation reaches its JSON and its report, and names nobody."""

import html
import json

import numpy as np
import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.report import wording

QUICK = {"outcome": "group", "positive": "impaired", "method": "linear", "folds": 2, "repeats": 1}
SPANISH = ["perro", "gato", "caballo", "pájaro", "ratón", "vaca"]


def untidy_lists(folder):
    data = pf.simulate_cohort(40, n_visits=1)
    data["participant"] = "secret" + data["participant"]
    ids = data["participant"].unique()
    data.loc[data["participant"] == ids[0], "group"] = "other"
    data.loc[data["participant"] == ids[1], "age"] = np.nan
    data.loc[data.index[data["participant"] == ids[2]][3], "onset"] = 0.01
    foreign = data[data["participant"] == ids[3]][:6].assign(response=SPANISH)
    twin = data[data["participant"] == ids[4]].assign(participant="secret-twin")
    data = pd.concat([data[data["participant"] != ids[3]], foreign, twin])
    path = folder / "secret.csv"
    path.write_text(data.to_csv(index=False) + "Typed up by the secret clinic\n")
    facts = data.drop_duplicates("participant")[5:]
    table = facts[["participant"]].assign(cdr=(facts["group"] == "impaired") * 1.0)
    overrides = pd.DataFrame({"response": ["secretary"], "status": ["ignore"]})
    return path, {
        "negative": "control",
        "covariates": "age,cdr",
        "table": table,
        "overrides": overrides,
    }


def untidy_table(folder):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"group": ["impaired", "control"] * 30, "x": random.normal(size=60)})
    table.loc[0, "x"] = np.nan
    return table.assign(participant=[f"secret{i}" for i in range(60)], unused=None), {}


@pytest.mark.parametrize(
    "inputs, codes",
    [
        (
            untidy_lists,
            "footnote onset_ignored not_in_table other_outcome other_language override_unused"
            " no_outcome blank_covariates giveaway copies few_people",
        ),
        (untidy_table, "columns_left_out blank_covariates capped no_risk"),
    ],
)
def test_caveats_are_kept_with_the_results(inputs, codes, tmp_path, caplog):
    data, options = inputs(tmp_path)
    result = pf.evaluate(data, **QUICK, **options)
    assert {notice.code for notice in result.notices} == set(codes.split())
    result.save_report(tmp_path / "report.html")
    page, text = html.unescape((tmp_path / "report.html").read_text()), result.to_json()
    for notice in result.notices:
        assert notice.words in json.loads(text)["notes"]
        assert notice.words in page and str(notice) in caplog.text
    assert "secret" not in page and "secret" not in text


def test_each_visit_that_is_left_out_is_counted_once():
    data = pf.simulate_cohort(40, n_visits=2)
    ids, visits = data["participant"].unique(), data.groupby(["participant", "visit"]).ngroups
    data.loc[data["participant"].isin(ids[:2]) & (data["visit"] == 1), "group"] = "other"
    data.loc[data["participant"].isin(ids[1:4]) & (data["visit"] == 1), "response"] = "refused"
    result = pf.evaluate(data, **QUICK, negative="control", history=True)
    assert result["left_out"] == {"no outcome": 2, "no list that can be used": 2}
    assert result["n_visits"] == visits - 4 and "Left out 2 animals lists" in str(result["notes"])
    assert "also used each person's history" in wording.verdict(result)
    results = result.to_dict()
    wording.comparison(results, "linear", "count")["auc_difference_ci"] = [0.0003, 0.05]
    assert "did not clearly beat" in wording.verdict(results)
