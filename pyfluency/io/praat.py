"""Praat's TextGrids."""

import re
from pathlib import Path

import pyarrow as pa

from ..core.errors import InputError
from ..core.lists import Lists
from .request import Request
from .spoken import Spoken, keys_for, one_of, spoken_list
from .text import opening, read_text

Tiers = dict[str, list[Spoken]]

_SILENCE = re.compile(r"|!?sil|sp|spn|pau|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|#", re.IGNORECASE)
_OTHER_TIER = re.compile(
    r"phon|syll|note|comment|examiner|interviewer|investigator|experimenter|cluster|^(inv|exa?m?)\b",
    re.IGNORECASE,
)


def is_silence(label: str) -> bool:
    return bool(_SILENCE.fullmatch(label))


def read_tiers(path: Path) -> Tiers:
    """Each tier's labelled intervals or points."""
    from praatio.utilities.textgrid_io import parseTextgridStr

    # Praat writes small times with an exponent, which the parser does not take.
    text = re.sub(r"(?m)\b[\d.]+e-\d+(?=\s*$)", lambda n: f"{float(n[0]):f}", read_text(path))
    tiers = Tiers()
    with opening(path, "a TextGrid"):
        for each in parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]:
            entries = [Spoken(e[-1].strip(), float(e[0]), float(e[-2])) for e in each["entries"]]
            if each["class"] == "IntervalTier" and entries[-1].end < float(each["xmax"]) - 1e-6:
                _check_complete(text, path)
            name = each["name"] + " (2)" * (each["name"] in tiers)
            tiers[name] = [entry for entry in entries if entry.text]
    if not tiers:
        raise InputError(f"{path}: the TextGrid has no tiers. Annotate the words in one.")
    return tiers


def textgrid_list(tiers: Tiers, path: Path, request: Request) -> Lists:
    wanted = request.options.speaker
    tiers = {name: [e for e in tier if not is_silence(e.text)] for name, tier in tiers.items()}
    name = one_of(path, "tier", list(tiers) if wanted else _word_tiers(tiers, request), wanted)
    return spoken_list(keys_for(path), tiers[name], path, f'a TextGrid: tier "{name}"')


def _check_complete(text: str, path: Path) -> None:
    """Some programs leave gaps in a tier, so its stated size shows whether it was cut short."""
    stated = sum(map(int, re.findall(r"intervals: size = (\d+)", text)))
    if not stated or stated != len(re.findall(r"^\s*text = ", text, re.MULTILINE)):
        raise InputError(f"{path}: the TextGrid ends early. Export or copy it again.")


def _word_tiers(tiers: Tiers, request: Request) -> list[str]:
    """The different tiers that may hold the responses."""
    names = [name for name in tiers if not _OTHER_TIER.search(name)] or list(tiers)
    for is_likelier in (
        tiers.get,
        lambda name: request.fits(pa.array([s.text for s in tiers[name]], pa.string())),
        re.compile("(?i)word|respon|participant").search,
    ):
        names = [name for name in names if len(names) == 1 or is_likelier(name)] or names
    return names if len({tuple(tiers[name]) for name in names}) > 1 else names[:1]
