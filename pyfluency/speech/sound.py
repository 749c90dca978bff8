"""A recording's file as one channel of samples."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from numpy.typing import NDArray

from ..core.options import ReadOptions
from ..io.recordings import BadRecording
from ..io.spoken import Spoken
from ..io.text import opening

Samples = NDArray[np.float32]
Channels = NDArray[np.float16]  # [channel, sample]

RATE = 16_000
LONGEST_MINUTES = 30
_FRAME = RATE // 10
_FRAMES_A_WORD = 3
_CLEAR_DB = 10
_SHORTEST_DROPOUT, _MOST_DROPOUTS = 2, 2  # in seconds; in number
_LONGEST_PAGE = 65_307  # of Ogg, in bytes
# FFmpeg goes by a file's content, and would follow a playlist to other files or to the network.
_CONTAINERS = {"format_whitelist": "wav,w64,flac,mp3,mov,ogg,aac,matroska,aiff,asf"}


class Sound(NamedTuple):
    """The part of a recording that the options select, which begins at its second `start`.

    With a voice on another channel, `turns` has the frames of this one's and of the other's.
    """

    samples: Samples
    start: float
    turns: NDArray[np.bool_] | None = None

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE

    @property
    def dropouts(self) -> list[Spoken]:
        """Where there is no signal at all, unless a noise gate makes every pause so."""
        frames = self.samples[: len(self.samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
        dead = np.ptp(frames, axis=1) < 1e-6
        spans = np.flatnonzero(np.diff(dead, prepend=False, append=False)).reshape(-1, 2)
        return [
            Spoken("", start, end)
            for start, end in (self.start + spans * _FRAME / RATE).tolist()
            if end - start >= _SHORTEST_DROPOUT and len(spans) <= _MOST_DROPOUTS + dead[0]
        ]

    def is_overheard(self, word: Spoken) -> bool:
        """Whether nearly all of a word's energy comes from the speaker at another microphone."""
        if self.turns is None:
            return False
        first, last = (round((time - self.start) * RATE / _FRAME) for time in word[1:3])
        energy = 10 ** (decibels(self.samples[first * _FRAME : last * _FRAME], _FRAME) / 10)
        own, other = self.turns[:, first:last] @ energy
        return bool(other > 4 * own)


def read_sound(path: Path, options: ReadOptions) -> Sound:
    start, end = options.start_seconds, options.end_seconds
    damaged = BadRecording(f"{path}: the recording is damaged or cut short. Copy it again.")
    pieces, seconds = [], 0.0
    with opening(path, "a recording", BadRecording):
        if _is_cut_short(path):
            raise damaged
        try:
            with av.open(f"file:{path}", "r", options=_CONTAINERS) as container:
                if not container.streams.audio:
                    raise BadRecording(f"{path}: the file holds no sound. Export it again.")
                stated = (container.duration or 0) / av.time_base
                _check_length(path, min(stated, end) - start)
                for piece in _pieces(container):
                    first, last = (round(np.clip(t - seconds, 0, 1e6) * RATE) for t in (start, end))
                    pieces.append(piece[:, first:last].astype(np.float16))
                    seconds += piece.shape[1] / RATE
                    _check_length(path, min(seconds, end) - start)
                    if seconds >= end:
                        break
        except av.FFmpegError as error:
            raise damaged from error
    if not seconds or seconds < 0.98 * min(stated, end) - 1:
        raise damaged
    if seconds <= start:
        raise BadRecording(
            f"{path}: the recording ends at {seconds:.1f} s. Give an earlier --start."
        )
    channels = np.hstack(pieces)
    if not np.isfinite(channels).all():
        raise BadRecording(f"{path}: some samples are not numbers. Export the recording again.")
    chosen, turns = _one_channel(channels, options.channel and options.channel_name, path)
    samples = chosen.astype(np.float32)
    samples -= np.median(samples[::7])  # A faulty recorder's offset would pass for loudness.
    # The detector of speech misses quiet voices. A percentile is not moved by a click.
    samples *= 0.5 / max(float(np.percentile(np.abs(samples[::7]), 99.9)), 1e-4)
    return Sound(samples.clip(-1, 1, out=samples), start, turns)


