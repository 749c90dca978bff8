"""The recogniser, which hears words in a window of speech."""

import ctypes
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..io.spoken import Spoken
from .sound import RATE, Samples

# The files of a model, as its makers publish it.
WEIGHTS = "model.safetensors"
COPIED = ("tokenizer.json", "preprocessor_config.json")
SETTINGS = ("config.json", "generation_config.json")

_BEAM = 3
_PROMPT_TOKENS = 200
_CONTEXT_TOKENS = 448
_TOKENS_A_SECOND = 15  # Greek and Russian need over ten.


def _release_memory() -> None:
    """glibc keeps what the last step freed, a tenth of the peak, until it is asked for it."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)


class Encoded(NamedTuple):
    features: Any
    seconds: float


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        from faster_whisper import WhisperModel

        self._model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=threads)
        self.languages: list[str] = self._model.supported_languages

    def encode(self, window: Samples) -> Encoded:
        """The costly half of the work, which any number of decodings share."""
        _release_memory()
        extract = self._model.feature_extractor
        padded = np.pad(window, (0, max(extract.n_samples - len(window), 0)))
        features = self._model.encode(extract(padded)[:, : extract.nb_max_frames])
        return Encoded(features, len(window) / RATE)

    def decode(self, window: Encoded, language: str, prompt: str) -> list[Spoken]:
        """The words, on the window's clock. Their confidences are found without the prompt."""
        from faster_whisper.tokenizer import Tokenizer
        from faster_whisper.transcribe import get_suppressed_tokens

        _release_memory()
        model = self._model
        tokenizer = Tokenizer(
            model.hf_tokenizer, model.model.is_multilingual, "transcribe", language
        )
        hint = tokenizer.encode(f" {prompt}")[-_PROMPT_TOKENS:] if prompt else []
        opening = model.get_prompt(tokenizer, hint, without_timestamps=True)
        most = 10 + round(_TOKENS_A_SECOND * window.seconds)
        (result,) = model.model.generate(
            window.features,
            [opening],
            beam_size=_BEAM,
            # CTranslate2 writes at most half of this length.
            max_length=min(max(len(opening), most) + most, _CONTEXT_TOKENS),
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
        )
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        if not tokens:
            return []
        frames = min(round(window.seconds * model.frames_per_second), 3000)
        words = list[Spoken]()
        for piece in model.find_alignment(tokenizer, [tokens], window.features, frames)[0]:
            text, times = piece["word"], (float(piece["start"]), float(piece["end"]))
            said, sure = any(map(str.isalnum, text)), float(piece["probability"])
            if said and (text.startswith(" ") or not words or words[-1].text[-1] in ",.?!"):
                words.append(Spoken(text.strip(), *times, sure))
            elif words:  # Punctuation, or the rest of a word such as "l'ours".
                last = words[-1]
                last = (
                    last._replace(end=times[1], confidence=min(sure, last.confidence))
                    if said
                    else last
                )
                words[-1] = last._replace(text=last.text + text.strip())
        return words
