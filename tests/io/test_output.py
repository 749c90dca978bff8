import json
import signal
import subprocess
import sys

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import pyfluency as pf
from pyfluency.io.output import write_table
from pyfluency.io.reader import read_table
from pyfluency.io.saving import whole_file

TABLE = pa.table(
    {"id": ["007", "NA", "=cmd", "-4"], "n": [1, 2, None, 4], "x": [0.5, float("nan"), None, 2]}
)
LISTS = "id,word,site\n007,cat,=A1\n007,=cmd,=A1\nNA,dog,b\n"


def test_csv_keeps_ids_and_disarms_formulas(capsys):
    write_table(TABLE, None)
    assert capsys.readouterr().out == "id,n,x\n007,1,0.5\nNA,2,\n'=cmd,,\n-4,4,2\n"


def test_excel_holds_text_as_text(tmp_path):
    write_table(TABLE, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [
        (text, "s") for text in TABLE["id"].to_pylist()
    ]
    assert [cell.value for cell in sheet["C"][1:]] == [0.5, None, None, 2]


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_each_format_holds_the_scores_and_names_the_model(kind, file, score, tmp_path):
    out = tmp_path / f"out.{kind}"
    result = score(file(LISTS), "--task", "animals", "-o", out, "--keep", "site")
    table = read_table(out).to_pydict()
    assert (result.status, result.out) == (0, "")
    assert list(table)[:4] == ["participant", "visit", "task", "site"]
    assert (table["participant"], table["n_responses"]) == (["007", "NA"], ["2", "1"])
    if kind == "parquet":
        about = {k.decode(): v.decode() for k, v in pq.read_schema(out).metadata.items()}
    elif kind == "xlsx":
        about = {p.name: p.value for p in openpyxl.load_workbook(out).custom_doc_props}
    else:
        about = json.loads((tmp_path / f"out.{kind}.meta.json").read_text())
    checksum = pf.Scorer("animals").checksum
    assert about == {"pyfluency_version": pf.__version__, "model_checksum": checksum}
    assert checksum in result.err


def test_no_input_is_overwritten_under_any_name(file, score, tmp_path):
    path = file(LISTS)
    (tmp_path / "link.csv").symlink_to(path)
    for arguments in (
        [path, "-o", path],
        [path, "--words", tmp_path / "link.csv"],
        [tmp_path, "--rejects", path],
        [path, "-o", tmp_path / "a.csv", "--words", tmp_path / "a.csv"],
    ):
        assert score(*arguments, "--task", "animals").status == 2
    assert path.read_text() == LISTS


def test_an_error_leaves_the_older_file_and_nothing_else(file, tmp_path):
    path = file("older")
    with pytest.raises(ZeroDivisionError), whole_file(path) as partial:
        partial.write_text(f"newer {1 / 0}")
    assert [p.read_text() for p in tmp_path.iterdir()] == ["older"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/fd")
def test_a_redirected_descriptor_is_written_to_and_not_replaced(tmp_path):
    with (tmp_path / "log").open("a") as log:
        write_table(pa.table({"n": [1]}), f"/dev/fd/{log.fileno()}")
        log.write("after")
    assert (tmp_path / "log").read_text() == "n\n1\nafter"


WRITER = """
import os, resource, signal, sys
import pyarrow as pa
from pyfluency.io.output import table_writer
if sys.argv[2] == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
with table_writer(sys.argv[1], metadata={"model": "new"}) as write:
    write(pa.table({"n": range(20_000)}))
    if sys.argv[2] == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
@pytest.mark.parametrize(
    ("kind", "fate"), [("csv", "killed"), ("csv", "full"), ("parquet", "full"), ("xlsx", "full")]
)
def test_a_kill_or_a_full_disk_spoils_nothing(kind, fate, file, tmp_path):
    path = file("older", f"out.{kind}")
    done = subprocess.run([sys.executable, "-B", "-c", WRITER, path, fate], capture_output=True)
    left = [p.name for p in tmp_path.iterdir() if p != path]
    assert path.read_text() == "older"
    if fate == "killed":
        assert done.returncode == -signal.SIGKILL
        assert all(name.startswith(".") and name.endswith(".partial") for name in left)
    else:
        assert b"InputError" in done.stderr.splitlines()[-1]
        assert left == []