def _is_cut_short(path: Path) -> bool:
    """FFmpeg reads a WAV or Ogg file that has lost its end as if it were a shorter recording."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(8)
        file.seek(max(size - _LONGEST_PAGE, 0))
        tail = file.read()
    if head.startswith(b"RIFF"):  # A recorder that streams states a size of 2 GB or more.
        return 1.01 * size < int.from_bytes(head[4:], "little") < 0x7FFF0000
    page = tail[tail.rfind(b"OggS\0") :]
    segments = sum(page[26:27])
    whole = 27 + segments + sum(page[27 : 27 + segments])
    return head.startswith(b"OggS") and len(page) < whole


def _pieces(container: Any) -> Iterator[NDArray[Any]]:
    """Each is [channel, sample]."""
    resampler = av.AudioResampler(format="fltp", rate=RATE, frame_size=RATE)
    for frame in container.decode(audio=0):
        yield from (piece.to_ndarray() for piece in resampler.resample(frame))
    yield from (piece.to_ndarray() for piece in resampler.resample(None))


def _check_length(path: Path, seconds: float) -> None:
    if seconds > 60 * LONGEST_MINUTES + 1:
        raise BadRecording(
            f"{path}: the recording is over {LONGEST_MINUTES} minutes long. Say where the test is"
            " with --start and --end."
        )


def decibels(samples: NDArray[Any], frame: int) -> NDArray[np.float64]:
    """The level of each whole `frame` of samples."""
    frames = samples[: len(samples) // frame * frame].reshape(-1, frame)
    return 10 * np.log10(np.einsum("ij,ij->i", frames, frames, dtype=np.float64) / frame + 1e-10)


def _one_channel(channels: Channels, wanted: str | int | None, path: Path) -> tuple[Any, Any]:
    """Its samples, and the `turns` of a `Sound`."""
    if wanted == "mix":
        return channels.mean(axis=0, dtype=np.float32), None
    if wanted is not None and int(wanted) > len(channels):
        raise BadRecording(f"{path}: there is no channel {wanted}, only {len(channels)}.")
    own = int(wanted or 1) - 1
    if len(channels) == 1 or channels.shape[1] < RATE:
        return channels[own], None
    levels = np.array([decibels(channel, _FRAME) for channel in channels])
    loud = levels > np.percentile(levels, 20, axis=1, keepdims=True) + _CLEAR_DB
    # [a, b, frame]: how far a is above b while it sounds. One voice keeps one balance between two
    # channels, whatever their gains, so a lead of each over the other shows two.
    gaps = np.where(loud[:, None], levels[:, None] - levels, -np.inf)
    leads = np.sort(gaps)[..., -_FRAMES_A_WORD]
    apart = leads + leads.T > 2 * _CLEAR_DB
    if wanted is None:
        if apart.any():
            raise BadRecording(
                f"{path}: the channels hold different voices. Give the participant's with"
                " --channel 1 (left) or 2 (right), or take all with --channel mix."
            )
        ahead = (loud & (levels > np.sort(levels, axis=0)[-2] + _CLEAR_DB)).sum(axis=1)
        return channels[(ahead if ahead.max() >= 10 else loud.sum(axis=1)).argmax()], None
    overheard = np.zeros(levels.shape[1], bool)
    for other in np.flatnonzero(apart[own]):
        gap, middle = gaps[other, own], (leads[other, own] - leads[own, other]) / 2
        # Where both speak at once, the other's lead is well below its usual one.
        overheard |= gap > max(middle, np.median(gap[gap > middle]) - _CLEAR_DB)
    return channels[own], np.array([loud[own] & ~overheard, overheard])
