import wave

import av
import numpy as np
import pytest

from pyfluency.io.spoken import Spoken
from pyfluency.io.transcripts import Transcript
from pyfluency.speech import transcriber

RATE = 16_000
CODECS = {".flac": "flac", ".mp3": "libmp3lame", ".m4a": "aac", ".ogg": "libopus"}
CODECS |= {".mp4": "aac", ".webm": "libopus", ".aiff": "pcm_s16be"}


def bursts(spans, seconds, rate=RATE, pitch=300):
    """A tone during each span, over faint noise."""
    time = np.arange(round(seconds * rate)) / rate
    sounding = np.any([(a <= time) & (time < b) for a, b in spans] or [time < 0], axis=0)
    noise = np.random.default_rng(pitch).normal(0, 0.001, len(time))
    return (0.3 * sounding * np.sin(2 * np.pi * pitch * time) + noise).astype(np.float32)


def save(path, samples, rate=RATE):
    """`samples` is [sample] or [channel, sample]."""
    samples = np.atleast_2d(samples)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix.lower() == ".wav":
        with wave.open(str(path), "wb") as file:
            file.setparams((len(samples), 2, rate, 0, "NONE", ""))
            file.writeframes((samples.T * 32767).astype("<i2").tobytes())
        return path
    layout = "mono" if len(samples) == 1 else "stereo"
    with av.open(str(path), "w") as container:
        stream = container.add_stream(CODECS[path.suffix], rate=rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        for packet in [*stream.encode(frame), *stream.encode(None)]:
            container.mux(packet)
    return path


def spoken(text, start=1.0):
    """Words half a second long. A bar is a pause of two seconds, and ~ is speech with no words."""
    words, time = [], start
    for word in text.split():
        if word != "|":
            words.append(Spoken(word, time, time + 0.5, 0.95))
        time += 2 if word == "|" else 0.5
    return [w for w in words if w.text != "~"], [w for w in words if w.text == "~"]


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setattr(transcriber, "_remembered", {})


@pytest.fixture
def scripted(monkeypatch, tmp_path):
    """Makes recordings whose files hold their own text, which a stand-in for the models reads.

    Its `heard` lists each file that was transcribed, with the task and language it was given.
    """

    def heard(self, path, task, source):
        if path.read_bytes().startswith(b"\0"):
            return real(self, path, task, source)
        record.heard.append((path.name, task.name, task.language))
        seconds, text = path.read_text().split(":", 1)
        words, unheard = spoken(text)
        whole = Spoken(
            "", self.options.start_seconds, min(float(seconds), self.options.end_seconds)
        )
        words = [word for word in words if whole.start <= word.start and word.end <= whole.end]
        return Transcript.made(words, unheard, self._test(words, task, whole), whole, source)

    def record(name, text, seconds=65):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\0damaged" if text is None else f"{seconds}:{text}")
        return path

    real, record.heard = transcriber.Transcriber._heard, []
    monkeypatch.setattr(transcriber.Transcriber, "_heard", heard)
    return record
