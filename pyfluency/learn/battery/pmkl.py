"""Korolev's model: features by joint mutual information, then multiple kernel learning."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

from pyfluency_kernels.arrays import F64, I64
from pyfluency_kernels.predict.battery import Battery
from pyfluency_kernels.predict.pmkl import GAUSSIAN, LINEAR, POLYNOMIAL, MultipleKernels

from ...core.errors import InputError
from ...stats.logistic import Folds
from .base import BatteryClassifier, Examples, Packed, Scaling, content_order, draw_rows
from .probit import PRIORS, Posterior, class_probabilities, fit_probit
from .selection import equal_count_bins, jmi_order
from .sources import Sources, resolve_sources

KINDS = {"linear": LINEAR, "polynomial": POLYNOMIAL, "gaussian": GAUSSIAN}
CONCATENATED = "concatenated"


class Kernel(NamedTuple):
    """One kind of kernel over one source, whose inputs are `start` to `stop`."""

    source: str
    kind: str
    start: int
    stop: int

    @property
    def scale(self) -> float:
        width = self.stop - self.start
        return {"linear": 1.0, "polynomial": 1 / width, "gaussian": 0.5 / width}[self.kind]

    def matrix(self, basis: F64, Z: F64) -> F64:
        """[basis row, row], by the formulas of `pyfluency_kernels.predict.pmkl`."""
        basis, Z = basis[:, self.start : self.stop], Z[:, self.start : self.stop]
        products = (self.scale * basis) @ Z.T
        left, right = self.scale * (basis**2).sum(axis=1)[:, None], self.scale * (Z**2).sum(axis=1)
        if self.kind == "gaussian":
            return np.exp(2 * products - left - right)
        cosines = (1 + products) / np.sqrt(1 + left) / np.sqrt(1 + right)
        return cosines if self.kind == "linear" else cosines**2


class Machine(NamedTuple):
    """One fit, on a given set of features."""

    scaling: Scaling
    kernels: list[Kernel]
    basis: F64
    posterior: Posterior

    def battery(self) -> Battery:
        rows = [(KINDS[k.kind], k.start, k.stop, k.scale) for k in self.kernels]
        kinds, starts, stops, scales = map(np.array, zip(*rows))
        shares, (weights,), (spread,) = self.posterior
        columns = spread.T[~np.tri(len(spread), k=-1, dtype=bool)].astype(np.float32)
        basis = self.basis.T.astype(np.float32)
        pmkl = MultipleKernels(kinds, starts, stops, scales, shares, basis, weights, columns)
        return self.scaling.battery(pmkl)

    def outputs(self, X: F64) -> F64:
        """Each row's probit with two classes, or else its probabilities [row, class]."""
        if len(self.posterior.weights) == 1:
            return Packed(self.battery()).run(X)
        Z = self.scaling.standardize(X)
        matrices = np.array([kernel.matrix(self.basis, Z) for kernel in self.kernels])
        return class_probabilities(self.posterior, matrices)


def _judge(outputs: F64, y: I64) -> tuple[float, float]:
    """The mean log probability of the true class, and the balanced accuracy."""
    if outputs.ndim == 1:
        outputs = ndtr(np.column_stack([-outputs, outputs]))
    sizes = np.bincount(y)
    recalls = np.bincount(y, (outputs / sizes).argmax(axis=1) == y) / sizes
    return np.log(np.maximum(outputs[np.arange(len(y)), y], 1e-12)).mean(), float(recalls.mean())


