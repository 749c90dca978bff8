"""A test-battery learner: from a row of features, some missing, to a calibrated risk."""

import math
from typing import NamedTuple

from ..arrays import F64, I32, U8
from ..jit import entry, kernel
from ..parts import Link, is_part, open_part, part
from .neighbours import Neighbours, neighbours_inputs, neighbours_score, neighbours_work
from .pmkl import MultipleKernels, pmkl_inputs, pmkl_score, pmkl_work
from .svm import SupportVectors, svm_inputs, svm_score, svm_work


@part("BATT")
class Battery(NamedTuple):
    """The features that a classifier takes as inputs, their preparation, and its calibration."""

    n_features: int
    columns: I32
    lows: F64
    highs: F64
    means: F64
    scales: F64
    precision: F64  # [input x input], or empty where a missing input takes its mean
    classifier: Link
    slope: float
    intercept: float


@kernel
def impute(precision: F64, z: F64, work: F64) -> None:
    """Replace NaN by its mean given the rest, under a normal of mean 0 and this precision P.

    That solves P[missing, missing] z[missing] = -P[missing, seen] z[seen], by elimination.
    """
    n, n_missing = len(z), 0
    missing, system = work[:n], work[n:]
    for i in range(n):
        if math.isnan(z[i]):
            missing[n_missing], z[i] = i, 0.0
            n_missing += 1
    if len(precision) == 0:
        return
    width = n_missing + 1
    for a in range(n_missing):
        row, total = int(missing[a]) * n, 0.0
        for i in range(n):
            total -= precision[row + i] * z[i]
        for b in range(n_missing):
            system[a * width + b] = precision[row + int(missing[b])]
        system[a * width + n_missing] = total
    for a in range(n_missing):
        for b in range(a + 1, n_missing):
            ratio = system[b * width + a] / system[a * width + a]
            for c in range(a, width):
                system[b * width + c] -= ratio * system[a * width + c]
    for a in range(n_missing - 1, -1, -1):
        total = system[a * width + n_missing]
        for b in range(a + 1, n_missing):
            total -= system[a * width + b] * z[int(missing[b])]
        z[int(missing[a])] = total / system[a * width + a]


@kernel
def battery_work(model: U8, index: int) -> int:
    """The doubles of work that `battery_log_odds` needs."""
    battery = open_part(model, index, Battery)
    if is_part(model, battery.classifier, Neighbours):
        size = neighbours_work(open_part(model, battery.classifier, Neighbours))
    elif is_part(model, battery.classifier, SupportVectors):
        size = svm_work(open_part(model, battery.classifier, SupportVectors))
    else:
        size = pmkl_work(open_part(model, battery.classifier, MultipleKernels))
    return 3 * len(battery.columns) + len(battery.precision) + size


@kernel
def battery_log_odds(model: U8, index: int, x: F64, work: F64) -> float:
    """slope * score + intercept, where the classifier reads standardized, imputed inputs.

    A value beyond the training range counts as the end of that range: far from every training row
    a radial kernel falls to zero, and the most extreme patient would look average.
    """
    battery = open_part(model, index, Battery)
    n = len(battery.columns)
    z, rest = work[:n], work[n:]
    for i in range(n):
        value = x[battery.columns[i]]
        if value < battery.lows[i]:
            value = battery.lows[i]
        elif value > battery.highs[i]:
            value = battery.highs[i]
        z[i] = (value - battery.means[i]) / battery.scales[i]
    impute(battery.precision, z, rest)
    if is_part(model, battery.classifier, Neighbours):
        score = neighbours_score(open_part(model, battery.classifier, Neighbours), z, rest)
    elif is_part(model, battery.classifier, SupportVectors):
        score = svm_score(open_part(model, battery.classifier, SupportVectors), z, rest)
    else:
        score = pmkl_score(open_part(model, battery.classifier, MultipleKernels), z, rest)
    return battery.slope * score + battery.intercept


@entry
def battery_rows(model: U8, index: int, rows: F64, work: F64, out: F64) -> None:
    """The log odds of each of `rows` [row x feature]."""
    width = open_part(model, index, Battery).n_features
    for row in range(len(out)):
        out[row] = battery_log_odds(model, index, rows[row * width : (row + 1) * width], work)


@kernel
def classifier_inputs(model: U8, index: int) -> int:
    """The number of inputs of the classifier at `index`, or -1 if no valid classifier is there."""
    if is_part(model, index, Neighbours):
        return neighbours_inputs(open_part(model, index, Neighbours))
    if is_part(model, index, SupportVectors):
        return svm_inputs(open_part(model, index, SupportVectors))
    if is_part(model, index, MultipleKernels):
        return pmkl_inputs(open_part(model, index, MultipleKernels))
    return -1


@kernel
def valid_battery(model: U8, battery: Battery) -> bool:
    n = len(battery.columns)
    if not 0 < n < 1 << 20 or classifier_inputs(model, battery.classifier) != n:
        return False
    for values in (battery.lows, battery.highs, battery.means, battery.scales):
        if len(values) != n:
            return False
    if len(battery.precision) != 0 and len(battery.precision) != n * n:
        return False
    for i in range(n):
        if not 0 <= battery.columns[i] < battery.n_features or not battery.scales[i] > 0:
            return False
    return math.isfinite(battery.slope) and math.isfinite(battery.intercept)
