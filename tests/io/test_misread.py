"""Ordinary files that invite a wrong reading, and the formats of other programs."""

import json
import tracemalloc
import unicodedata
from datetime import time
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import rdata

import pyfluency as pf
from pyfluency.io.cells import missing

FAULTS = Path(__file__).parent / "faults"
OPTIONS = {
    "speaker_labels.csv": {"task": "S"},
    "fas_columns.csv": {"task": None},
    "own_task.csv": {"task": "cities", "scheme": FAULTS / "own_task.scheme.csv"},
}
CORRECT = {
    "numbered_stem.csv": [14, 11, 6], "speaker_labels.csv": [6, 3], "wrapped.csv": [10, 9],
    "id_then_list.txt": [4, 3, 5], "json_lines.txt": [3, 5], "fas_columns.csv": [3, 2, 4],
    "own_task.csv": [4, 2], "redcap_labels.csv": [2, 2, 2], "redcap_raw.csv": [3, 2, 3],
    "qualtrics.csv": [3], "ticks.txt": [3], "spss.sav": [3, 2], "retraced.cha": [9],
    "lengthened.cha": [4], "late_gem.cha": [3], "nested_gems.cha": [6], "two_trials.cha": [3, 3],
    "other_gems.cha": [3], "faster_whisper.json": [5], "whisper_cpp.json": [3],
    "whisperx_empty.json": [0], "exponent.TextGrid": [2], "captions.srt": [4], "captions.vtt": [2],
}  # fmt: skip
TABLE = pd.DataFrame({"id": ["007", "007", "012"], "word": ["cat", "émeu", "cow"]})


def said(data, task="animals", **options):
    return [
        [w.strip(", ") for w in words]
        for words in pf.read(data, task, **options).responses.to_pylist()
    ]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize("name", CORRECT)
def test_counts(name):
    scores = pf.score(FAULTS / name, **{"task": "animals"} | OPTIONS.get(name, {}))
    assert scores["n_correct"].dropna().tolist() == CORRECT[name]
    assert scores[["n_intrusions", "n_unrecognized"]].sum().sum() == 0


@pytest.mark.parametrize(
    "name, options, onsets",
    [
        ("clock_times.csv", {}, [2, 5.5, 21]),
        ("clock_times.csv", {"start_column": "none", "start": 1_700_000_001}, [1, 4.5, 20]),
        ("excel_times.xlsx", {}, [5, 12, 31, 55]),
        ("excel_times.xlsx", {"start": "0:10"}, [2, 21, 45]),
        ("late_gem.cha", {}, [2, 10, 40]),
        ("late_gem.cha", {"start": 601}, [1, 9, 39]),
        ("untimed_word.cha", {}, [1, np.nan, 48]),
    ],
)
def test_onsets(name, options, onsets):
    np.testing.assert_allclose(pf.read(FAULTS / name, "animals", **options).onsets, onsets)


@pytest.mark.parametrize(
    "start, times",
    [
        ("12:59:58 PM", ["1:00:00 PM", "1:00:07 PM"]),
        ("2024-03-01T23:59:58Z", ["2024-03-02T00:00:00Z", "2024-03-02T00:00:07Z"]),
        ("10:15:00", ["2", "9"]),
    ],
)
def test_times_of_day_count_from_the_start_column(start, times):
    data = pd.DataFrame({"id": 1, "word": ["cat", "dog"], "time": times, "start_time": start})
    assert pf.read(data).onsets.tolist() == [2, 9]


def test_time_bins_and_a_column_give_the_length_of_the_test():
    bins = {"id": [1], "0-30 s": ["cat, dog"], "31-60 s": ["cow"], "61-90 s": ["pig"]}
    assert pf.read(pd.DataFrame(bins)).duration == 90
    assert pf.read(TABLE.assign(duration=120)).duration == 120
    assert np.isnan(pf.read(TABLE.assign(duration=[61.5, 61.5, 70])).duration)


