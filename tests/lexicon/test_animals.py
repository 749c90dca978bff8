import numpy as np
import pytest
from wordfreq import top_n_list

import pyfluency as pf
from benchmarks import agreement
from benchmarks.agreement import audit, members, scorer


@pytest.fixture
def data(shared):
    return shared / "data"


def test_clarks_example_has_three_overlapping_clusters():
    scores = scorer("animals").score_list(["tiger", "lion", "cat", "dog", "wolf"])
    assert (scores.cluster_size, scores.n_switches) == (pytest.approx(4 / 3), 2)


@pytest.mark.parametrize(
    ("pair", "nodes"),
    [("cat lion", 2), ("poodle dog", 2), ("lion tiger", 3), ("dog fox", 3), ("poodle fox", 4)],
)
def test_path_similarity_is_pakhomovs(pair, nodes):
    scores = scorer("animals").score_list(pair.split())
    assert scores.sequential_similarity == pytest.approx(1 / nodes)


def test_words_with_only_an_obscure_animal_sense_are_intrusions():
    words = ["table", "house", "money", "carrot", "man", "pen", "queen", "does", "teddy bear"]
    assert set(audit("animals", [words]).status) == {"intrusion"}


def test_the_common_words_taken_for_animals_are_animals():
    taken = set(members("animals", top_n_list("en", 5000)).values())
    plain = """bat bear bird bull cat chicken cricket dog eagle fish fly fox horse human lion
        mouse robin rooster seal snake spider tiger turkey wolf"""
    ambiguous = "ass bass bitch jay kid labrador martin ray sole"
    assert taken == {*plain.split(), *ambiguous.split(), "deer", "mussel", "whale"}  # by sound
    scorer, common = pf.Scorer("animals"), top_n_list("en", 5000)
    for form in ("aardvark {} okapi", "aardvark, {}, okapi"):
        running = {
            w.word
            for word in common
            for w in scorer.score_list(form.format(word)).words
            if w.status == "correct"
        }
        assert running <= {*plain.split(), *ambiguous.split(), "aardvark", "okapi"}


def test_other_names_are_repetitions_but_breeds_and_young_are_not():
    words = ["hippopotamus", "hippo", "oxen", "ox", "cow", "calf", "dog", "beagle"]
    assert list(np.flatnonzero(audit("animals", [words]).status != "correct")) == [1, 3]


def test_water_creatures_have_their_own_members_and_clusters():
    words = ["whale", "dolphin", "crab", "lobster", "trout", "bass"]
    assert scorer("animals").score_list(words).n_switches == 0
    assert scorer("water_creatures").score_list(words).n_switches == 2
    assert list(members("water_creatures", ["otter", "camel", "duck", "robin"])) == [
        "otter",
        "duck",
    ]


def test_real_responses_are_found(data):
    lists = [
        words for s in ("hills", "snafu") for words in agreement.real_lists(data, s, "animals")
    ]
    assert audit("animals", lists).status.isin(agreement.FOUND).mean() >= 0.99


@pytest.mark.parametrize("source", agreement.SOURCES)
def test_switch_counts_follow_troyers(data, source):
    assert agreement.troyer_correlation(data, source, "animals") >= 0.9


def test_blended_similarity_agrees_with_ratings(data):
    rhos = [agreement.leuven_correlations(data, name)["blended"] for name in agreement.LEUVEN_TASKS]
    assert np.mean(rhos) >= 0.46


def test_switches_agree_with_held_out_speakers_own_marks(data):
    assert agreement.switch_kappa(data) > 0.6
