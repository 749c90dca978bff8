"""The tables of docs/results.md.

python -m benchmarks.ucsd animals.csv [DESIGN...]
"""

import sys
from typing import Any

import pyfluency as pf
from pyfluency.evaluation.result import Evaluation
from pyfluency.report.wording import comparison, history_verdict, interval, p_value, sample

from .workload import STUDY

METHODS = ["auto", "linear", "raw", "clark"]
DESIGNS: dict[str, dict[str, Any]] = {
    "diagnosis": {"method": METHODS},
    "history": {"method": METHODS[:2], "history": True},
    "conversion": {"method": METHODS, "derive": "conversion"},
}
HEADINGS = ["model", "AUC", "95% interval", "gain over `count`", "p", "Brier", "sens.", "spec."]


def markdown(result: Evaluation) -> str:
    lines = [f"| {' | '.join(HEADINGS)} |", "|---" * len(HEADINGS) + "|"]
    for name, model in result["models"].items():
        gain = p = ""
        if versus := comparison(result, name, "count"):
            ends = interval(versus["auc_difference_ci"], "+.3f")
            gain, p = f"{versus['auc_difference']:+.3f} ({ends})", p_value(versus["p"])
        cells = [f"`{name}`", f"{model['auc']:.3f}", interval(model["auc_ci"]), gain, p]
        cells += [f"{model['brier']:.3f}"]
        cells += [f"{model[rate]:.0%}" for rate in ("sensitivity", "specificity")]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def main(path: str, *designs: str) -> None:
    for design in designs or DESIGNS:
        result = pf.evaluate(path, **STUDY, **DESIGNS[design])
        print(f"{design}: {sample(result)}", markdown(result), sep="\n\n", end="\n\n")
        print(history_verdict(result) or "", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
