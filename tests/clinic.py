"""Invented lists of known counts, and stable people who gain from practice."""

from functools import cache

import numpy as np
import pandas as pd

import pyfluency as pf


@cache
def members(task):
    """Words that all count when they are said together."""
    scorer = pf.Scorer(task)
    words = [word for word in scorer.entries()[:250] if word.isalpha() and len(word) > 3]
    return [each.response for each in scorer.score_list(words).words if each.status == "correct"]


def lists_of_counts(visits):
    """A row for each word, from a row for each list with its `task` and its `count`."""
    words = [members(task)[:count] or ["um"] for task, count in zip(visits.task, visits["count"])]
    return visits.drop(columns="count").assign(word=words).explode("word")


def stable_people(n_people, n_visits, seed, task="animals", mean=20, drift=0.0):
    """They gain two words at the second test and one more at the third, and lose `drift` a year."""
    random, shape = np.random.default_rng(seed), (n_people, n_visits)
    years = np.cumsum(random.uniform(0.5, 2.5, shape) * (np.arange(n_visits) > 0), axis=1)
    practice = np.array([0, 2, *[3] * n_visits])[:n_visits]
    counts = random.normal(mean, 4, (n_people, 1)) + practice + random.normal(0, 3, shape)
    dates = pd.Timestamp("2010-01-01") + pd.to_timedelta((years * 365.25).round().ravel(), "D")
    return pd.DataFrame(
        {
            "id": np.repeat([f"{seed}-{person}" for person in range(n_people)], n_visits),
            "visit": np.tile(np.arange(1, n_visits + 1), n_people),
            "date": dates.strftime("%Y-%m-%d"),
            "task": task,
            "count": (counts - drift * years).round().clip(0).astype(int).ravel(),
        }
    )
