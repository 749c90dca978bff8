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


@pytest.mark.parametrize("task", [None, "animals", "tools"])
def test_the_preset_keeps_words_as_snafu_does(task):
    said = ["Polar Bear", "hippo", "hippopotamus", "cats", "table", "qzx", "Table!", "42"]
    found = pf.sequences([said, ["refused"]], task, preset="snafu")
    assert " ".join(found["word"][:-1]) == "polarbear hippo hippopotamus cats table qzx table"
    assert found["repeated"][:-1].tolist() == [False] * 6 + [True]
    assert found["cautions"].fillna("").tolist() == [""] * 7 + ["not_given"]


def test_the_preset_takes_a_scheme_and_a_spelling_file(tmp_path):
    (tmp_path / "pets.csv").write_text("pet,dog\npet,cat\npet,guinea pig\npet,rat\n")
    (tmp_path / "typos.csv").write_text("guinea pig,ginnypig\n")
    files = {"scheme": tmp_path / "pets.csv", "spelling": tmp_path / "typos.csv"}
    said = [["dog", "ginny pig", "table", "cat", "table", "rat", "Guinea-pig"]]
    for responses, words in [
        (None, "dog guineapig table cat table rat guineapig"),
        ("members", "dog guineapig cat rat guineapig"),
    ]:
        found = pf.sequences(said, preset="snafu", responses=responses, **files)
        assert " ".join(found["word"]) == words


def test_the_preset_corrects_to_the_spelling_files_own_word(tmp_path):
    (tmp_path / "typos.csv").write_text("hippo,hipo\n")
    found = pf.sequences(
        [["hipo", "cat"]], "animals", preset="snafu", spelling=tmp_path / "typos.csv"
    )
    assert found["word"].tolist() == ["hippo", "cat"]


def test_the_preset_gives_snafus_cleaned_lists(shared):
    folder, expected = shared / "data/snafu", pd.read_csv(shared / "data/networks/lists.csv")
    files = {
        "scheme": folder / "animals_snafu_scheme.csv",
        "spelling": folder / "animals_snafu_spellfile.csv",
    }
    # These lists were made with SNAFU's removal of intrusions and repetitions.
    keywords = {"preset": "snafu", "responses": "members", "repetitions": "drop"}
    found = pf.sequences(folder / "sample.csv", "animals", **files, **keywords)
    own = found[found["participant"].isin(expected["participant"])]
    assert own["word"].tolist() == expected["response"].tolist()


def test_notices_say_what_was_left_out_or_merged(caplog):
    pf.network([["hippo", "table", "cat", "cats", "dog"], ["hippopotamus", "dog"]], "animals")
    assert "1 outside the category" in caplog.text and "1 said before" in caplog.text
    assert "Read 4 spellings as 3 words" in caplog.text


def test_a_notice_offers_no_option_that_would_not_help(caplog):
    pf.sequences([["grey heron", "pink heron", "dog"]], "animals", repetitions="keep")
    assert "1 that another response stands for" in caplog.text
    assert "--repetitions" not in caplog.text
