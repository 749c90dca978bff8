"""The report of scores: the data that its page holds. The page's scripts draw them on demand."""

import base64
import hashlib
import logging
from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from jinja2.utils import htmlsafe_json_dumps

from pyfluency_kernels import declarations as at
from pyfluency_kernels.cautions import CAUTIONS, NO_STANDING
from pyfluency_kernels.measures.clusters import TROYER
from pyfluency_kernels.predict.visit import DECISIONS

from ..cohort.visits import visit_orders
from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..core.notices import Notice, counted
from ..core.options import Names, NormOptions
from ..core.study_options import VisitOptions
from ..scoring.model import Model
from ..scoring.norms import describe, norm_columns, without_norms
from ..scoring.task import TaskEngine, group_bits
from .bands import bands
from .page import render
from .plain import REASONS, in_words, sound_label, task_label

log = logging.getLogger("pyfluency")

MOST_LISTS = 50_000
SCRIPTS = ("draw.js", "person.js", "cohort.js", "start.js")
_TOKEN = ("response", "word", "status", "reason", "suggestion", "repeats")
Data = dict[str, Any]


def check_size(n_lists: int, source: str) -> None:
    if n_lists > MOST_LISTS:
        raise InputError(
            f"{source}: a report holds up to {MOST_LISTS:,} lists, and here are more. Leave out"
            " --report, or give a part of the input."
        )


def scores_page(
    model: Model,
    lists: Lists,
    measures: Names,
    norms: NormOptions,
    keep: Sequence[str],
    visit_order: Names = None,
) -> tuple[str, list[Notice]]:
    """The report as HTML. Of the input's other columns, it holds only those in `keep`."""
    check_size(len(lists), lists.source)
    if not len(lists):
        raise InputError(f"{lists.source}: there are no lists to report on. Give at least one.")
    data, notices = report_data(model, lists, measures, norms, keep, visit_order)
    folder = files(__package__) / "templates"
    script = "".join((folder / name).read_text("utf-8") for name in SCRIPTS)
    return render(
        "scores.html",
        data=htmlsafe_json_dumps(data, separators=(",", ":"), allow_nan=False),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        checksum=model.checksum,
    ), notices


def report_data(
    model: Model,
    lists: Lists,
    measures: Names,
    norms: NormOptions,
    keep: Sequence[str],
    visit_order: Names = None,
) -> tuple[Data, list[Notice]]:
    """The lists, each person's together and in the order of their visits."""
    groups = model.default_groups(lists)
    if measures is not None:
        groups |= group_bits(without_norms(measures)[0])
    kept = {name: lists.column(name).to_pylist() for name in keep if name not in KEYS}
    keys = list(zip(*(lists.table[key].to_pylist() for key in KEYS[:2])))
    records: list[Any] = [None] * len(lists)
    tasks: list[Data] = []
    for scoring, rows, own in model.split(lists):
        task, found = _task(scoring, own, groups, norms)
        for row, record in zip(range(len(own)) if rows is None else rows.tolist(), found):
            facts = [values[row] for values in kept.values()]
            records[row] = {"task": len(tasks), "kept": facts, **record}
        tasks.append(task)

    people: dict[str, dict[str | None, list[Data]]] = {}
    for (participant, visit), record in zip(keys, records):
        people.setdefault(participant, {}).setdefault(visit, []).append(record)
    orders = visit_orders(
        [[label or "" for label in visits] for visits in people.values()], visit_order
    )
    doubts = [
        f"participant {who}: {order}"
        for who, order in zip(people, orders)
        if isinstance(order, str)
    ]
    text = f"The report cannot show change over visits for {counted(len(doubts), 'participant')}."
    notices = [Notice("visit_order", text, tuple(doubts[:20]))] * bool(doubts)
    about, risks = _risks(model, lists, visit_order)
    if about and "problem" in about:
        notices.append(Notice("no_risk", "The report has no risks.", (about["problem"],)))
    return {
        "tasks": tasks,
        "kept": list(kept),
        "model": about,
        "cautions": [[each.bit, each.code, each.words] for each in CAUTIONS],
        "people": [
            {
                "id": participant,
                "ordered": not isinstance(order, str),
                "visits": [
                    {"label": visit, "lists": visits[visit], **risks.get((participant, visit), {})}
                    for visit in (
                        visits if isinstance(order, str) else [label or None for label in order]
                    )
                ],
            }
            for (participant, visits), order in zip(people.items(), orders)
        ],
    }, notices


