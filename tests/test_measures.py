"""The measures beyond counts and clusters, from text to table, against their definitions."""

import math
from itertools import combinations, pairwise
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfluency as pf
from pyfluency_kernels.measures.sounds import Sounds, sound_similarity
from tests.compiled import scorer_of
from tests.kernels.test_switches import naive_delta, naive_drop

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
]
distinct_animals = st.lists(st.sampled_from(ANIMALS), min_size=2, unique=True)


@pytest.fixture(scope="module")
def scorer():
    return scorer_of("animals")


def scores(scorer, words, group, onsets=None):
    data = [words]
    if onsets is not None:
        data = pd.DataFrame({"participant": "a", "response": words, "onset": onsets})
    return scorer.score(data, measures=[group]).iloc[0].dropna().to_dict()


def edit_distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def maximal_runs(words, holds):
    spans = [(i, j) for i, j in combinations(range(len(words) + 1), 2) if holds(words[i:j])]
    return [j - i for i, j in spans if sum(a <= i and j <= b for a, b in spans) == 1]


@given(*[st.lists(st.integers(0, 3), min_size=1, max_size=64)] * 2)
def test_sound_similarity_is_one_less_the_relative_edit_distance(a, b):
    sounds = Sounds(np.array([0, len(a), len(a + b)], np.uint32), np.array(a + b, np.uint8))
    places = np.zeros(64, np.uint64)
    expected = 1 - edit_distance(a, b) / max(len(a), len(b))
    assert sound_similarity(sounds, 0, 1, places) == pytest.approx(expected)
    assert not places.any()


def test_phonological_similarity_is_of_neighbouring_correct_words(scorer):
    found = scores(scorer, ["cat", "table", "rats", "cat", "polar bear"], "phonology")
    assert found["phonological_similarity"] == pytest.approx(fmean([2 / 3, 0]))


@given(distinct_animals)
def test_similarity_measures_follow_from_the_vectors(scorer, words):
    table, names = scorer.parts.tasks[0].similarity, scorer.entries("animals")
    vectors = table.vectors.reshape(-1, table.dimensions)[[names.index(word) for word in words]]
    units = dict(zip(words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)))
    expected = {
        "neighbour_similarity": fmean(units[a] @ units[b] for a, b in pairwise(words)),
        "pair_similarity": fmean(units[a] @ units[b] for a, b in combinations(words, 2)),
    }
    expected["excess_similarity"] = expected["neighbour_similarity"] - expected["pair_similarity"]
    for name, pairs in ("chain", pairwise), ("clique", lambda run: combinations(run, 2)):
        sizes = maximal_runs(
            words,
            lambda run, pairs=pairs: all(
                units[a] @ units[b] >= table.linked for a, b in pairs(run)
            ),
        )
        expected[f"n_{name}s"] = sum(size > 1 for size in sizes)
        expected[f"n_{name}_switches"] = len(sizes) - 1
        expected[f"{name}_size"], expected[f"longest_{name}"] = fmean(sizes), max(sizes)
    found = scores(scorer, words, "similarity")
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)

    steps = [0, *(units[a] @ units[b] for a, b in pairwise(words))]
    first, _, *others = scorer.score_list([words[0], "table", *words[1:]]).words
    for method, codes in ("drop", naive_drop(steps)), ("delta", naive_delta(steps, 0.5, 0.5)):
        marks = [getattr(word, f"{method}_switch") for word in (first, *others)]
        assert [2 if mark is None else mark for mark in marks] == codes
        assert found.get(f"n_{method}_switches", 0) == codes.count(1)


def test_shuffling_sees_the_correct_words_in_order(scorer):
    grouped = scores(scorer, ["cow", "table", "pig", "shark", "cow", "whale"], "shuffling")
    mixed = scores(scorer, ["cow", "shark", "pig", "whale"], "shuffling")
    assert (grouped["excess_clustering"], mixed["excess_clustering"]) == pytest.approx(
        (1 / 3, -1 / 3)
    )


@given(st.lists(st.sampled_from([*ANIMALS[:5], "table"]), min_size=1, max_size=12))
def test_lags_reach_back_to_the_latest_mention(scorer, words):
    again = [i for i, word in enumerate(words) if word in words[:i] and word != "table"]
    lags = [words[:i][::-1].index(words[i]) + 1 for i in again]
    found = scores(scorer, words, "repetitions")
    assert found.get("repetition_lag") == (pytest.approx(fmean(lags)) if lags else None)
    assert found["n_immediate_repetitions"] == lags.count(1)
    assert found["n_repeated_words"] == len({words[i] for i in again})


def test_timing_of_a_worked_example(scorer):
    words = ["cow", "pig", "shark", "whale", "table", "cow", "ant"]
    found = scores(scorer, words, "timing", [2.0, 3.0, 15.0, 17.0, 31.0, 40.0, 61.0])
    assert [found[f"n_correct_{t}_{t + 15}"] for t in (0, 15, 30, 45)] == [3, 1, 0, 0]
    assert found["first_word_latency"] == 2
    assert found["average_latency"] == pytest.approx(fmean([2, 3, 15, 17, 61]))
    assert found["average_pause"] == pytest.approx(59 / 6)
    assert found["pause_within_clusters"] == pytest.approx(fmean([1, 2]))
    assert found["pause_between_clusters"] == pytest.approx(fmean([12, 14, 9, 21]))


def test_an_unknown_onset_is_not_counted_as_a_word_less(scorer):
    found = scores(scorer, ["cow", "pig", "shark", "whale"], "timing", [2.0, 3.0, math.nan, 17.0])
    assert "n_correct_0_15" not in found and "n_slope_switches" not in found
    assert found["average_pause"] == 1


def test_bins_past_the_time_limit_are_missing():
    found = scores(pf.Scorer("animals", time_limit=30), ["cow", "pig"], "timing", [2.0, 40.0])
    assert (found["n_correct_0_15"], found["n_correct_15_30"]) == (1, 0)
    assert "n_correct_30_45" not in found


def test_the_graph_joins_plurals_and_keeps_errors(scorer):
    found = scores(scorer, ["cat", "dog", "table", "cats", "dog", "cow"], "graph")
    assert (found["graph_nodes"], found["graph_repeated_edges"], found["graph_loops_3"]) == (
        4,
        1,
        1,
    )
    assert (found["graph_degree"], found["graph_density"]) == pytest.approx((2.5, 4 / 6))


def test_no_measure_depends_on_other_groups_or_lists(scorer):
    lists = [ANIMALS, [], ["cat"], ["cat", "cat"], ["xqzt"] * 3, ANIMALS * 142]
    together = scorer.score(lists, measures=["all"])
    for group in "similarity", "phonology", "shuffling", "timing", "repetitions", "graph":
        alone = scorer.score(lists[::-1], measures=[group]).select_dtypes("number")
        pd.testing.assert_frame_equal(alone[::-1].reset_index(drop=True), together[alone.columns])
    assert not (together.select_dtypes("number").filter(regex="^(n_|graph)") < 0).any().any()


def test_the_words_table_reproduces_foragers_slope_difference(scorer, shared):
    expected = pd.read_csv(shared / "data/forager/expected_timed.csv")
    timed = pd.DataFrame({"participant": expected.id, "response": "cat", "onset": expected.time})
    codes = scorer.word_table(pf.read(timed, "animals")).to_pandas().slope_switch
    assert codes.astype(float).fillna(2).tolist() == expected.slope_difference.tolist()
