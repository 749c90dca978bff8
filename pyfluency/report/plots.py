"""Plots of an evaluation. Each takes what `evaluate` returns, or its JSON, and returns the axes.

`model` names the model to draw, by default the first that was asked for, and `task` the task, by
default the first. Series differ in dash or marker as well as in colour.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..core.errors import InputError

Results = Mapping[str, Any]

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#56b4e9")
_DASHES = ("-", "-.", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (1, 1)))
_MARKERS = "o^DvP*X"
_GUIDE: dict[str, Any] = {"color": "#999999", "linewidth": 0.8, "zorder": 0}


def plot_roc(results: Results, ax: Axes | None = None) -> Axes:
    """Each model's ROC curve, averaged over repeats, beside the reference's."""
    ax = _axes(ax)
    for name, model, style in _styled(results):
        curve, label = model["roc"], f"{name} (AUC {model['auc']:.3f})"
        style |= {"marker": "", "label": label}
        ax.plot(curve["false_positive_rate"], curve["sensitivity"], **style)
    _unit_square(ax, "Controls wrongly flagged (1 − specificity)", "Cases found (sensitivity)")
    ax.legend(loc="lower right", handlelength=3)
    return ax


def plot_calibration(results: Results, ax: Axes | None = None) -> Axes:
    """The share of cases against the predicted risk, in bins of equal size."""
    ax = _axes(ax)
    for _, model, style in _styled(results):
        bins = model["calibration"]["bins"]
        ax.plot(bins["predicted"], bins["observed"], **style)
    _unit_square(ax, "Predicted risk", "Share who were cases")
    ax.legend(loc="upper left", handlelength=3)
    return ax


def plot_coverage(results: Results, ax: Axes | None = None) -> Axes:
    """Accuracy as more of the doubtful results are called uncertain."""
    ax = _axes(ax)
    for _, model, style in _styled(results):
        points = [point for point in model["coverage"] if point["coverage"] >= 0.1]
        ax.plot([p["coverage"] for p in points], [p["accuracy"] for p in points], **style)
    ax.set(xlabel="Share given a decision (coverage)", ylabel="Accuracy among them", xlim=(1.02, 0))
    ax.set_ylim(top=min(ax.get_ylim()[1], 1.01))
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.yaxis.set(
        major_formatter=PercentFormatter(1, 0), major_locator=MaxNLocator(6, steps=[1, 2, 5])
    )
    ax.legend(handlelength=3)
    return ax


def plot_risk_over_visits(
    results: Results, model: str | None = None, ax: Axes | None = None
) -> Axes:
    """Mean risk at each visit, with its standard error, for cases and for controls."""
    series, ax = _found(results, model, "risk_over_visits"), _axes(ax)
    for key, label, form, colour in (
        ("cases", "Ever a case", "^--", _COLOURS[1]),
        ("controls", "Never a case", "o-", _COLOURS[0]),
    ):
        own = series[key]
        ax.errorbar(own["visit"], own["risk"], own["error"], fmt=form, color=colour, label=label)
    ax.set(xlabel="Visit", ylabel="Mean predicted risk", ylim=(0, 1))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.legend(handlelength=3)
    return ax


def plot_influence(results: Results, model: str | None = None, ax: Axes | None = None) -> Axes:
    """How far each feature moved the held-out risks."""
    return _bars(_found(results, model, "influence"), "Mean effect on the log-odds", ax)


def plot_importance(results: Results, model: str | None = None, ax: Axes | None = None) -> Axes:
    """A forest's out-of-bag permutation importance."""
    return _bars(_found(results, model, "importance"), "Accuracy lost when shuffled", ax)


def plot_selection(results: Results, model: str | None = None, ax: Axes | None = None) -> Axes:
    """How often each feature was selected."""
    ax = _bars(_found(results, model, "selection_frequency"), "Share of fits that used it", ax)
    ax.set_xticks([0, 0.5, 1], ["0%", "50%", "100%"])
    return ax


def plot_kernel_weights(
    results: Results, model: str | None = None, ax: Axes | None = None, task: str | None = None
) -> Axes:
    """The weight that `pmkl` gave each source and kernel."""
    return _bars(_found(results, model, "kernel_weights", task), "Weight", ax)


def plot_components(
    results: Results,
    model: str | None = None,
    ax: Axes | None = None,
    component: str = "ica_01",
    task: str | None = None,
) -> Axes:
    """The word pairs that load most on one of `clark`'s components."""
    pairs = _found(results, model, "components", task)[component]
    return _bars({f"{a} + {b}": loading for a, b, loading in pairs}, f"Loading on {component}", ax)


def plot_pca_map(
    results: Results, model: str | None = None, ax: Axes | None = None, task: str | None = None
) -> Axes:
    """The risk that `knn` gives over its first two principal components."""
    grid, ax = _found(results, model, "pca_map", task), _axes(ax)
    levels = np.linspace(0, 1, 11)
    shades = ax.contourf(grid["x"], grid["y"], grid["risk"], levels, cmap="Blues")
    ax.figure.colorbar(shades, ax=ax, label="Risk", format=PercentFormatter(1, 0))
    for key, marker in (("cases", "^"), ("controls", "o")):
        ax.plot(*grid[key], marker, ms=10, mfc="white", mec="black", label=f"Centre of {key}")
    x, y = (f"Component {n} ({s:.0%} of variance)" for n, s in zip((1, 2), grid["explained"]))
    ax.set(xlabel=x, ylabel=y)
    ax.legend(frameon=True)
    return ax


