"""What speech recognisers write: Whisper's JSON in its several dialects, SRT and WebVTT."""

import io
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import InputError
from ..core.lists import Lists
from .names import is_heading, rank
from .request import Request
from .spoken import Spoken, keys_for, one_of, spoken_list
from .text import opening, read_text

Turn = tuple[str | None, Spoken]
_LABEL = re.compile(r"(?s)([^:\n]{2,40}?)(?::\s+(.*)|(?<=\S)  +[\d:]+:\d\d\s*)")
_PLAIN_LABEL = re.compile(r"\w+( \w{1,2})?|(Dr|Mrs?|Ms)\.? \w+")  # The kernels read these.


def segments_in(values: list[Any]) -> list[Any] | None:
    """The segments, if these JSON values are a recogniser's."""
    whole = values[0] if len(values) == 1 else values
    if isinstance(whole, dict):
        for name in ("segments", "chunks", "transcription", "result"):
            found = whole.get(name)
            if isinstance(found, list) and not any(isinstance(each, str) for each in found):
                return [whole] if whole.get("words") else found or [{"text": whole.get("text", "")}]
        others = whole.keys() - {"task", "words"}
        if isinstance(whole.get("text"), str) and not any(map(is_heading, others)):
            return [whole]
        whole = [whole]
    if not isinstance(whole, list) or not whole or not all(isinstance(s, dict) for s in whole):
        return None
    keyed = any(0 in (rank(name, "participant"), rank(name, "visit")) for name in whole[0])
    return whole if all(s.keys() >= {"text", "start", "end"} for s in whole) and not keyed else None


def whisper(segments: list[Any], path: Path, request: Request) -> Lists:
    with opening(path, "a recogniser's JSON"):
        items = [
            {"speaker": segment.get("speaker")} | item
            for segment in segments
            for item in segment.get("words")
            or ("offsets" in segment and segment.get("tokens"))
            or [segment]
        ]
        items = _whole_words(items) if "offsets" in items[0] else items
        turns = [(item["speaker"] or item.get("speaker_id"), _spoken(item)) for item in items]
    by_word = any(segment.get("words") for segment in segments)
    return _transcript(turns, path, request, "a Whisper transcript", by_word)


def _spoken(item: dict[str, Any]) -> Spoken:
    times = item.get("timestamp") or (item.get("start"), item.get("end"))
    if offsets := item.get("offsets"):
        times = float(offsets["from"]) / 1000, float(offsets["to"]) / 1000
    sure = next(
        (
            item[name]
            for name in ("probability", "score", "confidence", "conf", "p")
            if name in item
        ),
        None,
    )
    start, end, confidence = (np.nan if n is None else float(n) for n in (*times, sure))
    return Spoken(str(item["word"] if "word" in item else item["text"]), start, end, confidence)


def _whole_words(tokens: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """whisper.cpp times pieces of words. One that starts a word starts with a space."""
    words: list[dict[str, Any]] = []
    for token in (token for token in tokens if not token["text"].startswith("[_")):
        if not words or token["text"].startswith(" "):
            words.append(dict(token))
        else:
            words[-1]["text"] += token["text"]
    return words


def captions(path: Path, request: Request) -> Lists:
    from webvtt import WebVTT

    text = re.sub(r"(?m)(?<=\S)[ \t]+$", "", read_text(path).strip())
    with opening(path, "captions"):
        cues = WebVTT.from_buffer(io.StringIO(text), "vtt" if text.startswith("WEBVTT") else "srt")
    if re.search(r"(?m)^(?!\s*[\d:.,]{7,}\s*-->\s*[\d:.,]{7,}).*-->", text):
        raise InputError(f"{path}: a cue's times cannot be read. Export or copy it again.")
    turns, shown, until = list[Turn](), list[str](), np.nan
    for cue in cues.captions:
        start, end = (
            np.dot(t.to_tuple(), [3600, 60, 1, 0.001]) for t in (cue.start_time, cue.end_time)
        )
        lines = [*filter(None, map(str.strip, cue.text.splitlines()))]
        # Rolling captions show a line again, and highlighted ones do so for each word.
        rolls = abs(start - until) < 0.05 and (len(f"{shown}{lines}".split()) > 1 or "<c>" in text)
        said = "\n".join(line for line in lines if not (rolls and line in shown))
        turns.append((cue.voice, Spoken(re.sub(r"\n(?![\w .]+:)", " ", said), start, end)))
        shown, until = lines, end
    return _transcript(_by_label(turns, request) or turns, path, request, "captions", False)


def dialogue(text: str, path: Path, request: Request) -> Lists | None:
    """A meeting's transcript, whose lines start with the speakers' own names."""
    lines = [line for line in text.splitlines() if not line.startswith("Transcribed by ")]
    turns = _by_label([(None, Spoken(line, closed=True)) for line in lines], request)
    return _transcript(turns, path, request, "a dialogue", False) if turns else None


def _by_label(turns: list[Turn], request: Request) -> list[Turn] | None:
    """Turns under labels such as "Bob's iPad:" or "Ann Lee  0:30", if they have such."""
    found = [_LABEL.fullmatch(spoken.text) for _, spoken in turns]
    labels = [each[1] for each in found if each]
    stamped = sum(each[2] is None for each in found if each)
    sure = len(set(labels)) < len(labels) or 1 < stamped <= len(turns) / 2
    named = sure or request.options.speaker in labels
    if not named or 4 * len(labels) < len(turns) or all(map(_PLAIN_LABEL.fullmatch, labels)):
        return None
    return [
        (each[1], spoken._replace(text=each[2] or "")) if each else (voice, spoken)
        for each, (voice, spoken) in zip(found, turns)
    ]


def _transcript(
    turns: list[Turn], path: Path, request: Request, layout: str, by_word: bool
) -> Lists:
    if speakers := [str(name) for name in dict.fromkeys(name for name, _ in turns) if name]:
        wanted = request.options.speaker or next(filter(request.is_participant, speakers), None)
        own, now, kept = one_of(path, "speaker", speakers, wanted), speakers[0], []
        for name, spoken in turns:
            now = str(name or now)
            if now == own:
                kept.append((name, spoken))
        turns = kept
    speech = [spoken for _, spoken in turns if spoken.text.strip()]
    lists = spoken_list(keys_for(path), speech, path, layout)
    if not by_word and sum(len(s.text.split()) for s in speech) > 1.5 * len(speech):
        lists = replace(lists, onsets=None)  # A segment's start is no onset of each of its words.
    return replace(lists, cautions=None, heeded=lists.heeded if speakers else frozenset())
