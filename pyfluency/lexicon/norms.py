"""Published norms for the built-in tasks and for totals of letters. They hold for one language."""

import tomllib
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np

from pyfluency_kernels.norms import N_TERMS, Norms
from pyfluency_kernels.text.onsets import USUAL_SECONDS
from pyfluency_kernels.totals import Totals, letter_set

from ..core.errors import InputError
from ..core.options import PUBLISHED_NORMS
from .language import Language

FILE = "norms.toml"


def published_norms(task: str, language: Language, name: str | None = None) -> Norms | None:
    return _published(language, name or PUBLISHED_NORMS[0]).get(task)


def published_totals(task: str, language: Language, name: str | None = None) -> Totals | None:
    """The norms of each total that a letter task is part of."""
    every = _published(language, name or PUBLISHED_NORMS[0]).items()
    letter = task.removeprefix("letter_")
    own = {key: norms for key, norms in every if "+" in key and letter in key.split("+")}
    sets = np.array([letter_set(key.replace("+", "")) for key in own], np.int64)
    return Totals(sets, (*own.values(),), (None,) * len(own)) if own else None


@cache
def _published(language: Language, name: str) -> dict[str, Norms]:
    try:
        about = tomllib.loads(language.text(FILE)).get(name, {})
        return {key: _part(about, own) for key, own in about.items() if isinstance(own, dict)}
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{language.folder / FILE}: {error}. Write it as English's is.") from None


def _part(about: dict[str, Any], own: dict[str, Any]) -> Norms:
    percentiles = np.array(own.get("percentiles", ()), float)
    return Norms(
        np.frombuffer(about["source"].encode(), np.uint8),
        float(own.get("intercept", 0)),
        np.array(own.get("weights", np.zeros(N_TERMS)), float),
        np.array(about["lowest"], float),
        np.array(about["highest"], float),
        1.0 if len(percentiles) else float(own["deviation"]),
        USUAL_SECONDS,
        np.array(own.get("cells", ()), float).ravel(),
        percentiles,
        NormalDist().inv_cdf(percentiles[-1] / 100) if len(percentiles) else 0.0,
    )