def plot_loadings(
    results: Results, model: str | None = None, ax: Axes | None = None, task: str | None = None
) -> Axes:
    """The factor loadings that `svm` found among cases. Those beyond 0.4 are in bold."""
    found, ax = _found(results, model, "loadings", task), _axes(ax)
    values = np.array(found["values"], float)
    strongest = np.abs(values).argmax(axis=1)
    # The strongest few of every factor, so that a long battery does not show one factor only.
    order = np.lexsort((-np.abs(values).max(axis=1), strongest))
    place = np.arange(len(order)) - np.searchsorted(strongest[order], strongest[order])
    rows = order[np.sort(np.argsort(place, kind="stable")[:15])]
    ax.pcolormesh(values[rows], cmap="PuOr_r", vmin=-1.6, vmax=1.6, edgecolors="white")
    size = min(10, 45 / values.shape[1])
    for (row, column), value in np.ndenumerate(values[rows]):
        weight = "bold" if abs(value) > 0.4 else "normal"
        ax.text(
            column + 0.5,
            row + 0.5,
            f"{value:.2f}",
            ha="center",
            va="center",
            size=size,
            weight=weight,
        )
    factors = np.arange(values.shape[1])
    ax.set_xticks(factors + 0.5, [str(n + 1) for n in factors])
    ax.set_xlabel("Factor")
    _label_rows(ax, [found["variables"][row] for row in rows], 0.5)
    return ax


def plot_scree(
    results: Results, model: str | None = None, ax: Axes | None = None, task: str | None = None
) -> Axes:
    """The eigenvalues behind `svm`'s factor analysis of the cases."""
    values, ax = _found(results, model, "scree", task)[:15], _axes(ax)
    ax.plot(range(1, len(values) + 1), values, "o-", color=_COLOURS[0])
    ax.axhline(1, **_GUIDE)
    ax.set(xlabel="Factor", ylabel="Eigenvalue")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def lookup(model: Results, key: str) -> Any:
    """A model's result or detail of this name, or None."""
    return model.get(key) or model["details"].get(key)


def tasks_in(results: Results, detail: Any) -> list[str]:
    """The tasks by which a detail is given, if it is given by task."""
    by_task = isinstance(detail, Mapping) and detail.keys() <= set(results["tasks"])
    return list(detail) if by_task else []


def leading(values: Mapping[str, float | None]) -> dict[str, float]:
    """What a bar chart shows: the twelve largest, without bars too short to see."""
    known = {name: value for name, value in values.items() if value}
    least = 0.01 * max(map(abs, known.values()), default=0)
    order = sorted(known, key=lambda name: -known[name])[:12]
    return {name: known[name] for name in order if abs(known[name]) >= least}


def _found(results: Results, model: str | None, key: str, task: str | None = None) -> Any:
    having = [name for name, own in results["models"].items() if lookup(own, key)]
    name = model or (results["primary"] if results["primary"] in having else [*having, ""][0])
    if name not in having:
        mend = f"Use one of: {', '.join(having)}" if having else "Evaluate a method that gives it"
        whose = f" for {model}" if model else ""
        raise InputError(f"There is no {key} to plot{whose}. {mend}.")
    found = lookup(results["models"][name], key)
    tasks = tasks_in(results, found)
    if tasks and task not in (None, *tasks):
        raise InputError(f"There is no {key} for {task}. Use one of: {', '.join(tasks)}.")
    return found[task or tasks[0]] if tasks else found


def _axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def _styled(results: Results) -> list[tuple[str, Results, dict[str, Any]]]:
    names = sorted(results["models"], key=lambda name: name != results["primary"])
    names.remove(results["reference"])
    styles: dict[str, dict[str, Any]] = {
        name: {
            "color": _COLOURS[n % len(_COLOURS)],
            "linestyle": _DASHES[n % len(_DASHES)],
            "marker": _MARKERS[n % len(_MARKERS)],
        }
        for n, name in enumerate(names)
    }
    styles[results["reference"]] = {"color": "#333333", "linestyle": "--", "marker": "s"}
    return [
        (name, results["models"][name], style | {"label": name, "markersize": 4})
        for name, style in styles.items()
    ]


def _unit_square(ax: Axes, x: str, y: str) -> None:
    ax.plot([0, 1], [0, 1], **_GUIDE)
    ax.set(xlabel=x, ylabel=y, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    ax.xaxis.set_major_formatter(PercentFormatter(1, 0))
    ax.yaxis.set_major_formatter(PercentFormatter(1, 0))


def _bars(values: Mapping[str, float | None], label: str, ax: Axes | None) -> Axes:
    shown, ax = leading(values), _axes(ax)
    names = list(shown)
    ax.barh(range(len(names)), list(shown.values()), 0.65, color=_COLOURS[0])
    ax.axvline(0, **_GUIDE)
    ax.set_xlabel(label)
    ax.xaxis.set_major_locator(MaxNLocator(4))
    _label_rows(ax, names)
    ax.set_ylim(max(len(names), 6) - 0.4, -0.6)
    return ax


def _label_rows(ax: Axes, names: Sequence[str], offset: float = 0) -> None:
    short = [name if len(name) <= 30 else f"{name[:17]}…{name[-12:]}" for name in names]
    ax.set_yticks(np.arange(len(names)) + offset, short, parse_math=False, fontsize=9)
    ax.tick_params(axis="y", length=0)
    ax.invert_yaxis()
