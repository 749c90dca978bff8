import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import pyfluency as pf
from benchmarks.foraging import gaps

from .naive import foraging_likelihood

CUES = ("frequency", "semantic", "phonological")
BETAS, ERRORS = ([f"{kind}_{cue}" for cue in CUES] for kind in ("beta", "se"))
WORDS = [f"word{k}" for k in range(19)]


def random_cues(seed):
    random = np.random.default_rng(seed)
    return [random.uniform(1, 6, 19), *random.uniform(-0.1, 1, (2, 19, 19))]


def forage(lists, cues, **keywords):
    tables = [pd.Series(cues[0], WORDS), *(pd.DataFrame(m, WORDS, WORDS) for m in cues[1:])]
    said = [[WORDS[k] for k in each] for each in lists]
    return pf.forage(said, responses="typed", **dict(zip(CUES, tables)), **keywords)


def dips(said, semantic):
    near = [0, *(max(semantic[a, b], 1e-4) for a, b in zip(said, said[1:]))]
    return [0 < k < len(said) - 1 and near[k - 1] > near[k] < near[k + 1] for k in range(len(said))]


def test_foragers_likelihoods_and_weights(shared):
    fixed, fitted, weights = gaps(shared / "data/foraging").values()
    assert fixed < 1e-9 and fitted < 1e-6 and weights < 1e-4


@settings(max_examples=20)
@given(
    st.lists(st.integers(0, 18), min_size=1, max_size=12),
    st.tuples(*[st.floats(-12, 12)] * 3),
    st.integers(0, 99),
)
def test_the_likelihood_is_the_product_of_choice_probabilities(said, betas, seed):
    cues = random_cues(seed)
    for row in forage([said], cues, betas=betas).itertuples():
        expected = foraging_likelihood(said, dips(said, cues[1]), row.model, betas, *cues)
        assert row.log_likelihood == approx(expected, abs=1e-9, rel=0)


@settings(max_examples=4)
@given(st.integers(0, 99))
def test_a_fit_is_the_maximum_and_its_errors_are_the_curvature(seed):
    said, cues = np.random.default_rng(seed).integers(19, size=30).tolist(), random_cues(seed)
    switches = dips(said, cues[1])
    for _, row in forage([said], cues).iterrows():
        betas = row[BETAS].dropna().to_numpy(float)

        def at(shift, row=row, betas=betas):
            return foraging_likelihood(said, switches, row["model"], betas + shift, *cues)

        steps = 1e-3 * np.eye(len(betas))
        assert [at(h) - at(-h) for h in steps] == approx([0] * len(betas), abs=1e-6)
        hessian = [[at(g + h) - at(g - h) - at(h - g) + at(-g - h) for g in steps] for h in steps]
        errors = np.sqrt(np.linalg.inv(np.array(hessian) / -4e-6).diagonal())
        assert row[ERRORS].dropna().tolist() == approx(errors, rel=1e-3)
        assert row["bic"] == approx(len(betas) * math.log(30) - 2 * at(0))


def test_what_cannot_be_estimated_is_missing_with_its_reason():
    frequency, semantic, phonological = random_cues(0)
    middling = np.argsort(frequency)[9]
    lists = [[middling], [frequency.argmax()], []]
    one, top, none = forage(lists, [frequency, semantic, phonological], models="pstatic").iloc
    assert one["cautions"] == "few_words;semantic_inactive;phonological_inactive"
    assert one[BETAS + ERRORS].notna().tolist() == [True, False, False] * 2
    assert one["bic"] == approx(-2 * one["log_likelihood"])
    twins = forage([range(19)], [frequency, semantic, semantic], models="pstatic").iloc[0]
    for row, code in [(top, "separated"), (none, "no_words"), (twins, "collinear")]:
        assert row["cautions"] == code and row[[*BETAS, "log_likelihood", "bic"]].isna().all()


def test_always_choosing_the_nearest_word_is_separation():
    frequency, _, phonological = random_cues(0)
    semantic = np.roll(np.eye(19), 1, axis=1) * 0.1 + 0.5
    row = forage([range(15)], [frequency, semantic, phonological]).iloc[0]
    assert row["cautions"] == "separated" and math.isnan(row["beta_semantic"])


@pytest.mark.parametrize(
    "rule", ["drop", "delta", "chain", "clique", "slope", "troyer", "fluid", "static"]
)
def test_switches_are_the_scorers(cohort, rule):
    lists, subcategories = pf.read(cohort).take(range(16)), rule in ("troyer", "fluid", "static")
    scores = pf.score(lists, measures="all", clusters=rule if subcategories else None)
    found = pf.forage(lists, switch=rule, models="dynamic", repetitions="drop")
    clean = (scores["n_correct"] == scores["n_responses"]) | (
        rule in ("drop", "delta", "chain", "clique")
    )
    expected = scores["n_switches" if subcategories else f"n_{rule}_switches"]
    assert clean.sum() > 3 and found["n_switches"][clean].tolist() == expected[clean].tolist()


