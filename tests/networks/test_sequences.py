import numpy as np
import pandas as pd
import pytest

import pyfluency as pf

SAID = [
    "Hippos",
    "um",
    "zebrra",
    "table",
    "hippopotamus",
    "pink heron",
    "qzxv",
    "grey heron",
    "cat",
]


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({}, "hippopotamus zebra hippopotamus heron cat"),
        ({"repetitions": "drop"}, "hippopotamus zebra heron cat"),
        ({"responses": "all"}, "hippopotamus zebra table hippopotamus heron qzxv cat"),
        ({"responses": "typed"}, " ".join(SAID).lower()),
    ],
)
def test_which_responses_become_words(keywords, words):
    assert " ".join(pf.sequences([SAID], "animals", **keywords)["word"]) == words


def test_rules_overrides_models_and_languages_act():
    def words(said, **keywords):
        return pf.sequences([said], "animals", repetitions="drop", **keywords)["word"].tolist()

    assert words(["calf", "cow", "dog"], model=pf.Scorer(rules="forms=merge")) == ["cow", "dog"]
    assert words(["perro", "dog", "gatos"], language="en,es") == ["dog", "cat"]
    edits = pd.DataFrame(
        {"response": ["river", "dog"], "word": ["otter", None], "status": [None, "ignore"]}
    )
    assert words(["dog", "river", "cat"], overrides=edits) == ["otter", "cat"]


@pytest.mark.parametrize("responses", ["members", "typed"])
def test_a_list_that_was_not_given_keeps_a_row_and_says_so(responses, caplog):
    found = pf.sequences({"1": ["refused"], "2": ["dog"]}, "animals", responses=responses)
    assert found["word"].isna().tolist() == [True, False] and found["cautions"][0] == "not_given"
    assert "Left out 1 list as not_given" in caplog.text


def test_a_scheme_is_a_lexicon_like_any(tmp_path):
    (tmp_path / "colours.csv").write_text("warm,red\nwarm,orange\ncold,blue\n")
    net = pf.network([["Red", "dog", "blue", "orange"]], scheme=str(tmp_path / "colours.csv"))
    assert net.edges.to_numpy().tolist() == [["blue", "orange"], ["blue", "red"]]


def test_several_tasks_are_never_mixed():
    data = pd.DataFrame({"id": "1", "task": ["animals", "fruits"], "response": ["dog", "pear"]})
    for call in (pf.sequences, pf.network, pf.forage):
        with pytest.raises(pf.InputError, match="several tasks: animals, fruits"):
            call(data)
    assert pf.network(data, "fruits").words == ["pear"]


@pytest.mark.parametrize(
    "kind, measure",
    [
        ("semantic", "neighbour_similarity"),
        ("phonological", "phonological_similarity"),
        ("path", "sequential_similarity"),
        ("relatedness", "sequential_relatedness"),
    ],
)
def test_similarities_are_those_that_the_scorer_averages(kind, measure):
    words = ["cats", "bat", "hippo", "guinea pig", "rattlesnake", "ox", "saola"]
    matrix, scorer = pf.similarities(words, kind=kind), pf.Scorer()
    for a, b in zip(*np.tril_indices(len(words), -1)):
        expected = scorer.score_list([words[a], words[b]])[measure]
        assert matrix.loc[words[a], words[b]] == pytest.approx(expected, nan_ok=True)
    assert matrix.equals(matrix.T.rename_axis("word").rename_axis(None, axis=1))


def test_a_word_outside_the_lexicon_has_no_similarity():
    assert pf.similarities("dog,table").notna().to_numpy().tolist() == [[True, False], [False] * 2]