def test_a_recognisers_ends_and_confidences_stay_with_their_words():
    both = pf.read([FAULTS / "captions.srt", FAULTS / "faster_whisper.json"], start=4.5)
    assert both.take([0]).ends.tolist() == [3.5]
    np.testing.assert_allclose(both.take([1]).ends, [0.9, 1.3, 7.9, 9.9])
    assert both.take([1]).confidences.tolist() == [0.9] * 4


def test_whisper_cpps_tokens_and_a_table_of_timed_words_are_speech(file):
    pieces = [
        ("[_BEG_]", 0),
        (" pol", 1),
        ("ar", 1.2),
        (" bear", 1.4),
        (" tiger", 5),
        (" shark", 9),
    ]
    tokens = [
        {"text": t, "offsets": {"from": at * 1000, "to": at * 1000 + 200}} for t, at in pieces
    ]
    segment = {"offsets": {"from": 0, "to": 9200}, "text": "", "tokens": tokens}
    table = "word,start,end\npolar,1,1.4\nbear,1.4,1.6\ntiger,5,5.2\nshark,9,9.2\n"
    for path in (file(json.dumps({"transcription": [segment]}), "1.json"), file(table)):
        words = pf.Scorer("animals").words(path)
        assert dict(zip(words["word"], words["onset"])) == {"polar bear": 1, "tiger": 5, "shark": 9}


def test_captions_name_their_speakers(file):
    cues = "WEBVTT\n\nNOTE a zebra\n\nfirst\n00:01.000 --> 00:02.000\n<v Jo>Like a rabbit.\n\n"
    path = file(cues + "00:03.000 --> 00:06.000\n<v Al><i>Cat</i>, polar\nbear\n", "1.vtt")
    assert said(path, speaker="al") == [["Cat, polar bear"]]


@pytest.mark.parametrize(
    "name, write",
    [
        ("t.sav", lambda path: pyreadstat.write_sav(TABLE, str(path))),
        ("t.dta", lambda path: TABLE.to_stata(path, write_index=False, version=118)),
        ("t.xpt", lambda path: pyreadstat.write_xport(TABLE, str(path))),
        ("t.rds", lambda path: rdata.write_rds(path, TABLE.astype(object))),
        (
            "t.RData",
            lambda path: rdata.write_rda(path, {"lists": TABLE.astype(object), "seed": 1.0}),
        ),
    ],
)
def test_statistics_packages(name, write, tmp_path):
    write(tmp_path / name)
    assert said(tmp_path / name) == [["cat", "émeu"], ["cow"]]
    assert pf.read(tmp_path / name).table["participant"].to_pylist() == ["007", "012"]


def test_value_labels_are_read_where_every_value_has_one(tmp_path):
    labels = {"word": {1: "cat", 2: "dog"}, "mmse": {30: "best"}}
    data = pd.DataFrame({"id": [1, 1, 2], "word": [1, 2, 2], "mmse": [30, 30, 24]})
    pyreadstat.write_sav(data, str(path := tmp_path / "t.sav"), variable_value_labels=labels)
    assert said(path) == [["cat", "dog"], ["dog"]]
    assert pf.read(path).column("mmse").to_pylist() == ["30", "24"]


@pytest.mark.parametrize("value", [None, "checked"])
def test_a_stray_cell_costs_no_memory(value, tmp_path):
    book = workbook(path := tmp_path / "t.xlsx", data=[["id", "word", "t"], [1, "cat", time(0, 5)]])
    book["data"].cell(50_000, 16_000, value).number_format = "0.00"
    book.save(path)
    said(TABLE), tracemalloc.start()
    lists = pf.read(path, "animals")
    assert tracemalloc.get_traced_memory()[1] < 30e6
    tracemalloc.stop()
    assert (lists.responses.to_pylist(), lists.onsets.tolist()) == ([["cat"]], [5])


