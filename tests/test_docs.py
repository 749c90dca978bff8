"""The docs' examples run, their links lead somewhere, and the format pages name every field."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import pyfluency_kernels.validate  # noqa: F401 (declares every kind of part)
from pyfluency.api.simulate import simulate_cohort
from pyfluency_kernels.parts import TAGS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.M | re.S)


def name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def cohort():
    return simulate_cohort(60, seed=0)


@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(p.read_text())], ids=name)
def test_examples_run_in_order(page, cohort, tmp_path, monkeypatch):
    cohort.to_csv(tmp_path / "cohort.csv", index=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("MPLBACKEND", "agg")
    namespace = {"__name__": "__main__"}
    for language, code in EXAMPLE.findall(page.read_text()):
        if language == "python":
            exec(compile(code, name(page), "exec"), namespace)
        else:
            done = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", EXAMPLE.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_field_of_every_part_is_specified_in_order():
    text = "\n".join(page.read_text() for page in PAGES)
    for kind, number in TAGS.items():
        if kind.__module__.startswith("pyfluency"):
            tag = number.to_bytes(4, "little").decode()
            (section,) = re.findall(rf"^#+ `{tag}`.*?(?=^#|\Z)", text, re.M | re.S)
            assert tuple(re.findall(r"^\| `(\w+)` \|", section, re.M)) == kind._fields, tag
