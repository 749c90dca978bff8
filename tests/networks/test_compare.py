import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfluency as pf
from benchmarks.networks import censored_walk, two_groups
from pyfluency.networks.compare import p_values
from pyfluency.networks.matching import design
from pyfluency.networks.walks import Walks


def walkers(count, rewiring=0.1, seed=0):
    graph = nx.connected_watts_strogatz_graph(60, 6, rewiring, seed=0)
    random = np.random.default_rng(seed)
    return [censored_walk(graph, random.integers(12, 25), random) for _ in range(count)]


def compared(lists, **keywords):
    keywords = {"responses": "typed", "permutations": 39} | keywords
    return pf.compare_networks(lists, "group", **keywords).to_dict()["metrics"]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(-1, 1), st.integers(0, 9)), min_size=1))
def test_all_in_a_set_have_lists_of_the_same_lengths(lists):
    people, sides, lengths = np.array(lists).T
    walks = Walks(np.cumsum([0, *lengths]), np.zeros(lengths.sum(), int), people, np.arange(1))
    plan = design(walks, sides, True, random := np.random.default_rng(0))
    assert (plan.lengths <= lengths[plan.rows]).all() and (plan.lengths > 0).all()
    assert (plan.second[plan.units] == sides[plan.rows]).all()
    assert len({*zip(plan.units, people[plan.rows])}) == len(plan.second)
    shuffled = plan.shuffled(random)
    for number in set(plan.sets):
        units = np.flatnonzero(plan.sets == number)
        assert len({tuple(plan.lengths[plan.units == unit]) for unit in units}) == 1
        assert 0 < shuffled[units].sum() == plan.second[units].sum() < len(units)
        own = people[plan.rows][np.isin(plan.units, units)]
        assert not set(own) & set(people[plan.rows][~np.isin(plan.units, units)])


def test_p_counts_the_observed_difference_and_passes_over_the_undefined():
    permuted = np.array([[1, 0, 1], [-3, 0, 1], [0, 0, 1], [np.nan, 0, 1]])
    expected, p, _ = p_values(np.array([2, 0, np.nan]), permuted, balanced=True)
    np.testing.assert_equal([expected, p], [[0, 0, np.nan], [2 / 4, 1, np.nan]])


def test_shorter_lists_are_no_difference_unless_they_are_left_whole():
    lists, random, found = walkers(40), np.random.default_rng(0), []
    for seed in range(40):
        first, second = np.split(random.permutation(40), [24])
        data = two_groups(
            [lists[k] for k in first], [lists[k][: len(lists[k]) // 2] for k in second]
        )
        found += [test["p"] for test in compared(data, seed=seed, permutations=19).values()]
    assert np.mean(np.array(found) <= 0.05) < 0.12 and 0.42 < np.mean(found) < 0.63
    whole = compared(data, whole_lists=True)["aspl"]
    assert whole["p"] <= 0.05 and "not_equated" in whole["cautions"]


@pytest.mark.parametrize("method", ["naive_walk", "uinvite"])
def test_a_planted_difference_is_found_on_any_threads(method):
    data = two_groups(walkers(16, 0.02), walkers(16, 1.0))
    one, two = (compared(data, method=method, threads=n, permutations=19) for n in (1, 2))
    assert one == two and one["modularity"]["p"] == 0.05 and one["modularity"]["difference"] > 0


def test_people_in_both_groups_are_paired(cohort):
    tests = pf.compare_networks(cohort, "visit", permutations=19, method="tmfg")
    twice = (cohort.groupby("participant")["visit"].nunique() == 2).sum()
    assert tests.table["cautions"].str.contains("paired").all()
    assert tests.networks.metrics["n_people"].tolist() == [twice, twice]
    assert tests.networks.metrics["n_nodes"].nunique() == 1


def test_networks_without_edges_have_no_test():
    for test in compared(two_groups([["dog"]] * 5, [["cat", "cow"]] * 5)).values():
        assert test["p"] is test["difference"] is None and "undefined" in test["cautions"]


def test_groups_must_be_two_and_not_tiny(cohort):
    arms = np.array(["A", "a ", "B", "b", "C", "", "B", "A"])
    data = cohort.assign(arm=arms[cohort["participant"].factorize()[0] % 8])
    with pytest.raises(pf.InputError, match="has 3 groups: A, B, C"):
        pf.compare_networks(data, "arm")
    with pytest.raises(pf.InputError, match="9 and 3 people"):
        pf.compare_networks(data, "arm", groups="a,c")
    row = pf.compare_networks(data, "arm", groups=["B", "A"], permutations=19).table.iloc[0]
    assert row["first"] == "B" and {"few_people", "no_group"} <= set(row["cautions"].split(";"))
    assert row["difference"] == row["first_value"] - row["second_value"]


def test_the_command_writes_the_same_tests_everywhere(run, cohort):
    cohort[["participant", "sex"]].drop_duplicates().set_axis(
        ["participant", "arm"], axis=1
    ).to_csv("arms.csv", index=False)
    command = "network cohort.csv --compare arm --table arms.csv --permutations 19 --json c.json"
    assert [run(f"{command} -o c.csv --report c.html") for _ in range(2)] == [None, None]
    written = json.loads(Path("c.json").read_text())["metrics"]
    assert list(written) == ["aspl", "clustering", "modularity"]
    assert [test["p"] for test in written.values()] == pd.read_csv("c.csv")["p"].tolist()
    assert Path("c.html").read_text().count("<svg") == 2
