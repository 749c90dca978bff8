"""Joshi's model: features by KL divergence, principal components, and nearest neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.decomposition import PCA

from pyfluency_kernels.arrays import F64, I64, U64
from pyfluency_kernels.predict.battery import Battery
from pyfluency_kernels.predict.neighbours import MAX_RESAMPLES, Neighbours

from ...core.errors import InputError
from ...stats.logistic import Folds
from ...stats.roc import auc
from .base import BatteryClassifier, Examples, Packed, Scaling, content_order, draw_rows
from .selection import kl_divergences

MAP_STEPS = 24
SEARCH_ROWS = 600  # of each class: enough to compare settings by AUC


def balanced_resamples(y: I64, n_resamples: int, random: np.random.Generator) -> U64:
    """Per row, a bit for each resample that holds it: the smaller class, and as many others."""
    bits, classes = np.zeros(len(y), np.uint64), [np.flatnonzero(y == c) for c in (0, 1)]
    size = min(map(len, classes))
    for r in range(n_resamples):
        for rows in classes:
            bits[random.choice(rows, size, replace=False)] |= np.uint64(1 << r)
    return bits


class NeighboursClassifier(BatteryClassifier):
    """Nearest neighbours on the principal components of the most divergent features.

    Parameters
    ----------
    n_neighbors : the k to use, or those among which inner folds choose by AUC.
    share : the share of the features to keep by KL divergence, never fewer than `n_components`,
        or the shares among which inner folds choose. Joshi kept 0.3.
    n_components : the dimensions of the map.
    n_resamples : how many class-balanced samples vote, at most 64.
    prevalence : the share of cases where the model will be used; by default the training rows'.
    n_folds : inner folds, split by `groups`.
    """

    def __init__(
        self,
        n_neighbors: int | Sequence[int] = (1, 3, 5, 7, 9, 13, 19, 29, 45, 71, 121),
        share: float | Sequence[float] = (0.03, 0.1, 0.3, 0.6),
        n_components: int = 2,
        n_resamples: int = 25,
        prevalence: float | None = None,
        n_folds: int = 5,
        random_state: Any = 0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.share = share
        self.n_components = n_components
        self.n_resamples = n_resamples
        self.prevalence = prevalence
        self.n_folds = n_folds
        self.random_state = random_state

    def _map(self, sample: Examples, count: int, seed: int) -> tuple[Battery, F64, F64]:
        """The part with k = 1, and its inputs' divergences and components' shares of variance."""
        scaling = Scaling.fit(sample.X)
        divergences = kl_divergences(sample.X[:, scaling.columns], sample.y)
        kept = np.argsort(-divergences, kind="stable")[:count]
        scaling = scaling.take(kept)
        Z = scaling.standardize(sample.X)
        bits = balanced_resamples(sample.y, self.n_resamples, np.random.default_rng(seed))
        pooled = np.repeat(Z, np.bitwise_count(bits), axis=0)
        with np.errstate(invalid="ignore"):
            pca = PCA(min(self.n_components, *Z.shape), svd_solver="covariance_eigh").fit(pooled)
        # Not a matrix product, whose rounding could part rows that are the same.
        points = np.einsum("ri,ci->rc", Z, pca.components_).astype(np.float32)
        rows = content_order(np.column_stack([sample.y, points]))
        rows = rows[bits[rows] > 0]
        stored = points[rows], sample.y[rows].astype(np.uint8), bits[rows]
        knn = Neighbours(pca.n_components_, 1, self.n_resamples, pca.components_, *stored)
        return scaling.battery(knn), divergences[kept], pca.explained_variance_ratio_

    def _fit(self, sample: Examples, folds: Folds, seed: int) -> tuple[Battery, F64]:
        ks, shares = np.unique(self.n_neighbors), np.unique(self.share)
        if not 0 < self.n_resamples <= MAX_RESAMPLES:
            raise InputError(f"n_resamples must be 1 to {MAX_RESAMPLES}, not {self.n_resamples}.")
        if ks[0] < 1 or self.n_components < 1 or not 0 < shares[0] <= shares[-1] <= 1:
            raise InputError("n_neighbors and n_components must be 1 or more, and share in (0, 1].")
        # Beyond the size of the smaller class, even a perfect neighbourhood would be mixed.
        fewest = min(np.bincount(sample.y[train]).min() for train, _ in folds)
        ks = ks[ks <= fewest] if ks[0] <= fewest else np.array([fewest])
        counts = np.rint(shares * self.n_features_in_).astype(int)
        counts = np.unique(np.maximum(counts, self.n_components))

        def held_out(count: int, ks: Any, judged: I64) -> F64:
            scores = np.empty((len(ks), len(sample.y)))
            for train, test in folds:
                battery = self._map(sample.take(train), count, seed)[0]
                rows = np.intersect1d(test, judged)
                for row, k in zip(scores, ks):
                    row[rows] = Packed(_with_k(battery, k)).run(sample.X[rows])
            return scores[:, judged]

        judged = draw_rows(sample.y, [SEARCH_ROWS] * 2, seed)
        sweeps = [held_out(count, ks, judged) for count in counts]
        aucs = np.array([[auc(sample.y[judged], row) for row in rows] for rows in sweeps])
        i, j = np.argwhere(aucs == aucs.max())[-1]
        self.k_, self.k_sweep_ = int(ks[j]), dict(zip(ks.tolist(), aucs[i].tolist()))
        battery, self.divergences_, self.explained_ = self._map(sample, counts[i], seed)
        (scores,) = held_out(counts[i], [self.k_], np.arange(len(sample.y)))
        return _with_k(battery, self.k_), scores

    def _describe(self) -> dict[str, Any]:
        knn = self.part_.classifier
        details = {
            "k": self.k_,
            "k_sweep": {str(k): area for k, area in self.k_sweep_.items()},
            "divergences": dict(zip(self._names(self.part_.columns), self.divergences_.tolist())),
            "stored_rows": len(knn.cases),
        }
        return details | ({"pca_map": self._risk_map()} if knn.n_components == 2 else {})

    def _risk_map(self) -> dict[str, Any]:
        """Risk on a grid over the two components, which shows the map without showing anyone."""
        knn = self.part_.classifier
        lows, highs = np.floor(knn.points.min(axis=0)), np.ceil(knn.points.max(axis=0))
        x, y = np.linspace(lows, highs, MAP_STEPS, dtype=np.float64).T
        plane = Scaling(2, np.arange(2), lows, highs, np.zeros(2), np.ones(2))
        battery = plane.battery(knn._replace(axes=np.eye(2)))
        battery = battery._replace(slope=self.part_.slope, intercept=self.part_.intercept)
        risk = expit(Packed(battery).run(np.dstack(np.meshgrid(x, y)).reshape(-1, 2)))
        return {
            "x": x.round(3).tolist(),
            "y": y.round(3).tolist(),
            "risk": risk.reshape(MAP_STEPS, -1).round(3).tolist(),
            "cases": knn.points[knn.cases == 1].mean(axis=0).tolist(),
            "controls": knn.points[knn.cases == 0].mean(axis=0).tolist(),
            "explained": self.explained_.tolist(),
        }


def _with_k(battery: Battery, k: int) -> Battery:
    return battery._replace(classifier=battery.classifier._replace(k=int(k)))
