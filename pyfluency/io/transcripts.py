"""Files that hold one person's list: plain text, Praat TextGrids, CHAT and Whisper JSON."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.cautions import NOT_GIVEN

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..core.notices import Notice
from .names import is_heading, task_in, task_name
from .request import Request
from .text import opening, read_text, title_of
from .texts import lists_of_texts

# The words of one name, such as "polar bear", follow each other more closely than this.
PAUSE = 0.4
# An interval longer than this holds a pause as well as its word.
LONGEST_WORD = 1.5
_SILENCE = re.compile(r"|!?sil|sp|spn|pau|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|#", re.IGNORECASE)
_OTHER_TIER = re.compile(
    r"phon|syll|note|comment|examiner|interviewer|investigator|experimenter|cluster|^(inv|exa?m?)\b",
    re.IGNORECASE,
)


class Spoken(NamedTuple):
    """A stretch of speech. `closed` says that no name runs on from it into the next."""

    text: str
    start: float = np.nan
    end: float = np.nan
    closed: bool = False


def _lists(path: Path, speech: Sequence[Spoken], layout: str, task: str | None = None) -> Lists:
    texts = []
    for now, after in zip(speech, [*speech[1:], Spoken("")]):
        paused = after.start - now.end > PAUSE or now.end - now.start > LONGEST_WORD
        texts.append(now.text.strip() + ("," if now.closed or paused else " "))
    onsets = np.array([spoken.start for spoken in speech], np.float64)
    return Lists(
        _keys(path, task),
        pa.array([texts], pa.list_(pa.string())),
        None if np.isnan(onsets).all() else onsets,
        np.ones(1, bool),
        str(path),
        layout,
        cautions=np.array([0 if speech else NOT_GIVEN], np.int32),
        heeded=frozenset(["speaker"]),
    )


def _keys(path: Path, task: str | None = None) -> pa.Table:
    return pa.table(
        [pa.array([key], pa.string()) for key in (title_of(path), None, task)], names=KEYS
    )


def _one_of(path: Path, kind: str, wanted: str, names: Sequence[str]) -> str:
    for name in names:
        if name.casefold() == wanted.lstrip("*").casefold():
            return name
    raise InputError(
        f'{path}: there is no {kind} "{wanted}". Give --speaker one of: {", ".join(names)}.'
    )


def _ambiguous(path: Path, kind: str, names: Sequence[str]) -> InputError:
    return InputError(
        f"{path}: the {kind}s {' and '.join(names)} could each hold the participant's responses."
        " Say which with --speaker."
    )


def is_prose(text: str, suffix: str) -> bool:
    """Whether a text file is one list, with no header and no IDs, and so not a table."""
    rows = [re.split(r"[\t,;|]", line) for line in text.splitlines() if line.strip()][:200]
    cells = [[cell.strip(' "') for cell in row if cell.strip(' "')] for row in rows]
    if any(
        sum(map(is_heading, row[0].split() if len(row) == 1 else row)) > 1
        for row in cells[:10]
        if row
    ):
        return False
    if cells[0] and is_heading(cells[0][0]) and len(cells[0][0]) > 1:
        return False
    several = [row for row in cells if len(row) > 1]
    if not several:
        return True
    if len(several) == len(cells) > 1 and all(
        len(row) == 2 and row[0].rstrip(".)") == str(n) for n, row in enumerate(cells, 1)
    ):
        return True
    if any(re.fullmatch(r"[\w-]{0,40}\d[\w-]{0,40}", row[0]) for row in several):
        return False
    return len(cells) == 1 or (
        suffix == ".txt" and not any("\t" in line.strip() for line in text.splitlines())
    )


def plain(path: Path) -> Lists:
    text = read_text(path)
    lines = [
        line.strip('"') for line in text.strip().splitlines() if not line.startswith(("#", "```"))
    ]
    task = task_in(lines[0]) if lines and re.search(r"(?i)fluency|:\s*$", lines[0]) else None
    lists = lists_of_texts(pa.array(["\n".join(lines[1:] if task else lines)]))
    lists = lists.cautioned(NOT_GIVEN * (not len(lists.responses.flatten())))
    layout = "a list per text file"
    return replace(lists, table=_keys(path, task), source=str(path), layout=layout)


def textgrid(path: Path, request: Request) -> Lists:
    from praatio.utilities.textgrid_io import parseTextgridStr

    text, tier = read_text(path), request.options.speaker
    tiers: dict[str, list[Spoken]] = {}
    with opening(path, "a TextGrid"):
        for each in parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]:
            entries = [Spoken(e[-1].strip(), float(e[0]), float(e[-2])) for e in each["entries"]]
            if each["class"] == "IntervalTier" and entries[-1].end < float(each["xmax"]) - 1e-6:
                _check_complete(text, path)
            name = each["name"] + " (2)" * (each["name"] in tiers)
            tiers[name] = [entry for entry in entries if not _SILENCE.fullmatch(entry.text)]
    name = _one_of(path, "tier", tier, list(tiers)) if tier else _word_tier(path, tiers, request)
    return _lists(path, tiers[name], f'a TextGrid: tier "{name}"')


def _check_complete(text: str, path: Path) -> None:
    """Some programs leave gaps in a tier, so its stated size shows whether it was cut short."""
    stated = sum(map(int, re.findall(r"intervals: size = (\d+)", text)))
    if not stated or stated != len(re.findall(r"^\s*text = ", text, re.MULTILINE)):
        raise InputError(f"{path}: the TextGrid ends early. Export or copy it again.")


def _word_tier(path: Path, tiers: dict[str, list[Spoken]], request: Request) -> str:
    if not tiers:
        raise InputError(f"{path}: the TextGrid has no tiers. Annotate the words in one.")
    names = [name for name in tiers if not _OTHER_TIER.search(name)] or list(tiers)

    def narrowed(kept: list[str]) -> list[str]:
        return kept or names

    names = narrowed([name for name in names if re.search("(?i)word|respon|participant", name)])
    names = narrowed([name for name in names if tiers[name]])
    if len(names) > 1:
        texts = {name: pa.array([s.text for s in tiers[name]], pa.string()) for name in names}
        names = narrowed([name for name in names if request.fits(texts[name])])
    if len({tuple(tiers[name]) for name in names}) > 1:
        raise _ambiguous(path, "tier", names)
    return names[0]


def chat(path: Path, request: Request) -> Lists:
    """The participant's utterances: a list for each gem (@G) that names a task, or else one."""
    from rustling.chat import CHAT

    text, speaker, notices = read_text(path), request.options.speaker, []
    if "@Begin" in text and "@End" not in text:
        raise InputError(f"{path}: the transcript ends early, with no @End. Copy it again.")
    # The parser drops retraced words, but here whatever was said counts.
    text = re.sub(r"\[/+[-?]?\]", ",", text)
    opening_text, *rest = re.split(r"(?m)^@(G|Bg|Eg):?[ \t]*(.*)\n", text)
    labels = [label if mark != "Eg" else "" for mark, label in zip(rest[::3], rest[1::3])]
    with opening(path, "a CHAT transcript"):
        parts = [CHAT.from_strs([part], strict=False) for part in (opening_text, *rest[2::3])]
        roles = {person.code: person.role for person in parts[0].participants()}
        turns = [[u for u in part.utterances() if u.participant] for part in parts]
    codes = list(dict.fromkeys([*roles, *(str(u.participant) for part in turns for u in part)]))
    if not codes:
        raise InputError(f"{path}: no line starts with a speaker, as in *PAR:. Check the format.")
    tested = [c for c in codes if c == "PAR" or roles.get(c) in ("Participant", "Target_Child")]
    tested = tested or [c for c in codes if c != "INV" and roles.get(c) != "Investigator"] or codes
    if speaker is None and len(tested) > 1:
        raise _ambiguous(path, "speaker", tested)
    code = _one_of(path, "speaker", speaker, codes) if speaker else tested[0]

    gems: dict[str | None, list[Spoken]] = {}
    for label, part in zip(["", *labels], turns):
        said = [spoken for u in part if u.participant == code for spoken in _chat_speech(u)]
        gems.setdefault(task_name(label) or None, []).extend(said)
    if not any(gem and task_in(gem) for gem in gems):
        gems = {None: [spoken for speech in gems.values() for spoken in speech]}
    elif gems.pop(None):
        notices = [
            Notice("outside_gems", "Speech outside the gems (@G) was left out.", (str(path),))
        ]
    layout = f"a CHAT transcript: speaker {code}"
    each = [_lists(path, speech, layout, gem) for gem, speech in gems.items()]
    return Lists.concat(each).noting(*notices)


