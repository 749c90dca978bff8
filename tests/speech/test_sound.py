from types import SimpleNamespace

import numpy as np
import pytest

import pyfluency as pf
from pyfluency.core.options import ReadOptions
from pyfluency.io.spoken import Spoken
from pyfluency.speech import activity, listening, models, sound, transcriber
from pyfluency.speech.sound import read_sound

from .conftest import RATE, bursts, save


def sounding(path, **options):
    """The whole seconds in which there is a tone."""
    read = read_sound(path, ReadOptions(**options))
    middles = read.samples[: len(read.samples) // RATE * RATE].reshape(-1, RATE)[:, 4000:12000]
    return (np.flatnonzero(middles.std(axis=1) > 0.05) + read.start).tolist()


@pytest.mark.parametrize(
    ("name", "rate"),
    [
        ("a.wav", 8000),
        ("a.WAV", 96000),
        ("a.flac", 22050),
        ("a.mp3", 44100),
        ("a.m4a", 44100),
        ("a.ogg", 48000),
        ("a.aiff", 44100),
        ("a.mp4", 44100),
        ("a.webm", 48000),
    ],
)
def test_every_format_and_rate_keeps_its_times(tmp_path, name, rate):
    path = save(tmp_path / name, bursts([(1, 2), (4, 5)], 6, rate), rate)
    assert sounding(path) == [1, 4]
    assert sounding(path, start=3, end="0:05") == [4]
    onset = np.argmax(np.abs(read_sound(path, ReadOptions()).samples) > 0.2) / RATE
    assert onset == pytest.approx(1, abs=0.01)


def test_two_voices_need_a_choice_of_channel(tmp_path):
    path = save(tmp_path / "a.wav", [bursts([(0, 2)], 8), bursts([(3, 5)], 8, pitch=200)])
    with pytest.raises(pf.InputError, match="different voices.*--channel"):
        sounding(path)
    assert sounding(path, channel="left") == sounding(path, channel=1) == [0, 1]
    assert sounding(path, channel="2") == [3, 4]
    assert sounding(path, channel="mix") == [0, 1, 3, 4]
    with pytest.raises(pf.InputError, match="no channel 3"):
        sounding(path, channel=3)


@pytest.mark.parametrize("gain", [1, 0.1])
def test_one_word_beside_a_talkative_examiner_is_a_voice_at_any_gain(tmp_path, gain):
    examiner, participant = bursts([(0, 3)], 9), bursts([(5, 5.4)], 9, pitch=200)
    channels = [gain * (participant + examiner / 5), examiner + participant / 5]
    with pytest.raises(pf.InputError, match="different voices"):
        sounding(save(tmp_path / "a.wav", channels))


@pytest.mark.parametrize("leak", [0.03, 0.2])
def test_what_a_channel_only_overhears_is_no_answer(tmp_path, monkeypatch, leak):
    said = {"go.": 0, "cat,": 2, "lion,": 4, "dog,": 6, "cow,": 8}
    words = [Spoken(text, start, start + 1, 0.9) for text, start in said.items()]
    monkeypatch.setattr(activity, "find_speech", lambda samples: [None])
    monkeypatch.setattr(models, "load", lambda *_: SimpleNamespace(languages=["en"]))
    monkeypatch.setattr(listening, "listen", lambda *_: (words, []))
    examiner = bursts([(0, 1), (4, 5), (8, 9)], 15)  # The last is at once with the cow.
    participant = bursts([(2, 3), (6, 7), (8, 9)], 15, pitch=200)
    path = save(tmp_path / "a.wav", [participant + leak * examiner, examiner + leak * participant])
    heard = pf.Scorer("animals").words(path, channel=1)
    assert heard[["word", "onset"]].to_numpy().tolist() == [["cat", 1], ["dog", 5], ["cow", 7]]


@pytest.mark.parametrize("other", [0, 1, -1, 0.2])
def test_one_voice_needs_none_even_if_the_channels_cancel(tmp_path, other):
    voice = bursts([(3, 5)], 8)
    assert sounding(save(tmp_path / "a.wav", [other * voice, voice])) == [3, 4]


def test_a_quiet_recording_is_brought_up(tmp_path):
    assert sounding(save(tmp_path / "a.wav", bursts([(1, 2)], 4) / 100)) == [1]


def test_an_offset_does_not_keep_a_voice_down(tmp_path):
    assert sounding(save(tmp_path / "a.wav", bursts([(1, 2)], 4) / 20 + 0.4)) == [1]


@pytest.mark.parametrize("name", ["a.wav", "a.m4a"])
def test_a_dead_microphone_is_told_from_a_noise_gate(tmp_path, name):
    def dropouts(samples):
        found = read_sound(save(tmp_path / name, samples), ReadOptions(start=1, end=20)).dropouts
        return [(round(each.start), round(each.end)) for each in found]

    voice = bursts([(n, n + 0.5) for n in range(0, 20, 4)], 20)
    assert dropouts(voice) == dropouts(voice * (abs(voice) > 0.01)) == []
    assert dropouts(voice * (np.arange(len(voice)) < 9 * RATE)) == [(9, 20)]


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.ogg"])
@pytest.mark.parametrize("share", [0, 0.6])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name, share):
    path = save(tmp_path / name, bursts([(n, n + 0.5) for n in range(12)], 12, 48000), 48000)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(pf.InputError, match=f"{name}: .* again"):
        pf.score(path, "animals")


def test_a_playlist_is_not_followed(tmp_path):
    save(tmp_path / "other.wav", bursts([(1, 2)], 4))
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(pf.InputError, match="damaged"):
        sounding(tmp_path / "a.wav")


def test_a_long_recording_needs_its_test_pointed_out(tmp_path, monkeypatch):
    monkeypatch.setattr(sound, "LONGEST_MINUTES", 0.1)
    path = save(tmp_path / "a.wav", bursts([(12, 13)], 20))
    with pytest.raises(pf.InputError, match="minutes long.*--start and --end"):
        sounding(path)
    assert sounding(path, start=10, end=15) == [12]
    with pytest.raises(pf.InputError, match="earlier --start"):
        sounding(path, start=30)


def test_silence_is_no_score_of_zero_and_needs_no_model(tmp_path):
    path = save(tmp_path / "a.wav", bursts([], 3))
    row = pf.score(path, "animals", blank="zero", speech_model="tiny").iloc[0]
    assert np.isnan(row["n_correct"]) and "not_heard" in row["cautions"]


def test_without_the_extra_the_error_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(transcriber, "find_spec", lambda name: None)
    with pytest.raises(pf.InputError, match=r"pip install '\.\[audio\]'"):
        pf.score([save(tmp_path / f"{n}.wav", bursts([], 1)) for n in "ab"], "animals")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"speech_model": "nowhere/model"}, "is no model"),
        ({"channel": 0}, "--channel cannot"),
        ({"start": 5, "end": 5}, "not after the start"),
        ({"end": "soon"}, "--end cannot"),
        ({"speaker": "PAR"}, "nothing to act on"),
    ],
)
def test_options_that_cannot_act_are_refused(tmp_path, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.score(save(tmp_path / "a.wav", bursts([], 1)), "animals", **options)