@pytest.mark.parametrize("rule", ["troyer", "fluid", "static"])
def test_a_cluster_that_a_dropped_word_opens_is_still_another_cluster(rule):
    def fit(said, **keywords):
        rows = pf.forage([said], "animals", switch=rule, betas=(1, 1), **keywords)
        return rows[["n_switches", "log_likelihood"]]

    said, rest = ["dog", "hamster", "shark", "dog", "cat"], ["dog", "hamster", "shark", "cat"]
    assert fit(said, repetitions="drop").equals(fit(rest))
    known = dict.fromkeys(rest, 2.0)
    assert fit([*rest[:3], "kitten", "cat"], frequency=known).equals(fit(rest, frequency=known))
    timed = pd.DataFrame({"id": "1", "response": said, "onset": [1, 2, 7, 15, 16]})
    view = pf.marginal_value(timed, "animals", switch=rule, repetitions="drop")
    assert view.set_index("position")["n_words"].to_dict() == {-2: 0, -1: 1, 1: 1, 2: 0, 3: 0}


def test_a_persons_likelihood_is_that_of_their_lists_on_any_threads(cohort):
    lists = pf.read(cohort).take(range(6))
    each, pooled = (pf.forage(lists, betas="2,1,0.5", by=by) for by in (None, "participant"))
    sums = each.groupby(["participant", "model"], sort=False)["log_likelihood"].sum()
    assert pooled["log_likelihood"].tolist() == approx(sums.tolist())
    assert pf.forage(lists, threads=1).equals(pf.forage(lists, threads=2))
    alone = pf.forage(lists.take([5]))[BETAS].to_numpy()
    np.testing.assert_allclose(alone, pf.forage(lists)[BETAS][-6:], rtol=1e-9)


def test_a_lists_own_cautions_reach_its_rows():
    said = {"1": ["refused"], "2": ["hund", "katze", "maus", "kuh", "pferd"]}
    rows = pf.forage(said, "animals", language="de").set_index(["participant", "model"])
    assert (rows.loc["1", "cautions"] == "not_given").all()
    assert rows.loc[("2", "pstatic"), "cautions"] == "no_pronunciations"
    assert rows["log_likelihood"].notna().sum() == 2


def test_a_table_with_two_spellings_of_a_word_keeps_both():
    frequency = {"hippo": 1.0, "hippopotamus": 2.0, "cats": 5.0}
    lists = [["hippo"], ["hippopotamus"], ["cat", "dog"]]
    rows = pf.forage(lists, "animals", frequency=frequency, betas=(1, 0), models="static")
    assert np.exp(rows["log_likelihood"]).tolist() == approx([1 / 8, 2 / 8, 5 / 8])
    assert rows["cautions"][2] == "outside_vocabulary"


def test_a_matrix_of_distances_is_flagged(cohort):
    alike = pf.similarities(cohort["response"].value_counts().index[:30].tolist())
    for call in (pf.forage, pf.marginal_value):
        for matrix, flagged in [(alike, False), (1 - alike, True)]:
            rows = call(cohort, by="group", semantic=matrix)
            assert (rows["cautions"].str.contains("like_distances", na=False) == flagged).all()


def test_the_presets_words_find_their_rows():
    frequency, said = {"polar bear": 1.0, "cat": 3.0}, [["Polar bear"]]
    rows = pf.forage(said, "animals", preset="snafu", frequency=frequency, betas=(1, 0))
    assert np.exp(rows["log_likelihood"]).tolist() == approx([1 / 4] * 2)


def test_times_around_a_switch():
    said = ["dog", "cat", "hamster", "shark", "tuna", "salmon", "ant"]
    data = pd.DataFrame({"id": "1", "response": said, "onset": [1, 2, 4, 10, 11, 14, 19]})
    view = pf.marginal_value(data, "animals", switch="fluid").set_index("position")
    assert view["pause"].to_dict() == {-2: 1, -1: 2.5, 1: 5.5, 2: 1, 3: 3}
    assert view["ratio"].tolist() == approx((view["pause"] / 3).tolist())
    assert view["se_ratio"].isna().all()
    with pytest.raises(pf.InputError, match="needs the words' times"):
        pf.marginal_value([said], "animals")


@pytest.mark.parametrize("by, count", [("group", 2), ("group,visit", 4)])
def test_the_command_can_be_repeated(run, by, count):
    command = f"forage cohort.csv --by {by} --models dynamic -o f.csv --marginal-value v.csv"
    assert [run(command) for _ in range(2)] == [None, None]
    assert [len(pd.read_csv(name)) for name in ("f.csv", "v.csv")] == [count, 5 * count]


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--betas 1,x", "Give the weights"),
        ("--betas 1,1 --models pstatic", "third weight"),
        ("--switch drop --clusters fluid", "different rules"),
        ("--semantic square.csv --switch chain", "threshold"),
        ("--semantic square.csv", "have no number"),
        ("--semantic few.csv", "same words along the top"),
        ("--semantic text.csv", '"dog" and "cat" have no number'),
        ("--frequency bare.csv", "Add the header"),
        ("--frequency blank.csv", "a row has no word"),
        ("--frequency few.csv", "no frequency above 0"),
        ("--frequency few.csv -o few.csv", "overwrite an input"),
    ],
)
def test_refusals(run, tmp_path, flags, message):
    (tmp_path / "square.csv").write_text("word,dog,cat\ndog,1,\ncat,0.5,1\n")
    (tmp_path / "text.csv").write_text("word,dog,cat\ndog,1,x\ncat,0.5,1\n")
    (tmp_path / "bare.csv").write_text("dog,3\ncat,2\neel,1\n")
    (tmp_path / "blank.csv").write_text("word,frequency\ndog,3\n,2\n")
    (tmp_path / "few.csv").write_text("word,frequency\ndog,3\ncat,0\n")
    assert message in run(f"forage cohort.csv {flags}")
