"""Fitting and testing models and norms."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pyfluency_kernels.norms import TERMS

from ..core.keywords import names_in, typed
from ..core.notices import tell
from ..core.options import Names, NormOptions, ReadOptions, ScoringOptions
from ..core.study_options import Analyses, CohortOptions, FitOptions, OutcomeOptions, Testing
from ..evaluation.evidence import findings
from ..evaluation.result import Evaluation
from ..evaluation.study import evaluated
from ..learn.norms import normed
from ..learn.training import trained
from ..scoring.model import Model
from .scorer import Scorer


def train(data: Any, *, method: str = "auto", **keywords: Any) -> Scorer:
    """Train a model of an outcome on word lists, on a table of test results, or on both.

    Args:
        data: Word lists in any form that `read` takes, a plain table, or paths of both kinds.
        keywords: `OutcomeOptions`, `FitOptions`, `VisitOptions`, `ReadOptions`, `ScoringOptions`.
    """
    options = typed(train, keywords, CohortOptions, OutcomeOptions, FitOptions)
    model, notices = trained(data, method, *options)
    tell(notices)
    return Scorer.from_bytes(model.file)


def evaluate(
    data: Any, *, method: Names | Mapping[str, Any] = "auto", **keywords: Any
) -> Evaluation:
    """Test methods on participants that they were not fitted to, beside the plain word count.

    Args:
        method: One or several. A mapping gives each model a name and its own arguments, as in
            `{"small": {"method": "clark", "n_trees": 100}}`. The verdict is about the first.
        keywords: `Testing`, and those of `train`.
    """
    options = typed(evaluate, keywords, CohortOptions, OutcomeOptions, FitOptions, Testing)
    result = evaluated(data, method, *options)
    tell(result.notices)
    return result


def validity(data: Any, **keywords: Any) -> pd.DataFrame:
    """Relate measures to other tests, to groups and to later decline: a row for each finding.

    The keywords are `Analyses`, `VisitOptions`, `ReadOptions` and `ScoringOptions`.
    """
    table, notices = findings(data, *typed(validity, keywords, CohortOptions, Analyses))
    tell(notices)
    return table


def fit_norms(
    data: Any,
    scorer: Model | None = None,
    *,
    controls: Mapping[str, Any] | None = None,
    adjust: Names = TERMS,
    **keywords: Any,
) -> Scorer:
    """A scorer with norms fitted to healthy people's lists, and reliable change to their retests.

    Args:
        scorer: The tasks and rules to score by. By default, the built-in tasks that `data` names.
        controls: Columns and the values that mark the controls. By default, everyone is one.
        adjust: Which of age, sex and education to adjust for.
        keywords: `NormOptions` and `ReadOptions`.
    """
    reading, options = typed(fit_norms, keywords, ReadOptions, NormOptions)
    base = scorer or ScoringOptions()
    model, notices = normed(data, base, controls or {}, names_in(adjust), reading, options)
    tell(notices)
    return Scorer.from_bytes(model.file, model.overrides)
