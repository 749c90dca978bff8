import csv
import io
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfluency import InputError, read
from pyfluency.io.cells import as_numbers
from pyfluency.io.names import task_name
from pyfluency.io.reader import read_table
from pyfluency_kernels.cautions import codes_of

TWO = {"007": ["cat", "polar bear", "dog"], "012": ["cow", "pig"]}
ROWS = [(person, word) for person, words in TWO.items() for word in words]


def by_id(lists):
    return dict(zip(lists.table["participant"].to_pylist(), lists.responses.to_pylist()))


def keyed(lists):
    keys = zip(*(lists.table[key].to_pylist() for key in ("participant", "visit", "task")))
    return dict(zip(keys, lists.responses.to_pylist()))


@pytest.mark.parametrize(
    "text",
    [
        "Study export, March 2024\n\nid,word\n007,cat\n007,polar bear\n007,dog\n012,cow\n012,pig\n",
        "Site:,Leeds\nid,word\n007,cat\n007,polar bear\n007,dog\n012,cow\n012,pig\n",
        "sep=|\nID|WORD\n007|cat\n007|polar bear\n007|dog\n012|cow\n012|pig",
        "id,word\r007,cat\r012,cow\r007,polar bear\r012,pig\r007,dog\r",
        "id, word\n 007, cat\n007 , polar bear\n007, dog\nid, word\n012, cow\n012, pig\n",
        "id,word\n007,cat\n,polar bear\n,dog\n012,cow\n,pig\n,\n,NA\n",
        "id,word\n007,cat\n007,polar bear\n007,dog\n012,cow\n012,pig\n\nExported by Ann,\n",
        "id,word\n007,cat\n007,polar bear\n007,dog\n012,cow\n012,pig\nTotal,5\n",
        '"id" "word"\n"007" "cat"\n"007" "polar bear"\n"007" "dog"\n"012" "cow"\n"012" "pig"\n',
        "id,word\n1,007,cat\n2,007,polar bear\n3,007,dog\n4,012,cow\n5,012,pig\n",
        "007,cat\n007,polar bear\n007,dog\n012,cow\n012,pig\n",
        "007,cat,polar bear,dog\n012,cow,pig\n",
        "```csv\nid,word\n007,cat\n007,polar bear\n007,dog\n012,cow\n012,pig\n```\n",
        'Meta,,Test\nday,Subject ID,Q2\n1,007,"cat, polar bear, dog"\n1,012,"cow, pig"\n',
        "id,visit,word\n007,1,cat\n007,1.0,polar bear\n007,1,dog\n012,A,cow\n012,a,pig\n",
        "id,speaker,word\n007,INV,rabbit\n007,PAR,cat\n007,PAR,polar bear\n007,PAR,dog\n"
        "012,PAR,cow\n012,PAR,pig\n",
        "id,words\n007,cat,polar bear,dog\n012,cow,pig\n",
        "id,w10,w1,w2\n007,dog,cat,polar bear\n012,-99,cow,pig\n",
        "Kennung,1,2,3\n007,cat,polar bear,dog\n012,cow,pig,\n",
        "id,1st,2nd,3rd\n007,cat,polar bear,dog\n012,cow,,pig\n",
        "id,007,012\nword1,cat,cow\nword2,polar bear,pig\nword3,dog,\n",
        ",007,012\n0,cat,cow\n1,polar bear,pig\n2,dog,\n",
        "id,said,mood\n007,cat,calm\n007,polar bear,calm\n007,dog,calm\n012,cow,sad\n012,pig,sad\n",
        'id,responses\n007,"[""cat"", ""polar bear"", ""dog""]"\n012,"[""cow"", ""pig""]"\n',
        "id,responses\n007,\"['cat', 'polar bear', 'dog']\"\n012,\"['cow', 'pig']\"\n",
        'id,responses\n007,"cat, polar bear, dog"\n012,cow; pig;\n007,"cat, polar bear, dog"\n',
        "id,category,word\n007,pet,cat\n007,wild,polar bear\n007,pet,dog\n012,farm,cow\n"
        "012,farm,pig",
        "id,task,word\n007,Fluency,cat\n007,Fluency,polar bear\n007,Fluency,dog\n012,Fluency,cow\n"
        "012,Fluency,pig\n012,instructions,\n",
    ],
)
def test_untidy_files_give_the_same_lists(text, file):
    found = by_id(read(file(text), "animals"))
    assert {key: [word.strip() for word in words] for key, words in found.items()} == TWO


