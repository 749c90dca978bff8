import math
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pyfluency as pf
from benchmarks.networks import censored_walk
from pyfluency.core.network_options import NETWORK_METHODS
from pyfluency.networks.proximity import conceptual
from pyfluency.networks.uinvite import Problem

from .naive import pairs


@pytest.mark.parametrize("name", ["person.csv", "lists.csv", "simulated.csv"])
def test_snafus_edges_and_likelihoods(shared, name):
    folder = shared / "data/networks"
    lists, edges = pf.read(folder / name), pd.read_csv(folder / "edges.csv")
    theirs = dict(list(edges[edges["file"] == name].groupby("method")))
    theirs["naive_walk"] = theirs["naive_random_walk"]

    def network(**keywords):
        return pf.network(lists, responses="typed", **keywords)

    for method in ("first_edge", "naive_walk", "conceptual", "pathfinder"):
        ours, lost_to_rounding = pairs(network(method=method).edges), name == "simulated.csv"
        assert ours >= pairs(theirs[method])
        assert len(ours) == len(theirs[method]) + (lost_to_rounding and method == "pathfinder")
    assert pairs(pf.network(lists, "animals", preset="snafu").edges) == pairs(theirs["naive_walk"])
    fitted = network(method="uinvite")
    walks, words = fitted._found[0].walks, np.array(fitted.words)
    a, b, _ = Problem(walks, True).repaired(conceptual(walks)).edges
    assert pairs({"a": words[a], "b": words[b]}) == pairs(theirs["uinvite_start"])
    for row in pd.read_csv(folder / "likelihoods.csv").query("file == @name").itertuples():
        given = network(given=theirs[row.method], start_node=row.start_node)
        assert given.log_likelihood == pytest.approx(row.loglik, abs=1e-6, rel=0)
        assert row.start_node == "uniform" or fitted.log_likelihood > row.loglik - 1e-6
    if name == "simulated.csv":
        planar = network(method="planar").edges
        assert len(planar) == 84 and planar["weight"].sum() == pytest.approx(37.289, abs=5e-4)


def test_uinvite_recovers_a_network():
    graph, random = nx.connected_watts_strogatz_graph(100, 6, 0.1, seed=0), np.random.default_rng(0)
    lists = [censored_walk(graph, 30, random) for _ in range(100)]
    found = pairs(pf.network(lists, responses="typed", method="uinvite", restarts=2).edges)
    true = {frozenset((f"word{a}", f"word{b}")) for a, b in graph.edges}
    assert len(found & true) >= 290 and len(found - true) <= 3


def test_uinvite_recovers_the_rate_of_repetition():
    graph, random, lists = nx.circulant_graph(20, [1, 2]), np.random.default_rng(0), []
    for _ in range(80):
        said = [node := random.integers(20)]
        while len(said) < 12:
            node = random.choice(list(graph[node]))
            said += [node] * (node not in said or random.random() < 0.2)
        lists.append([f"word{node}" for node in said])
    net = pf.network(lists, responses="typed", method="uinvite", repetitions="keep", restarts=1)
    assert net.metrics["repetition_rate"] == pytest.approx(0.2, abs=0.04)
    assert net.metrics["n_edges"] == pytest.approx(40, abs=2)


@pytest.mark.parametrize("method", NETWORK_METHODS)
def test_results_do_not_depend_on_threads(cohort, method):
    lists = pf.read(
        cohort.assign(
            participant=cohort["sex"], visit=cohort["participant"] + cohort["visit"].astype(str)
        )
    )
    lists = lists.take(range(16))
    for by in (None, "participant"):
        one, two = (pf.network(lists, method=method, by=by, threads=n).edges for n in (1, 2))
        assert len(one) and one.equals(two) and (one["a"] < one["b"]).all()
        assert ("weight" in one) == (
            method in ("pathfinder", "conceptual", "planar", "tmfg")
            or (method == "hierarchical" and not by)
        )


@pytest.mark.parametrize("method", NETWORK_METHODS)
def test_each_person_keeps_a_row_with_the_reason_for_what_it_lacks(method):
    data = {"one": ["dog"], "none": ["refused"], "es": ["perro", "gato", "caballo", "vaca"]}
    data |= {"errors": ["table"], "two": ["dog", "cat"]}
    rows = pf.network(data, "animals", method=method, by="participant", min_people=1).metrics
    rows = rows.set_index("participant")
    assert rows["aspl"][:4].isna().all() and rows["n_nodes"][1:4].isna().all()
    for person, code in zip(data, ("no_edges", "not_given", "other_language", "no_words")):
        assert code in rows["cautions"][person]


