"""The options of semantic networks and foraging models, and of the sequences that both read."""

import math
from pathlib import Path
from typing import Any

from .errors import InputError
from .keywords import choose, flag, names_in, option, option_group, refuse_any
from .options import Names, ReadOptions, ScoringOptions
from .study_options import OVERRIDES

RESPONSES = ("members", "all", "typed")
REPETITIONS = ("drop", "keep")
START_NODES = ("stationary", "uniform")
# Each method, and those of the options that act on it.
NETWORK_METHODS = {
    "naive_walk": ("repetitions",),
    "first_edge": (),
    "pathfinder": (),
    "conceptual": ("window", "min_lists", "alpha"),
    "planar": (),
    "tmfg": (),
    "uinvite": ("repetitions", "restarts", "start_node"),
    "hierarchical": ("repetitions", "restarts", "start_node"),
}
BY_OVERLAP = ("planar", "tmfg")  # They ask which lists hold a word, and not where.
BY_SEARCH = ("uinvite", "hierarchical")
GIVEN = "given"
SWITCH_RULES = ("drop", "delta", "troyer", "fluid", "static", "chain", "clique", "slope")
FORAGING_MODELS = (
    "static",
    "dynamic",
    "pstatic",
    "pdynamic_local",
    "pdynamic_global",
    "pdynamic_switch",
)
MAX_RESTARTS, MAX_PERMUTATIONS = 10_000, 100_000


def _settle(group: object, name: str, what: str, choices: tuple[str, ...]) -> None:
    if (value := getattr(group, name)) is not None:
        object.__setattr__(group, name, choose(what, str(value), choices))


def _check_range(group: object, name: str, least: int, most: int = 2**32 - 1) -> None:
    value = getattr(group, name)
    if value is not None and not (hasattr(value, "__index__") and least <= value <= most):
        raise InputError(f"{flag(name)} is {value}. Give a whole number from {least} to {most:,}.")


@option_group
class SequenceOptions:
    """Sequences. Which responses are kept, and as which words."""

    reading: ReadOptions = ReadOptions()
    scoring: ScoringOptions = ScoringOptions()
    model: Any = option("M.pfm", "Read the responses as this model does.", cli=Path)
    overrides: Any = option("FILE", OVERRIDES, cli=Path)
    table: Any = option("FILE", "A table of groups, joined by ID and any visit.", cli=Path)
    responses: str | None = option(
        "|".join(RESPONSES),
        "members (default): of the category; all (default of --preset snafu): intrusions and"
        " unrecognized words too; typed: each cell in lower case, with no lexicon.",
    )
    repetitions: str | None = option(
        "|".join(REPETITIONS), "Networks drop them by default, and all else keeps them."
    )

    def __post_init__(self) -> None:
        _settle(self, "responses", "choice of responses", RESPONSES)
        _settle(self, "repetitions", "choice for repetitions", REPETITIONS)
        modelled, ruled = self.model is not None, self.scoring != ScoringOptions()
        problems = {
            "A model holds its own scoring rules. Give --model or scoring options.": (
                modelled and ruled
            ),
            "--responses typed uses no lexicon. Leave out --model, --overrides and scoring"
            " options.": (
                self.responses == "typed" and (modelled or ruled or self.overrides is not None)
            ),
        }
        refuse_any(problems)

    def files(self) -> list[Any]:
        return [*self.scoring.files(), self.model, self.overrides, self.table]

    def refuse_scoring(self, *names: str) -> None:
        """Refuse the scoring options that would change nothing."""
        for name in names:
            if getattr(self.scoring, name) is not None:
                raise InputError(f"{flag(name)} has nothing to act on here. Leave it out.")


