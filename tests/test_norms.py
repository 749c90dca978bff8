import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import norm

import pyfluency as pf
from pyfluency.cli import main
from pyfluency.lexicon.language import source_language
from pyfluency.lexicon.norms import published_norms

ANIMALS = [
    "cat",
    "dog",
    "lion",
    "tiger",
    "wolf",
    "fox",
    "cow",
    "pig",
    "horse",
    "shark",
    "whale",
    "eagle",
    "hawk",
    "ant",
    "bee",
    "owl",
]


def visit(count=12, **facts):
    person = {"participant": "a", "age": 70, "sex": "F", "education": 16} | facts
    return pd.DataFrame({"response": ANIMALS[:count]} | person)


def standing(data, scorer=None, **options):
    table = (scorer or pf.Scorer("animals")).score(data, measures=["norms"], **options)
    return table[["z_score", "percentile"]].to_numpy(float)


@pytest.fixture(scope="module")
def controls():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "participant": [f"p{i}" for i in range(40)],
            "count": rng.integers(5, 17, 40),
            "age": rng.integers(60, 81, 40),
            "sex": rng.choice(["F", "M"], 40),
            "education": rng.integers(8, 20, 40),
        }
    )


def lists_of(people):
    return pd.concat(visit(**person) for person in people.to_dict("records"))


def test_the_coefficients_are_naccs(shared):
    table = pd.read_csv(shared / "data/norms/uds3_regression_nacc.csv", index_col=0)
    rows = {
        "animals": "ANIMALS",
        "vegetables": "VEG",
        "letter_f": "UDSVERFC",
        "letter_l": "UDSVERLC",
    }
    for task, row in rows.items():
        norms = published_norms(task, source_language())
        expected = table.loc[row, ["intercept", "age", "sex", "education", "rmse"]].tolist()
        assert [norms.intercept, *norms.weights, norms.deviation] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("sex", "codes", "female"),
    [
        ("F", {}, 1),
        (" male", {}, 0),
        (2, {"female": 2, "male": 1}, 1),
        (1.0, {"female": "2", "male": "1"}, 0),
    ],
)
def test_a_worked_example(sex, codes, female):
    z = (12 - (22.6 - 0.148 * 70 + 0.345 * female + 0.567 * 16)) / 5.239911
    assert standing(visit(sex=sex), **codes)[0] == pytest.approx([z, 100 * norm.cdf(z)])


@pytest.mark.parametrize(
    "facts",
    [
        {"age": 30},
        {"age": 999},
        {"age": None},
        {"education": 99},
        {"sex": "other"},
        {"onset": np.arange(12) * 15.0},
        {"response": ["perro", "gato", "caballo", "vaca"]},
    ],
)
def test_none_is_given_outside_the_norms(facts):
    scores = standing(pd.concat([visit(), visit(participant="b", **facts)]))
    assert np.isfinite(scores[0]).all() and np.isnan(scores[1]).all()


def test_none_is_given_for_another_test():
    assert np.isnan(standing(visit(), duration=90)).all()
    timed = visit(onset=np.arange(12) * 15.0)
    assert np.isnan(standing(timed, pf.Scorer("animals", time_limit=30))).all()
    assert np.isfinite(standing(timed, pf.Scorer("animals", time_limit=60))).all()


@pytest.mark.parametrize("sexes", [(1, 2), ("M", "H")])
def test_codes_for_sex_are_never_guessed(sexes):
    with pytest.raises(pf.InputError, match="--female"):
        standing(pd.concat([visit(sex=sexes[0]), visit(participant="b", sex=sexes[1])]))


def test_a_missing_column_is_named():
    with pytest.raises(pf.InputError, match='"education"'):
        standing(visit().drop(columns="education"))


def test_fitted_norms_are_least_squares_and_survive_saving(controls, tmp_path):
    patient = visit(3, participant="x", group="ill")
    data = pd.concat([lists_of(controls.assign(group="well")), patient])
    pf.fit_norms(data, task="animals", controls={"group": "well"}).save(tmp_path / "m.pfm")
    fit = smf.ols("count ~ age + sex + education", controls).fit()
    z = standing(data, pf.load(tmp_path / "m.pfm"))[:, 0]
    assert z[:-1] == pytest.approx(fit.resid.to_numpy() / fit.scale**0.5)
    assert z[-1] < -1.5


def test_many_visits_do_not_outweigh_one(controls):
    again = pd.concat([controls[:1].assign(visit=i) for i in range(2, 9)])
    once, often = (
        pf.fit_norms(lists_of(people), task="animals").parts.tasks[0].norms
        for people in (controls, pd.concat([controls.assign(visit=1), again]))
    )
    assert [*often.weights, often.deviation] == pytest.approx([*once.weights, once.deviation])


def test_fitted_norms_cover_only_people_like_the_controls(controls):
    women = lists_of(controls.assign(sex="F"))
    scorer = pf.fit_norms(women, task="animals")
    assert np.isfinite(standing(visit(), scorer)).all()
    assert np.isnan(standing(visit(sex="M"), scorer)).all()
    assert np.isnan(standing(visit(age=90), scorer)).all()
    ageless = pf.fit_norms(women.drop(columns="age"), task="animals", adjust=["education"])
    assert np.isfinite(standing(visit(sex="M").drop(columns="age"), ageless)).all()


def test_the_commands_fit_and_apply_norms(controls, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    people = controls.assign(sex=controls.sex.map({"F": 2, "M": 1}), group="well")
    lists_of(people).to_csv("lists.csv", index=False)
    for command, code in (
        ("norms lists.csv --task animals --controls group=well -o m.pfm", 2),
        ("norms lists.csv --task animals --controls group=well --female 2 --male 1 -o m.pfm", 0),
        ("score lists.csv --model m.pfm --measures norms --female 2 --male 1 -o z.csv", 0),
    ):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        assert stop.value.code == code
    z = pd.read_csv("z.csv").z_score
    assert (z.mean(), z.std(ddof=4)) == pytest.approx((0, 1), abs=1e-4)


def test_too_few_controls_are_refused(controls):
    with pytest.raises(pf.InputError, match="only 5 controls"):
        pf.fit_norms(lists_of(controls[:5]), task="animals")
