"""The options of reading and scoring. A group's docstring opens with its heading in the help."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyfluency_kernels.measures.clusters import CLUSTERINGS

from .errors import InputError
from .keywords import choose, flag, names_in, option, option_group

Names = str | Sequence[str] | None
LAYOUTS = {
    "long": "a word per row",
    "wide": "a word per column",
    "cell": "a list per cell",
    "columns": "a column per participant",
    "rows": "a row per participant, with no header",
    "list": "a text file that is one list",
}
BLANKS = ("missing", "zero")
SECONDS = {"s": 1.0, "ms": 0.001}
# Each rule's choices, the default first.
RULES = {
    "superordinates": ("credit", "drop"),
    "forms": ("credit", "merge"),
    "mythical": ("reject", "credit"),
    "extinct": ("credit", "reject"),
    "brands": ("credit", "reject"),
}
PRESETS = ("snafu",)
PUBLISHED_NORMS = ("uds3", "tombaugh")
FORCE = "Replace a file that holds lists, other data or a reviewer's edits."
FILES = ("scheme", "spelling", "vectors", "properties")


@option_group
class ReadOptions:
    """Reading. Each is found from the input when left out. A column named "none" is absent."""

    task: Names = option(
        "TASK,...", "Names the task where the input does not, or selects it.", cli=str
    )
    participant_column: str | None = option("COL", "The column of IDs, or several: site,id.")
    visit_column: str | None = option("COL", "The column that tells a person's visits apart.")
    task_column: str | None = option("COL", "The column that names each list's task.")
    response_column: str | None = option(
        "COL", "The column of responses. For several: a,b,c or a pattern such as 'word_*'."
    )
    position_column: str | None = option("COL", "The column that gives the spoken order.")
    onset_column: str | None = option("COL", "The column of times since the start of the task.")
    interval_column: str | None = option("COL", "The column of times since the previous word.")
    start_column: str | None = option("COL", "The column that says when each test started.")
    time_unit: str | None = option("s|ms", "The unit of those times.")
    start: float | str | None = option(
        "SECONDS",
        "When the test starts, such as 12.5 or 1:05. Earlier words are left out.",
        cli=str,
    )
    end: float | str | None = option(
        "SECONDS", "When the test ends, on the same clock. Later words are left out.", cli=str
    )
    layout: str | None = option(
        "NAME", "; ".join(f"{name}: {meaning}" for name, meaning in LAYOUTS.items()) + "."
    )
    sheet: str | None = option("NAME,...", "The sheets of a workbook.")
    speaker: str | None = option("NAME", "The participant's TextGrid tier or speaker label.")
    blank: str | None = option("missing|zero", "What a list of blanks means. Default: missing.")
    duration: float | None = option("SECONDS", "How long the test lasted, if not 60 seconds.")
    channel: str | int | None = option(
        "N|left|right|mix", "The channel of a recording that has the participant's voice."
    )
    speech_model: str | Path | None = option(
        "NAME|FOLDER",
        "The recogniser of recordings: small (the default), base, tiny, or a model's folder.",
    )
    speech_language: str | None = option(
        "CODE", "The language of recordings, if it is not the first that they are scored in."
    )
    transcripts: Path | None = option(
        "DIR", "Keep a TextGrid of each recording here, and use those that are there."
    )
    machine_transcribed: bool | None = option(
        None, "The input is a recogniser's transcript, which no one has checked."
    )

    def __post_init__(self) -> None:
        for name, allowed in (("layout", LAYOUTS), ("time_unit", SECONDS), ("blank", BLANKS)):
            value = getattr(self, name)
            if value is not None and value not in allowed:
                raise InputError(f'{flag(name)} cannot be "{value}". Use: {", ".join(allowed)}.')
        if self.duration is not None and not 0 < self.duration < math.inf:
            raise InputError(f"--duration cannot be {self.duration}. Give the test's seconds.")
        for name, time in (("start", self.start), ("end", self.end)):
            if time is not None and not re.fullmatch(r"(\d+:){0,2}\d+(\.\d*)?", str(time)):
                raise InputError(f'--{name} cannot be "{time}". Give seconds: 12.5 or 1:05.')
        if self.end_seconds <= self.start_seconds:
            raise InputError(f"--end {self.end} is not after the start. Give a later one.")
        if not re.fullmatch(r"None|[1-9]\d?|left|right|mix", str(self.channel)):
            raise InputError(f'--channel cannot be "{self.channel}". Use: 1, 2, left, right, mix.')

    @property
    def channel_name(self) -> str:
        """Its number from 1, or "mix"."""
        return {"left": "1", "right": "2"}.get(str(self.channel), str(self.channel))

    @property
    def start_seconds(self) -> float:
        return _seconds(self.start or 0)

    @property
    def end_seconds(self) -> float:
        return math.inf if self.end is None else _seconds(self.end)


def _seconds(time: float | str) -> float:
    return sum(float(part) * 60**place for place, part in enumerate(str(time).split(":")[::-1]))


@option_group
class ScoringOptions:
    """Scoring. A model file stores the effect of these."""

    scheme: Path | None = option("FILE", "Your own lexicon: rows of subcategory,word.")
    spelling: Path | None = option("FILE", "Your own corrections: rows of word,misspelling.")
    vectors: Path | None = option("FILE", "Word vectors for the similarity measures.")
    properties: Path | None = option("FILE", "A table of words and numbers to average.")
    language: str | None = option(
        "CODE,...",
        "en, es, de, fr, it, pt, nl, el or ru; several for bilinguals; or a language's folder."
        " By default, that of each list's column language, or of a scheme, or English.",
    )
    clusters: str | None = option("|".join(CLUSTERINGS), "How clusters are found.")
    preset: str | None = option("|".join(PRESETS), "Score as another tool does.")
    rules: str | None = option("NAME=CHOICE,...", f"Clinical rules: {', '.join(RULES)}.")
    time_limit: float | None = option("SECONDS", "Leave out responses that start later.")
    norms: str | None = option("|".join(PUBLISHED_NORMS), "Whose published norms. Default: uds3.")

    def checked(self) -> "ScoringOptions":
        """The same options in one spelling, with the defaults filled in."""
        preset = self.preset and choose("preset", self.preset, PRESETS)
        clusters = self.clusters or ("fluid" if preset == "snafu" else "troyer")
        if self.time_limit is not None and not self.time_limit > 0:
            raise InputError(f"The time limit is {self.time_limit}. Give it in seconds, above 0.")
        rules = {name: choices[0] for name, choices in RULES.items()}
        for name, choice in pairs_in(self.rules):
            name = choose("rule", name, tuple(RULES))
            rules[name] = choose(f"choice for {name}", choice, RULES[name])
        paths: dict[str, Any] = {n: Path(p) for n in FILES if (p := getattr(self, n)) is not None}
        return replace(
            self,
            language=None if self.language is None else ",".join(map(str, self._languages())),
            preset=preset,
            norms=self.norms and choose("set of norms", self.norms, PUBLISHED_NORMS),
            clusters=choose("kind of clusters", clusters, CLUSTERINGS),
            rules=",".join(f"{name}={choice}" for name, choice in rules.items()),
            **paths,
        )

    def _languages(self) -> list[Any]:
        return [self.language] if isinstance(self.language, Path) else names_in(self.language)

    def refuse_norms(self) -> None:
        """For what neither compares counts with norms nor stores them."""
        if self.norms:
            raise InputError("--norms is for score, train and export. Leave it out.")

    def rule(self, name: str) -> str:
        return dict(pairs_in(self.rules))[name]

    def files(self) -> list[Path]:
        return [path for name in FILES if (path := getattr(self, name))]

    def card(self) -> dict[str, Any]:
        """The options that are set, for the model card, which names no folder."""
        card = {k: v.name if k in FILES else v for k, v in vars(self).items() if v is not None}
        if self.language:
            card["language"] = ",".join(Path(each).name for each in self._languages())
        return card


def pairs_in(rules: Names | Mapping[str, str]) -> list[tuple[str, str]]:
    if isinstance(rules, Mapping):
        return list(rules.items())
    return [rule.partition("=")[::2] for rule in names_in(rules)]


@option_group
class NormOptions:
    """Norms and change. What they need to know and the input cannot say."""

    table: Any = option("FILE", "A table of demographics, joined by ID and any visit.", cli=Path)
    female: Any = option("CODE", "The code for women, if sex is not written as F or M.", cli=str)
    male: Any = option("CODE", "The code for men.", cli=str)
    visit_order: Names = option("A,B,C", "The visits' labels in order of time.", cli=str)
    date_column: str | None = option("COL", "The date of each visit, or none.")

    def __post_init__(self) -> None:
        if (self.female is None) != (self.male is None):
            raise InputError("--female and --male go together. Give the code for each.")
        if self.female is not None and as_code(self.female) == as_code(self.male):
            raise InputError(f'--female and --male are both "{self.male}". Give different codes.')


def as_code(value: Any) -> str:
    return str(value).strip().casefold().removesuffix(".0")


@option_group
class Outputs:
    """Output. What is written besides the table of scores, and what goes into that."""

    measures: Names = option("GROUP,...", "Groups of measures, or all.", cli=str)
    totals: bool = option(None, "Add a row with the sum of each visit's letters.", False)
    keep: Names = option("COL,...", "Columns of the input to carry over.", cli=str)
    words: Path | None = option("FILE", "Also write each response's audit trail.")
    report: Path | None = option("R.html", "Also write a report for a browser.")
    rejects: Path | None = option("FILE", "Write rows that cannot be read here, and go on.")
    threads: int | None = option("N", "By default, all cores.")
    force: bool = option(None, FORCE, False)