@given(
    lists=st.dictionaries(
        st.sampled_from(["007", "7", "NA", "P-1", "é2", "1e3", "a b"]),
        st.lists(
            st.sampled_from(["cat", "guinea pig", "émeu", 'o"possum', "ox"]), min_size=2, max_size=5
        ),
        min_size=1,
    ),
    layout=st.sampled_from(["long", "wide", "cell"]),
    delimiter=st.sampled_from(",;\t|"),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from([[], [["Animal fluency"], []]]),
)
def test_any_dialect_round_trips(
    lists, layout, delimiter, newline, encoding, quoting, title, tmp_path
):
    rows = {
        "long": [["ID", "Word"], *([key, word] for key, words in lists.items() for word in words)],
        "wide": [["ID", *(f"word_{n}" for n in range(1, 6))], *([k, *w] for k, w in lists.items())],
        "cell": [["ID", "Words"], *([key, "\n".join(words)] for key, words in lists.items())],
    }[layout]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline, quoting=quoting).writerows(
        title + rows
    )
    if layout == "cell" and quoting == csv.QUOTE_MINIMAL and newline == "\r":
        return  # Python 3.11 leaves a cell's "\n" unquoted then.
    (path := tmp_path / "lists.csv").write_bytes(text.getvalue().encode(encoding))
    found = by_id(read(path, "animals"))
    assert {key: [word.rstrip(",") for word in words] for key, words in found.items()} == lists


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("id,word\n1,cat\n1,dog,cow\n1,pig\n", "line 3: the row has more cells"),
        ('id,word\n1,"cat\n1,dog\n2,"cow\n2,pig\n', "line 2: a quote opens"),
        (
            "id,visit,word\n1,a,cat\n1,,dog\n1,a,cow\n",
            "line 3: the row has a response but no visit",
        ),
        ("id,task,word\n1,animals,cat\n1,animls,dog\n", '"animls" may be a slip'),
        ("id,word\np1,cat\nP1,dog\np1,cow\n", "line 3: .* letter case"),
        ("id,position,word\n1,1,cat\n1,x,dog\n1,3,cow\n", "line 3: the response has no number"),
        ("kennung,word\nA,cat\nA,dog\nB,cow\nB,pig\n", '--participant-column "kennung"'),
        ("id,when,word\n" + "1,pre,cat\n" * 6 + "1,post,dog\n" * 6, '--visit-column "when"'),
        ("subject,patient,word\n1,1,cat\n1,2,dog\n", "--participant-column"),
        ('id,animals_1,animals_2\n1,"cat, dog","cow, pig"\n', "separate lists or parts of one"),
        ("id,task,word\n1,fruits,fig\n1,tools,saw\n", "The tasks here are: fruits, tools"),
        ("id,word\n1,\n1,\n1,\n", "is blank"),
        ("id,word\n", "no rows"),
        ("id,word\n1,cat\nword,id\ndog,2\n", "line 3: a second table"),
        ("id,speaker,word\n1,A,rabbit\n1,B,cat\n", "--speaker"),
        ("id,time,word\n" + "1,1,cat\n" * 6 + "1,2,dog\n" * 6, '--visit-column "time"'),
        ("id,word\n1,cat\n1," + "a" * 10_001, "line 3: a response .* 10,000 bytes"),
        ("id,word\n2,dog\n" + "1,cat\n" * 2001, "line 3: a list is over 2,000"),
    ],
    ids=lambda value: value[:30],
)
def test_doubtful_files_are_refused_with_the_place(text, phrase, file):
    with pytest.raises(InputError, match=phrase):
        read(file(text), "animals")


@pytest.mark.parametrize(
    "name", ["x.xlsx", "x.xls", "x.parquet", "x.TextGrid", "x.csv.gz", "x.cha"]
)
def test_a_damaged_or_absent_file_is_bad_input(name, file, tmp_path):
    for path in (file("not what its name says", name), tmp_path / "absent" / name):
        with pytest.raises(InputError, match=re.escape(name)):
            read(path, "animals")


