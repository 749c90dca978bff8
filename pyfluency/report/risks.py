"""What a report holds of a trained model and of each visit's risk."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from pyfluency_kernels.predict.visit import DECISIONS

from ..cohort.results import Results
from ..core.errors import InputError
from ..core.notices import Notice
from ..core.study_options import VisitOptions
from .lists import Data, plain_numbers
from .plain import in_words


def risk_data(results: Results) -> tuple[Data | None, dict[Any, Data], list[Notice]]:
    """What the model is, and for each participant and visit its risk or why there is none."""
    model, lists, card = results.model, results.lists, results.model.card
    if (predictor := model.parts.predictor) is None:
        return None, {}, []
    from ..cohort.loading import load_visits
    from ..predict.contributors import by_input
    from ..predict.risks import assess

    about = {name: card.get(name) for name in ("outcome", "prevalence")}
    about |= {"threshold": predictor.threshold, "people": card.get("data", {}).get("participants")}
    about |= {"tasks": model.tasks}
    try:
        cohort = load_visits(
            lists, model, VisitOptions(visit_order=results.options.visit_order), False
        )
        cohort, found, reasons, features = assess(model, cohort, True, None, results.known_scores)
    except InputError as error:
        problem = str(error).replace(lists.source, Path(lists.source).name)
        notice = Notice("no_risk", "The report has no risks.", (problem,))
        return about | {"problem": problem}, {}, [notice]
    several, decisions = len(model.tasks) > 1, plain_numbers(found.decision)
    fields = {
        "risk": plain_numbers(found.risk),
        "taskRisks": [*zip(*map(plain_numbers, found.task_risks.T))],
        "decision": [None if each is None else DECISIONS[int(each)] for each in decisions],
        "reason": pa.array(reasons).to_pylist(),
        "contributors": [
            [in_words(each, several, results.options) for each in weightiest]
            for weightiest in by_input(model, cohort, found.contributions, features(), 3)
        ],
    }
    visits = (dict(zip(fields, values)) for values in zip(*fields.values()))
    return about, dict(zip(zip(cohort.participants, cohort.visits), visits)), []
