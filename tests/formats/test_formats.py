"""Files that each released format wrote, with the results that they gave. Never write them again.

All were made from simulated people.
"""

from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyfluency as pf
from pyfluency_kernels import declarations
from pyfluency_kernels.arrays import U8
from pyfluency_kernels.container import pack
from pyfluency_kernels.model import Root
from pyfluency_kernels.parts import TAGS, Links
from tests.formats.newer import newer_files

FOLDERS = sorted(Path(__file__).parent.glob("[0-9]*"))


def assert_gives(table, path):
    expected = pd.read_parquet(path)
    assert_frame_equal(table[expected.columns], expected, check_dtype=False, rtol=1e-9)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
class TestStoredFiles:
    def test_scores(self, folder):
        scores = pf.load(folder / "fluency.pfm").score(folder / "lists.csv", "all,norms")
        assert_gives(scores, folder / "scores.parquet")

    def test_overrides(self, folder):
        scorer = pf.load(folder / "fluency.pfm", overrides=folder / "overrides.csv")
        responses = scorer.words(folder / "lists.csv").query("status != 'ignore'")
        places = responses.groupby(["participant", "visit", "task"]).cumcount() + 1
        assert_gives(responses.assign(position=places).reset_index(), folder / "words.parquet")

    @pytest.mark.parametrize("name", ["fluency", "linear", "knn", "svm", "pmkl"])
    def test_risks(self, folder, name):
        data = folder / ("lists.csv" if name == "fluency" else "table.csv")
        assert_gives(pf.load(folder / f"{name}.pfm").predict(data), folder / f"{name}.parquet")


@pytest.mark.parametrize("folder", FOLDERS[1:], ids=lambda folder: folder.name)
class TestStoredSinceFormat2:
    def test_totals_and_change(self, folder):
        scorer = pf.load(folder / "fluency.pfm")
        scores = scorer.score(folder / "lists.csv", "counts,norms,change", totals=True)
        assert_gives(scores, folder / "change.parquet")

    def test_talk(self, folder):
        words = pf.load(folder / "fluency.pfm").words(folder / "talk.csv")
        assert_gives(words, folder / "talk.parquet")

    @pytest.mark.parametrize("name", ["tablet.jsonl", "transcript.TextGrid"])
    def test_exports(self, folder, name):
        scores = pf.load(folder / "fluency.pfm").score(folder / name, "counts,timing")
        assert_gives(scores, folder / f"{name}.parquet")


def test_a_file_that_needs_more_is_too_new():
    for file in newer_files().values():
        with pytest.raises(pf.InputError, match="too new.*Upgrade"):
            pf.Scorer.from_bytes(file)


def test_a_file_that_lacks_a_needed_field_is_inconsistent():
    root = pf.Scorer("boats").parts

    class Short(NamedTuple):
        card: U8
        tasks: Links

    with patch.dict(TAGS, {Short: TAGS[Root]}), pytest.raises(pf.InputError, match="inconsistent"):
        pf.Scorer.from_bytes(pack(Short(root.card, root.tasks)))


def test_a_file_with_fewer_measures_keeps_its_own_scores_in_their_places():
    now, words = pf.Scorer("animals"), ["dog", "cat", "cow", "dog"]
    task = now.parts.tasks[0]._replace(n_measures=declarations.N_SWITCHES)
    older = pf.Scorer.from_parts(now.parts._replace(tasks=[task])).score_list(words).to_dict()
    assert "n_switches" not in older and "mean_frequency" in older
    assert older == {name: now.score_list(words)[name] for name in older}
