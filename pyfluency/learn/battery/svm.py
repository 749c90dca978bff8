"""Orimaye's model: multiple imputation, a battery chosen by factor analysis, and a radial SVM."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from pyfluency_kernels.arrays import F64, I64
from pyfluency_kernels.predict.battery import Battery
from pyfluency_kernels.predict.svm import SupportVectors

from ...core.errors import InputError
from ...stats.imputation import fit_normal, multiple_imputation, pool_means
from ...stats.logistic import Folds
from ...stats.roc import auc
from .base import BatteryClassifier, Examples, Packed, Scaling, content_order, draw_rows
from .items import BATTERIES, ItemAnalysis, analyse_items
from .sources import Sources, resolve_sources

INNER_IMPUTATIONS = 2
SEARCH_ROWS = 500  # a fit's time grows with the square of its rows, and the search makes a hundred
COPIED_ROWS = 5000  # beyond this many rows, fewer imputed copies are fitted


class Setting(NamedTuple):
    battery: str
    cost: float = 1.0
    gamma: float = 1.0  # times 1 / inputs


class Imputed(NamedTuple):
    """One training set, standardized, with its imputed copies [copy, row, column]."""

    sample: Examples
    scaling: Scaling
    missing: Any
    copies: F64
    covariance: F64
    items: ItemAnalysis

    def fit(self, setting: Setting, rows: I64 | None = None) -> Battery:
        """Fit the first copy of `rows`, or else every copy of every row.

        A row's copies share its weight, so imputing adds no evidence. A complete row goes in once.
        """
        inputs = self.items.batteries[setting.battery]
        if rows is None:
            gaps, n = self.missing[:, inputs].any(axis=1), len(self.missing)
            room = max(COPIED_ROWS - n, 0) // max(gaps.sum(), 1)
            counts = np.where(gaps, min(len(self.copies), 1 + room), 1)
            copy, rows = np.nonzero(np.arange(len(self.copies))[:, None] < counts)
            # The best cost for each row falls as rows are added to those that the search saw.
            weights = min(1.0, (SEARCH_ROWS / n) ** 0.5) / counts[rows]
        else:
            copy, weights = np.zeros_like(rows), np.ones(len(rows))
        Z, gamma = self.copies[copy, rows][:, inputs], setting.gamma / len(inputs)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            svc = SVC(C=setting.cost, gamma=gamma).fit(Z, self.sample.y[rows], weights)
        order = content_order(svc.support_vectors_)
        vectors = svc.support_vectors_[order].T.astype(np.float32)
        svm = SupportVectors(gamma, svc.intercept_[0], svc.dual_coef_[0, order], vectors)
        precision = np.linalg.inv(self.covariance[np.ix_(inputs, inputs)])
        return self.scaling.take(inputs).battery(svm, precision)

    def search_rows(self, seed: int) -> I64:
        """At most about SEARCH_ROWS rows, with the classes in proportion."""
        y = self.sample.y
        return draw_rows(y, SEARCH_ROWS * np.bincount(y) // len(y) + 1, seed)


class SVMClassifier(BatteryClassifier):
    """A radial support vector machine on the battery that inner folds prefer.

    Parameters
    ----------
    battery : one of `items.BATTERIES`; by default inner folds choose by AUC.
    sources : as for `PMKLClassifier`. The source "covariates" and all two-valued columns
        are covariates, which stay out of the factor analysis. The rest are items.
    n_factors : by default read from each class's scree.
    n_imputations : copies of the training rows that have missing cells.
    costs, gammas : the grid that inner folds search. Gamma is divided by the number of inputs.
    prevalence : the share of cases where the model will be used; by default the training rows'.
    n_folds : inner folds, split by `groups` before anything is imputed.
    """

    def __init__(
        self,
        battery: str | None = None,
        sources: Sources = None,
        n_factors: int | None = None,
        n_imputations: int = 10,
        costs: Sequence[float] = (0.1, 1.0, 10.0, 100.0),
        gammas: Sequence[float] = (0.03, 0.2, 1.0, 4.0),
        prevalence: float | None = None,
        n_folds: int = 5,
        random_state: Any = 0,
    ) -> None:
        self.battery = battery
        self.sources = sources
        self.n_factors = n_factors
        self.n_imputations = n_imputations
        self.costs = costs
        self.gammas = gammas
        self.prevalence = prevalence
        self.n_folds = n_folds
        self.random_state = random_state

    def _impute(self, sample: Examples, n_imputations: int, seed: int) -> Imputed:
        scaling = Scaling.fit(sample.X)
        Z = scaling.standardize(sample.X, fill=np.nan)
        Z[:, scaling.lows == scaling.highs] = 0
        missing, lows, highs = np.isnan(Z), np.fmin.reduce(Z), np.fmax.reduce(Z)
        copies = multiple_imputation(Z, n_imputations if missing.any() else 1, sample.person, seed)
        named = resolve_sources(self.sources, self._names()).get("covariates", np.empty(0))
        two_valued = ((lows == Z) | (highs == Z) | missing).all(axis=0)
        is_covariate = two_valued | np.isin(scaling.columns, named)
        names = self._names(scaling.columns)
        items = analyse_items(copies, sample.y, is_covariate, names, self.n_factors)
        return Imputed(sample, scaling, missing, copies, fit_normal(Z).covariance, items)

    def _fit(self, sample: Examples, folds: Folds, seed: int) -> tuple[Battery, F64]:
        if self.battery not in (None, *BATTERIES):
            raise InputError(f'No battery is called "{self.battery}". Use: {", ".join(BATTERIES)}.')
        if self.n_imputations < 2:
            raise InputError(f"n_imputations must be 2 or more, not {self.n_imputations}.")
        whole = self._impute(sample, self.n_imputations, seed)
        inner = [self._impute(sample.take(train), INNER_IMPUTATIONS, seed) for train, _ in folds]
        searched = [imputed.search_rows(seed) for imputed in inner]

        def held_out(setting: Setting, search: bool = True) -> F64:
            scores = np.empty(len(sample.y))
            for imputed, rows, (_, test) in zip(inner, searched, folds):
                battery = imputed.fit(setting, rows if search else None)
                scores[test] = Packed(battery).run(sample.X[test])
            return scores

        # Batteries that come to the same columns are tried once, under the plainest name.
        distinct: dict[bytes, str] = {}
        for name in [self.battery] if self.battery else sorted(BATTERIES, key=len):
            distinct.setdefault(whole.items.batteries[name].tobytes(), name)
        aucs = {name: auc(sample.y, held_out(Setting(name))) for name in distinct.values()}
        battery = max(aucs, key=aucs.__getitem__)
        grid = [Setting(battery, *pair) for pair in product(self.costs, self.gammas)]
        best = max(grid, key=lambda setting: auc(sample.y, held_out(setting)))
        part = whole.fit(best)
        self.battery_, self.cost_, self.gamma_ = battery, best.cost, part.classifier.gamma
        self.factors_ = dict(zip(self.classes_.tolist(), whole.items.factors))
        self.batteries_ = [self._battery_row(whole, name, area) for name, area in aucs.items()]
        self.imputation_ = self._imputation_rows(whole)
        return part, held_out(best, search=False)

    def _battery_row(self, whole: Imputed, name: str, area: float) -> dict[str, Any]:
        batteries = whole.items.batteries
        alphas = whole.items.alphas(batteries[name.removesuffix(" and covariates")])
        controls, cases = (None if np.isnan(alpha) else alpha for alpha in alphas)
        row = {"battery": name, "features": len(batteries[name])}
        return row | {"alpha_cases": cases, "alpha_controls": controls, "auc": area}

    def _imputation_rows(self, whole: Imputed) -> list[dict[str, Any]]:
        if not len(gaps := np.flatnonzero(whole.missing.any(axis=0))):
            return []
        pooled = pool_means(whole.copies[:, :, gaps], whole.sample.person)
        names = self._names(whole.scaling.columns[gaps])
        shares = whole.missing[:, gaps].mean(axis=0)
        rows = zip(names, shares.tolist(), pooled.fmi.tolist(), pooled.efficiency.tolist())
        return [dict(zip(("variable", "missing", "fmi", "efficiency"), row)) for row in rows]

    def _describe(self) -> dict[str, Any]:
        details = {
            "battery": self.battery_,
            "cost": self.cost_,
            "gamma": self.gamma_,
            "batteries": self.batteries_,
            "imputation": self.imputation_,
            "stored_rows": len(self.part_.classifier.weights),
        }
        for prefix, factors in zip(("control_", ""), self.factors_.values()):
            values = factors.loadings.round(4).tolist()
            details[f"{prefix}loadings"] = {"variables": factors.variables, "values": values}
            details[f"{prefix}scree"] = factors.scree.round(4).tolist()
        return details