class PMKLClassifier(BatteryClassifier):
    """Probabilistic multiple kernel learning (pMKL) over named data sources, for any classes.

    Parameters
    ----------
    sources : a name for each group of columns, given by number, name or pattern:
        {"mri": ["eTIV", "vol_*"]} or ["mri=eTIV,vol_*"]. Columns left over are the source "other".
    design : by default each source has its own kernels. "concatenated" gives all features one
        linear kernel, and the name of a source gives that source alone one linear kernel.
    kernels : any of "linear", "polynomial" and "gaussian", in place of the design's own.
    n_features : how many features to select, or the counts among which inner folds choose by
        log loss, or None for all.
    basis_per_class : the most training rows of each class that the model holds. All are fitted.
    prior : "sparse" or "dense", on the weights. By default it is dense when there are more than
        two classes and fewer than 30 rows to a class.
    n_iterations : rounds of variational updates.
    prevalence : the share of cases where the model will be used; by default the training rows'.
    n_folds : inner folds, split by `groups`.
    """

    def __init__(
        self,
        sources: Sources = None,
        design: str | None = None,
        kernels: Sequence[str] | None = None,
        n_features: int | Sequence[int] | None = (1, 2, 3, 5, 7, 10, 14, 19, 26, 36, 50),
        basis_per_class: int = 64,
        prior: str | None = None,
        n_iterations: int = 8,
        prevalence: float | None = None,
        n_folds: int = 5,
        random_state: Any = 0,
    ) -> None:
        self.sources = sources
        self.design = design
        self.kernels = kernels
        self.n_features = n_features
        self.basis_per_class = basis_per_class
        self.prior = prior
        self.n_iterations = n_iterations
        self.prevalence = prevalence
        self.n_folds = n_folds
        self.random_state = random_state

    def _plan(self, n_rows: int) -> None:
        """Check the parameters, and settle the sources, kinds of kernel and prior in use."""
        sources = resolve_sources(self.sources, self._names())
        if self.design == CONCATENATED:
            sources = {CONCATENATED: np.arange(self.n_features_in_)}
        elif self.design in sources:
            sources = {self.design: sources[self.design]}
        elif self.design is not None:
            raise InputError(
                f'No source is called "{self.design}". Name it with --sources, or use one of: '
                f"{', '.join([CONCATENATED, *sources])}."
            )
        kinds = self.kernels or (["linear"] if self.design else KINDS)
        self.sources_, self.kinds_ = sources, [kinds] if isinstance(kinds, str) else list(kinds)
        if unknown := set(self.kinds_) - set(KINDS):
            raise InputError(f'No kernel is called "{min(unknown)}". Use: {", ".join(KINDS)}.')
        thin = len(self.classes_) > 2 and n_rows < 30 * len(self.classes_)
        self.prior_ = self.prior or ("dense" if thin else "sparse")
        if self.prior_ not in PRIORS:
            raise InputError(f'No prior is called "{self.prior}". Use: {", ".join(PRIORS)}.')
        counts = [1] if self.n_features is None else np.ravel(self.n_features)
        if min(self.basis_per_class, self.n_iterations, *counts) < 1:
            raise InputError("n_features, basis_per_class and n_iterations must be 1 or more.")

    def _ranking(self, sample: Examples, count: int) -> Scaling:
        """The scaling of the first `count` features, best first."""
        offered = np.concatenate(list(self.sources_.values()))
        scaling = Scaling.fit(sample.X[:, offered])
        scaling = scaling._replace(n_features=sample.X.shape[1], columns=offered[scaling.columns])
        if self.n_features is None:
            return scaling
        # About eight people to each cell of the table of two features by class.
        people = len(np.unique(sample.person))
        n_bins = int(np.clip(np.sqrt(people / (8 * len(self.classes_))), 2, 10))
        bins = equal_count_bins(scaling.standardize(sample.X), n_bins)
        return scaling.take(jmi_order(bins, sample.y, count))

    def _machine(self, sample: Examples, ranking: Scaling, count: int, seed: int) -> Machine:
        inputs: list[int] = []
        kernels = []
        for source, columns in self.sources_.items():
            if own := np.flatnonzero(np.isin(ranking.columns[:count], columns)).tolist():
                start, stop = len(inputs), len(inputs) + len(own)
                kernels += [Kernel(source, kind, start, stop) for kind in self.kinds_]
                inputs += own
        scaling = ranking.take(np.array(inputs))
        Z = scaling.standardize(sample.X)
        n_classes = len(self.classes_)
        rows = draw_rows(sample.y, [self.basis_per_class] * n_classes, seed)
        basis = Z[rows][content_order(Z[rows])].astype(np.float32).astype(np.float64)
        matrices = np.array([kernel.matrix(basis, Z) for kernel in kernels])
        posterior = fit_probit(
            matrices, sample.y, n_classes, PRIORS[self.prior_], self.n_iterations
        )
        return Machine(scaling, kernels, basis, posterior)

    def _select(self, sample: Examples, folds: Folds | None, seed: int) -> tuple[Machine, F64]:
        """The final fit, and its held-out outputs if there are folds."""
        self._plan(len(sample.y))
        offered = sum(map(len, self.sources_.values()))
        counts = np.unique(
            np.minimum(offered if self.n_features is None else self.n_features, offered)
        )
        shape = (len(sample.y),) if len(self.classes_) == 2 else (len(sample.y), len(self.classes_))
        outputs, rankings, best = np.empty((len(counts), *shape)), [], 0
        for train, test in folds or ():
            training = sample.take(train)
            rankings.append(self._ranking(training, counts[-1]))
            for output, count in zip(outputs, counts):
                machine = self._machine(training, rankings[-1], count, seed)
                output[test] = machine.outputs(sample.X[test])
        self.count_sweep_: dict[int, float] = {}
        if folds:
            fits, accuracies = zip(*(_judge(output, sample.y) for output in outputs))
            best, self.count_sweep_ = int(np.argmax(fits)), dict(zip(counts.tolist(), accuracies))
        count = counts[best]
        machine = self._machine(sample, self._ranking(sample, count), count, seed)
        self.selected_ = self._names(machine.scaling.columns)
        times = Counter(self._names([c for ranking in rankings for c in ranking.columns[:count]]))
        self.selection_frequencies_ = {name: n / len(rankings) for name, n in times.most_common()}
        names = [f"{kernel.source}: {kernel.kind}" for kernel in machine.kernels]
        self.kernel_weights_ = dict(zip(names, machine.posterior.shares.tolist()))
        return machine, outputs[best]

    def _fit(self, sample: Examples, folds: Folds, seed: int) -> tuple[Battery, F64]:
        machine, scores = self._select(sample, folds, seed)
        return machine.battery(), scores

    def _fit_classes(self, sample: Examples, seed: int) -> None:
        if self.prevalence is not None:
            raise InputError("A prevalence needs an outcome of two classes. Leave it out.")
        folds = self._folds(sample, seed) if np.asarray(self.n_features).size > 1 else None
        self.machine_ = self._select(sample, folds, seed)[0]

    def _describe(self) -> dict[str, Any]:
        return {
            "kernel_weights": self.kernel_weights_,
            "selection_frequencies": self.selection_frequencies_,
            "count_sweep": {str(count): accuracy for count, accuracy in self.count_sweep_.items()},
            "stored_rows": len(self.part_.classifier.weights) - 1,
        }

    def predict_proba(self, X: Any) -> F64:
        """Probabilities [row, class]: calibrated for two classes, or else the posterior's own."""
        if len(getattr(self, "classes_", ())) > 2:
            return self.machine_.outputs(self._matrix(X))
        return super().predict_proba(X)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = True
        return tags
