"""An evaluation in words, for the terminal and the report."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..core.notices import listed
from ..learn.methods import METHODS

Results = Mapping[str, Any]

MISSING = "n/a"


def number(value: float | None, form: str = ".3f") -> str:
    return MISSING if value is None else format(value, form)


def interval(ends: Sequence[float | None], form: str = ".3f") -> str:
    return MISSING if None in ends else f"{ends[0]:{form}} to {ends[1]:{form}}"


def p_value(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else number(p)


def describe(model: Results) -> str:
    method, _, variant = model["method"].partition(":")
    text = METHODS[method].description + (f", design {variant}" if variant else "")
    return text + (", with change from earlier visits" if model["history"] else "")


def comparison(results: Results, model: str, versus: str) -> Results | None:
    pairs = results["comparisons"]
    return next((c for c in pairs if (c["model"], c["versus"]) == (model, versus)), None)


def verdict(results: Results) -> str:
    """Whether the first model asked for beat the reference. Picking the best would flatter it."""
    name, reference = results["primary"], results["reference"]
    model, versus = results["models"][name], comparison(results, name, reference)
    other = "the plain word count" if reference == "count" else "a linear model"
    low, high = model["auc_ci"]
    auc = f"AUC {model['auc']:.3f}, 95% interval {interval(model['auc_ci'])}"
    if low is None or low <= 0.5:
        return f"The {name} model did not clearly tell cases from controls ({auc})."
    if versus is None:
        return f"The {name} model told cases from controls better than chance ({auc})."
    # As they are printed: nothing is beaten by an interval from +0.000.
    low, high = (round(end, 3) for end in versus["auc_difference_ci"])
    did = "beat" if low > 0 else "did worse than" if high < 0 else "did not clearly beat"
    further = {
        f"covariates ({listed(results['covariates'], 5)})": (
            reference == "count" and results["covariates"]
        ),
        "each person's history, as the change from their earlier visits": model["history"],
        "each person's first visit": results["design"]["baseline"],
    }
    used = " and ".join(filter(further.get, further))
    return (
        f"The {name} model {did} {other}: AUC {model['auc']:.3f} against "
        f"{results['models'][reference]['auc']:.3f} ({_gap(versus)})."
    ) + (f" Unlike {other}, it also used {used}." if used else "")


def history_verdict(results: Results) -> str | None:
    """What earlier visits add once the number of visits is allowed for."""
    versus = comparison(results, "visit_history", "visit")
    if versus is None:
        return None
    without, both = (results["models"][name]["auc"] for name in ("visit", "visit_history"))
    return (
        f"A linear model that knows how often someone came back has AUC {without:.3f}, which says "
        f"nothing of a new patient. Adding change from earlier visits gives {both:.3f} "
        f"({_gap(versus)})."
    )


def _gap(versus: Results) -> str:
    ends = interval(versus["auc_difference_ci"], "+.3f")
    return f"difference {versus['auc_difference']:+.3f}, 95% interval {ends}"


def sample(results: Results) -> str:
    visits = results["n_visits"] != results["n_participants"]
    return (
        f"{results['n_participants']} participants"
        + (f" at {results['n_visits']} visits" if visits else "")
        + f" ({results['n_positive']} positive, {results['n_negative']} negative)"
    )


def accounting(results: Results) -> str:
    """What became of the input's visits. Each is counted once."""
    left_out = results.get("left_out", {})
    reasons = "; ".join(f"{n} with {reason}" for reason, n in left_out.items())
    total = results["n_visits"] + sum(left_out.values())
    return reasons and f"Of {total} visits, {results['n_visits']} were used. Left out: {reasons}."


def design(results: Results) -> str:
    plan = results["design"]
    if plan["kind"] == "validation":
        return f"a separate cohort, after fitting to {plan['n_training_participants']} other people"
    repeats = f"{plan['repeats']} repeats of " if plan["repeats"] > 1 else ""
    return f"{repeats}{plan['folds']}-fold stratified cross-validation, split by participant"


def methods_paragraph(results: Results) -> str:
    plan, models = results["design"], results["models"]
    tasks = ", ".join(task.replace("_", " ") for task in results["tasks"])
    covariates = results["covariates"]
    scoring = "; ".join(f"{k} {v}".replace("_", " ") for k, v in (results["scoring"] or {}).items())
    named = ", ".join(covariates) if len(covariates) <= 12 else f"{len(covariates)} variables"
    uncertainty = (
        "DeLong's method"
        if plan["interval"] == "delong"
        else "2,000 bootstrap resamples of whole participants, since people had several rows"
    )
    sentences = [
        f"Data were analysed with pyfluency {results['version']} (seed {plan['seed']}).",
        f"The outcome was {results['outcome']}, in {sample(results)}.",
        accounting(results),
        tasks and f"Verbal fluency lists ({tasks}) were scored automatically.",
        tasks and f"The scoring options were {scoring}.",
        covariates and f"The covariates were {named}.",
        "The models were: " + "; ".join(f"{n}, {describe(m)}" for n, m in models.items()) + ".",
        plan["baseline"] and "Measures from the first visit were used beside the current ones.",
        f"They were tested on {design(results)}.",
        "Imputation, scaling, feature learning and selection, tuning, calibration and the decision "
        "threshold were all fitted to training participants only.",
        f"Intervals for the area under the ROC curve (AUC), and tests of differences in it, used "
        f"{uncertainty}.",
        plan["repeats"] > 1
        and "Estimates and variances were computed within each repeat and then averaged.",
        plan["nested"] and "Folds were compared with Bouckaert's calibrated t test.",
        "Intervals for rates are Wilson's, on the number of participants.",
        len(results["comparisons"]) > 1 and "P values were not adjusted for multiple comparisons.",
    ]
    return " ".join(sentence for sentence in sentences if sentence)