def _chat_speech(utterance: Any) -> list[Spoken]:
    """An utterance, or its words one by one where the %wor tier times each."""
    if "[+ exc]" in utterance.tiers[utterance.participant]:
        return []
    words = [token.word for token in utterance.tokens if re.search(r"\w|^,$", token.word)]
    bare = [word for word in words if word != ","]
    timed = re.findall(r"([^\s&]\S*) \x15(\d+)_(\d+)\x15", utterance.tiers.get("%wor", ""))
    timed = [timing for timing in timed if timing[0] in bare]
    if bare and bare == [word for word, _, _ in timed]:
        speech = [Spoken(word, int(start) / 1000, int(end) / 1000) for word, start, end in timed]
        return [*speech[:-1], speech[-1]._replace(closed=True)]
    start = utterance.time_marks[0] / 1000 if utterance.time_marks else np.nan
    return [Spoken(" ".join(words), start, closed=True)] if bare else []


def is_whisper(value: Any) -> bool:
    return isinstance(value, dict) and (
        isinstance(value.get("segments") or value.get("chunks"), list)
        or (
            isinstance(value.get("text"), str)
            and not any(map(is_heading, value.keys() - {"task", "words"}))
        )
    )


def whisper(result: dict[str, Any], path: Path, speaker: str | None) -> Lists:
    """Whisper's JSON as its command, WhisperX, the OpenAI API and Transformers write it."""

    def spoken(item: dict[str, Any]) -> Spoken:
        times = item.get("timestamp") or (item.get("start"), item.get("end"))
        start, end = (np.nan if time is None else float(time) for time in times)
        return Spoken(item["word"] if "word" in item else item["text"], start, end)

    with opening(path, "Whisper's JSON"):
        segments = result.get("segments") or result.get("chunks") or [result]
        if result.get("words"):
            segments = [result]
        items = [
            (item.get("speaker", segment.get("speaker")), spoken(item))
            for segment in segments
            for item in segment.get("words") or [segment]
        ]
        speakers = [name for name in dict.fromkeys(name for name, _ in items) if name]
        if speaker is None and len(speakers) > 1:
            raise _ambiguous(path, "speaker", speakers)
        if speaker is not None and speakers:
            name = _one_of(path, "speaker", speaker, speakers)
            items = [item for item in items if item[0] == name]
        speech = [words for _, words in items if words.text.strip()]
    if not any(segment.get("words") for segment in segments) and any(
        " " in words.text.strip() for words in speech
    ):
        # A segment's start is not the onset of each of its words.
        speech = [Spoken(words.text) for words in speech]
    lists = _lists(path, speech, "a Whisper transcript")
    return replace(lists, cautions=None, heeded=lists.heeded if speakers else frozenset())
