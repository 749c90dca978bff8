"""What the file holds, and when it is written."""

import json
import re

import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.archive import score_files
from pyfluency.cli import make_app
from pyfluency.core.errors import InputError
from pyfluency.report import scores

LISTS = "id,visit,name,word\n007,10,Ada Lovelace,cat\n007,2,Ada Lovelace,cow\n012,1,Alan,dog\n"


@pytest.fixture(scope="module")
def scorer():
    return pf.Scorer("animals")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "lists.csv").write_text(LISTS)
    return tmp_path / "lists.csv"


def held(path):
    return json.loads(re.search('type="application/json">(.*?)</script>', path.read_text())[1])


def test_python_and_files_give_the_same_bytes_with_nothing_private(scorer, source, tmp_path):
    scorer.report(source, tmp_path / "a.html")
    score_files(scorer, source, tmp_path / "scores.csv", report=tmp_path / "b.html")
    text = (tmp_path / "a.html").read_text()
    assert text == (tmp_path / "b.html").read_text()
    assert "Lovelace" not in text and str(tmp_path) not in text
    visits = held(tmp_path / "a.html")["people"][0]["visits"]
    assert [visit["label"] for visit in visits] == ["2", "10"]


def test_an_input_or_another_output_is_never_overwritten(scorer, source, tmp_path):
    with pytest.raises(InputError, match="overwrite an input"):
        scorer.report(source, source)
    with pytest.raises(InputError, match="overwrite an input"):
        score_files(scorer, source, tmp_path / "scores.csv", report=source)
    with pytest.raises(InputError, match="same name"):
        score_files(scorer, source, tmp_path / "out.csv", report=tmp_path / "out.csv")
    assert source.read_text() == LISTS and list(tmp_path.iterdir()) == [source]


def test_too_many_lists_leave_the_older_report(scorer, source, tmp_path, monkeypatch):
    monkeypatch.setattr(scores, "MOST_LISTS", 2)
    report = tmp_path / "report.html"
    report.write_text("older")
    with pytest.raises(InputError, match="up to 2 lists"):
        score_files(scorer, source, tmp_path / "scores.csv", report=report)
    with pytest.raises(InputError, match="up to 2 lists"):
        scorer.report(source, report)
    assert report.read_text() == "older" and set(tmp_path.iterdir()) == {source, report}


def test_visits_in_no_clear_order_get_no_trend(scorer, tmp_path):
    words = pd.DataFrame({"id": "1", "visit": ["spring", "home"], "word": ["cat", "dog"]})
    scorer.report(words, tmp_path / "report.html")
    assert "not clear" in held(tmp_path / "report.html")["people"][0]["doubt"]


def test_the_options_for_norms_reach_the_table_and_the_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("id,age,sex,education,word\n1,70,2,12,cat\n1,70,2,12,dog\n")

    def standings(options):
        command = "score in.csv --task animals --measures norms -o out.csv --report r.html"
        arguments = f"{command} --female 2 --male 1 {options}".split()
        make_app(arguments)(arguments, standalone_mode=False)
        record = held(tmp_path / "r.html")["people"][0]["visits"][0]["lists"][0]
        return pd.read_csv("out.csv").z_score[0], record["standing"]

    z, standing = standings("--duration 60")
    assert z == pytest.approx((2 - (22.6 - 0.148 * 70 + 0.345 + 0.567 * 12)) / 5.239911)
    assert standing[0] == pytest.approx(z, abs=1e-4)
    z, standing = standings("--duration 90")
    assert pd.isna(z) and standing is None