def _task(
    scoring: TaskEngine, lists: Lists, groups: int, options: NormOptions
) -> tuple[Data, list[Data]]:
    """What the lists of one task share, and a record of each."""
    columns, found = scoring.columns(lists, groups, None)
    unreadable = found & NO_STANDING != 0
    del columns[at.UNREADABLE]
    for place, values in columns.items():
        if place not in (at.N_RESPONSES, at.N_INTRUSIONS, at.N_UNRECOGNIZED):
            values[unreadable] = np.nan  # These would pass for severe impairment.
    norms, standings = _norms(scoring, lists, options)
    tokens, records = _words(scoring, lists)
    scores = zip(*map(_rounded, columns.values()))
    for record, flag, bits, own, standing in zip(
        records, unreadable, found.tolist(), scores, standings
    ):
        record.update(unscored=int(flag), cautions=bits, scores=own, standing=standing)
    measures = [scoring.measures[place] for place in columns]
    return {
        "label": task_label(scoring.name),
        "measures": [[measure.name, measure.label] for measure in measures],
        "overlap": scoring.part.clustering == TROYER,
        "tokens": tokens,
        "norms": norms,
    }, records


def _words(scoring: TaskEngine, lists: Lists) -> tuple[list[Data], list[Data]]:
    """The different responses; and for each list its responses by number, bands and onsets."""
    starts, table = scoring.words(lists)
    numbers: dict[tuple[Any, ...], int] = {}
    rows = zip(*(table[name].to_pylist() for name in (*_TOKEN, "subcategories")))
    codes = [numbers.setdefault(row, len(numbers)) for row in rows]
    tokens = [dict(zip(_TOKEN, row)) for row in numbers]
    for token in tokens:
        token["reason"] = REASONS.get(token["reason"], token["reason"])
    sets = [frozenset(row[-1].split("; ") if row[-1] else ()) for row in numbers]
    named = sound_label if scoring.part.lexicon.letter else str
    firsts, onsets = table["cluster_start"].to_pylist(), _rounded(table["onset"], 2)
    records = []
    for start, end in pairwise(starts.tolist()):
        own, times = codes[start:end], onsets[start:end]
        found = list(bands(firsts[start:end], [sets[code] for code in own], named))
        timed = any(time is not None for time in times)
        records.append({"words": own, "bands": found, "onsets": times if timed else None})
    return tokens, records


def _norms(scoring: TaskEngine, lists: Lists, options: NormOptions) -> tuple[Data, list]:
    """The task's norms or why it has none, and each list's z-score and percentile."""
    norms, none = scoring.part.norms, [None] * len(lists)
    if norms is None:
        return {"why": "There are no norms for this task under these scoring rules."}, none
    try:
        columns, _ = norm_columns(scoring, lists, options)
        z, percentile = (_rounded(column, 4) for column in columns.values())
    except InputError as error:
        log.info("The report has no norms. %s", error)
        why = "The input does not give age, sex and education in a form that the norms can use."
        return {"why": why}, none
    return {
        "source": norms.source.tobytes().decode(errors="replace"),
        "covers": describe(norms),
        "deviation": norms.deviation,
    }, [None if pair[0] is None else pair for pair in zip(z, percentile)]


def _risks(
    model: Model, lists: Lists, visit_order: Names
) -> tuple[Data | None, dict[tuple[Any, Any], Data]]:
    """What the model is, and for each participant and visit its risk or why there is none."""
    predictor, card = model.parts.predictor, model.card
    if predictor is None:
        return None, {}
    from ..cohort.loading import load_visits
    from ..predict.contributors import by_input
    from ..predict.risks import assess

    about = {name: card.get(name) for name in ("outcome", "prevalence")}
    about |= {"threshold": predictor.threshold, "people": card.get("data", {}).get("participants")}
    try:
        cohort, found, reasons, features = assess(
            model, load_visits(lists, model, VisitOptions(visit_order=visit_order)), True, None
        )
    except InputError as error:
        return about | {"problem": str(error).replace(lists.source, Path(lists.source).name)}, {}
    contributors = by_input(model, cohort, found.contributions, features(), 3)
    rows = zip(
        _rounded(found.risk, 6),
        _rounded(found.decision),
        pa.array(reasons).to_pylist(),
        contributors,
    )
    return about, {
        key: {
            "risk": risk,
            "decision": None if decision is None else DECISIONS[int(decision)],
            "reason": reason,
            "contributors": [in_words(each, len(model.tasks) > 1) for each in weightiest],
        }
        for key, (risk, decision, reason, weightiest) in zip(
            zip(cohort.participants, cohort.visits), rows
        )
    }


def _rounded(values: Any, decimals: int = 3) -> list[float | None]:
    """Numbers as JSON writes them most briefly, with null for what is undefined."""
    values = np.round(np.asarray(values, float), decimals)
    pairs = zip(values.tolist(), np.isfinite(values).tolist())
    return [(int(v) if v.is_integer() else v) if known else None for v, known in pairs]
