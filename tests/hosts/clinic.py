"""Requests for totals, Tombaugh's norms and switching, worked by hand; and for change."""

from statistics import NormalDist

import pandas as pd

import pyfluency as pf
from pyfluency_kernels import status
from tests.clinic import lists_of_counts, members, stable_people
from tests.hosts.conformance import NAN, Request, said, scoring_all

SWITCHING = "fruits/furniture"


def fas(*counts):
    letters = (f"letter_{letter}" for letter in "fas")
    return {task: said(members(task)[:count]) for task, count in zip(letters, counts)}


def worked_examples():
    scorer = pf.Scorer(["animals", *fas(0, 0, 0), SWITCHING], norms="tombaugh")
    repeated = fas(10, 8, 12) | {
        "letter_f": said(members("letter_f")[:10] + members("letter_f")[:1])
    }
    spanish = said(["sombrero", "silla", "sopa", "siempre", "semana"])
    tail = 100 * NormalDist().cdf(NormalDist().inv_cdf(0.1) - 6 / 12.5)
    totals = [
        # At 60 to 79 years with 9 to 12 of education: 35.6 (12.5), and 28 and 32 at 30 and 40.
        (repeated, 70, 12, [30, 1, -5.6 / 12.5, 35]),
        (fas(5, 5, 5), 79.9, 9, [15, 0, -20.6 / 12.5, tail]),
        (fas(15, 15, 15), 59, 13, [45, 0, 0.3 / 11.2, 50]),
        (fas(15, 15, 15), 96, 13, [45, 0, NAN, NAN]),
        (fas(10, 8), 70, 12, [NAN] * 4),
        (fas(10, 8) | {"letter_s": said(["not done"])}, 70, 12, [NAN] * 4),
        (fas(10, 8) | {"letter_s": spanish}, 70, 12, [NAN] * 4),
    ]
    animals = [(19, 70, 12, 2.6 / 4.3, 75), (13, 85, 8, -0.1 / 3.8, 50), (19, 40, 8, NAN, NAN)]
    turns = [
        said(["apple", "chair", "pear", "table", "grape"]),
        said(["apple", "pear", "chair", "dog", "apple", "sofa", "plum"]),
        said(["um apple chair orange table grape desk"], transcript=True),
    ]
    place = 1 + scorer.score_names(SWITCHING).index("switching_accuracy")
    switching = scoring_all(scorer, SWITCHING, turns)
    assert [request.expected[place] for request in switching[:3]] == [4, 2, 5]
    return scorer, [
        *(
            Request("total", (own, age, "unknown", years), [0, *row])
            for own, age, years, row in totals
        ),
        Request("total", ({"animals": said(["dog"])}, 70, "male", 12), [status.BAD_ARGUMENT]),
        *(
            Request(
                "norms",
                ("animals", said(members("animals")[:n]), age, "male", years, NAN),
                [0, *row],
            )
            for n, age, years, *row in animals
        ),
        *switching,
    ]


def retests():
    """Python's `change` for people with dates and without."""
    scorer = pf.fit_norms(lists_of_counts(stable_people(60, 3, 0, drift=1)), adjust="none")
    visits, requests = stable_people(12, 3, 1, drift=2), []
    visits.loc[:8, "date"], visits.loc[35, "date"] = None, "2040-01-01"
    found = scorer.score(lists_of_counts(visits), "change")
    for i, row in visits.iterrows():
        first = visits.loc[i - row.visit + 1]
        days = (pd.Timestamp(row.date) - pd.Timestamp(first.date)).days
        arguments = (
            "animals",
            said(members("animals")[: row["count"]]),
            first["count"],
            row.visit - 1,
            days,
        )
        requests.append(
            Request("change", arguments, [0, found.change_z[i], found.reliable_decline[i]])
        )
    assert {0, 1} < {request.expected[2] for request in requests}
    return scorer, requests
