"""The sparse ICA fit against scikit-learn's FastICA on the dense matrix, on one thread.

    python -m benchmarks.ica

Words are taken as typed: the first 20 different ones of each of the study's first 300 lists.
"""

import tracemalloc
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import FastICA
from threadpoolctl import threadpool_limits

import pyfluency as pf
from pyfluency.learn.ica import fit_projection, project_lists
from pyfluency_kernels.words import Words

from .timing import cost, cpu_seconds
from .workload import study_file

N_COMPONENTS, N_WORDS, N_LISTS = 20, 20, 300


def read_lists() -> list[np.ndarray]:
    lists = pf.read(study_file(), "animals").responses[:N_LISTS]
    entries = lists.flatten().dictionary_encode().indices.to_numpy()
    return [pd.unique(own)[:N_WORDS] for own in np.split(entries, lists.offsets.to_numpy()[1:-1])]


def as_words(lists: list[np.ndarray]) -> Words:
    lengths = np.array([len(words) for words in lists])
    positions = np.concatenate([np.arange(length, dtype=np.int32) for length in lengths])
    return np.r_[0, lengths.cumsum()], np.concatenate(lists, dtype=np.int32), positions, lengths


def dense_scores(lists: list[np.ndarray]) -> np.ndarray:
    vocabulary = np.unique(np.concatenate(lists))
    matrix = np.zeros((len(vocabulary) * (len(vocabulary) - 1) // 2, len(lists)))
    for column, words in zip(matrix.T, lists):
        first, second = np.triu_indices(len(words), 1)
        low, high = np.sort(np.searchsorted(vocabulary, [words[first], words[second]]), axis=0)
        column[high * (high - 1) // 2 + low] = 1 - (second - first) / len(words)
    print(f"dense matrix: {matrix.shape[0]:,} pairs by {matrix.shape[1]:,} lists")
    return matrix.T @ FastICA(N_COMPONENTS, random_state=0).fit_transform(matrix)


def measure(work: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, its CPU seconds and the most megabytes that it allocated."""
    results = []
    tracemalloc.start()
    seconds, peak = cost(lambda: results.append(work())).cpu, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return results[0], seconds, peak / 1e6


def main() -> None:
    lists = read_lists()
    words, many = as_words(lists), as_words(lists * 100)
    ours = project_lists(fit_projection(words, N_COMPONENTS), words)
    projection, seconds, memory = measure(lambda: fit_projection(words, N_COMPONENTS))
    theirs, dense_seconds, dense_memory = measure(lambda: dense_scores(lists))
    print(f"sparse fit: {seconds:.2f} s, {memory:.0f} MB")
    print(f"dense fit: {dense_seconds:.2f} s, {dense_memory:.0f} MB")
    print(f"ratios: {dense_seconds / seconds:.0f} in time, {dense_memory / memory:.0f} in memory")

    gaps = [np.abs(ours[:, :, None] - sign * theirs[:, None]).max(axis=0) for sign in (1, -1)]
    gap = np.min(gaps, axis=(0, 2)).max() / np.abs(theirs).max()
    print(f"largest difference between their scores: {gap:.1g} of the largest score")
    (seconds,) = cpu_seconds(lambda: project_lists(projection, many))
    print(f"projection: {seconds / len(many[3]) * 1e6:.2f} µs a list")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
