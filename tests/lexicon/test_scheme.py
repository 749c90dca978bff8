import logging

import pytest
from pytest import approx

import pyfluency as pf
from pyfluency.lexicon.inflection import noun_forms, verb_forms
from pyfluency.lexicon.language import source_language


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write


def statuses(scorer, words):
    return [word.status for word in scorer.score_list(words).words]


@pytest.mark.parametrize(
    "text, encoding",
    [
        ("Pets,cat\nPets,dog\nFarm,cows\n", "utf-8"),
        ("Word,Category\ncat,Pets\ndog,Pets\ncows,Farm\n", "utf-8"),
        ("# Ours, from 2020\r\n\r\nPets;Cat\r\npets;DOG\r\nFarm;cows\r\n;\r\n", "utf-8-sig"),
        ('My scheme\ncategory\tword\n"Pets"\t"cat"\nPets\tdog\t\nFarm\tcows', "utf-16"),
    ],
)
def test_a_scheme_however_it_was_saved(write, text, encoding):
    scorer = pf.Scorer("animals", scheme=write("s.csv", text, encoding))
    assert scorer.entries() == ["cat", "dog", "cows"]
    score = scorer.score_list(["um", "cats", "dog", "cow", "lion"])
    assert (score.n_correct, score.n_intrusions, score.n_switches) == (3, 1, 2)
    assert scorer.score_list(["cat", "dog"]).cumulative_similarity == approx(0.2)


def test_a_scheme_in_no_built_in_language_is_only_folded(write):
    rows = "huis,hond\nhuis,kat\nboerderij,varken\nboerderij,geit\nfiller,eh\n"
    scorer = pf.Scorer("dieren", scheme=write("s.csv", rows), language="none")
    words = ["HOND", "eh", "honds", "varkem", "and", "table"]
    assert statuses(scorer, words) == ["correct"] + ["unrecognized"] * 4


@pytest.mark.parametrize(
    "name, words",
    [
        ("Dutch_animals_snafu_scheme.csv", ["Aap", "hond"]),
        ("Animals_Scheme_Greek_Karousou_v.01.2.csv", ["αγελάδα", "σκύλος"]),
        ("animals_snafu_mexican_spanish.csv", ["antílope", "perro"]),
    ],
)
def test_published_schemes_in_other_languages(shared, name, words):
    scorer = pf.Scorer("animals", scheme=shared / "data/snafu" / name)
    assert statuses(scorer, [*words, "xqzt"]) == ["correct", "correct", "unrecognized"]


@pytest.mark.parametrize("row", ["Farm,cow,pig", "Farm cow"])
def test_a_malformed_row_is_refused_with_its_line(write, row):
    with pytest.raises(pf.InputError, match=r"s\.csv, line 3"):
        pf.Scorer(scheme=write("s.csv", f"Pets,cat\nPets,dog\n{row}\nFarm,hen\n"))


def test_swapped_columns_without_a_header_are_refused(write):
    with pytest.raises(pf.InputError, match="may be swapped"):
        pf.Scorer(scheme=write("s.csv", "cat,pet\ndog,pet\ncow,farm\npig,farm\nhen,farm\n"))


def test_a_row_with_a_blank_cell_is_reported(write, caplog):
    with caplog.at_level(logging.WARNING):
        pf.Scorer(scheme=write("s.csv", "Pets,cat\n,dog\n"))
    assert "line 2" in caplog.text


def test_a_spelling_file_comes_before_the_lexicon(write):
    scorer = pf.Scorer(spelling=write("s.csv", "sheep,lamb\ncat,xqz\ntable,tbl\n"))
    words = ["sheep", "lamb", "XQZ", "tbl"]
    assert statuses(scorer, words) == ["correct", "repetition", "correct", "intrusion"]


def test_own_vectors_and_properties(write):
    scorer = pf.Scorer(
        "dieren",
        scheme=write("s.csv", "huis,hond\nhuis,kat\nwild,ijsbeer\n"),
        vectors=write("v.vec", "3 2\nhond 1 0\nkat 0.6 0.8\nfiets 1 1\n"),
        properties=write("p.csv", "word;aoa\nhond;2,5\nkat;3,5\n"),
    )
    assert scorer.score([["hond", "kat", "ijsbeer"]]).mean_aoa.tolist() == [3.0]
    assert scorer.score_list(["hond", "kat"]).neighbour_similarity == approx(0.6, abs=1e-3)


def test_inflections():
    for name, plural in {"fly": "flies", "fox": "foxes", "field mouse": "field mice"}.items():
        assert plural in noun_forms(source_language(), name)
    assert {"hopping", "hopped", "hops"} <= set(verb_forms(source_language(), "hop")) - {"hoping"}
    assert {"hoping", "hoped"} <= set(
        verb_forms(source_language(), "hope")
    ) and "hoping" not in verb_forms(source_language(), "hop")
    assert "tried on" in verb_forms(source_language(), "try on")
