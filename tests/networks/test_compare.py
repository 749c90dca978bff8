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
def test_a_persons_lists_move_together_and_the_paired_stay_in_both_groups(lists):
    people, sides, lengths = np.array(lists).T
    walks = Walks(np.cumsum([0, *lengths]), np.zeros(lengths.sum(), int), people, np.arange(1))
    plan = design(walks, sides)
    assert (plan.second[plan.units] == sides[plan.rows]).all() and (plan.lengths > 0).all()
    moved = plan.shuffled(np.random.default_rng(0)).second
    assert moved.sum() == plan.second.sum()
    before, after = ({*zip(people[plan.rows], own[plan.units])} for own in (plan.second, moved))
    assert sorted(who for who, _ in before) == sorted(who for who, _ in after)
    assert len(before) == len(plan.second)


@given(st.lists(st.lists(st.integers(1, 9), min_size=1, max_size=3), min_size=2, max_size=12))
def test_equal_groups_get_the_same_numbers_and_lengths_of_lists(people):
    people = people[: len(people) // 2 * 2]
    lengths, owners = np.concatenate(people), np.repeat(range(len(people)), [*map(len, people)])
    walks = Walks(np.cumsum([0, *lengths]), np.zeros(lengths.sum(), int), owners, np.arange(1))
    plan = design(walks, owners % 2).equated(np.random.default_rng(0))
    counts, second = np.bincount(plan.units), plan.second[plan.units]
    fewest = np.minimum(*(sorted(map(len, people[side::2])) for side in (0, 1))).tolist()
    assert sorted(counts[plan.second]) == sorted(counts[~plan.second]) == fewest
    least = np.minimum(*(np.sort(lengths[plan.rows][own]) for own in (second, ~second))).tolist()
    assert sorted(plan.lengths[second]) == sorted(plan.lengths[~second]) == least
    assert (plan.lengths <= lengths[plan.rows]).all()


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


def test_the_order_of_the_input_plays_no_part(cohort):
    data = cohort[(cohort["group"] == "control") | (cohort["visit"] == 1)]
    data = data.assign(visit=data["visit"].map({1: "baseline", 2: "6 months"}))
    turned = data.sort_values(["visit", "participant"], ascending=[True, False], kind="stable")
    one, other = (pf.compare_networks(own, "group", permutations=19) for own in (data, turned))
    assert one.table.equals(other.table)
    first = pf.compare_networks(data[data["visit"] == "baseline"], "group", permutations=19)
    assert set(one.networks["control"].words) <= set(first.networks.matrix)
    for method in ("uinvite", "hierarchical"):
        one, other = (pf.network(own, method=method, restarts=2).edges for own in (data, turned))
        assert one.equals(other)


def test_what_a_comparison_leaves_out_is_told_apart(cohort):
    tests = pf.compare_networks(cohort, "visit", permutations=19, whole_lists=True)
    assert {"unpaired", "equated"} & {each.code for each in tests.notices} == {"unpaired"}
    lists = walkers(20)
    for length, flagged in [(2, True), (8, False)]:
        test = compared(two_groups(lists[:10], [own[:length] for own in lists[10:]]))["aspl"]
        assert ("little_kept" in (test["cautions"] or "")) == flagged


def test_networks_without_edges_have_no_test():
    for test in compared(two_groups([["dog"]] * 5, [["cat", "cow"]] * 5)).values():
        assert test["p"] is test["difference"] is None and "undefined" in test["cautions"]


def test_groups_must_be_two_and_not_tiny(cohort):
    arms = np.array(["A", "a ", "B", "b", "C", "", "B", "A"])
    data = cohort.assign(arm=arms[cohort["participant"].factorize()[0] % 8])
    with pytest.raises(pf.InputError, match="has 3 groups: A, B, C"):
        pf.compare_networks(data, "arm")
    with pytest.raises(pf.InputError, match="9 and 3 people"):
        pf.compare_networks(data, "arm", between="a,c")
    row = pf.compare_networks(data, "arm", between=["B", "A"], permutations=19).table.iloc[0]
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
