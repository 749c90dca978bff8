"""What the recogniser is told of the test: its language, and the words that are likely in it."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..core.likeness import most_alike

_EXAMPLES = 40
_SHORTEST_EXAMPLE = 5


@cache
def _all_cues() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class SpokenTask:
    """Without a built-in lexicon there are no members, and any response counts as one.

    Attributes:
        members: The lexicon's words, commonest first.
        judge: For each of some texts, how many responses fit the task and how many do not.
    """

    name: str | None
    language: str
    members: Sequence[str]
    judge: Callable[[Sequence[str]], Sequence[tuple[int, int]]]

    @property
    def cues(self) -> dict[str, Any]:
        return _all_cues().get(self.language, {})

    def prompt(self, misheard: Sequence[str] = ()) -> str:
        """A list as it might be written down, with hesitations and a repetition.

        Whisper takes it for what was said just before, and goes on in its manner. It holds the
        members that are most like any `misheard` words, and then the commonest. Short members are
        left out of those, since most are common only in another sense and any noise resembles one.
        """
        each = min(10, _EXAMPLES // max(len(misheard), 1))
        alike = [word for heard in misheard for word in most_alike(heard, self.members, each)]
        common = [word for word in self.members[:1000] if len(word) >= _SHORTEST_EXAMPLE]
        words = [*dict.fromkeys([*alike, *common])][:_EXAMPLES][::-1]
        rare = common[-2:]
        hesitations = self.cues.get("hesitations", [])
        ending = [*hesitations[:1], *rare[:1], *hesitations[1:], *rare[1:] * 2]
        title = f"{self.name.replace('_', ' ').title()}: " if self.name else ""
        return f"{title * (self.language == 'en')}{', '.join([*words, *ending])},".strip(",")
