"""Files as a later version would write them."""

from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import pyfluency as pf
from pyfluency_kernels.container import pack
from pyfluency_kernels.parts import TAGS, annotations
from pyfluency_kernels.strings import make_strings, read_strings
from pyfluency_kernels.words import REASONS


def grown(node):
    """The same part with one more field."""
    kind = NamedTuple("Grown", [*annotations(type(node)).items(), ("more", int)])
    TAGS[kind] = TAGS[type(node)]
    return kind(*node, 1)


class Novel(NamedTuple):
    value: int


def newer_files():
    root = pf.Scorer("boats").parts
    task = root.tasks[0]
    names = make_strings([*read_strings(task.score_names), "novelty"])
    reasons = task.lexicon.excluded + np.uint8(len(REASONS))
    with patch.dict(TAGS, {Novel: int.from_bytes(b"NOVL", "little")}):
        tasks = {
            "measure": task._replace(n_measures=task.n_measures + 1, score_names=names),
            "field": grown(task),
            "inner field": task._replace(similarity=grown(task.similarity)),
            "part": task._replace(norms=Novel(1)),
            "clustering": task._replace(clustering=3),
            "reason": task._replace(lexicon=task.lexicon._replace(excluded=reasons)),
        }
        roots = {name: root._replace(tasks=[task]) for name, task in tasks.items()}
        table = pf.load(Path(__file__).parent / "1/pmkl.pfm").parts
        predictor, (member,) = table.predictor, table.predictor.members
        pmkl, features = member.learner.classifier, predictor.features
        learner = member.learner._replace(classifier=pmkl._replace(kinds=pmkl.kinds + 3))
        for name, change in {
            "kernel": {"members": [member._replace(learner=learner)]},
            "span": {"features": features._replace(spans=features.spans + 3)},
        }.items():
            roots[name] = table._replace(predictor=predictor._replace(**change))
        return {name: pack(root) for name, root in roots.items()}
