"""The six foraging models, fitted to each list or to each group of lists."""

import math
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import F64, I64

from ..cohort.groups import Groups, labelled
from ..core.errors import InputError
from ..core.keywords import refuse_any
from ..core.network_options import FORAGING_MODELS, ForagingOptions
from ..core.threads import Workers
from ..io.cells import Mask, offsets_of, owners_of
from ..scoring.sequences import Sequences
from . import newton
from .cues import LIKE_DISTANCES, Cue, Cues
from .switches import arrivals, switches, untimed

CUES = ("frequency", "semantic", "phonological")
SEMANTIC, PHONOLOGICAL = 1, 2
# The cues beside frequency: for a list's first word, within a cluster, and at a switch.
MODELS = {
    "static": (0, SEMANTIC, SEMANTIC),
    "dynamic": (0, SEMANTIC, 0),
    "pstatic": (0, SEMANTIC | PHONOLOGICAL, SEMANTIC | PHONOLOGICAL),
    "pdynamic_local": (0, SEMANTIC | PHONOLOGICAL, 0),
    "pdynamic_global": (0, SEMANTIC | PHONOLOGICAL, PHONOLOGICAL),
    "pdynamic_switch": (0, SEMANTIC, PHONOLOGICAL),
}
FIRST, WITHIN, SWITCH = range(3)
FAILURES = {
    newton.COLLINEAR: "collinear",
    newton.SEPARATED: "separated",
    newton.NOT_CONVERGED: "not_converged",
}
FEW_WORDS = 10
CAUTIONS = {
    "lists_left_out": "some of the group's lists were not given or could not be read",
    "outside_vocabulary": "a word that the cues do not have was passed over",
    "like_distances": LIKE_DISTANCES,
    "cue_imputed": "a word lacks a cue, which was filled in",
    "few_words": "there are under ten words, so the standard errors are rough",
    **{f"{cue}_inactive": f"the {cue} cue never acts, so it has no weight" for cue in CUES},
    "no_words": "there is no estimate, since no word was kept",
    "no_times": "there is no estimate, since the slope rule needs every word's time",
    "no_pronunciations": "there is no estimate, since no word has a pronunciation",
    "collinear": "there is no estimate, since two cues cannot be told apart",
    "separated": "there is no estimate, since the likelihood rises without end as a weight grows",
    "not_converged": "there is no estimate, since the fit did not settle",
}
NUMBERS = (
    *(f"{kind}_{cue}" for kind in ("beta", "se") for cue in CUES),
    "log_likelihood",
    "chance_log_likelihood",
    "bic",
)


class Steps(NamedTuple):
    """An item for each chosen word."""

    rows: I64  # of the word before it
    kinds: I64  # FIRST, WITHIN or SWITCH
    cues: F64  # [cue, step]: its own logs
    imputed: Mask  # [cue, step]

    def take(self, places: Any) -> "Steps":
        return Steps._make(field[..., places] for field in self)

    def contexts(self, model: str) -> newton.Contexts:
        active = np.array(MODELS[model])[self.kinds]
        counts = np.bincount((self.rows * 4 + active) * (active > 0))
        keys = np.flatnonzero(counts)
        uses = np.array([active >= 0, active & SEMANTIC, active & PHONOLOGICAL], bool)
        return newton.Contexts(
            keys >> 2,
            (keys & SEMANTIC).astype(float),
            (keys & PHONOLOGICAL) / PHONOLOGICAL,
            counts[keys].astype(float),
            (self.cues * uses).sum(axis=1),
        )


def uses_sound(model: str) -> bool:
    return any(cues & PHONOLOGICAL for cues in MODELS[model])


def models_of(options: ForagingOptions) -> list[str]:
    silent = options.betas is not None and len(options.betas) == 2
    models = list(options.models or (m for m in FORAGING_MODELS if not (silent and uses_sound(m))))
    sounds = any(map(uses_sound, models))
    problems = {
        "--betas needs a third weight for the phonological models.": silent and sounds,
        "These models have no phonological cue. Leave out --phonological and any third weight.": (
            not sounds and (options.phonological is not None or (options.betas and not silent))
        ),
    }
    refuse_any(problems)
    return models


