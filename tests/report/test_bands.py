"""The bands are the clusters that were scored."""

from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfluency as pf
from pyfluency.cohort.results import Results
from pyfluency.report.scores import report_data
from pyfluency.scoring.scored import Wanted

ANIMALS = "dog cat lion tiger zebra horse cow duck eagle whale seal bear unicorn table xqzt um"
LETTER_F = "fat fit foot flip flight fright fry fly phone fats xqzt"


def lists_of(words):
    return st.lists(st.lists(st.sampled_from(words.split()), max_size=12), min_size=1, max_size=4)


def records(scorer, lists):
    read = pf.read([["um", *words] for words in lists], scorer.tasks[0])
    data, _ = report_data(Results(scorer, read, Wanted(), reported=True), [])
    return [person["visits"][0]["lists"][0] for person in data["people"]]


def maximal_runs(words):
    sets = [set(word.subcategories.split("; ")) if word.subcategories else set() for word in words]
    spans = [(i, j) for i in range(len(sets)) for j in range(i, len(sets))]
    runs = [(i, j) for i, j in spans if i == j or set.intersection(*sets[i : j + 1])]
    return [(i, j) for i, j in runs if sum(a <= i and j <= b for a, b in runs) == 1]


@pytest.mark.parametrize(("task", "words"), [("animals", ANIMALS), ("letter_f", LETTER_F)])
def test_troyer_bands_are_the_maximal_runs(task, words):
    scorer = pf.Scorer(task)

    @given(lists_of(words))
    def check(lists):
        for responses, record in zip(lists, records(scorer, lists), strict=True):
            scored, bands = scorer.score_list(responses), record["bands"]
            assert [band[:2] for band in bands] == maximal_runs(scored.words)
            assert all(bool(band.label) == (band.last > band.first) for band in bands)
            if bands:
                assert len(bands) == scored.n_switches + 1
                assert mean(b.last - b.first for b in bands) == pytest.approx(scored.cluster_size)

    check()


@pytest.mark.parametrize(
    "rules", [{"clusters": "fluid"}, {"clusters": "static"}, {"preset": "snafu"}]
)
def test_partition_bands_start_at_the_switches(rules):
    scorer = pf.Scorer("animals", **rules)

    @given(lists_of(ANIMALS))
    def check(lists):
        for responses, record in zip(lists, records(scorer, lists), strict=True):
            scored, bands = scorer.score_list(["um", *responses]), record["bands"]
            switches = [word.position - 1 for word in scored.words if word.switch]
            assert [band.first for band in bands[1:]] == switches
            assert len(bands) == (scored.n_switches + 1 if scored.n_switches >= 0 else 0)

    check()


def test_a_chain_is_named_by_its_links(tmp_path):
    scheme = tmp_path / "scheme.csv"
    scheme.write_text("pet,dog\npet,cat\nfeline,cat\nfeline,lion\n")
    scorer = pf.Scorer("animals", scheme=scheme, clusters="fluid")
    assert records(scorer, [["dog", "cat", "lion"]])[0]["bands"] == [(0, 2, "pet → feline")]
