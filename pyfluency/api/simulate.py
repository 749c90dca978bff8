"""Made-up cohorts for the demo, examples and tests. They say nothing about real patients."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.errors import InputError
from ..lexicon import sources
from ..lexicon.language import source_language

_FILLERS = ("um", "uh", "er")
_INTRUSIONS = ("window", "river", "cloud", "mountain", "music", "street", "winter", "village")
_VOCABULARY = 300
# Frequency in text is a poor guide to what comes to mind: "martin" is commoner than "giraffe".
_TYPICAL_ANIMALS = (
    "dog cat lion tiger elephant horse cow giraffe bear pig monkey zebra sheep mouse goat deer "
    "rabbit snake chicken wolf squirrel rat fox whale leopard donkey gorilla duck alligator camel "
    "kangaroo hippopotamus rhinoceros moose buffalo eagle shark dolphin raccoon turtle frog cheetah"
)


class _Category(NamedTuple):
    words: list[str]
    zipf: NDArray[np.float64]  # How readily each comes to mind, on the Zipf scale.
    related: NDArray[np.float64]  # [word, word]: the overlap of their subcategories, 0 to 1


def simulate_cohort(
    n_participants: int = 120,
    tasks: str | Sequence[str] = "animals",
    seed: int = 0,
    *,
    n_visits: int = 3,
    effect: float = 1.0,
    order_effect: float = 0.0,
    missing: float = 0.0,
) -> pd.DataFrame:
    """A cohort with a word per row. Two in five participants are `impaired`, the rest `control`.

    Lists are walks over the task's lexicon that favour common words and related ones. Columns:
    participant, visit, task, response, onset, group, age, sex, education and mmse.

    Args:
        n_visits: The most yearly visits that anyone has. Some drop out, from both groups alike.
        effect: Scales all that impairment does: fewer and commoner words, more errors, a lower
            MMSE, and decline over visits. At 0 the groups do not differ.
        order_effect: The share of each impaired list that is put in random order. It changes no
            count, so with `effect=0` only the order of the words tells the groups apart.
        missing: The chance that a visit lacks a task. Every visit keeps at least one.
    """
    tasks = [tasks] if isinstance(tasks, str) else list(tasks)
    categories = [_category(task) for task in tasks]
    rng = np.random.default_rng(seed)
    rows = []
    for number, impaired in enumerate(rng.permutation(n_participants) < 0.4 * n_participants, 1):
        age, sex = round(rng.normal(73, 7)), str(rng.choice(["F", "M"]))
        education = int(np.clip(rng.normal(14.5, 3), 6, 20))
        ability = rng.normal(0, 0.16) + 0.02 * (education - 14) - 0.006 * (age - 73)
        severity, pace = effect * impaired * rng.gamma(5, 0.2, 2)
        group = "impaired" if impaired else "control"
        for year in range(min(n_visits, rng.geometric(0.12))):
            illness = severity + 0.25 * pace * year
            mmse = round(np.clip(28.7 + 3 * ability - 3.2 * illness + rng.normal(0, 1.3), 0, 30))
            given = rng.random(len(tasks)) >= missing
            given[rng.integers(len(tasks))] |= not given.any()
            for index in np.flatnonzero(given):
                usual = 20 if tasks[index] in ("animals", "foods", "supermarket") else 14
                mean = usual * np.exp(ability - 0.01 * year - 0.3 * illness)
                length = max(1, round(rng.normal(mean, 0.55 * np.sqrt(mean))))
                walk = _walk(categories[index], length, illness, rng)
                moved = np.flatnonzero(rng.random(len(walk)) < order_effect * impaired)
                walk[moved] = rng.permutation(walk[moved])
                keys = f"P{number:03}", year + 1, tasks[index]
                facts = group, age + year, sex, education, mmse
                spoken = _spoken(categories[index], walk, illness, rng)
                rows += [(*keys, response, onset, *facts) for response, onset in spoken]
    columns = ["participant", "visit", "task", "response", "onset"]
    return pd.DataFrame(rows, columns=[*columns, "group", "age", "sex", "education", "mmse"])


def _walk(category: _Category, length: int, illness: float, rng: np.random.Generator) -> NDArray:
    """Distinct words, each likely to be related to the one before."""
    weight = np.exp((1.7 + 0.25 * illness) * category.zipf)
    walk: list[int] = []
    for _ in range(min(length, len(weight))):
        stays = walk and rng.random() < 0.75 - 0.05 * illness
        odds = np.cumsum(weight * (category.related[walk[-1]] ** 4 + 1e-5) if stays else weight)
        walk.append(int(np.searchsorted(odds, rng.random() * odds[-1], "right")))
        weight[walk[-1]] = 0
    return np.array(walk)


def _spoken(
    category: _Category, walk: NDArray, illness: float, rng: np.random.Generator
) -> list[tuple[str, float]]:
    """The walk as an examiner writes it down, with slips, and with onsets within a minute."""
    responses, pauses = [], []
    for position, word in enumerate(walk):
        text = category.words[word]
        typo, repetition, intrusion, filler = rng.random(4)
        if typo < 0.02 and len(text) > 6:
            at = rng.integers(2, len(text) - 2)
            text = text[:at] + text[at + 1] + text[at] + text[at + 2 :]
        responses.append(text)
        pauses.append(2.2 - 1.5 * category.related[walk[position - 1], word])
        if position > 2 and repetition < 0.025 + 0.04 * illness:
            responses.append(category.words[rng.choice(walk[: position - 1])])
        if intrusion < 0.003 + 0.008 * illness:
            responses.append(str(rng.choice(_INTRUSIONS)))
        if filler < 0.02:
            responses.append(str(rng.choice(_FILLERS)))
        pauses += [1.5] * (len(responses) - len(pauses))
    slowing = np.linspace(1, 4, len(pauses))
    onsets = np.cumsum(np.array(pauses) * slowing * rng.gamma(4, 0.25, len(pauses)))
    onsets *= rng.uniform(48, 59) / (onsets[-1] + 3)
    return list(zip(responses, onsets.round(2).tolist()))


@cache
def _category(task: str) -> _Category:
    """The commonest words of a built-in task."""
    table = source_language().table.to_pandas().dropna(subset="zipf")
    if len(task) == len("letter_a") and task.startswith("letter_"):
        roots = table[(table["kind"] == "common") & (table["word"] == table["root"])]
        roots = roots[roots["word"].str.fullmatch(f"{task[-1]}[a-z]{{2,}}")]
        zipf = dict(zip(roots["word"], roots["zipf"]))
        groups = {word: {word[:2], word[:3]} for word in zipf}
    elif task in sources.families():
        family = sources.read_family(sources.families()[task])
        settings = family.settings["tasks"][task]
        groups = {
            entry.word: set(entry.subcategories) & set(settings["subcategories"])
            for entry in family.entries
            if not entry.marks
            and set(entry.subcategories) & set(settings.get("members", entry.subcategories))
        }
        known = dict(zip(table["word"], table["zipf"]))
        zipf = {word: known[word] if word in known and " " not in word else 2.5 for word in groups}
    else:
        choices = ", ".join([*sources.families(), "letter_a to letter_z"])
        raise InputError(f'The task "{task}" cannot be simulated. Use one of: {choices}.')
    if task == "animals":
        typical = _TYPICAL_ANIMALS.split()
        zipf = {word: min(z, 7 - z) for word, z in zipf.items()}
        zipf |= {word: 5.4 - 0.025 * rank for rank, word in enumerate(typical) if word in groups}
    else:  # Past this frequency a word owes most of its use to other meanings, as "level" does.
        zipf = {word: min(z, 6 - 0.4 * z) for word, z in zipf.items()}
    words = sorted(zipf, key=lambda word: (-zipf[word], word))[:_VOCABULARY]
    names = sorted(set().union(*(groups[word] for word in words)))
    member = np.array([[name in groups[word] for name in names] for word in words], float)
    member /= np.sqrt(np.maximum(member.sum(axis=1, keepdims=True), 1))
    return _Category(words, np.array([zipf[word] for word in words]), member @ member.T)
