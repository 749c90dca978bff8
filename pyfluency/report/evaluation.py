"""The page that `evaluate --report` writes."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from pyfluency_kernels.declarations import MEASURES

from ..learn.word_scores import EVIDENCE
from . import plots, wording
from .page import picture, render


class Shown(NamedTuple):
    src: str
    title: str
    caption: str


_COMPARED = (
    (
        plots.plot_roc,
        "Telling cases from controls",
        "A curve nearer the top left corner is better. The diagonal is chance.",
    ),
    (
        plots.plot_calibration,
        "Can the risks be taken at face value?",
        "On the diagonal, a risk of 30% means that 30% of such people were cases.",
    ),
    (
        plots.plot_coverage,
        "Leaving doubtful results undecided",
        "From left to right, more of the results near the threshold are called uncertain.",
    ),
)
_OWN: dict[str, tuple[Callable[..., Any], str, str]] = {
    "influence": (
        plots.plot_influence,
        "What moved the risks",
        "A longer bar means a larger effect, in either direction. It does not show cause.",
    ),
    "risk_over_visits": (
        plots.plot_risk_over_visits,
        "Risk over visits",
        "Group means with standard errors. Later visits include only those who came back.",
    ),
    "importance": (
        plots.plot_importance,
        "Importance in the forest",
        "How much accuracy falls when a measure is shuffled, in a fit to everyone.",
    ),
    "selection_frequency": (
        plots.plot_selection,
        "What was selected",
        "A measure that nearly every fit chose is a stable choice.",
    ),
    "pca_map": (
        plots.plot_pca_map,
        "Map of the test results",
        "The selected tests reduced to two axes. A person is judged by their neighbours here.",
    ),
    "loadings": (
        plots.plot_loadings,
        "Tests that go together",
        "The strongest factor loadings among cases. Those beyond 0.4 are in bold.",
    ),
    "scree": (plots.plot_scree, "How many factors", "Factors above the line explain the most."),
    "kernel_weights": (
        plots.plot_kernel_weights,
        "Weight of each source",
        "How much the model relies on each source of data and each kind of kernel.",
    ),
}


def evaluation_page(results: Mapping[str, Any]) -> str:
    """The report for what `evaluate` returned, or for its JSON."""
    compared = [Shown(picture(partial(plot, results)), *text) for plot, *text in _COMPARED]
    own = {name: list(_own_figures(results, name)) for name in results["asked"]}
    context = {"compared": compared, "own": own, "glossary": _glossary(results), "say": wording}
    return render("evaluation.html", results=results, **context)


def _own_figures(results: Mapping[str, Any], name: str) -> Iterator[Shown]:
    for key, (plot, title, caption) in _OWN.items():
        if not (found := plots.lookup(results["models"][name], key)):
            continue
        draw, tasks = partial(plot, results, name), plots.tasks_in(results, found)
        if not tasks:
            yield Shown(picture(draw), title, caption)
        for task in tasks:
            yield Shown(picture(partial(draw, task=task)), f"{title}: {task}", caption)


def _glossary(results: Mapping[str, Any]) -> dict[str, str]:
    """The meaning of each fluency measure that leads a bar chart."""
    if not results["tasks"]:
        return {}
    meanings = {measure.name: measure.definition.replace("`", "") for measure in MEASURES} | {
        EVIDENCE: "How much more typical of cases than of controls the words are.",
        "sqrt_n_correct": "The square root of the number of correct words.",
        "mean_frequency": "How common the correct words are in the language.",
        "ica": "Patterns in which words are said close together, learned from the training lists.",
        "…_change": "The difference from the mean of the person's earlier visits.",
        "…_baseline": "The value at the person's first visit.",
    }
    shown = set()
    for name in results["asked"]:
        for key in ("influence", "importance", "selection_frequency"):
            sizes = plots.lookup(results["models"][name], key) or {}
            for feature in plots.leading(sizes).keys() - results["covariates"]:
                measure = feature.rpartition(".")[2]
                stem = measure.removesuffix("_change").removesuffix("_baseline")
                shown |= {stem.rstrip("0123456789_"), "…" + measure[len(stem) :]}
    return {name: meaning for name, meaning in meanings.items() if name in shown}
