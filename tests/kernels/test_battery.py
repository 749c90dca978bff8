"""The battery kernels against naive twins, and their validation."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from pyfluency.learn.battery.base import Packed
from pyfluency.learn.battery.selection import jmi_order
from pyfluency_kernels.container import pack, root_index
from pyfluency_kernels.parts import open_part
from pyfluency_kernels.predict.battery import Battery, battery_rows, valid_battery
from pyfluency_kernels.predict.neighbours import Neighbours
from pyfluency_kernels.predict.pmkl import MultipleKernels
from pyfluency_kernels.predict.svm import SupportVectors

randoms = st.integers(0, 2**32 - 1).map(np.random.default_rng)
WIDTH = 4


def around(scorer, **changes):
    ones = np.ones(WIDTH)
    plain = Battery(WIDTH, np.arange(WIDTH), -9 * ones, 9 * ones, 0 * ones, ones, [], scorer, 1, 0)
    return plain._replace(**changes)


def log_odds(battery, x):
    return Packed(battery).run(np.array([x], float))[0]


def some_neighbours(random):
    """Small whole numbers, so that many points tie."""
    size, n_resamples = random.integers(1, 30), random.integers(1, 65)
    return Neighbours(
        2,
        random.integers(1, size + 1),
        n_resamples,
        random.integers(-1, 2, (2, WIDTH)),
        random.integers(-2, 3, (size, 2)),
        random.integers(0, 2, size),
        random.integers(0, 2**64, size, np.uint64),
    )


def some_svm(random):
    size = random.integers(1, 20)
    vectors = random.normal(size=(WIDTH, size)).astype(np.float32)
    return SupportVectors(
        random.uniform(0.01, 2), random.normal(), random.normal(size=size), vectors
    )


def some_pmkl(random):
    size, n = random.integers(1, 12), random.integers(1, 5)
    starts = random.integers(0, WIDTH, n)
    return MultipleKernels(
        random.integers(0, 3, n),
        starts,
        random.integers(starts + 1, WIDTH + 1),
        random.uniform(0.1, 1, n),
        random.dirichlet(np.ones(n)),
        random.normal(size=(WIDTH, size)).astype(np.float32),
        random.normal(size=size + 1),
        random.normal(size=(size + 1) * (size + 2) // 2).astype(np.float32),
    )


def naive_neighbours(knn, z):
    distances = ((knn.points - knn.axes @ z) ** 2).sum(axis=1)
    cases = places = 0
    for r in range(knn.n_resamples):
        drawn = [i for i, bits in enumerate(knn.resamples.tolist()) if bits >> r & 1]
        for i in drawn:
            nearer = sum(distances[drawn] < distances[i])
            share = np.clip((knn.k - nearer) / sum(distances[drawn] == distances[i]), 0, 1)
            cases, places = cases + share * knn.cases[i], places + share
    return math.log((cases / knn.n_resamples + 0.5) / ((places - cases) / knn.n_resamples + 0.5))


def naive_svm(svm, z):
    terms = zip(svm.weights, svm.vectors.T)
    return svm.offset + sum(w * math.exp(-svm.gamma * sum((z - v) ** 2)) for w, v in terms)


def naive_pmkl(pmkl, z):
    def one(kind, a, u, v):
        linear = (1 + a * u @ v) / math.sqrt((1 + a * u @ u) * (1 + a * v @ v))
        return [linear, linear**2, math.exp(-a * sum((u - v) ** 2))][kind]

    kernels = list(zip(*pmkl[:5]))
    k = [
        sum(share * one(kind, a, z[i:j], b[i:j]) for kind, i, j, a, share in kernels)
        for b in pmkl.basis.T.astype(float)
    ] + [1]
    transposed = np.zeros((len(k), len(k)))
    transposed[np.triu_indices(len(k))] = pmkl.spread
    mean, variance = pmkl.weights @ k, 1 + k @ transposed @ transposed.T @ k
    return (mean - -mean) / math.sqrt(variance + variance)


SCORERS = [(some_neighbours, naive_neighbours), (some_svm, naive_svm), (some_pmkl, naive_pmkl)]


@pytest.mark.parametrize(("make", "twin"), SCORERS)
@given(randoms)
def test_a_scorer_follows_its_formula_within_its_scratch(make, twin, random):
    scorer, z = make(random), random.integers(-2, 3, WIDTH).astype(float)
    packed, out = Packed(around(scorer, slope=2.0, intercept=-1.0)), np.empty(1)
    work = np.full(packed.n_work + 64, np.nan)
    battery_rows(packed.model, packed.index, z, work[: packed.n_work], out)
    assert out[0] == pytest.approx(2 * twin(scorer, z) - 1, abs=1e-9)
    assert np.isnan(work[packed.n_work :]).all()


@given(randoms)
def test_missing_inputs_take_their_conditional_mean(random):
    svm, z, gone = some_svm(random), random.normal(size=WIDTH), random.random(WIDTH) < 0.5
    covariance = np.cov(random.normal(size=(WIDTH, 12)))
    filled = z.copy()
    filled[gone] = covariance[gone][:, ~gone] @ np.linalg.solve(
        covariance[~gone][:, ~gone], z[~gone]
    )
    x = np.where(gone, np.nan, z)
    battery = around(svm, precision=np.linalg.inv(covariance))
    assert log_odds(battery, x) == pytest.approx(naive_svm(svm, filled))
    assert log_odds(around(svm), x) == pytest.approx(naive_svm(svm, np.nan_to_num(x)))


def test_inputs_are_picked_clipped_and_standardized():
    svm = some_svm(np.random.default_rng(0))
    battery = around(svm, n_features=5, columns=[4, 0, 2, 1], means=[1] * 4, scales=[4] * 4)
    z = (np.array([3, 9, 0, -9]) - 1) / 4
    assert log_odds(battery, [np.inf, -50, 0, np.nan, 3]) == pytest.approx(naive_svm(svm, z))


def is_valid(battery):
    model = pack(battery)
    return valid_battery(model, open_part(model, root_index(model), Battery))


@pytest.mark.parametrize("make", [some_neighbours, some_svm, some_pmkl])
def test_every_array_must_have_its_length(make):
    scorer = make(np.random.default_rng(1))
    battery = around(scorer, precision=np.eye(WIDTH))
    assert is_valid(battery)
    for part, rebuild in ((battery, lambda changed: changed), (scorer, around)):
        for field, value in part._asdict().items():
            if isinstance(value, np.ndarray):
                assert not is_valid(rebuild(part._replace(**{field: value.ravel()[1:]}))), field


@pytest.mark.parametrize(
    ("make", "inner", "outer"),
    [
        (some_neighbours, {"n_components": 0}, {}),
        (some_neighbours, {"n_components": 2**62}, {}),
        (some_neighbours, {"n_resamples": 65}, {}),
        (some_neighbours, {"k": 0}, {}),
        (some_svm, {"gamma": np.nan}, {}),
        (some_svm, {}, {"n_features": WIDTH - 1}),
        (some_svm, {}, {"columns": [0, 1, 2, -1]}),
        (some_svm, {}, {"scales": [1, 1, 1, 0]}),
        (some_svm, {}, {"classifier": None}),
        (some_pmkl, {"kinds": [0], "starts": [0], "stops": [5], "scales": [1], "shares": [1]}, {}),
    ],
)
def test_values_out_of_range_are_refused(make, inner, outer):
    scorer = make(np.random.default_rng(1))._replace(**inner)
    assert not is_valid(around(scorer)._replace(**outer))


def test_each_feature_that_jmi_selects_has_the_most_joint_information():
    for random in map(np.random.default_rng, range(12)):
        bins = random.integers(0, random.integers(2, 6), (7, 60), np.uint8)
        y = random.integers(0, random.integers(2, 4), 60)
        order = jmi_order(bins, y, 9).tolist()
        assert sorted(order) == list(range(7))
        for step, feature in enumerate(order):
            partners = bins[order[:step]] if step else [0]
            merits = {
                f: sum(mutual_info_score(y, bins[f] * 10 + partner) for partner in partners)
                for f in order[step:]
            }
            assert merits[feature] == pytest.approx(max(merits.values()))