def test_a_disconnected_network_says_so():
    net = pf.network([["dog", "cat", "cow"], ["eel", "cod"], ["refused"]], "animals")
    assert net.metrics["cautions"] == "lists_left_out;disconnected"
    assert (net.metrics["aspl"], net.metrics["n_components"]) == (1.25, 2)
    assert net.matrix.fillna(-1)["dog"].tolist() == [1, 0, -1]


def test_a_network_of_one_list_says_that_it_tells_only_the_length():
    said = ["dog", "cat", "cow", "pig", "hen"]
    alone = pf.network([said], "animals")
    assert (alone.metrics["aspl"], alone.metrics["cautions"]) == (6 / 3, "one_list")
    assert pf.network([said, said[:2]], "animals").metrics["cautions"] == ""
    assert pf.network([said], "animals", given=alone).metrics["cautions"] == ""


@pytest.mark.parametrize("method", ["planar", "tmfg"])
def test_overlap_across_a_few_lists_is_mostly_ties(cohort, method):
    lists = pf.read(cohort[cohort["visit"] == 1])
    few, enough = (pf.network(lists.take(range(n)), method=method).metrics for n in (9, 10))
    assert "many_ties" in few["cautions"] and "many_ties" not in enough["cautions"]


def test_tmfg_weighs_by_the_people_who_said_both():
    said = {"1": "dog cat cow pig hen", "2": "dog cat cow", "3": "dog pig eel"}
    net = pf.network({who: words.split() for who, words in said.items()}, "animals", method="tmfg")
    graph = net.to_networkx()
    assert net.words == ["cat", "cow", "dog", "pig"] and graph.nodes["dog"]["count"] == 3
    assert graph["cat"]["dog"]["weight"] == pytest.approx(2 / math.sqrt(6))


def test_a_given_network_is_read_as_responses_are():
    lists = [["hippopotamus", "cat", "dog"]]
    net = pf.network(lists, "animals", given=[("Hippo", "cats"), ("cat", "dog"), ("cat", "ox")])
    assert net.log_likelihood == pytest.approx(math.log(1 / 6 * 1 / 2))
    broken = pf.network(lists, "animals", given=nx.Graph([("hippo", "dog"), ("cat", "dog")]))
    assert broken.log_likelihood == -math.inf and "impossible" in broken.metrics["cautions"]


def test_a_given_network_says_where_it_does_not_fit_the_lists(caplog):
    given = pd.DataFrame({"a": "dog", "b": ["cat", "cats", "ox"], "weight": [1, 0.5, 0]})
    net = pf.network([["dog", "cat", "cow"]], "animals", given=given)
    assert net.metrics["cautions"] == "words_added;disconnected;impossible"
    for words in ("Merged 1 word", "1 word that no list has", "1 edge of weight 0"):
        assert words in caplog.text


def test_several_columns_make_groups():
    data = pd.DataFrame({"id": [1, 1, 2, 3], "visit": [1, 2, 1, 1], "arm": ["a", "a", "A", None]})
    data["responses"] = "dog, cat"
    for by in ("arm,visit", ["arm", "visit"]):
        rows = pf.network(data, "animals", by=by).metrics
        assert rows[["arm", "visit", "n_lists"]].values.tolist() == [["a", "1", 2], ["a", "2", 1]]
        fits = pf.forage(data, "animals", by=by, models="static")
        assert fits[["arm", "visit"]].values.tolist() == [["a", "1"], ["a", "2"]]


def test_a_label_has_one_spelling_and_is_found_by_any():
    data = pd.DataFrame({"id": ["007", "7"], "visit": [1, 2], "arm": ["AD", "ad"]})
    data["responses"] = "dog, cat"
    nets = pf.network(data, "animals", by="arm,visit")
    assert list(nets) == ["AD/1", "AD/2"] and nets["ad", 2.0] is nets["ad/2"] is nets["AD/2"]
    people = pf.network(data, "animals", by="participant")
    assert people["007"] is not people[7] and "07" not in people and "AD" not in nets
    with pytest.raises(pf.InputError, match="have one label"):
        pf.network(data.assign(arm=["a/b", "a"], site=["c", "b/c"]), "animals", by="arm,site")


def test_given_edges_find_their_groups_in_any_spelling(caplog):
    data = pd.DataFrame({"id": [1, 2], "visit": 1, "arm": ["AD", "NC"], "responses": "dog, cat"})
    edges = pd.DataFrame({"Arm": ["ad", "nc", "mci"], "visit": 1.0, "a": "dog", "b": "cat"})
    rows = pf.network(data, "animals", by="arm,visit", given=edges).metrics
    assert rows["n_edges"].tolist() == [1, 1] and "1 given edge of groups" in caplog.text


