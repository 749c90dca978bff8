"""Finding speech with Silero's detector. On anything else, a recogniser invents words."""

import os

import numpy as np

from .sound import RATE, Samples, decibels
from .stretches import MARGIN, WINDOW_SECONDS, Stretch, with_margins

Span = tuple[int, int]  # of samples

# The chances of speech at which a stretch starts and ends.
_CLEAR, _FAINT = (0.3, 0.15), (0.04, 0.04)
_VOICE_RANGE_DB = 10


def find_speech(samples: Samples) -> list[Stretch]:
    """The detector hardly notices a lone dull word, so that counts if it is as loud as the rest."""
    spans = _spans(samples, *_CLEAR)
    if spans:
        quietest = np.median([_peak(samples, span) for span in spans]) - _VOICE_RANGE_DB
        starts, ends = np.array(spans).T
        spans += [
            (start, end)
            for start, end in _spans(samples, *_FAINT)
            if not ((starts < end) & (ends > start)).any()
            and _peak(samples, (start, end)) > quietest
        ]
    return with_margins([(a / RATE, b / RATE) for a, b in sorted(spans)], len(samples) / RATE)


def _peak(samples: Samples, span: Span) -> float:
    return float(decibels(samples[span[0] : span[1]], RATE // 20).max())


def _spans(samples: Samples, starting: float, ending: float) -> list[Span]:
    # ONNX Runtime reports its use to its makers unless it is told not to before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    onnxruntime.disable_telemetry_events()
    options = VadOptions(
        threshold=starting,
        neg_threshold=ending,
        min_speech_duration_ms=64,
        min_silence_duration_ms=64,
        max_speech_duration_s=WINDOW_SECONDS - 2 * MARGIN - 1,
        speech_pad_ms=0,
    )
    return [(span["start"], span["end"]) for span in get_speech_timestamps(samples, options)]
