"""What `evaluate` returns."""

import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

import pandas as pd

from ..core.notices import Notice
from ..io.saving import write_text
from ..learn.fitted import as_json
from ..report import wording
from ..report.wording import interval, number, p_value

_RATES = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "balanced_accuracy")


class Evaluation(Mapping[str, Any]):
    """Indexed like its JSON: `result["models"]["auto"]["auc"]`. Undefined figures are None.

    Attributes:
        risks: Every held-out risk: a row per model, repeat, participant and visit.
        notices: The caveats. `notes` has their words, without the participants concerned.
    """

    def __init__(
        self, results: Mapping[str, Any], risks: pd.DataFrame, notices: Sequence[Notice] = ()
    ) -> None:
        self._results = as_json(results)
        self.risks, self.notices = risks, notices

    def __getitem__(self, key: str) -> Any:
        return self._results[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def to_dict(self) -> dict[str, Any]:
        return as_json(self._results)

    def to_json(self) -> str:
        return json.dumps(self._results, indent=1, allow_nan=False) + "\n"

    def table(self) -> pd.DataFrame:
        """A row per model. The difference in AUC and its p are against the reference model."""
        rows = []
        for name, model in self["models"].items():
            versus = wording.comparison(self, name, self["reference"]) or {}
            rows.append(
                {"model": name, "auc": model["auc"]}
                | dict(zip(("auc_low", "auc_high"), model["auc_ci"]))
                | {key: versus.get(key) for key in ("auc_difference", "p")}
                | {key: model[key] for key in ("brier", *_RATES)}
            )
        return pd.DataFrame(rows).set_index("model").astype(float).reset_index()

    def save_report(self, path: str | PathLike[str], inputs: Sequence[Any] = ()) -> None:
        """Write one offline HTML page with the figures. It never replaces one of `inputs`."""
        from ..report.evaluation import evaluation_page

        write_text(evaluation_page(self), path, inputs)

    def __repr__(self) -> str:
        rows = {}
        for name, model in self["models"].items():
            versus = wording.comparison(self, name, self["reference"])
            rows[name] = {
                "AUC": number(model["auc"]),
                "95% interval": interval(model["auc_ci"]),
                f"vs {self['reference']}": number(versus["auc_difference"], "+.3f")
                if versus
                else "",
                "p": p_value(versus["p"]) if versus else "",
                "Brier": number(model["brier"]),
                "sens.": number(model["sensitivity"], ".0%"),
                "spec.": number(model["specificity"], ".0%"),
            }
        opening = (
            f"Outcome: {self['outcome']}. {wording.sample(self)}, tested on {wording.design(self)}."
            f" {wording.accounting(self)}"
        )
        closing = [wording.verdict(self), wording.history_verdict(self), *self._asked_for()]
        blocks = [textwrap.fill(opening, 88), pd.DataFrame(rows).T.to_string()]
        return "\n\n".join(blocks + [textwrap.fill(text, 88) for text in closing if text])

    def _asked_for(self) -> Iterator[str]:
        name, plan = self["primary"], self["design"]
        model = self["models"][name]
        if kept := model.get("reject"):
            yield (
                f"With --reject {kept['reject']:g}, {name} decided {kept['coverage']:.0%} of "
                f"visits, with accuracy {number(kept['accuracy'], '.0%')}."
            )
        if plan["prevalence"] is not None:
            after = {key: number(value, ".1%") for key, value in model["post_test"].items()}
            yield (
                f"At a prevalence of {after['prevalence']}, the risk is {after['positive']} after "
                f"a positive result and {after['negative']} after a negative one. A trial of "
                f"positives only could be {after['saving']} smaller."
            )
        if not plan["nested"]:
            return
        for versus in self["comparisons"]:
            test = versus["fold_tests"]["balanced_accuracy"]
            yield (
                f"Calibrated t test, {versus['model']} against {versus['versus']}: balanced "
                f"accuracy {number(test['difference'], '+.3f')}, p {p_value(test['p'])}."
            )
