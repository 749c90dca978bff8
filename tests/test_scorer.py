import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

import pyfluency as pf
from pyfluency.api.simulate import simulate_cohort


@pytest.fixture(scope="module")
def animals():
    return pf.Scorer("animals")


def test_empty_and_one_word_lists_keep_their_rows(animals):
    table = animals.score([[], ["cat"], ["um", None, ""]])
    assert table.n_correct.tolist() == [0, 1, 0]
    assert table.unreadable.tolist() == [0, 0, 0]
    assert table.cluster_size.isna().tolist() == [True, False, True]
    assert table.cumulative_similarity.isna().all()
    assert animals.words([[], []]).empty


@pytest.mark.parametrize(
    "words, flagged",
    [
        ("perro gato caballo vaca pajaro", 1),
        ("carrot potato onion celery turkey", 1),
        ("dog cat caballo pajaro pulpo snake", 1),
        ("dog cat cow pig hen chair shoe shirt car door rug", 0),
        ("dog table", 0),
        ("dog cat table xqzw", 0),
    ],
)
def test_a_list_in_another_language_or_task_is_flagged(animals, words, flagged):
    assert animals.score_list(words.split()).unreadable == flagged


def test_scores_do_not_depend_on_threads_neighbours_or_interface(animals):
    rng = np.random.default_rng(0)
    words = [*animals.entries()[:60], "table", "um", "zebrra", "a cat and a dog"]
    lists = [rng.choice(words, rng.integers(0, 25)).tolist() for _ in range(9000)]
    table = animals.score(lists, measures="all", threads=1)
    assert_frame_equal(animals.score(pa.array(lists), measures="all", threads=3), table)
    scores = table.drop(columns=["cautions", "reads_as"]).iloc[:, 3:].to_numpy(float)
    sliced = animals.score(pa.array(lists)[5000:5010], measures="all").drop(
        columns=["cautions", "reads_as"]
    )
    np.testing.assert_array_equal(sliced.iloc[:, 3:].to_numpy(float), scores[5000:5010])
    with ThreadPoolExecutor(2) as pool:
        singly = [score.to_dict() for score in pool.map(animals.score_list, lists)]
    assert [row.pop("cautions", "") for row in singly] == table["cautions"].fillna("").tolist()
    np.testing.assert_array_equal([list(row.values()) for row in singly], scores)
    assert len(animals.words(lists)) == table.n_responses.sum()


def test_several_tasks_are_each_scored_by_their_own_lexicon():
    data = simulate_cohort(4, ["animals", "clothing"], n_visits=1)
    both = pf.score(data)
    assert both.task.tolist() == ["animals", "clothing"] * 4
    for task in ("animals", "clothing"):
        assert both[both.task == task].n_correct.tolist() == pf.score(data, task).n_correct.tolist()
    with pytest.raises(pf.InputError, match='"clothing" is not in this model'):
        pf.Scorer(["animals", "tools"]).score(data)


@pytest.mark.parametrize(
    "rules, words, default, changed",
    [
        ("superordinates=drop", ["bird", "fish", "robin"], 3, 2),
        ("forms=merge", ["cow", "calf", "bull"], 3, 1),
        ("mythical=credit", ["cat", "unicorn"], 1, 2),
        ({"extinct": "reject"}, ["cat", "mammoth"], 2, 1),
    ],
)
def test_clinical_rules_are_stored_in_the_model(animals, tmp_path, rules, words, default, changed):
    pf.Scorer("animals", rules=rules).save(tmp_path / "m.pfm")
    assert animals.score_list(words).n_correct == default
    assert pf.load(tmp_path / "m.pfm").score_list(words).n_correct == changed


def test_a_time_limit_leaves_out_later_responses():
    scorer = pf.Scorer("animals", time_limit=60)
    assert scorer.score_list(["cat", "dog", "cow"], [1, 60, 60.5]).n_responses == 2
    assert scorer.score_list(["cat", "dog", "cow"]).n_responses == 3


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda s: pf.Scorer("birds"), "Use one of: animals"),
        (lambda s: pf.Scorer(rules="forms=maybe"), "credit, merge"),
        (lambda s: pf.Scorer(clusters="tight"), "troyer, fluid, static"),
        (lambda s: pf.score([["cat"]]), "--task"),
        (lambda s: s.score([["cat"]], measures=["count"]), "not a group"),
        (lambda s: s.score([["cat"]], threads=0), "threads"),
        (lambda s: s.score([["cat"], ["x" * 10_001]]), "participant 2.*10,000 bytes"),
        (lambda s: s.score_list(["cat"] * 2_001), "2,000 responses"),
        (lambda s: (f := pf.Scorer("letter_f")).score_list(f.entries()[:1500]), "64 subcat"),
        (lambda s: s.score_list(["cat", 3]), "not text"),
        (lambda s: s.score_list(["cat", "dog"], [1.0]), "1 onsets for 2"),
    ],
)
def test_bad_input_is_named(animals, call, message):
    with pytest.raises(pf.InputError, match=message):
        call(animals)


def test_the_longest_list_is_scored(animals):
    assert animals.score_list((animals.entries() * 2)[:2000]).n_responses == 2000


def test_a_scorer_pickles_small(animals):
    data = pickle.dumps(animals)
    assert len(data) < 10_000
    assert pickle.loads(data).checksum == animals.checksum


def test_every_real_list_is_scored_and_the_counts_add_up(shared):
    table = pf.score(shared / "data/ucsd/animals.csv")
    assert len(table) == 787
    parts = table[["n_correct", "n_repetitions", "n_intrusions", "n_unrecognized"]]
    assert parts.sum(axis=1).equals(table.n_responses)


@pytest.mark.parametrize("clusters", ["fluid", "static"])
def test_the_snafu_preset_reproduces_snafu(shared, clusters):
    folder = shared / "data/snafu"
    table = pf.score(
        folder / "sample.csv",
        "animals",
        preset="snafu",
        clusters=clusters,
        scheme=folder / "animals_snafu_scheme.csv",
        spelling=folder / "animals_snafu_spellfile.csv",
    )
    expected = pd.read_csv(folder / "expected.csv", dtype={"listnum": str})
    both = table.merge(expected, left_on=["participant", "visit"], right_on=["id", "listnum"])
    assert len(both) == len(table) == 297
    for ours, theirs in {
        "n_responses": "n_items",
        "n_switches": f"{clusters}_switches",
        "cluster_size": f"{clusters}_mean_cluster_size",
        "n_intrusions": "intrusions",
        "n_repetitions": "perseverations",
    }.items():
        np.testing.assert_allclose(both[ours], both[theirs], err_msg=ours)
