"""What speech recognisers write: Whisper's JSON in its several dialects, SRT and WebVTT."""

import io
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import InputError
from ..core.lists import Lists
from .names import is_heading, named, rank
from .request import Request
from .spoken import Spoken, keys_for, one_of, spoken_list
from .text import opening, read_text

Turn = tuple[str | None, Spoken]


def segments_in(values: list[Any]) -> list[Any] | None:
    """The segments, if these JSON values are a recogniser's."""
    whole = values[0] if len(values) == 1 else values
    if isinstance(whole, dict):
        for name in ("segments", "chunks", "transcription"):
            if isinstance(whole.get(name), list) and not any(
                isinstance(s, str) for s in whole[name]
            ):
                return (
                    [whole]
                    if whole.get("words")
                    else whole[name] or [{"text": whole.get("text", "")}]
                )
        others = whole.keys() - {"task", "words"}
        if isinstance(whole.get("text"), str) and not any(map(is_heading, others)):
            return [whole]
        whole = [whole]
    if not isinstance(whole, list) or not whole or not all(isinstance(s, dict) for s in whole):
        return None
    ids = [name for name in whole[0] if rank(name, "participant") == 0] + named(
        [*whole[0]], "visit"
    )
    timed = all(s.keys() >= {"text", "start", "end"} for s in whole)
    return whole if timed and not ids else None


def whisper(segments: list[Any], path: Path, request: Request) -> Lists:
    with opening(path, "a recogniser's JSON"):
        turns = [
            (item.get("speaker", segment.get("speaker")), _spoken(item))
            for segment in segments
            for item in segment.get("words") or _words_of_tokens(segment) or [segment]
        ]
    by_word = any(segment.get("words") for segment in segments)
    return _transcript(turns, path, request, "a Whisper transcript", by_word)


def _spoken(item: dict[str, Any]) -> Spoken:
    times = item.get("timestamp") or (item.get("start"), item.get("end"))
    if offsets := item.get("offsets"):
        times = float(offsets["from"]) / 1000, float(offsets["to"]) / 1000
    sure = next(
        (item[name] for name in ("probability", "score", "confidence", "p") if name in item), None
    )
    start, end, confidence = (np.nan if n is None else float(n) for n in (*times, sure))
    return Spoken(str(item["word"] if "word" in item else item["text"]), start, end, confidence)


def _words_of_tokens(segment: dict[str, Any]) -> list[dict[str, Any]]:
    """whisper.cpp times pieces of words. One that starts a word starts with a space."""
    words: list[dict[str, Any]] = []
    for token in segment.get("tokens") or () if "offsets" in segment else ():
        if token["text"].startswith("[_"):
            continue
        if not words or token["text"].startswith(" "):
            words.append(dict(token))
        else:
            words[-1]["text"] += token["text"]
    return words


def captions(path: Path, request: Request) -> Lists:
    from webvtt import WebVTT

    text = read_text(path).strip()
    with opening(path, "captions"):
        cues = WebVTT.from_buffer(io.StringIO(text), "vtt" if text.startswith("WEBVTT") else "srt")
    if len(cues) != text.count("-->"):
        raise InputError(f"{path}: a cue's times cannot be read. Export or copy it again.")
    turns = []
    for cue in cues.captions:
        start, end = (
            np.dot(t.to_tuple(), [3600, 60, 1, 0.001]) for t in (cue.start_time, cue.end_time)
        )
        said = re.sub(r"\n(?![\w .]+:)", " ", cue.text)
        turns.append((cue.voice, Spoken(said, start, end)))
    return _transcript(turns, path, request, "captions", False)


def _transcript(
    turns: list[Turn], path: Path, request: Request, layout: str, by_word: bool
) -> Lists:
    if speakers := [str(name) for name in dict.fromkeys(name for name, _ in turns) if name]:
        wanted = request.options.speaker or next(filter(request.is_participant, speakers), None)
        own, now, kept = one_of(path, "speaker", speakers, wanted), speakers[0], []
        for name, spoken in turns:
            now = str(name or now)
            kept += [(name, spoken)] * (now == own)
        turns = kept
    speech = [spoken for _, spoken in turns if spoken.text.strip()]
    lists = spoken_list(keys_for(path), speech, path, layout)
    if not by_word and 2 * sum(" " in s.text.strip() for s in speech) > len(speech) // 2:
        lists = replace(lists, onsets=None)  # A segment's start is no onset of each of its words.
    return replace(lists, cautions=None, heeded=lists.heeded if speakers else frozenset())
