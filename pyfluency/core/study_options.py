"""The options of a study: its cohort, its outcome, and how models are fitted and tested."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .errors import InputError
from .keywords import option, option_group, refuse_any
from .options import Names, ReadOptions, ScoringOptions

OVERRIDES = "A --words table, edited: its word and status columns correct the scoring."


@option_group
class VisitOptions:
    """Visits. How lists and tables are joined."""

    reading: ReadOptions = ReadOptions()
    table: Any = option("FILE", "A table of outcomes or covariates, joined by visit.", cli=Path)
    overrides: Any = option("FILE", OVERRIDES, cli=Path)
    visit_order: Names = option("A,B,C", "The visits' labels in order of time.", cli=str)
    missing: Any = option(
        "[COL=]CODES", "Codes for unknown, such as -4,99 or MMSE=88,95. May repeat.", cli=list[str]
    )


@option_group
class CohortOptions(VisitOptions):
    """Visits. How lists and tables are joined, and the lists scored."""

    scoring: ScoringOptions = ScoringOptions()

    def files(self) -> list[Any]:
        return [*self.scoring.files(), self.table, self.overrides]


@option_group
class OutcomeOptions:
    """Outcome and covariates."""

    outcome: str | None = option("COL", "The column to predict.")
    positive: Any = option("V", "The value that marks a case. May repeat.", cli=list[str])
    negative: Any = option("V", "That of a control. Other values are left out.", cli=list[str])
    covariates: Names = option("A,B", "Columns to read too. With no lists, all of them.", cli=str)
    exclude: Names = option("A,B", "Columns to leave out of that default.", cli=str)
    derive: str | None = option("conversion|rise|fall", "Predict what happens at later visits.")
    by: float | None = option("SIZE", "The least rise or fall that counts.")
    at_visit: int | str | None = option(
        "N|all", "Use each person's Nth visit. Default: all, or 1 with --derive.", cli=str
    )


@option_group
class FitOptions:
    """Fitting."""

    history: bool = option(None, "Also use the change from the person's earlier visits.", False)
    baseline: bool = option(None, "Also use each measure at the person's first visit.", False)
    reject: float = option("C", "Decide 'uncertain' within this margin of the threshold.", 0.0)
    sources: Any = option("NAME=A,B*", "A group of a battery's columns. May repeat.", cli=list[str])
    seed: int = option("N", "The same data and seed give the same result.", 0)
    n_trees: int | None = option("N", "The size of Clark's forests, if not 500.", cli=False)
    method_options: Mapping[str, Any] | None = option(None, "A method's other settings.", cli=False)

    def __post_init__(self) -> None:
        if not 0 <= self.reject < 1:
            raise InputError("--reject must be at least 0 and below 1, such as 0.4.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"--seed is {self.seed}. Use a whole number from 0 to {2**32 - 1}.")

    def settings(self) -> dict[str, Any]:
        """Those that only some methods have."""
        common = {"n_trees": self.n_trees, "sources": self.sources or None}
        return {k: v for k, v in common.items() if v is not None} | dict(self.method_options or {})


@option_group
class Testing:
    """Testing."""

    folds: int | None = option("N", "Folds, split by participant. Default: 10.")
    repeats: int | None = option("N", "Repeats of the folds. Default: 5.")
    nested: bool = option(None, "10 x 10 folds, with the calibrated t test.", False)
    validation: Any = option(
        "INPUT", "Test on this separate cohort instead. May repeat.", cli=list[Path]
    )
    subgroups: Names = option("A,B", "Break the results down by these.", cli=str)
    progression: str | None = option("COL", "Each case's time to progression.")
    prevalence: float | None = option("P", "For post-test risks, such as 0.3.")
    threads: int | None = option("N", "Parallel jobs. Default: all cores.")
    progress: bool = option(None, "Show a bar on a terminal.", True, cli=False)

    def __post_init__(self) -> None:
        folds, repeats = self.folds, self.repeats
        problems = {
            "--validation replaces cross-validation: leave out --folds, --repeats and --nested.": (
                self.validation is not None and (self.nested or folds or repeats)
            ),
            "--nested is 10 repeats of 10 folds: leave out --folds and --repeats.": (
                self.nested and {folds, repeats} - {None, 10}
            ),
            "--folds must be 2 or more.": folds is not None and folds < 2,
            "--repeats must be 1 or more.": repeats is not None and repeats < 1,
            "--prevalence is a share between 0 and 1, such as 0.3.": (
                self.prevalence is not None and not 0 < self.prevalence < 1
            ),
        }
        refuse_any(problems)


@option_group
class Analyses:
    """Analyses."""

    measures: Names = option("A,B", "Scores or columns to study, such as n_correct.", cli=str)
    against: Names = option("A,B", "Other tests to correlate them with.", cli=str)
    adjust: Names = option("A,B", "Columns or scores to allow for, such as age,n_correct.", cli=str)
    group: str | None = option("COL", "Compare its groups, with Cohen's d.")
    decline: str | None = option("COL", "A test whose slope is modelled from each first score.")
    time: str | None = option("COL", "Its time axis. Default: the visit count.")
    alpha_visits: int | None = option("N", "The visits in Cronbach's alpha.")
    seed: int = option("N", "For the bootstrap.", 0)
