"""Ruling on responses in the page."""

import pandas as pd
import pytest

import pyfluency as pf
from tests.report.conftest import rows

LISTS = {
    "1": "dog, zorsel, kat kat, cow",
    "-x": "Zorsel, =pig+1, table, hen",
    **{str(who): "cat, table, owl" for who in range(3, 8)},
    "8": "perro, caballo, pajaro, conejo",
}


@pytest.fixture
def words():
    return pd.DataFrame(
        {"id": [*LISTS], "visit": 1, "word": [s.split(", ") for s in LISTS.values()]}
    ).explode("word")


def downloaded(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download overrides").click()
    download.value.save_as(path)
    return pf.Scorer(overrides=path)


def test_rulings_add_up_over_two_rounds(show, words, tmp_path):
    page, before = show(pf.Scorer(), words), pf.Scorer().score(words).n_correct
    page.get_by_label("Ruling on zorsel").select_option("correct")
    page.fill("#review input[type=search]", "table")
    page.locator("#review summary").click(position={"x": 4, "y": 8})
    page.locator("#review li").first.wait_for()
    assert page.locator("#review li").count() == 6
    page.locator("#review li").first.get_by_label("Word meant").fill("sable")
    scorer = downloaded(page, tmp_path / "first.csv")
    assert (scorer.score(words).n_correct - before).tolist() == [1, 2, 0, 0, 0, 0, 0, 0]

    page = show(scorer, words)
    assert rows(page, "#lists")[1]["Correct words"] == str(before[1] + 2)
    page.get_by_label("Ruling on table").select_option("ignore")
    page.fill("#review input[type=search]", "zorsel")
    assert page.get_by_label("Ruling on zorsel").input_value() == "correct"
    page.get_by_label("Ruling on zorsel").select_option("")
    scores = downloaded(page, tmp_path / "second.csv").score(words)
    assert (scores.n_correct - before).tolist() == [0, 1, 0, 0, 0, 0, 0, 0]
    assert scores.n_intrusions[2:7].sum() == 0


def test_unreadable_lists_are_there_to_review(show, words):
    page = show(pf.Scorer(), words)
    assert "1 list could not be scored" in page.inner_text("#cohort")
    assert (
        "unreadable list" in {r["Response"]: r["Where"] for r in rows(page, "#review")}["caballo"]
    )


def test_one_participants_page_takes_rulings_too(show, tmp_path):
    words = pd.DataFrame({"id": "1", "word": ["dog", "catlionx", "cow"]})
    page = show(pf.Scorer(), words)
    page.get_by_label("Word meant by catlionx").fill("cat, lion")
    assert downloaded(page, tmp_path / "overrides.csv").score(words).n_correct.item() == 4
