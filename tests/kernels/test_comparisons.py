"""The kernels of switching, totals, tabled norms, change and vector relatedness."""

import math
from itertools import combinations, pairwise, product
from statistics import NormalDist, mean

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pyfluency_kernels import declarations as at
from pyfluency_kernels.cautions import NOT_GIVEN, OTHER_LANGUAGE, OVERRAN
from pyfluency_kernels.change import Change, judge_changes
from pyfluency_kernels.measures.semantic import vector_relatedness
from pyfluency_kernels.measures.switching import switching_accuracy
from pyfluency_kernels.norms import Norms, standings
from pyfluency_kernels.parts import carve
from pyfluency_kernels.similarity import Similarity
from pyfluency_kernels.totals import finish_totals, letter_set
from pyfluency_kernels.words import Words

NO_TEXT = np.zeros(0, np.uint8)


@given(st.lists(st.tuples(st.integers(-1, 2), st.integers(0, 3)), max_size=9))
def test_switching_accuracy_is_the_most_that_any_reading_gives(said):
    words = carve(np.zeros(4096, np.uint8), 0, Words, 16)
    for i, (entry, status) in enumerate(said):
        words.entry[i], words.status[i] = entry, status
    readings = product(*(["A", "B", "AB", "AB"][entry] for entry, status in said if status == 0))
    expected = max(sum(a != b for a, b in pairwise(reading)) for reading in readings)
    assert switching_accuracy(np.array([1, 2, 3], np.uint8), words, len(said)) == expected


@given(
    st.sets(st.sampled_from("fascl"), min_size=1),
    st.sets(st.sampled_from("fascl")),
    st.sampled_from([0, OVERRAN, OTHER_LANGUAGE, NOT_GIVEN]),
)
def test_a_total_is_kept_if_its_letters_are_whole_and_readable(own, others, caution):
    forms = [own | others] * (len(own) > 1) + [{*"fas"}, {*"cfl"}] + [{*"fl"}] * ("c" not in others)
    total, found = np.array([[30.0, 2.5]]), np.array([caution], np.int32)
    places, letters = (
        np.array([at.N_CORRECT, at.CLUSTER_SIZE], np.int32),
        np.array([letter_set(own)]),
    )
    finish_totals(total, places, at.N_MEASURES, letters, letter_set(own | others), found)
    expected = 30 if own in forms and caution in (0, OVERRAN) else math.nan
    assert total[0] == approx([expected, math.nan], nan_ok=True)
    assert found[0] == caution | NOT_GIVEN * (own not in forms)


@given(st.integers(0, 40), st.floats(10, 70), st.floats(0, 15))
def test_a_tabled_percentile_is_interpolated_and_has_normal_tails(count, age, education):
    normal, cell = NormalDist(), np.array([20, 59, 0, 12, 19.5, 4, 14, 20, 24], float)
    terms, end = np.zeros(3), normal.inv_cdf(0.9)
    norms = Norms(NO_TEXT, 0.0, terms, terms, terms, 1.0, 60.0, cell, np.array([10.0, 50, 90]), end)
    out = np.empty((4, 1))
    standings(
        norms, np.array([count], float), np.array([[age, 0, education]]), np.array([60.0]), out
    )
    percentile = np.interp(count, [14, 20, 24], [10, 50, 90])
    if not 14 <= count <= 24:
        percentile = 100 * normal.cdf(
            (count - 14) / 4 - end if count < 14 else (count - 24) / 4 + end
        )
    inside = 20 <= int(age) <= 59 and int(education) <= 12
    expected = [(count - 19.5) / 4, percentile] if inside else [math.nan] * 2
    assert out[:2, 0] == approx(expected, nan_ok=True)


@given(st.integers(0, 40), st.integers(0, 40), st.integers(1, 6), st.none() | st.floats(0.1, 9))
def test_change_is_the_residual_over_its_deviation(count, first, retests, years):
    undated, dated = np.array(
        [[2, 0.6, 0, 0.2, -0.1, 0.1, 0.02], [2, 0.5, -0.1, 0.1, 0, 0.2, 0.05]]
    )
    out, days = np.empty((4, 1)), math.nan if years is None else years * 365.25
    tests = np.array([[count], [60], [first], [retests], [days]], float)
    judge_changes(Change(NO_TEXT, 60.0, 4.0, 1.0, 3.0, undated, dated), tests, out)
    now, then, k = (count + 0.375) ** 0.5, (first + 0.375) ** 0.5, min(retests, 4)
    if years is None:
        z = (now - (2 + 0.6 * then + 0.2 * (1 - 1 / k) - 0.1 * k)) / (0.1 + 0.02 * k) ** 0.5
    else:
        t = np.clip(years, 1, 3) if 0.5 <= years <= 6 else math.nan
        z = (now - (2 + 0.5 * then - 0.1 * t + 0.1 * (1 - 1 / k))) / (0.2 + 0.05 * t) ** 0.5
    flag = math.nan if math.isnan(z) else float(NormalDist().cdf(z) < 0.05)
    assert out[:2, 0] == approx([z, flag], nan_ok=True)
    assert math.isnan(z) or (count < out[3, 0]) == flag


@given(st.lists(st.integers(0, 7), unique=True))
def test_vector_relatedness_is_the_mean_cosine_of_the_known_pairs(entries):
    vectors = np.random.default_rng(0).integers(1, 100, (6, 4)).astype(np.int16)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    scales = (1 / np.linalg.norm(vectors, axis=1)).astype(np.float32)
    scores, meaning = (
        np.full(at.N_MEASURES, np.nan),
        Similarity(0, NO_TEXT, 4, vectors.ravel(), scales, 1.0),
    )
    vector_relatedness(meaning, np.array(entries, np.int32), len(entries), scores)
    for place, pairs in (
        (at.CUMULATIVE_RELATEDNESS, combinations(entries, 2)),
        (at.SEQUENTIAL_RELATEDNESS, pairwise(entries)),
    ):
        cosines = [units[a] @ units[b] for a, b in pairs if max(a, b) < 6]
        assert scores[place] == approx(mean(cosines or [math.nan]), nan_ok=True, rel=1e-5)
