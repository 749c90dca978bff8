"""The report of scores: the data that its page holds. The page's scripts draw them on demand."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
from jinja2.utils import htmlsafe_json_dumps

from pyfluency_kernels.cautions import CAUTIONS

from ..cohort.results import Results
from ..core.errors import InputError
from ..core.lists import KEYS
from ..core.notices import Notice, counted
from .lists import Data, plain_numbers, task_data
from .page import render
from .risks import risk_data

MOST_LISTS = 50_000
SCRIPTS = (
    "draw.js",
    "data.js",
    "charts.js",
    "tables.js",
    "words.js",
    "person.js",
    "review.js",
    "cohort.js",
    "start.js",
)


def check_size(n_lists: int, source: str) -> None:
    if n_lists > MOST_LISTS:
        raise InputError(
            f"{source}: a report holds up to {MOST_LISTS:,} lists, and here are more. Leave out"
            " --report, or give a part of the input."
        )
    if not n_lists:
        raise InputError(f"{source}: there are no lists to report on. Give at least one.")


def scores_page(results: Results, keep: Sequence[str]) -> tuple[str, list[Notice]]:
    """The report as HTML. Of the input's other columns, it holds only those in `keep`."""
    data, notices = report_data(results, keep)
    folder = files(__package__) / "templates"
    script = "".join((folder / name).read_text("utf-8") for name in SCRIPTS)
    return render(
        "scores.html",
        data=htmlsafe_json_dumps(data, separators=(",", ":"), allow_nan=False, default=str),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        checksum=results.model.checksum,
    ), notices


def report_data(results: Results, keep: Sequence[str]) -> tuple[Data, list[Notice]]:
    """The lists, each person's together and in the order of their visits."""
    model, lists, keep = results.model, results.lists, [name for name in keep if name not in KEYS]
    about, risks, notices = risk_data(results)
    people, visit_of = _people(results, risks)
    tasks, placed = [], []
    for number, piece in enumerate(results.pieces):
        task, records = task_data(piece, results.shown, results.options, keep)
        tasks.append(task)
        for row, record in zip(piece.places.tolist(), records):
            placed.append((bool(piece.letters), row, record | {"task": number}))
    for _, row, record in sorted(placed, key=lambda each: each[:2]):
        visit_of[row]["lists"].append(record)
    if doubts := [f"participant {p['id']}: {p['doubt']}" for p in people if p["doubt"]]:
        text = (
            f"The report cannot show change over visits for {counted(len(doubts), 'participant')}."
        )
        notices.append(Notice("visit_order", text, tuple(doubts[:20])))
    return {
        "tasks": tasks,
        "kept": keep,
        "model": about,
        "cautions": [[each.bit, each.code, each.words] for each in CAUTIONS],
        "leftOut": [
            [notice.words, notice.places[0].removeprefix(f"{lists.source}: ")]
            for notice in lists.notices
            if notice.code == "other_tasks"
        ],
        "rulings": [row[1:] for row in model.overrides.rulings()] if model.overrides else [],
        "people": people,
    }, notices


def _people(results: Results, risks: dict[tuple, Data]) -> tuple[list[Data], list[Data]]:
    """Each participant with their visits, still without lists; and each list's visit."""
    when, table = results.timeline, results.lists.table
    _, rows, steps = np.unique(when.step, return_index=True, return_inverse=True)
    keys = zip(*(table[key].take(rows).to_pylist() for key in KEYS[:2]))
    people, visits = dict[str, Data](), []
    for (who, label), doubt, day in zip(keys, when.doubts[rows], plain_numbers(when.day[rows])):
        person = people.setdefault(who, {"id": who, "key": _key(who), "doubt": doubt, "visits": []})
        visit = {"label": label, "key": _key(label), "day": day, "lists": []}
        visits.append(visit | risks.get((who, label), {}))
        person["visits"].append(visits[-1])
    return [*people.values()], [visits[step] for step in steps.tolist()]


def _key(label: str | None) -> str:
    """What stands for a label in the address: the same in every report, yet not the label."""
    return hashlib.blake2s((label or "").encode(), digest_size=6).hexdigest()
