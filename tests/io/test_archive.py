"""Archives are made large by making chunks small."""

import csv
import gzip
import io
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfluency as pf
from pyfluency.archive import batches, score_dask, score_files, stream
from pyfluency.archive.seen import Seen, fingerprints
from pyfluency.io import frames, text

WORDS = ["cat", "dog", "polar bear", "émeu", "table", "cow", "shark", "um", "lion", "zzz"]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(text, "HEAD_BYTES", 1500)
    monkeypatch.setattr(text, "PIECE_BYTES", 2500)
    monkeypatch.setattr(frames, "PARQUET_ROWS", 70)
    monkeypatch.setattr(stream, "LARGE_FILE", 1000)
    monkeypatch.setattr(batches, "LISTS_PER_BUCKET", 16)


@pytest.fixture(scope="module")
def scorer():
    return pf.Scorer("animals")


@pytest.fixture(scope="module")
def long():
    random = np.random.default_rng(0)
    rows = [
        (
            f"{person:03}",
            str(visit),
            position,
            random.choice(WORDS),
            1.5 * position,
            f"s{person % 3}",
        )
        for person in range(30)
        for visit in (1, 2)
        for position in range(1, random.integers(4, 14))
    ]
    return pd.DataFrame(rows, columns=["id", "visit", "position", "word", "onset", "site"])


def save(frame, path):
    match path.name.partition(".")[2]:
        case "parquet":
            frame.to_parquet(path, index=False)
        case "jsonl":
            frame.to_json(path, orient="records", lines=True)
        case "txt":
            frame.to_csv(path, sep="\t", index=False, encoding="utf-16", lineterminator="\r\n")
        case "tsv":
            frame.to_csv(path, sep=";", decimal=",", encoding="cp1252", quoting=csv.QUOTE_ALL)
        case _:
            frame.to_csv(path, index=False)
    return path


@pytest.mark.parametrize("kind", ["csv", "csv.gz", "tsv", "txt", "parquet", "jsonl"])
@pytest.mark.parametrize(("shuffled", "threads"), [(False, 1), (False, 3), (True, 2)])
def test_streaming_equals_scoring_in_memory(kind, shuffled, threads, long, scorer, tmp_path):
    frame = long.sample(frac=1, random_state=0) if shuffled else long
    path, shares = save(frame, tmp_path / f"in.{kind}"), []
    out, words = tmp_path / "out.parquet", tmp_path / "words.parquet"
    score_files(
        scorer, path, out, words=words, keep=["site"], threads=threads, progress=shares.append
    )
    found = pd.read_parquet(out)
    assert found.pop("site").tolist() == [f"s{int(person) % 3}" for person in found["participant"]]
    pd.testing.assert_frame_equal(found, scorer.score(frame))
    assert pd.read_parquet(words)["response"].tolist() == scorer.words(frame)["response"].tolist()
    assert len(shares) > 3
    assert shares[-1] == 1
    assert len(list(tmp_path.iterdir())) == 3


@given(st.lists(st.text('ab,"\n ', max_size=40), min_size=1, max_size=30), st.integers(1, 60))
def test_pieces_end_between_records(tmp_path, cells, size):
    rows = [[str(number), cell] for number, cell in enumerate(cells)]
    csv.writer(content := io.StringIO()).writerows(rows)
    (path := tmp_path / "in.csv").write_bytes(
        b'x,5" nail\n' * (size % 2) + content.getvalue().encode()
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "HEAD_BYTES", size)
        patch.setattr(text, "PIECE_BYTES", size)
        pieces = [piece.data.decode() for piece in text.pieces_of(path, quoted=True)]
    assert [row for p in pieces for row in csv.reader(io.StringIO(p))][size % 2 :] == rows


