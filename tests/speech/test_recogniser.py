"""The real recogniser, with a small model. Its accuracy is the benchmark's to measure."""

import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyfluency as pf
from benchmarks.speech import compared
from pyfluency.core.options import ReadOptions
from pyfluency.scoring.reading import spoken_task
from pyfluency.speech import models
from pyfluency.speech.sound import read_sound

from .conftest import RATE, save

pytestmark = pytest.mark.speech
MODEL = {"speech_model": "base"}


@pytest.fixture(scope="module")
def audio(shared):
    return shared / "data" / "audio"


def judged(audio, name, path=None, **options):
    truth = pd.read_csv(audio / "truth.csv").query("recording == @name")
    scorer, path = (
        pf.Scorer("animals", language=truth["language"].iloc[0]),
        path or audio / f"{name}.ogg",
    )
    words, scores = scorer.words(path, **MODEL, **options), scorer.score(path, **MODEL, **options)
    return compared(truth, words, scores.iloc[0], 0)


@pytest.mark.parametrize("name", ["human_clean_1", "human_noisy_2"])
def test_names_repetitions_and_onsets_are_heard(audio, name):
    found = judged(audio, name)
    assert found["both"] >= 0.7 * found["true"] and found["found"] - found["both"] <= 1
    assert found["kept"] >= 0.5 * found["repetitions"] and found["intrusions"] == 0
    assert np.median(found["onsets"]) < 0.1


def test_another_language_is_heard(audio):
    found = judged(audio, "spanish")
    assert found["both"] >= 0.6 * found["true"]


def test_silence_gives_no_words(audio):
    assert pf.Scorer("animals").words(audio / "silence.ogg", **MODEL).empty


def test_the_examiner_is_left_out_and_the_textgrid_gives_the_same_row(audio, tmp_path):
    path = audio / "examiner.ogg"
    assert 4 < pf.transcribe(path, tmp_path, "animals", **MODEL)["start"][0] < 7
    assert "dog" not in set(pf.Scorer("animals").words(tmp_path)["word"])
    assert_frame_equal(pf.score(path, "animals", **MODEL), pf.score(tmp_path))


def test_one_channel_of_an_m4a_is_heard(audio, tmp_path):
    names = ["human_clean_3", "human_clean_1"]
    voices = [read_sound(audio / f"{n}.ogg", ReadOptions(end=59)).samples for n in names]
    found = judged(audio, names[1], save(tmp_path / "a.m4a", np.array(voices)), channel="right")
    assert found["both"] >= 0.7 * found["true"] and found["found"] - found["both"] <= 1


def test_the_prompt_does_not_leak_into_babble(audio, tmp_path):
    backwards = read_sound(audio / "human_clean_2.ogg", ReadOptions()).samples[::-1]
    words = pf.Scorer("animals").words(save(tmp_path / "a.wav", backwards), **MODEL)
    examples = spoken_task("animals", "en").prompt(spoken_task("animals", "en").examples())
    assert [word for word in words["word"].dropna() if f" {word}," in examples] == []


def test_a_published_folder_needs_neither_network_nor_pytorch(audio, tmp_path):
    folder = huggingface_hub.snapshot_download(
        "openai/whisper-base", allow_patterns=models._PUBLISHED
    )
    path = save(
        tmp_path / "a.wav",
        read_sound(audio / "human_clean_1.ogg", ReadOptions(end=7)).samples,
        RATE,
    )
    program = (
        "import sys; sys.modules['torch'] = None\n"
        "def refuse(event, _):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo'): raise SystemExit(event)\n"
        "sys.addaudithook(refuse)\n"
        "from pyfluency.cli import main; main()"
    )
    arguments = ["score", path, "--task", "animals", "--speech-model", folder]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0 and "machine_transcribed" in done.stdout, done.stderr
    assert "Downloading" not in done.stderr


def test_a_download_is_announced_and_may_be_interrupted(tmp_path, monkeypatch, caplog):
    whole = huggingface_hub.snapshot_download(
        "openai/whisper-base", allow_patterns=models._PUBLISHED
    )
    shutil.copy(f"{whole}/config.json", tmp_path)
    answers = [whole, tmp_path]
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: answers.pop())
    for name in ("cache_folder", "writable_folder"):
        monkeypatch.setattr(models, name, lambda: tmp_path)
    load = models.load.__wrapped__
    with pytest.raises(pf.InputError, match="not downloaded in full"):
        load("base", 1)
    assert "en" in load("base", 1).languages and "en" in load("base", 1).languages
    assert caplog.text.count("openai/whisper-base (290 MB)") == 2
    assert [path.name for path in (tmp_path / "speech").iterdir()] == ["whisper-base"]
    (tmp_path / "speech" / "whisper-base" / "model.bin").write_bytes(b"cut")
    with pytest.raises(pf.InputError, match="damaged"):
        load("base", 1)
