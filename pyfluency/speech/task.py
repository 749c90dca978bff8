"""What the recogniser is told of the test: its language, and the words that are likely in it."""

import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..core.likeness import most_alike

_EXAMPLES = 40
_SHORTEST_EXAMPLE = 6


@cache
def _all_cues() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))


class Tally(NamedTuple):
    """The responses in some text: those that fit the task, other words, and no words at all."""

    fitting: int
    intrusions: int
    unrecognized: int


@dataclass(frozen=True)
class SpokenTask:
    """Without a built-in lexicon there are no members, and any response counts as one.

    Attributes:
        members: The lexicon's words, commonest first.
        judge: Gives the tally of each of some texts.
        idioms: Fillers that sound as if they held a member, by that spelling: "oh deer".
    """

    name: str | None
    language: str
    members: Sequence[str]
    judge: Callable[[Sequence[str]], Sequence[Tally]]
    idioms: Mapping[tuple[str, ...], tuple[str, ...]]

    @property
    def cues(self) -> dict[str, Any]:
        return _all_cues().get(self.language, {})

    def examples(self, misheard: Sequence[str] = (), avoided: Collection[str] = ()) -> list[str]:
        """The members that are most like any `misheard` words, and then the commonest.

        Those leave out short words, most of which are common only in another sense.
        """
        each = min(10, _EXAMPLES // max(len(misheard), 1))
        alike = [word for heard in misheard for word in most_alike(heard, self.members, each)]
        common = [word for word in self.members[:1000] if len(word) >= _SHORTEST_EXAMPLE]
        return [word for word in dict.fromkeys(alike + common) if word not in avoided][:_EXAMPLES]

    def prompt(self, examples: Sequence[str]) -> str:
        """A list as it might be written down, with hesitations and a repetition.

        Whisper takes it for what was said just before, and goes on in its manner. It heeds the end
        most, so rare members stand there, which no noise is taken for.
        """
        hesitations, rare = self.cues.get("hesitations", []), self.members[:1000][-2:]
        ending = [*hesitations[:1], *rare[:1], *hesitations[1:], *[*rare[1:]] * 2]
        title = f"{self.name.replace('_', ' ').title()}: " if self.name else ""
        said = ", ".join([*reversed(examples), *ending])
        return f"{title * (self.language == 'en')}{said}." if said else ""