@pytest.mark.parametrize(
    ("name", "cells", "options"),
    [
        ("onset", "1.5 3 7.25", {}),
        ("Onset (s)", "1,500 3,000 7,250", {}),
        ("onset_ms", "1,500 3,000 7,250", {}),
        ("time", "1500 3000 7250", {}),
        ("time", "0:01.5 0:03 00:00:07.25", {}),
        ("rt", "1500 1500 4250", {}),
        ("irt", "1.5 1.5 4.25", {}),
        ("lag", "1500 1500 4250", {"interval_column": "lag", "time_unit": "ms"}),
    ],
)
def test_times_become_seconds_from_the_start(name, cells, options, file):
    rows = "".join(f"1;{word};{cell}\n" for word, cell in zip(TWO["007"], cells.split()))
    assert read(file(f"id;word;{name}\n{rows}"), **options).onsets.tolist() == [1.5, 3, 7.25]


def test_an_unreadable_onset_cautions_its_list_alone(file):
    lists = read(file("id,word,onset\n1,cat,5\n1,dog,soon\n2,cow,1\n2,pig,2\n2,ox,4\n"))
    np.testing.assert_array_equal(lists.onsets, [5, np.nan, 1, 2, 4])
    assert list(map(codes_of, lists.cautions)) == ["onset_ignored", ""]


def test_times_of_day_are_not_onsets(file):
    assert read(file("id,word,timestamp\n1,cat,1709550000\n1,dog,1709550002\n")).onsets is None


def test_onsets_order_rows_that_were_sorted_by_word(file):
    onsets = [9, 3, 7, 1, 8, 2, 6, 0.5, 5, 4]
    words = sorted(["ant", "bat", "cat", "dog", "eel", "fox", "gnu", "hen", "ibex", "jay"])
    lists = read(pd.DataFrame({"id": 1, "word": words, "onset": onsets}))
    assert lists.responses[0].as_py() == [word for _, word in sorted(zip(onsets, words))]


def test_columns_of_several_tasks_give_a_list_each_with_its_own_times(file):
    header = "id,animal_1,animal_2,animal_rt_1,animal_rt_2,veg_1,veg_2,f_1,a_1,s_1"
    lists = read(file(f"{header}\n1,cat,dog,900,800,pea,,fun,ant,sun\n"))
    tasks = ["animals", "vegetables", "letter_f", "letter_a", "letter_s"]
    assert lists.table["task"].to_pylist() == tasks
    np.testing.assert_array_equal(lists.onsets, [0.9, 1.7, *[np.nan] * 4])


@pytest.mark.parametrize("column", ["visit", "Session", "trial", "test_date", "redcap_event_name"])
def test_visits_are_told_apart(column, file):
    text = f"id,{column},word\n" + "1,1,cat\n1,1,dog\n1,1,ox\n1,2,cow\n1,2,pig\n1,2,hen\n"
    assert list(keyed(read(file(text)))) == [("1", "1", None), ("1", "2", None)]


def test_redcap_events_without_the_form_are_not_empty_lists(file):
    lists = read(
        file(
            "record_id,redcap_event_name,animals,vf_complete\n"
            '1,screening,,\n1,year_1,"cat, dog",2\n2,year_1,,2\n'
        )
    )
    assert keyed(lists) == {
        ("1", "year_1", "animals"): ["cat", "dog"],
        ("2", "year_1", "animals"): [],
    }


def test_columns_are_carried_unless_they_vary(file, examples):
    lists = read(file("id,word,age,conf\n1,cat,070,3\n1,dog,,4\n2,,81,\n"))
    assert lists.column("AGE").to_pylist() == ["070", "81"]
    assert lists.responses[1].as_py() == []
    with pytest.raises(InputError, match="changes within a list"):
        lists.column("conf")
    assert read(examples / "08_redcap_repeating.csv").column("age").to_pylist() == [
        "71",
        "68",
        "80",
    ]


def test_none_is_a_word_for_the_letter_n_only(file):
    path = file("id,word\n1,nut\n1,none\n1,NA\n")
    assert by_id(read(path, "N")) == {"1": ["nut", "none"]}
    assert by_id(read(path, "foods")) == {"1": ["nut"]}