def test_a_sheets_name_gives_the_task_and_a_scheme_may_be_a_workbook(tmp_path):
    rows = [["id", "word"], [1, "fig"]]
    workbook(tmp_path / "a.xlsx", Fruits=rows)
    workbook(tmp_path / "b.xlsx", F=rows, S=[rows[0], [1, "sun"]])
    workbook(tmp_path / "c.xlsx", scheme=[["word", "category"], ["fig", "soft"]])
    assert pf.score(tmp_path / "a.xlsx")["task"].tolist() == ["fruits"]
    assert pf.score(tmp_path / "b.xlsx")["task"].tolist() == ["letter_f", "letter_s"]
    assert pf.score(tmp_path / "b.xlsx", sheet="S")["task"].tolist() == ["letter_s"]
    assert pf.score([["fig", "plum"]], scheme=tmp_path / "c.xlsx")["n_correct"].tolist() == [1]


def test_ids_in_two_unicode_forms_are_one_person(file):
    composed, decomposed = (unicodedata.normalize(form, "José") for form in ("NFC", "NFD"))
    assert said(file(f"id,word\n{composed},cat\n{decomposed},dog\n")) == [["cat", "dog"]]
    assert pf.read(file("cat", f"{decomposed}.txt")).table["participant"][0].as_py() == composed


def test_norms_take_demographics_from_a_table(score, file):
    facts = pd.DataFrame({"id": ["012", "007"], "age": [80, 70], "sex": ["F", "M"], "educ": 12})
    expected = pf.score(TABLE.merge(facts), "animals", "norms")
    pd.testing.assert_frame_equal(pf.score(TABLE, "animals", "norms", table=facts), expected)
    lists, table = file(TABLE.to_csv(index=False)), file(facts[1:].to_csv(index=False), "facts.csv")
    found = score(lists, "--task", "animals", "--table", table, "--measures", "norms").table
    assert found["cautions"].str.contains("outside_norms").tolist() == [False, True]
    with pytest.raises(pf.InputError, match="007 is not 7"):
        pf.score(TABLE, "animals", "norms", table=facts.assign(id=[12, 7]))


@pytest.mark.parametrize(
    "text, expected",
    [
        ("id,g05_01,g05_02,g05_10\n1,cat,dog,ox\n", [["cat", "dog", "ox"]]),
        ("id,Q1,Q2,Q3,Q4\n1,71,cat,dog,fine\n2,80,cow,,hard\n", [["cat", "dog"], ["cow"]]),
        ('id,Q1,Q2\n1,"pea, bean","cat, dog"\n', [["cat", "dog"]]),
        ("speaker,text\nPatient,cat\nTester,zebra\nPatient,dog\n", [["cat", "dog"]]),
        ("A1,7,girl,cat,dog\nA2,8,boy,cow\nA3,7,boy,ox\n", [["cat", "dog"], ["cow"], ["ox"]]),
        ("P1\ncat\ndog\n\nP2\ncow\npig\n", [["cat", "dog"], ["cow", "pig"]]),
        ("Participant 1: cat, dog\nParticipant 2: cow, pig\n", [["cat", "dog"], ["cow", "pig"]]),
        ("15 cat, dog\n30 cow, pig\n", [["15 cat", "dog", "30 cow", "pig"]]),
        ('id,words\n1,"ox, tiger\nshark, pan\ncow"\n', [["ox", "tiger", "shark", "pan", "cow"]]),
    ],
)  # fmt: skip
def test_more_layouts(text, expected, file):
    assert said(file(text, "data.txt" if text[0] in "P1" else "data.csv")) == expected


def test_every_tasks_column_gives_a_list(file):
    path = file('id,animals,F,veg\n1,"cat, dog","fig, fan",995\n2,cow,fox,995\n3,ox,fur,pea\n')
    assert pf.read(path).table["task"].to_pylist() == ["animals", "letter_f", "vegetables"] * 3


def cues(*texts):
    return "".join(
        f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n{t}\n\n" for n, t in enumerate(texts)
    )


SEGMENT = '{"id": 1, "start": 2, "end": 4, "text": " %s"}\n'
PIECES = [{"offsets": {"from": 0, "to": 1}, "text": text} for text in (" pig", "e", "on", " ox")]
QUALTRICS = "ResponseId,Q1,Q2\nResponse ID,Participant ID,Animals\n" + '"{""ImportId"":1}",' * 3


