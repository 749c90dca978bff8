"""The benchmarks run, at a tiny size. No time is judged."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import pyfluency as pf
from benchmarks import interfaces, targets
from benchmarks.__main__ import SECTIONS


def test_the_command_prints_a_section_as_markdown():
    command = [sys.executable, "-m", "benchmarks", "archive", "--lists", "20"]
    text = subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True)
    assert "cores" in text and "## Archive" in text and "scoring / reading" in text


@pytest.mark.parametrize("section", SECTIONS)
def test_every_section_imports(section):
    assert import_module(f"benchmarks.{section}").__doc__


def test_the_rival_pipeline_gives_our_scores_and_risks():
    """`prediction` raises where they differ."""
    scores, risk = targets.prediction(2000, n_trees=10)
    assert scores.row()[-1] == "" and risk.row()[-1] in ("met", "**missed**")


def test_transcripts_are_timed_against_their_clean_lists():
    assert [target.limit for target in targets.talking(20)] == [3, 3]


def test_a_target_is_judged_in_the_right_direction():
    verdicts = [
        targets.Target("", ours, "", 1.0, limit).row()[3:]
        for ours, limit in [(1.5, 2), (2.5, 2), (0.05, 0.1), (0.2, 0.1)]
    ]
    assert verdicts == [
        ["1.50x", "at most 2x", "met"],
        ["2.50x", "at most 2x", "**missed**"],
        ["20.0x as fast", "at least 10x", "met"],
        ["5.0x as fast", "at least 10x", "**missed**"],
    ]


def test_every_interface_is_given_the_same_lists(tmp_path):
    interfaces.prepare(tmp_path, [9])
    model = pf.load(tmp_path / "model.pfm")
    forms = ["CSV file", *interfaces.IN_MEMORY]
    risks = {tuple(model.predict(interfaces.lists_as(form, 9, tmp_path)).risk) for form in forms}
    assert len(risks) == 1
    assert interfaces.python_costs("score", "pandas", [9], tmp_path)[0].peak_mb > 0
