"""Counts, clusters and Pakhomov's indices against their definitions."""

import math
from itertools import combinations, pairwise
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pyfluency as pf
from tests.compiled import scorer_of

SCHEME = {"ka": "a", "ke": "ab", "ki": "bc", "ko": "c", "ku": "ac", "ky": "d"}
lists = st.lists(st.sampled_from([*SCHEME, "zz", "zy"]), max_size=12)


@pytest.fixture(scope="module")
def scorers(tmp_path_factory):
    path = tmp_path_factory.mktemp("scheme") / "scheme.csv"
    # Many unused subcategories first: the measures must not be limited to one mask's 64.
    rows = [f"other{i},word{i}" for i in range(200)]
    path.write_text("\n".join(rows + [f"{c},{w}" for w, own in SCHEME.items() for c in own]))
    return {kind: pf.Scorer(scheme=path, clusters=kind) for kind in ("troyer", "fluid", "static")}


def mean_or_nan(values):
    values = list(values)
    return approx(mean(values) if values else math.nan, nan_ok=True)


def share(words):
    return len(words) == 1 or bool(set.intersection(*(set(SCHEME.get(w, "")) for w in words)))


@given(lists)
def test_counts(scorers, words):
    score, known = scorers["troyer"].score_list(words), [w for w in words if w in SCHEME]
    assert score.n_responses == len(words)
    assert score.n_correct == len(set(known))
    assert score.n_repetitions == len(known) - len(set(known))
    assert (score.n_intrusions, score.n_unrecognized) == (0, len(words) - len(known))
    unknown = len(words) - len(known)
    assert score.unreadable == (unknown > len(words) / (3 if unknown >= 3 else 2))


@given(lists)
def test_troyer_clusters_are_the_maximal_runs(scorers, words):
    runs = [(i, j) for i, j in combinations(range(len(words) + 1), 2) if share(words[i:j])]
    maximal = [r for r in runs if not any(o != r and o[0] <= r[0] and r[1] <= o[1] for o in runs)]
    score = scorers["troyer"].score_list(words)
    assert score.cluster_size == mean_or_nan(j - i - 1 for i, j in maximal)
    assert score.n_switches == approx(len(maximal) - 1 if words else math.nan, nan_ok=True)
    assert [w.position - 1 for w in score.words if w.switch] == [j for _, j in maximal[:-1]]


@pytest.mark.parametrize("kind", ["fluid", "static"])
@given(lists)
def test_snafu_clusters_partition_the_known_words(scorers, kind, words):
    clusters = []
    for word in (w for w in words if w in SCHEME):
        if clusters and share([*(clusters[-1][-1:] if kind == "fluid" else clusters[-1]), word]):
            clusters[-1].append(word)
        else:
            clusters.append([word])
    score = scorers[kind].score_list(words)
    assert score.cluster_size == mean_or_nan(map(len, clusters))
    assert score.n_switches == approx(len(clusters) - 1 if clusters else math.nan, nan_ok=True)


@given(lists)
def test_generalized_measures_are_mean_proximities(scorers, words):
    correct = sorted({words.index(w) for w in words if w in SCHEME})
    proximities = {True: [], False: []}
    for i, j in combinations(correct, 2):
        proximities[share([words[i], words[j]])].append(1 - (j - i) / len(words))
    score = scorers["troyer"].score_list(words)
    assert score.generalized_clustering == mean_or_nan(proximities[True])
    assert score.generalized_switching == mean_or_nan(proximities[False])


@pytest.fixture(scope="module")
def animals():
    return scorer_of("animals")


@given(
    st.lists(
        st.sampled_from(["cat", "lion", "poodle", "shark", "ant", "eagle", "table"]), max_size=8
    )
)
def test_pakhomovs_indices_are_means_over_pairs_and_neighbours(animals, words):
    task, entries = animals.parts.tasks[0], animals.entries()
    correct = [entries.index(w) for w in dict.fromkeys(words) if w != "table"]

    def stored(a, b):
        return task.similarity.pairs.reshape(-1, 2)[sum(range(max(a, b) + 1)) + min(a, b)].tolist()

    score = animals.score_list(words)
    for name, pairs in (
        ("cumulative", combinations(correct, 2)),
        ("sequential", pairwise(correct)),
    ):
        values = [stored(a, b) for a, b in pairs]
        assert score[f"{name}_similarity"] == mean_or_nan(1 / nodes for nodes, _ in values)
        assert score[f"{name}_relatedness"] == mean_or_nan((step - 1) / 254 for _, step in values)
        for index in (f"{name}_similarity", f"{name}_relatedness"):
            assert score[f"log_{index}"] == approx(np.log(score[index]), nan_ok=True)
    assert score.mean_frequency == mean_or_nan(task.properties.values[correct].tolist())


def test_clarks_example(animals):
    score = animals.score_list(["tiger", "lion", "cat", "dog", "wolf"])
    assert (score.cluster_size, score.n_switches) == (approx(4 / 3), 2)


@pytest.mark.parametrize(
    "pair, nodes",
    [("cat lion", 2), ("poodle dog", 2), ("lion tiger", 3), ("dog fox", 3), ("poodle fox", 4)],
)
def test_pakhomovs_examples(animals, pair, nodes):
    assert animals.score_list(pair.split()).cumulative_similarity == approx(1 / nodes)