@pytest.mark.parametrize(
    "name, text, options, expected",
    [
        ("a.txt", "2.0\t2.5\tdog\n4.0\t4.5\tcat\n", {"time_limit": 3}, ["dog"]),
        ("a.txt", "Animals: dog, cat\nFruits: kiwi, pear\nF: fox, fig", {}, ["dog cat"]),
        ("a.txt", "Visit 1\ndog\ncat\n\nVisit 2\ndog\ncow", {}, ["dog cat", "dog cow"]),
        ("a.txt", "dog cat cow pig guinea\npig ox hen", {}, ["dog cat cow pig guinea pig ox hen"]),
        ("a.txt", "Jo Lee  0:01\nZebra?\nBob Fox  0:05\nCat, ox.", {"speaker": "Bob Fox"},
         ["cat ox"]),
        ("a.srt", cues("dog cat", "dog cat\nox hen", "ox hen", "", "cow"), {},
         ["dog cat ox hen cow"]),
        ("a.srt", cues("Jo (2): Zebra?", "Al’s iPad: Cat, ox"), {"speaker": "Al’s iPad"},
         ["cat ox"]),
        ("a.jsonl", SEGMENT % "Dog, guinea" + SEGMENT % "pig.", {}, ["dog guinea pig"]),
        ("a.json", json.dumps({"transcription": PIECES}), {}, ["pigeon ox"]),
        ("a.cha", "*PAR:\t↫t-t↫tiger cat . \x159800_25000\x15\n", {"start": 10}, ["tiger cat"]),
        ("a.csv", "ID,P1,P2,P3\nAge,70,81,66\n1,dog,ox,hen\n2,cat,,cow\n", {},
         ["dog cat", "ox", "hen cow"]),
        ("a.csv", "id,cat1,cat2\nA,dog,ox\n", {}, ["dog ox"]),
        ("a.csv", "id,16-30,31-45,46+\nA,dog,ox,seal\n", {}, ["dog ox seal"]),
        ("a.csv", QUALTRICS[:-1] + '\nR_1,7,"dog, ox"\n', {}, ["dog ox"]),
        ("a.csv", "1,female,fig,fun\n2,male,far,\n", {"task": "F"}, ["fig fun", "far"]),
        ("a.csv", "id,word,onset_ms,start_s\n1,ox,14000,12\n1,cat,35000,\n", {"time_limit": 30},
         ["ox cat"]),
    ],
)  # fmt: skip
def test_what_other_programs_and_typists_write(name, text, options, expected, file):
    scorer = pf.Scorer(options.pop("task", "animals"), time_limit=options.pop("time_limit", None))
    words = scorer.words(file(text, name), **options).fillna({"visit": ""})
    assert set(words["status"]) == {"correct"}
    assert words.groupby(["participant", "visit"])["word"].agg(" ".join).tolist() == expected


def test_a_file_that_is_named_for_another_task_and_fits_it_is_left_out(file):
    paths = file("dog, cat, ox", "p1_animals.txt"), file("fish, fig, fun", "p1_F.txt")
    assert said(paths) == [["dog", "cat", "ox"]]


def test_ids_within_sites_join_a_second_sheet(tmp_path):
    lists = [["site", "id", "word"], ["N", 1, "cat"], ["S", 1, "ox"]]
    workbook(
        path := tmp_path / "a.xlsx",
        lists=lists,
        people=[["site", "id", "age", "sex", "educ"], ["S", 1, 70, "F", 12]],
    )
    scores = pf.score(path, "animals", "norms", participant_column="site,id", table=path)
    assert scores.set_index("participant")["cautions"].isna().to_dict() == {
        "N/1": False,
        "S/1": True,
    }


def test_a_long_column_has_the_blanks_that_its_cells_have_alone():
    cells = ["cat", "", "NA", " n/a ", "nan", "newt", "-", "—", "\u00a0", "émeu", ".5", "None", ""]
    alone = missing(pa.array(cells))
    assert alone.sum() == 9
    assert missing(pa.array(cells * 400)[13:]).tolist() == alone.tolist() * 399