@given(st.lists(st.lists(st.tuples(st.text("a0", max_size=3), st.text("a0", max_size=2)))))
def test_keys_are_numbered_as_a_dict_would(groups):
    seen, known = Seen(), {}
    for keys in groups:
        hashes = fingerprints([pa.array([key[i] for key in keys], pa.string()) for i in (0, 1)])
        assert seen.numbers(hashes).tolist() == [known.setdefault(k, len(known)) for k in keys]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",1,1,cat,1,s0", "no ID"),
        ("900,1,1,cat,1,s0,more", "more cells"),
        ('900,1,1,"cat,1,s0', "quote"),
        ("900,1,one,cat,1,s0", "no number"),
        (f"900,1,1,{'a' * 10_001},1,s0", "10,000 bytes"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_stops_the_run_or_is_set_aside(row, cause, long, scorer, score, file, tmp_path):
    lines = long.to_csv(index=False).splitlines()
    lines[250:250] = [""]
    lines[300:300] = [row]
    path, out, rejects = file("\n".join(lines)), file("older", "out.csv"), tmp_path / "rejects.csv"
    stopped = score(path, "--task", "animals", "-o", out)
    assert (stopped.status, out.read_text()) == (2, "older")
    assert "line 301" in stopped.err
    assert cause in stopped.err

    found = score(path, "--task", "animals", "--rejects", rejects).table
    whole = found["cautions"] != "incomplete"  # A row with no ID spoils the list that it is in.
    assert (~whole).sum() == (cause == "no ID") and found["n_responses"][~whole].isna().all()
    assert found["n_responses"][whole].tolist() == scorer.score(long)["n_responses"][whole].tolist()
    [rejected] = pd.read_csv(rejects).to_dict("records")
    assert (rejected["line"], rejected["row"].rstrip(",")) == (301, row)


def test_a_damaged_file_among_many_can_be_set_aside(file, score, tmp_path):
    paths = [file("cat dog", "1.txt"), file('{"segments": [', "2.json")]
    result = score(*paths, "--task", "animals", "--rejects", tmp_path / "rejects.csv")
    assert result.table["participant"].tolist() == ["1"]
    assert "2.json" in (tmp_path / "rejects.csv").read_text()


def test_tasks_and_times_that_appear_late_get_their_columns(long, score, tmp_path):
    first = save(long.drop(columns="onset").assign(task="animals"), tmp_path / "a.csv")
    second = save(long.assign(task="F", word="fig"), tmp_path / "b.csv")
    found = score(first, second).table
    expected = pf.score([first, second])
    assert set(found.columns) == set(expected.columns)
    assert found["n_correct"].tolist() == expected["n_correct"].tolist()


def test_a_date_that_tells_lists_apart_only_late_is_not_missed(long, score, tmp_path):
    frame = long[(long["visit"] == "1") | (long["id"] > "025")].drop(columns=["position", "onset"])
    path = save(frame.rename(columns={"visit": "date"}), tmp_path / "in.csv")
    named = score(path, "--task", "animals", "--visit-column", "date").table
    assert len(named) == 34 and score(path, "--task", "animals").table.equals(named)


def test_a_list_in_two_archives_is_refused(long, score, tmp_path):
    paths = [save(long, tmp_path / name) for name in ("a.csv", "b.csv")]
    assert "participant 000 has a list in both" in score(*paths, "--task", "animals").err


def test_a_truncated_download_is_refused(long, file, score):
    path = file(gzip.compress(long.to_csv(index=False).encode())[:-200], "in.csv.gz")
    assert score(path, "--task", "animals")[:2] == (2, "")


def test_dask_scores_lists_that_span_partitions(long, scorer):
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    frame = long.drop(columns="position").sort_values("onset", kind="stable", ignore_index=True)
    local = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1"}
    with LocalCluster(**local, dashboard_address=None) as cluster, Client(cluster):
        found = score_dask(scorer, dd.from_pandas(frame, npartitions=5), keep=["site"]).compute()
    found = found.sort_values(["participant", "visit"], ignore_index=True).drop(columns="site")
    pd.testing.assert_frame_equal(found, scorer.score(long), check_dtype=False)
    assert len(pickle.dumps(scorer)) < 100_000