@option_group
class NetworkOptions:
    """Networks. How edges are estimated."""

    method: str | None = option("NAME", f"{', '.join(NETWORK_METHODS)}. Default: naive_walk.")
    given: Any = option(
        "EDGES", "Estimate nothing: measure this table of a,b, with its likelihood.", cli=Path
    )
    min_people: int | None = option(
        "N", "Keep the words that this many people said. Default: 2 for tmfg, or else 1."
    )
    window: int | None = option("N", "conceptual: how far apart a pair may be. Default: 2.")
    min_lists: int | None = option("N", "conceptual: the lists that must hold it. Default: 2.")
    alpha: float | None = option("P", "conceptual: the level of its test. Default: 0.05.")
    restarts: int | None = option("N", "U-INVITE's searches. Default: 4 to 64, by the data's size.")
    start_node: str | None = option(
        "|".join(START_NODES), "U-INVITE's first word: by its degree (default), or any alike."
    )
    seed: int = option("N", "The same data and seed give the same result.", 0)
    threads: int | None = option("N", "By default, all cores.")

    def __post_init__(self) -> None:
        _settle(self, "method", "network method", tuple(NETWORK_METHODS))
        _settle(self, "start_node", "start node", START_NODES)
        for name in ("min_people", "window", "min_lists", "threads"):
            _check_range(self, name, 1)
        _check_range(self, "restarts", 1, MAX_RESTARTS)
        _check_range(self, "seed", 0)
        if self.alpha is not None and not 0 < self.alpha <= 1:
            raise InputError(f"--alpha is {self.alpha}. Give a level above 0, such as 0.05.")
        if self.given is not None and (self.method or self.min_people):
            raise InputError("--given is a finished network. Leave out --method and --min-people.")
        for name in ("window", "min_lists", "alpha", "restarts", "start_node"):
            if getattr(self, name) is not None:
                self.check_acts(name)

    @property
    def name(self) -> str:
        return GIVEN if self.given is not None else self.method or "naive_walk"

    @property
    def stationary(self) -> bool:
        return self.start_node != "uniform"

    def check_acts(self, name: str) -> None:
        if name not in NETWORK_METHODS.get(self.name, ("repetitions", "start_node")):
            methods = [method for method, own in NETWORK_METHODS.items() if name in own]
            raise InputError(
                f"{flag(name)} does not act on {self.name}. Leave it out, or give --method"
                f" {' or '.join(methods)}."
            )


@option_group
class ComparisonOptions:
    """Comparison. How two groups' networks are tested."""

    between: Names = option("A,B", "The two groups. Differences are A minus B.", cli=str)
    permutations: int | None = option("N", "Default: 1,000.")
    whole_lists: bool = option(None, "Do not equate the number and length of lists.", False)

    def __post_init__(self) -> None:
        _check_range(self, "permutations", 19, MAX_PERMUTATIONS)
        if self.between is not None:
            labels = self.between if isinstance(self.between, str) else map(str, self.between)
            object.__setattr__(self, "between", tuple(names_in(labels)))
            if len(self.between) != 2:
                raise InputError("--between takes two different labels, such as control,patient.")


@option_group
class SwitchOptions:
    """Switches. Where a cluster ends."""

    switch: str | None = option("RULE", f"{', '.join(SWITCH_RULES)}. Default: drop.")
    semantic: Any = option("FILE", "Your own similarities: a square table of words.", cli=Path)

    def __post_init__(self) -> None:
        _settle(self, "switch", "switch rule", SWITCH_RULES)


@option_group
class ForagingOptions:
    """Foraging. The models, and their other cues."""

    models: Names = option("A,B", f"{', '.join(FORAGING_MODELS)}. Default: all.", cli=str)
    frequency: Any = option("FILE", "Your own frequencies: a table of word,frequency.", cli=Path)
    phonological: Any = option("FILE", "Your own similarities of sound, as --semantic.", cli=Path)
    betas: Any = option("F,S[,P]", "Fit nothing: give the likelihood at these weights.", cli=str)
    threads: int | None = option("N", "By default, all cores.")

    def __post_init__(self) -> None:
        _check_range(self, "threads", 1)
        names = [choose("foraging model", name, FORAGING_MODELS) for name in names_in(self.models)]
        object.__setattr__(self, "models", tuple(dict.fromkeys(names)) or None)
        if self.betas is not None:
            object.__setattr__(self, "betas", _weights(self.betas))


def _weights(given: Any) -> tuple[float, ...]:
    try:
        betas = tuple(map(float, given.split(",") if isinstance(given, str) else given))
    except (TypeError, ValueError):
        betas = ()
    if len(betas) not in (2, 3) or not all(math.isfinite(b) and abs(b) <= 1e6 for b in betas):
        raise InputError(
            f"--betas is {given}. Give the weights of frequency, meaning and any sound: 1,2,0.5."
        )
    return betas
