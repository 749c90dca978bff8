"""Invented transcripts to train the tagger on: lists of responses with lines of talk among them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from ..language import source_language

# A response is marked so in a transcript.
OPEN, CLOSE = "\x02", "\x03"
SECTIONS = {
    "remark": 30, "story": 16, "check": 12, "prompt": 10, "cue": 9, "description": 6, "idiom": 3,
    "retraction": 5, "denial": 3, "sentence": 6, "offer": 22,
}  # fmt: skip
LEAD_INS = ["a", "the", "and", "and a", "oh", "and then", "or", "well", "okay", "then", "also"]
HESITATIONS = ["um", "uh", "er", "hmm"]
_SLOT = re.compile(r"\{(\w+)\}(s\b)?")


_MARK = re.compile(r"\{([cri]):([^}]*)\}")


def read_whole() -> list[tuple[str, str]]:
    """The task and marked text of each whole transcript."""
    paths = sorted((source_language().folder / "talk").glob("*.tsv"))
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return [line.partition("\t")[::2] for line in lines]


def read_talk() -> dict[str, list[str]]:
    """The lines of each section, in all the files of talk."""
    lines = defaultdict[str, list[str]](list)
    for path in sorted((source_language().folder / "talk").glob("*.txt")):
        parts = re.split(r"(?m)^\[(\w+)\]$", path.read_text(encoding="utf-8"))
        for section, text in zip(parts[1::2], parts[2::2]):
            lines[section] += filter(None, text.splitlines())
    return lines


class Speaker:
    """One task's imagined participants. `members` are commonest first, and `others` do not fit."""

    def __init__(
        self,
        talk: dict[str, list[str]],
        task: str,
        members: Sequence[str],
        others: Sequence[str],
        random: Random,
    ) -> None:
        self.talk, self.members, self.others, self.random = talk, members, others, random
        self.task = task
        self.letter = task[-1] if task.startswith("letter_") else ""
        self.category = "words" if self.letter else task.replace("supermarket", "groceries")
        # The very commonest words of a letter are small ones, which few people offer.
        weights = (min(1, 0.1 + rank / 40) if self.letter else 1 for rank in range(len(members)))
        softness = 300 if self.letter else 30
        self.odds = [*accumulate(w / (softness + rank) for rank, w in enumerate(weights))]

    def transcript(self) -> str:
        random, self.said = self.random, list[str]()
        chatty, self.astray = random.choice([0, 0.1, 0.2, 0.3, 0.5]), random.random() ** 2.5 * 0.5
        self.astray = 0.9 if random.random() < 0.02 else self.astray  # The wrong task.
        self.small = random.random() < 0.06  # Some go through the letter's little words.
        habit, stops = random.choice(LEAD_INS), random.choice([0, 0.1, 0.9])
        leading = random.choice([0, 0, 0.05, 0.15, 0.6])
        pieces = [self._line("opening") for _ in range(2) if random.random() < chatty]
        for _ in range(random.randint(1, 20)):
            while random.random() < chatty:
                pieces.append(self._line(*random.choices(*zip(*SECTIONS.items()))))
            lead = random.choice([habit, random.choice(LEAD_INS)]) * (random.random() < leading)
            pause = f"{random.choice(HESITATIONS)}," * (random.random() < 0.08)
            pieces.append(f"{pause} {lead} {self._answer()}{',.'[random.random() < stops]}")
        ending = (random.choice(["closing", "closing", "remark"]) for _ in range(2))
        pieces += [self._line(section) for section in ending if random.random() < 2 * chatty]
        return self._styled([piece.strip() for piece in pieces])

    def retold(self, task: str, marked: str) -> str:
        """A whole transcript with other responses, or now and then, in its own task, the same."""
        self.said, self.astray, self.small = [], self.random.choice([0, 0.1, 0.3]), False
        same = task == self.task and self.random.random() < 0.4
        swaps = {w.lower(): w if same else self._another(k) for k, w in _MARK.findall(marked)}
        # Under a letter, a response may also be a word that the talk needs.
        told = [
            re.escape(word) for word in swaps if not task.startswith("letter_") or len(word) > 4
        ]
        mention = re.compile(rf"(?i)\b({'|'.join(told) or OPEN})(?=s?\b)")
        parts = _MARK.split(marked)
        talk = [mention.sub(lambda said: swaps[said[0].lower()], part) for part in parts[::3]]
        responses = [f"{OPEN}{swaps[word.lower()]}{CLOSE}" for word in parts[2::3]]
        text = "".join(before + response for before, response in zip(talk, [*responses, ""]))
        return self._styled(re.split(r"(?<=[.,?!]) ", text))

    def _another(self, kind: str) -> str:
        """A word for the place of a marked one. The kind "i" is an intrusion."""
        return self.random.choice(self.others) if kind == "i" else self._answer()[1:-1]

    def _styled(self, pieces: list[str]) -> str:
        """With its punctuation, with none, with commas alone, or with a comma at most pauses."""
        random, style = self.random, self.random.random()
        if style < 0.35:
            return re.sub(
                r", (?=[A-Z])", lambda _: random.choice([". "] * 4 + [", "]), " ".join(pieces)
            )
        if style < 0.42:
            return re.sub(r"[.?!]", ",", " ".join(pieces))
        pauses = 0.7 * (style < 0.52)
        bare = (re.sub(r"[.,?!;:—–…]", " ", piece.lower()) for piece in pieces)
        return " ".join(piece + "," * (random.random() < pauses) for piece in bare)

    def _line(self, section: str) -> str:
        line = self.random.choice(self.talk[section])
        if "{letter}" in line and not self.letter or "{said}" in line and not self.said:
            return self._line(section if self.said or section != "check" else "remark")
        if section == "retraction" and not self.letter and self.random.random() < 0.4:
            line = line.replace("{wrong}", "{doubted}", line.startswith("{wrong}"))
        if section not in ("offer", "retraction") and self.random.random() < 0.5:
            line = self.random.choice(re.split(r"(?<=[a-z}][.?!]) ", line))
        return re.sub(r"\b([Aa]) (?=\x02?[aeiou])", r"\1n ", _SLOT.sub(self._filled, line))

    def _filled(self, slot: re.Match[str]) -> str:
        random, name, ending = self.random, slot[1], slot[2] or ""
        if name == "answer":
            return self._answer(ending)
        if name == "doubted":
            return f"{OPEN}{self._member()}{CLOSE}"
        if name == "category":
            return self.category if random.random() < 0.8 else random.choice(self.others) + "s"
        if name == "said":
            return random.choice([self.said[-1], random.choice(self.said)]) + ending
        word = random.choice(self.others) if name == "wrong" else self._member()
        return self.letter.upper() if name == "letter" else word + ending

    def _member(self) -> str:
        if self.small and self.letter and self.random.random() < 0.5:
            return self.random.choice(self.members[:25])
        return self.random.choices(self.members, cum_weights=self.odds)[0]

    def _answer(self, ending: str = "") -> str:
        random, chance = self.random, self.random.random()
        word = random.choice(self.others) if chance < self.astray else self._member()
        word = random.choice(self.said) if chance > 0.93 and self.said else word
        self.said.append(word)
        if random.random() < 0.015:
            cut = random.randrange(len(word)) + 1
            word = word[:cut] + "".join(random.choices("aeioulrnt", k=2)) + word[cut:]
        ending = ending or "s" * (random.random() < 0.05 and not word.endswith("s"))
        return f"{OPEN}{word}{ending}{CLOSE}"
