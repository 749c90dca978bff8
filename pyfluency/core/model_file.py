"""Whole models in Python: putting one together, and opening one with a clear error."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pyfluency_kernels import __version__, status
from pyfluency_kernels.arrays import U8
from pyfluency_kernels.declarations import ICA, MEASURES, PROPERTIES, Measure
from pyfluency_kernels.licences import notices
from pyfluency_kernels.model import Root, Task
from pyfluency_kernels.strings import make_strings, read_strings
from pyfluency_kernels.validate import validate

from .errors import InputError

PROPERTY_LABELS = {
    "frequency": "How common the words are",
    "word_evidence": "Which words were chosen",
}
MENDS = {
    status.NOT_A_MODEL: "Give a .pfm file that train or export wrote.",
    status.MODEL_TOO_NEW: "Upgrade pyfluency.",
}


def component_names(n_components: int) -> list[str]:
    return [f"ica_{k:02}" for k in range(1, n_components + 1)]


def measures_of(task: Task) -> list[Measure]:
    """What each place in a row of this task's scores holds."""
    measures = MEASURES[: task.n_measures]
    for name in read_strings(task.properties.names):
        label = PROPERTY_LABELS.get(name, f"Mean {name}".replace("_", " "))
        measures.append(Measure(f"mean_{name}", PROPERTIES, "", "", False, label))
    for k, name in enumerate(component_names(task.projection.n_components), 1):
        measures.append(Measure(name, ICA, "", "", False, f"Word-order pattern {k}"))
    return measures


def make_root(tasks: Iterable[Task], card: Mapping[str, Any], predictor: Any = None) -> Root:
    named = [
        task._replace(score_names=make_strings(measure.name for measure in measures_of(task)))
        for task in tasks
    ]
    text = json.dumps({"pyfluency": __version__, **card}, ensure_ascii=False, allow_nan=False)
    credits = np.frombuffer(notices().encode() if named else b"", np.uint8)
    return Root(np.frombuffer(text.encode(), np.uint8), tuple(named), predictor, credits)


def read_card(root: Root) -> dict[str, Any]:
    try:
        return dict(json.loads(root.card.tobytes()))
    except (ValueError, TypeError):
        raise InputError("The model's card is damaged. Copy or write the model again.") from None


def check_model(model: U8, source: object) -> None:
    if code := validate(model):
        mend = MENDS.get(code, "Copy it again from where it was made, or write it again.")
        raise InputError(f"{source}: {status.MESSAGES[code]}. {mend}")