def test_hierarchical_takes_any_columns_that_leave_people_whole(cohort):
    def edges(by):
        return pf.network(cohort, method="hierarchical", restarts=1, by=by).edges

    assert edges("participant,group").drop(columns="group").equals(edges("participant"))
    with pytest.raises(pf.InputError, match="splits someone's lists"):
        edges("participant,visit")


def test_the_edges_of_several_columns_can_be_given_back(run):
    first = run("network cohort.csv --by participant,visit")
    first.to_csv("e.csv", index=False)
    assert run("network cohort.csv --by participant,visit --given e.csv").equals(first)
    run("network cohort.csv --by participant,visit -o e.csv")
    assert pd.read_csv("e.csv").equals(first)


def test_words_and_labels_like_formulas_can_be_given_back(run):
    Path("odd.csv").write_text("id,arm,word\n1,-ve,=one\n1,-ve,'two\n2,+ve,@dog\n2,+ve,-cat\n")
    command = "network odd.csv --responses typed --by arm"
    run(f"{command} -o e.csv")
    assert run(f"{command} --given e.csv --metrics m.csv").equals(pd.read_csv("e.csv"))
    assert pd.read_csv("m.csv")["cautions"].isna().all()


def test_a_command_can_be_repeated_and_its_edges_given_back(run):
    command = "network cohort.csv --method uinvite --restarts 1 --by group -o e.csv --metrics m.csv"
    assert [run(f"{command} --matrix x.csv") for _ in range(2)] == [None, None]
    run("network cohort.csv --given e.csv --by group --metrics again.csv")
    first, again = (pd.read_csv(name)["log_likelihood"] for name in ("m.csv", "again.csv"))
    assert again.tolist() == pytest.approx(first.tolist())
    assert "several networks" in run("network cohort.csv --given e.csv")
    assert [run("network cohort.csv -o n.graphml") for _ in range(2)] == [None, None]
    assert pairs(run("network cohort.csv --given n.graphml")) == pairs(run("network cohort.csv"))


@pytest.mark.parametrize(
    "flags, message",
    [
        ("-o cohort.csv", "overwrite an input"),
        ("-o lists.csv", "would replace lists"),
        ("-o e.csv --metrics e.csv", "same name"),
        ("--method walk", "not a network method"),
        ("--restarts 3", "does not act on naive_walk"),
        ("--method tmfg --repetitions keep", "does not act on tmfg"),
        ("--clusters fluid", "nothing to act on"),
        ("--responses typed --language es", "uses no lexicon"),
        ("--json c.json", "for --compare"),
        ("--by group -o n.graphml", "one network"),
        ("--by onset", "onset"),
        ("--seed -1", "whole number"),
    ],
)
def test_refusals(run, flags, message):
    Path("lists.csv").write_text("id,A,B\n1,apple ant,bat bee\n2,axe,bus\n")
    assert message in run(f"network cohort.csv {flags}")


@pytest.mark.parametrize(
    "shape, method", [((3, 1700), "naive_walk"), ((1, 1001), "planar"), ((1, 301), "uinvite")]
)
def test_input_past_a_limit_is_refused(shape, method):
    lists = [[f"w{i}x{k}" for k in range(shape[1])] for i in range(shape[0])]
    with pytest.raises(pf.InputError, match="takes"):
        pf.network(lists, responses="typed", method=method)


def test_the_report_keeps_text_as_text_and_words_apart(browser, tmp_path):
    hostile = "</text><script>alert(1)</script>"
    words = [hostile, "great white shark", "ü" * 40, *(f"word {k}" for k in range(257))]
    data = pd.DataFrame({"id": "1", "arm": "<b>x</b>", "response": words})
    pf.network(data, responses="typed", by="arm").report(tmp_path / "r.html")
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    assert len(requests) == 1 and page.locator("script, b").count() == 0
    assert "250 commonest of 260" in page.inner_text("main") and hostile in page.text_content("svg")
    boxes = "all => all.map(e => e.getBoundingClientRect()).map(r => [r.x, r.y, r.right, r.bottom])"
    low, high = np.hsplit(np.array(page.eval_on_selector_all(".word rect", boxes)), 2)
    assert ((low[:, None] < high) & (high[:, None] > low)).all(axis=2).sum() == 250


def test_the_pictures_of_a_page_draw_their_edges_alike(tmp_path):
    many = np.random.default_rng(0).permuted(np.tile(np.arange(60), (12, 1)), axis=1)
    said = [", ".join(f"word{k}" for k in own) for own in (*many, range(5))]
    data = pd.DataFrame({"id": range(13), "arm": ["a"] * 12 + ["b"], "responses": said})
    pf.network(data, responses="typed", by="arm").report(tmp_path / "r.html")
    styles = re.findall(r'stroke="#8a94a1"([^>]*)>', (tmp_path / "r.html").read_text())
    assert len(styles) == 2 and styles[0] == styles[1]
