"""Tasks, contributors and the audit trail's reasons in a clinician's words."""

import math
from typing import TYPE_CHECKING

from pyfluency_kernels.predict.parts import CHANGE, CURRENT, FIRST

from ..core.options import NormOptions, as_code
from ..scoring.norms import is_sex

if TYPE_CHECKING:
    from ..predict.contributors import Contributor

SPANS = {CURRENT: "", CHANGE: " at earlier visits", FIRST: " at the first visit"}
# A letter's subcategories, by their first word. The rest of these names is in phonemes.
_SOUNDS = {"rhymes": "rhyme", "sounds": "differ by a vowel"}
REASONS = {
    "inflection": "",
    "alias": "another name for it",
    "spelling file": "spelling corrected from your file",
    "modifier dropped": "describing word dropped",
    "kind of": "a kind of it",
    "override": "reviewer's ruling",
    "brand": "a brand",
    "superordinate": "a kind of it was also named",
    "number": "a number",
    "same root": "same root as an earlier word",
    "first word decides": "judged by its first word",
    "may be two": "may be two responses",
    "compound": "made of two words",
}


def task_label(task: str) -> str:
    return f"letter {task[-1].upper()}" if task.startswith("letter_") else task.replace("_", " ")


def in_words(
    contributor: "Contributor", several_tasks: bool, options: NormOptions
) -> tuple[str, str, float]:
    """What it is, how this person stands in it, and its log-odds."""
    measure, task, span, standing, log_odds = contributor
    label = measure.label + (f" in {task_label(task)}" if task and several_tasks else "")
    if isinstance(standing, str) and options.female is not None and is_sex(measure.name):
        sexes = {as_code(options.female): "female", as_code(options.male): "male"}
        standing = sexes.get(as_code(standing), standing)
    if isinstance(standing, float):
        # Beside today's value, what a change tells a model is how the earlier visits went.
        sides = (
            ("higher than now", "lower than now")
            if span == CHANGE
            else ("below average", "above average")
        )
        # More or less of a learned measure means nothing to a reader.
        learned = measure.name.startswith(("ica_", "mean_word_evidence"))
        if math.isnan(standing):
            standing = "not measured"
        else:
            standing = "" if learned else sides[int(standing > 0)]
    return label + SPANS[span], standing or "", float(log_odds)


def sound_label(subcategory: str) -> str:
    kind, _, rest = subcategory.partition(" ")
    return f"start with “{rest}”" if kind == "starts" else _SOUNDS.get(kind, subcategory)
