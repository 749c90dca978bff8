"""A task's vocabulary before it is compiled, whatever its source."""

from dataclasses import dataclass, field

import numpy as np

from pyfluency_kernels.arrays import F32, U8

from .folding import Script, script_of
from .language import Language, Languages
from .sources import Entry


@dataclass
class Wording:
    """How one language speaks of a task. Without a language, names match only as they are spelled.

    Attributes:
        names: For each entry, its names with the usual one first. It may have none.
        modifiers, kinds, colours, outside, never: As in `tasks.toml`.
    """

    language: Language | None
    names: list[tuple[str, ...]]
    fillers: list[str] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    colours: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    never: list[str] = field(default_factory=list)


@dataclass
class Draft:
    """Entries, commonest first, and what else the kernels must know to read responses.

    Attributes:
        subcategories: Those that form clusters; entries may carry others.
        wordings: Where two claim a name, the earlier has it.
        colourless, compounds, inflection: As in `tasks.toml`.
        letter: The initial that a letter task asks for.
        linked: The similarity from which two words are linked. By default, a quantile.
        singulars: Whether a word written in the plural also matches in the singular.
        pairs: Path length and relatedness, [pair, 2] over the lower triangle of the entries.
        vectors: [entry, dimension], zero where unknown.
        properties: A value for each entry, by name.
        sides: In a switching task, the category of each entry.
        meanings: Under a letter, the word vectors of the first entries.
    """

    entries: list[Entry]
    subcategories: list[str]
    wordings: list[Wording]
    colourless: list[str] = field(default_factory=list)
    compounds: bool = False
    inflection: str = "noun"
    letter: str = ""
    linked: float | None = None
    singulars: bool = False
    pairs: U8 = field(default_factory=lambda: np.empty((0, 2), np.uint8))
    vectors: F32 = field(default_factory=lambda: np.empty((0, 0), np.float32))
    properties: dict[str, F32] = field(default_factory=dict)
    sides: U8 | None = None
    meanings: F32 | None = None

    @property
    def languages(self) -> Languages:
        return tuple(dict.fromkeys(each.language for each in self.wordings if each.language))

    @property
    def script(self) -> Script:
        return script_of(self.languages)

    def usual_names(self) -> list[tuple[Language | None, str]]:
        """Each entry's name in the first language that has one."""
        return [
            next(
                ((w.language, w.names[i][0]) for w in self.wordings if any(w.names[i : i + 1])),
                (None, entry.word),
            )
            for i, entry in enumerate(self.entries)
        ]

    def rows_by_name(self) -> dict[str, int]:
        """The entry of each folded usual name, in any of the languages."""
        named = (enumerate(each.names) for each in reversed(self.wordings))
        return {self.script.fold(names[0]): row for rows in named for row, names in rows if names}
