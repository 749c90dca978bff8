import logging
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pyfluency import InputError
from pyfluency.cohort.cohort import WAIT
from tests.studies import load_cohort

NAN = np.nan
SPANISH = ["perro", "gato", "caballo", "vaca", "pajaro", "oveja", "cerdo", "raton"]


def visits(**people):
    """A table with a row for each of a person's space-separated values of `dx`."""
    rows = [
        {"participant": name, "visit": 9 + n, "dx": value, "age": 70 + n}
        for name, values in people.items()
        for n, value in enumerate(values.split())
    ]
    return pd.DataFrame(rows[::-1])


def lists(*rows):
    names = ["participant", "visit", "task", "group", "response"]
    return pd.DataFrame(rows, columns=names).explode("response")


def outcomes(cohort):
    kept = cohort.take(cohort.labelled)
    return {f"{p}{v}": y for p, v, y in zip(kept.participants, kept.visits, kept.outcome)}


def test_other_diagnoses_are_history_only_and_counted(caplog):
    caplog.set_level(logging.INFO, "pyfluency")
    table = visits(a="NC MCI ad", b="nc NC")
    cohort = load_cohort(table, outcome="DX", positive="AD", negative="NC")
    assert cohort.visits.tolist() == ["9", "10", "11", "9", "10"]
    assert_array_equal(cohort.outcome, [0, NAN, 1, 0, 0])
    assert "others (1)" in cohort.notices[0].words and "Covariates" in caplog.text
    assert cohort.covariate_names == ("age",)


@pytest.mark.parametrize(("values", "positive"), [("1.0 0.0", 1), ("1 0", "1.0"), ("TRUE f", True)])
def test_labels_match_however_they_are_spelled(values, positive):
    assert load_cohort(visits(a=values), outcome="dx", positive=positive).outcome.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": "AD"}, "3 values .* --negative"),
        ({"positive": "Dementia"}, "no row has .* AD, MCI, NC"),
        ({}, "--positive"),
        ({"positive": "AD", "negative": "ad"}, "same value"),
        ({"positive": "AD", "negative": "NC", "covariates": "age,Dx"}, "cannot also be a covar"),
        ({"positive": "AD", "negative": "NC", "covariates": "agee"}, 'Did you mean "age"'),
        ({"positive": "AD", "negative": "NC", "covariates": "participant"}, "identify people"),
        ({"derive": "rise"}, "not a number"),
        ({"positive": "AD", "by": 2}, "--derive"),
    ],
)
def test_bad_outcome_options_say_how_to_mend_them(options, message):
    with pytest.raises(InputError, match=message):
        load_cohort(visits(a="NC MCI AD", b="NC", c="NC"), outcome="dx", **options)


def test_conversion_looks_only_forward_from_a_negative_visit():
    table = visits(a="NC MCI AD", b="NC NC NC", c="AD NC NC", d="NC", e="NC MCI", f="MCI NC AD")
    options = {"outcome": "dx", "positive": "AD", "negative": "NC", "derive": "conversion"}
    cohort = load_cohort(table, **options)
    assert outcomes(cohort) == {"a9": 1, "b9": 0, "f10": 1}
    assert cohort.table[WAIT][cohort.outcome == 1].tolist() == ["2", "1"]
    assert WAIT not in cohort.covariate_names
    assert outcomes(load_cohort(table, **options, at_visit=2)) == {"b10": 0}


def test_rise_and_fall():
    table = visits(a="0.1 0.1 0.3", b="1 NA 0.5", c="2", d="3 3")
    rise = load_cohort(table, outcome="dx", derive="rise", by=0.2)
    assert outcomes(rise) == {"a9": 1, "b9": 0, "d9": 0}
    fall = load_cohort(table, outcome="dx", derive="fall", at_visit="all")
    assert outcomes(fall) == {"a9": 0, "a10": 0, "b9": 1, "d9": 0}
    assert outcomes(load_cohort(table, outcome="dx", derive="fall", by=0.6))["b9"] == 0


def test_a_doubtful_visit_order_is_refused_only_where_it_matters():
    table = visits(a="NC AD").assign(visit=["01/02/2020", "02/01/2020"])
    cohort = load_cohort(table, outcome="dx", positive="AD")
    with pytest.raises(InputError, match="day first"):
        cohort.require_order()
    with pytest.raises(InputError, match="day first"):
        load_cohort(table, outcome="dx", positive="AD", derive="conversion")