@pytest.mark.parametrize(
    ("text", "running"),
    [
        ("cat, kitchen table, dog", False),
        ("1. polar bear\n2. cow", False),
        ("cat dog cow", True),
        ("cat, dog and cow", True),
        ("cat, um lion tiger bear wolf, dog", True),
    ],
)
def test_only_plainly_delimited_text_is_split_into_responses(text, running):
    lists = read(pd.DataFrame({"id": [1], "responses": [text]}))
    assert lists.running.tolist() == [running]


def test_sheets_are_tasks_and_a_cover_page_is_left_out(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Item", "Meaning"])
    book.active.append(["first column", "who was tested"])
    for title, word in (("Animals", "cat"), ("Letter F", "fig")):
        sheet = book.create_sheet(title)
        sheet.append(["ID", "Word"])
        sheet.append([7.0, word])
    book.save(path := tmp_path / "book.xlsx")
    assert keyed(read(path)) == {("7", None, "animals"): ["cat"], ("7", None, "letter_f"): ["fig"]}
    assert by_id(read(path, sheet="Letter F")) == {"7": ["fig"]}


def test_a_participant_in_two_files_is_refused(file):
    with pytest.raises(InputError, match=r"a\.csv and .*b\.csv: participant 1"):
        read([file("id,word\n1,cat\n", "a.csv"), file("id,word\n1,dog\n", "b.csv")])


@pytest.mark.parametrize(
    "data",
    [
        TWO,
        pd.Series(TWO),
        [{"id": key, "words": words} for key, words in TWO.items()],
        {"participant": [key for key, _ in ROWS], "response": [word for _, word in ROWS]},
        pd.DataFrame(ROWS, columns=["id", "word"]).astype("category"),
        pd.DataFrame(ROWS, columns=["id", "word"]).set_index("id"),
        pd.DataFrame({key: pd.Series(words) for key, words in TWO.items()}).T,
        pd.DataFrame({key: pd.Series(words) for key, words in TWO.items()}),
        pl.DataFrame(ROWS, ["id", "word"], orient="row"),
        pl.DataFrame({"id": list(TWO), "words": list(TWO.values())}),
        pa.table({"id": list(TWO), "said": [[{"word": w} for w in v] for v in TWO.values()]}),
    ],
)
def test_data_in_memory(data):
    assert by_id(read(data, "animals")) == TWO


def test_bare_lists_are_numbered_and_arrow_is_not_copied():
    array = pa.array([["cat"], [], ["dog", None]])
    assert read(array).responses.values.buffers()[2].address == array.values.buffers()[2].address
    assert by_id(read([["cat"], None, ("dog",)])) == {"1": ["cat"], "2": [], "3": ["dog"]}
    for wrong in (["cat", "dog"], [["cat"], "dog"], [[1]], 5, pa.array([1])):
        with pytest.raises(InputError):
            read(wrong)


@pytest.mark.parametrize(
    "value", [TWO, {"data": [{"id": key, "responses": words} for key, words in TWO.items()]}]
)
def test_json_documents(value, file):
    assert by_id(read(file(json.dumps(value, indent=1), "lists.json"))) == TWO


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("ANIMALS", "animals"),
        ("Animal fluency (60 s)", "animals"),
        ("supermarket items", "supermarket"),
        ("Fruits & Vegetables", "fruits_and_vegetables"),
        ("F", "letter_f"),
        ("letter s", "letter_s"),
        ("S words", "letter_s"),
        ("farm animals", "farm animals"),
        ("Cities ", "Cities"),
    ],
)
def test_task_names(label, name):
    assert task_name(label) == task_name(name) == name


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", " 2 ", "NA", None, "−3"], [1.5, 2, np.nan, np.nan, -3]),
        (["1.234,5", "2,25"], [1234.5, 2.25]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["0,125", "1,234"], [0.125, 1.234]),
    ],
)
def test_numbers(cells, numbers):
    np.testing.assert_array_equal(as_numbers(cells), numbers)


@pytest.mark.parametrize("cell", ["1,234", "old", "inf"])
def test_a_doubtful_number_is_refused_with_its_place(cell):
    with pytest.raises(InputError, match=f'row 1: "{cell}"'):
        as_numbers(["7", cell], lambda row: f"row {row}")


def test_a_plain_table_is_text_as_typed(file):
    table = read_table(file("Subject;MMSE\n007;29\nNA;\n"))
    assert table.to_pydict() == {"Subject": ["007", "NA"], "MMSE": ["29", None]}
