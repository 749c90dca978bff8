"""CHAT transcripts: the participant's utterances in each gem that is a fluency test."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.notices import Notice
from .names import is_generic
from .request import Request
from .spoken import Spoken, keys_for, one_of, spoken_list
from .text import opening, read_text

LONGEST_PROMPT = 10.0  # seconds. An opening that is longer is the instructions.


@dataclass(eq=False)
class Gem:
    """`before` is when the last utterance ahead of it ends."""

    label: str
    task: str | None = None
    is_test: bool = False
    before: float = 0.0
    turns: list[Any] = field(default_factory=list)

    def speech(self, code: str) -> list[Spoken]:
        return [each for turn in self.turns if turn.participant == code for each in _speech(turn)]

    def start(self, code: str) -> float:
        timed = [turn for turn in self.turns if turn.time_marks]
        own = next((i for i, turn in enumerate(timed) if turn.participant == code), None)
        if not self.label or own is None:
            return 0.0
        starts, ends = np.array([turn.time_marks for turn in timed]).T / 1000
        first = starts[0]
        if own:
            # After a silence, the examiner's next words are a prompt within the test.
            told = ends[np.r_[starts[1:own] - ends[: own - 1] > LONGEST_PROMPT / 2, True].argmax()]
            return first if told - first <= LONGEST_PROMPT else told
        return self.before if 0 <= first - self.before <= LONGEST_PROMPT else first


def chat(path: Path, request: Request) -> Lists:
    text, wanted = read_text(path), request.options.speaker
    if "@Begin" in text and "@End" not in text:
        raise InputError(f"{path}: the transcript ends early, with no @End. Copy it again.")
    with opening(path, "a CHAT transcript"):
        roles, gems = _gems(text, request)
    codes = list(dict.fromkeys([*roles, *(str(u.participant) for g in gems for u in g.turns)]))
    if not codes:
        raise InputError(f"{path}: no line starts with a speaker, as in *PAR:. Check the format.")
    tested = [c for c in codes if c == "PAR" or roles.get(c) in ("Participant", "Target_Child")]
    tested = tested or [c for c in codes if c != "INV" and roles.get(c) != "Investigator"] or codes
    code = one_of(path, "speaker", codes if wanted else tested, wanted)

    def holds_responses(gem: Gem) -> bool:
        tasks = [*request.tasks] or [test.task for test in gems if test.task]
        return request.holds_responses([each.text for each in gem.speech(code)], tasks)

    spoken = [gem for gem in gems if gem.speech(code)]
    tests = [gem for gem in gems if gem.is_test and (gem.task or gem in spoken)]
    tests = tests or ([*filter(holds_responses, spoken)] if spoken[1:] else spoken or gems[:1])
    others = [gem for gem in spoken if gem not in tests]
    if not tests or any(map(holds_responses, others)):
        raise InputError(
            f"{path}: the gems (@G) do not show which speech is the test. Put it in one that is"
            f" named for its task, as in @G: animals. There are:"
            f" {', '.join(gem.label for gem in gems[1:])}."
        )
    lists = []
    for gem in tests:
        trials = [other for other in tests if other.task == gem.task]
        keys = keys_for(path, str(trials.index(gem) + 1) if trials[1:] else None, gem.task)
        start = gem.start(code) if request.options.start is None else 0.0
        speech = [s._replace(start=s.start - start, end=s.end - start) for s in gem.speech(code)]
        lists.append(spoken_list(keys, speech, path, f"a CHAT transcript: speaker {code}"))
    found, words = Lists.concat(lists), "Speech outside the test's gems (@G) was left out."
    return found.noting(Notice("outside_gems", words, (str(path),))) if others else found


def _gems(text: str, request: Request) -> tuple[dict[str, str], list[Gem]]:
    """The speakers' roles, and the gems after one for all that is outside them."""
    from rustling.chat import CHAT

    # The parser drops retraced words, and utterances that %mor does not match. Here all count.
    text = re.sub("↫[^↫\n]*↫", "", text.replace("\n%xwor:", "\n%wor:"))
    text = re.sub(r"(?m)^%(?!wor:).*\n(\t.*\n)*", "", re.sub(r"\[/+[-?]?\]", ",", text))
    parts = ["", "", *re.split(r"(?m)^@(G|Bg|Eg)\b:?[ \t]*(.*?)[ \t]*\n", text)]
    gems, roles, now = [Gem("")], dict[str, str](), 0.0
    inside: list[tuple[str, Gem]] = []
    for mark, label, body in zip(parts[::3], parts[1::3], parts[2::3]):
        # A gem that is named for a stretch of time, such as "15-30", is part of the one before.
        if mark and not re.fullmatch(r"\d+\W+\d+ ?(s|secs?|seconds)?", label):
            inside = [(m, gem) for m, gem in inside if m == "Bg"]
            if mark == "Eg":
                named = [i for i, (_, gem) in enumerate(inside) if gem.label == label]
                del inside[named[-1] if named else -1 :]
            else:
                name = re.sub(r"(?i)[\W_]*(trial)?[\W_]*\d$", "", label)
                task = request.task_of(name, letters=True)
                is_test = bool(task or "fluency" in name.lower() and is_generic(name))
                gems.append(Gem(label, task, is_test, now))
                inside.append((mark, gems[-1]))
        parsed = CHAT.from_strs([body], strict=False)
        roles |= {person.code: person.role for person in parsed.participants()}
        turns = [turn for turn in parsed.utterances() if turn.participant]
        within = [gem for _, gem in inside if gem.is_test] or [gems[0], *(g for _, g in inside[:1])]
        within[-1].turns += turns
        now = max([now, *(turn.time_marks[1] / 1000 for turn in turns if turn.time_marks)])
    return roles, gems


def _speech(utterance: Any) -> list[Spoken]:
    """An utterance, or its words one by one where the %wor tier times any."""
    # A colon lengthens a sound, and a caret is a pause within a word.
    said = [re.sub("[:^]", "", token.word) for token in utterance.tokens]
    said = [word for word in said if re.search(r"\w|^,$", word)]
    places = [i for i, word in enumerate(said) if word != ","]
    if not places or "[+ exc]" in utterance.tiers[utterance.participant]:
        return []
    tier = re.sub("[:^]", "", utterance.tiers.get("%wor", ""))
    timed = re.findall(r"([^\s\x15]+)(?: \x15(\d+)_(\d+)\x15)?", tier)
    times = np.full((len(said), 2), np.nan)
    for a, b, n in SequenceMatcher(None, said, [t[0] for t in timed], False).get_matching_blocks():
        for i in range(n):
            times[a + i] = [float(ms or "nan") / 1000 for ms in timed[b + i][1:]]
    if np.isnan(times).all():
        start, end = (ms / 1000 for ms in utterance.time_marks or (np.nan, np.nan))
        return [Spoken(" ".join(said), start, end, closed=True)]
    return [Spoken(said[i], times[i, 0], times[i, 1], closed=i + 1 not in places) for i in places]