def estimate(
    logs: tuple[F64, F64, F64], steps: Steps, model: str, weights: Any
) -> tuple[list[float], list[str]]:
    """The model's NUMBERS and cautions. With `weights`, nothing is fitted."""
    n, own = len(steps.rows), 2 + uses_sound(model)
    betas, errors, contexts = np.zeros(3), np.full(3, np.nan), steps.contexts(model)
    cautions = ["cue_imputed"] if steps.imputed[:own].any() else []
    chance, bic = -n * math.log(len(logs[0])), math.nan
    if weights:
        betas[:own] = weights[:own]
        value = newton.negative_log_likelihood(logs, contexts, betas)
        betas[own:] = np.nan
    else:
        status, value = newton.fit(*logs, contexts, betas, errors)
        betas[idle := np.isnan(errors)] = np.nan
        if status != newton.FITTED:
            return [math.nan] * len(NUMBERS), [*cautions, FAILURES[status]]
        bic = 2 * value + (3 - idle.sum()) * math.log(n)
        cautions += ["few_words"] * (n < FEW_WORDS)
        cautions += [f"{cue}_inactive" for cue, lacks in zip(CUES[:own], idle) if lacks]
    return [*betas.tolist(), *errors.tolist(), -value, chance, bic], cautions


def _steps(sequences: Sequences, cues: Cues, known: list[Cue], rule: str) -> tuple[I64, Steps]:
    """Where each list starts among the steps, and those."""
    inside = cues.choices >= 0
    starts, choices = offsets_of(inside)[sequences.starts], cues.choices[inside]
    kinds = np.where(
        arrivals(sequences, rule, switches(sequences, rule, cues), inside), SWITCH, WITHIN
    )
    kinds[starts[:-1][np.diff(starts) > 0]] = FIRST
    rows = cues.rows[np.roll(choices, 1)]
    own = [known[0].logs[choices], *(cue.logs[rows, choices] for cue in known[1:])]
    imputed = np.array([cue.imputed[choices] for cue in known])
    return starts, Steps(rows, kinds, np.array(own), imputed)


def foraged(
    sequences: Sequences, groups: Groups | None, rule: str, semantic: Any, options: ForagingOptions
) -> pa.Table:
    """A row for each list, or group, and model."""
    models, lists = models_of(options), sequences.lists
    cues = Cues(sequences, semantic, options.phonological, options.frequency)
    if len(sequences.nodes) and not len(cues.said):
        raise InputError(f"{lists.source}: none of its words is in the vocabulary of the cues.")
    meaning, sound = cues.similarity("semantic"), None
    assert meaning
    if any(map(uses_sound, models)):
        sound = cues.similarity("phonological", needed=bool(options.models or options.betas))
    known = [cues.frequency(), meaning, sound or meaning]
    logs = known[0].logs, known[1].logs, known[2].logs
    starts, steps = _steps(sequences, cues, known, rule)
    outside, left_out = np.diff(starts) < np.diff(sequences.starts), sequences.left_out
    timeless = untimed(sequences) & (rule == "slope")

    def rows_of(own: I64) -> list[tuple[Any, ...]]:
        chosen = steps.take(np.concatenate([np.arange(starts[i], starts[i + 1]) for i in own]))
        n, out = len(chosen.rows), left_out[own]
        shared = [sequences.cautions_of(own)]
        shared += ["lists_left_out"] * bool(out.any() and not out.all())
        shared += ["outside_vocabulary"] * bool(outside[own].any())
        shared += ["like_distances"] * bool(n and cues.like_distances)
        n_switches = None if timeless[own].any() or not n else int((chosen.kinds == SWITCH).sum())
        counts, rows = (int((~out).sum()), None if out.all() else n, n_switches), []
        for model in models:
            lacks = {
                "no_words": not n,
                "no_times": n_switches is None and MODELS[model][WITHIN] != MODELS[model][SWITCH],
                "no_pronunciations": not sound and uses_sound(model),
            }
            numbers, found = [math.nan] * len(NUMBERS), [*filter(lacks.get, lacks)][:1]
            if not found:
                numbers, found = estimate(logs, chosen, model, options.betas)
            cautions = ";".join(filter(None, shared + found * (not out.all())))
            rows.append((model, rule, *counts, *numbers, cautions or None))
        return rows

    units = groups.rows() if groups else list(np.arange(len(lists))[:, None])
    with Workers(options.threads) as workers:
        found = [row for rows in workers.in_order(rows_of, units) for row in rows]
    kinds = dict.fromkeys(("model", "switch"), pa.string())
    kinds |= dict.fromkeys(("n_lists", "n_words", "n_switches"), pa.int64())
    kinds |= dict.fromkeys(NUMBERS, pa.float64()) | {"cautions": pa.string()}
    columns = {
        name: pa.array(values, kind, from_pandas=True)
        for (name, kind), values in zip(kinds.items(), zip(*found))
    }
    owners = owners_of(np.arange(len(units) + 1) * len(models))
    keys = {key: lists.table[key].take(owners) for key in ("participant", "visit") if not groups}
    task = pa.repeat(pa.scalar(sequences.task, pa.string()), len(owners))
    labels = np.repeat(groups.labels if groups else [], len(models))
    return labelled(pa.table(keys | {"task": task} | columns), groups, labels)
