"""`pyfluency info`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from pyfluency_kernels.parts import VERSION_WORD, word_at

from ..scoring.model import Model


def info(
    path: Annotated[Path, typer.Argument(metavar="M.pfm", help="A model file.")],
    as_json: Annotated[bool, typer.Option("--json", help="The whole model card.")] = False,
    notices: Annotated[
        bool, typer.Option("--notices", help="The credits and licences of its lexicons.")
    ] = False,
) -> None:
    """Describe a model file."""
    model = Model.load(path)
    if notices:
        print(
            model.parts.notices.tobytes().decode(errors="replace") or "This file holds no notices."
        )
        return
    facts: dict[str, Any] = {
        "format": word_at(model.file, VERSION_WORD),
        "bytes": len(model.file),
        "checksum": model.checksum,
        "tasks": {
            task: f"{len(model.entries(task))} words, {len(model.score_names(task))} scores"
            for task in model.tasks
        },
        "language": model.language or None,
        "predicts": model.parts.predictor is not None,
        **model.card,
    }
    if as_json:
        print(json.dumps(facts, indent=2, ensure_ascii=False))
        return
    for name, value in facts.items():
        if name != "details":
            print(f"{name.replace('_', ' ')}: {_in_words(value)}")


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_in_words(item)}" for name, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_in_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}"
    return "none" if value is None else str(value)
