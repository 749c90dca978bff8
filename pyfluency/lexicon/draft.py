"""A task's vocabulary before it is compiled, whatever its source."""

from dataclasses import dataclass, field

import numpy as np

from pyfluency_kernels.arrays import F32, U8

from .sources import Entry


@dataclass
class Draft:
    """Entries, commonest first, and what else the kernels must know to read responses.

    Attributes:
        subcategories: Those that form clusters; entries may carry others.
        modifiers, kinds, colours, colourless, outside, never, compounds, inflection: As in
            `tasks.toml`.
        letter: The initial that a letter task asks for.
        linked: The similarity from which two words are linked. By default, a quantile.
        english: Whether English plurals, words and spelling correction apply.
        singulars: Whether a word written in the plural also matches in the singular.
        pairs: Path length and relatedness, [pair, 2] over the lower triangle of the entries.
        vectors: [entry, dimension], zero where unknown.
        properties: A value for each entry, by name.
    """

    entries: list[Entry]
    subcategories: list[str]
    fillers: list[str] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)
    colours: list[str] = field(default_factory=list)
    colourless: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    never: list[str] = field(default_factory=list)
    compounds: bool = False
    inflection: str = "noun"
    english: bool = True
    letter: str = ""
    linked: float | None = None
    singulars: bool = False
    pairs: U8 = field(default_factory=lambda: np.empty((0, 2), np.uint8))
    vectors: F32 = field(default_factory=lambda: np.empty((0, 0), np.float32))
    properties: dict[str, F32] = field(default_factory=dict)