def test_a_table_with_no_ids_is_a_person_per_row_and_identifiers_are_no_covariates():
    table = pd.DataFrame({"y": [0, 1] * 15, "x": range(30), "scan": [f"s{n}" for n in range(30)]})
    table["x"] *= 0.37
    cohort = load_cohort(table.rename(columns={"scan": "MRI code"}), outcome="y", positive=1)
    assert cohort.covariate_names == ("x",) and len(set(cohort.participants)) == 30


def test_covariates_are_encoded_by_a_models_levels():
    table = visits(a="0 1 1").assign(sex=["m", None, "F "])
    stored = {"outcome": "dx", "positive": 1, "covariates": "sex,age"}
    trained = visits(**dict.fromkeys("abcde", "0 1")).assign(sex=list("FM" * 5))
    stored["like"] = load_cohort(trained, **stored)
    assert_array_equal(load_cohort(table, **stored).covariates, [[0, 70], [NAN, 71], [1, 72]])
    for wrong, message in (
        (table.drop(columns="age"), 'no column "age"'),
        (table.assign(age="old"), 'visit 9, column "age": "old" is not a number'),
        (table.assign(sex=2), '"sex" is "2".*F, M'),
    ):
        with pytest.raises(InputError, match=message):
            load_cohort(wrong, **stored)


def test_tasks_line_up_by_visit_and_survive_take_and_pickle():
    data = lists(
        ("b", 10, "animals", "AD", ["cat", "dog", "cat"]),
        ("b", 2, "fruits", "NC", ["apple", "pear", "plum"]),
        ("b", 2, "animals", "NC", ["lion"]),
        ("a", 1, "fruits", "NC", ["lemon"]),
    )
    cohort = pickle.loads(pickle.dumps(load_cohort(data, outcome="group", positive="AD")))
    count = list(cohort.model.score_names("animals")).index("n_correct")
    assert_array_equal(cohort.scores["animals"][:, count], [NAN, 1, 2])
    assert cohort.present("fruits").tolist() == [True, True, False]
    words = cohort.take([0, 2]).words["animals"]
    assert words.starts.tolist() == [0, 0, 2] and words.lengths.tolist() == [0, 3]
    assert [cohort.model.entries("animals")[e] for e in words.entries] == ["cat", "dog"]


def test_unreadable_lists_are_left_out_of_training():
    data = lists(
        ("a", 1, "animals", "NC", ["cat"]),
        ("b", 1, "animals", "AD", ["dog"]),
        ("c", 1, "animals", "NC", SPANISH),
    )
    cohort = load_cohort(data, outcome="group", positive="AD")
    assert cohort.participants.tolist() == ["a", "b"]
    assert "Left out 1 animals list as other_language" in cohort.notices[0].words


def test_outcomes_come_from_a_separate_table_that_runs_past_the_lists(tmp_path):
    data = lists(*((name, "9.0", "animals", "x", ["cat", "dog"]) for name in "ab"))
    table = visits(a="NC NC AD", b="NC NC", c="AD")
    options = {"outcome": "dx", "positive": "AD", "derive": "conversion", "covariates": "age"}
    cohort = load_cohort(data, table=table, **options)
    assert cohort.outcome.tolist() == [1, 0] and cohort.covariates.tolist() == [[70], [70]]
    data.to_csv(tmp_path / "lists.csv", index=False)
    table.to_csv(tmp_path / "table.csv", index=False)
    paths = [tmp_path / "table.csv", tmp_path / "lists.csv"]
    assert load_cohort(paths, **options).outcome.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"participant": ["7", "8"], "dx": ["AD", "NC"]}, "007 is not 7"),
        ({"participant": ["007", "007", "008"], "dx": ["AD", "NC", "NC"]}, "more than one value"),
        ({"dx": ["AD", "NC"], "age": [71.5, 80.5]}, "identifies the participant"),
    ],
)
def test_a_table_that_cannot_be_joined_is_refused(table, message):
    data = lists(*((name, 1, "animals", "x", ["cat", "dog"]) for name in ("007", "008")))
    with pytest.raises(InputError, match=message):
        load_cohort(data, table=pd.DataFrame(table), outcome="dx", positive="AD")
