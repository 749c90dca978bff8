"""The prediction kernel against a naive twin, and its validation against altered parts."""

import math
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pyfluency_kernels import status
from pyfluency_kernels.cautions import UNREADABLE, cautions_in
from pyfluency_kernels.container import pack, root_index
from pyfluency_kernels.parts import open_part
from pyfluency_kernels.predict.batch import predict_visits
from pyfluency_kernels.predict.features import History
from pyfluency_kernels.predict.parts import Features, Linear, Member, Predictor
from pyfluency_kernels.predict.validate import (
    valid_features,
    valid_linear,
    valid_member,
    valid_predictor,
)
from pyfluency_kernels.predict.visit import decide, predict_scratch_bytes, predict_visit
from pyfluency_kernels.strings import make_strings

NAN, INF = math.nan, math.inf

# Two tasks with the scores (responses, unreadable, count); then age, which may be blank, and site.
FEATURES = Features(
    names=make_strings(["a", "a_change", "b", "b_baseline", "age", "site=z"]),
    inputs=np.array([2, 2, 5, 5, 6, 7]),
    levels=np.array([-1, -1, -1, -1, -1, 2]),
    roots=np.array([0, 0, 0, 1, 0, 0]),
    spans=np.array([0, 1, 0, 2, 0, 0]),
    lows=np.array([-INF, -INF, 5, -INF, 50, -INF]),
    highs=np.array([INF, INF, 20, INF, 90, INF]),
    centers=np.array([15, 0, 12, 12, 70, 0.3]),
    scales=np.array([5, 3, 4, 4, 10, 0.5]),
    fills=np.array([0, 0, 0, 0, 0.25, 0]),
)
MEMBERS = (
    Member(0, 1.0, np.array([0, 1, 4]), Linear(0.2, np.array([-1.5, 0.4, 0.3]))),
    Member(1, 0.7, np.array([2, 3, 4]), Linear(-0.1, np.array([-1.0, -0.2, 0.1]))),
    Member(1, 0.5, np.array([5]), Linear(0.0, np.array([0.6]))),
)
PREDICTOR = Predictor(
    n_tasks=2,
    n_scores=3,
    responses_score=0,
    unreadable_score=1,
    covariates=make_strings(["age", "site"]),
    levels=(None, make_strings("xyz")),
    optional=np.array([1, 0]),
    features=FEATURES,
    members=MEMBERS,
    softness=0.0,
    task_intercepts=np.array([0.1, -0.2]),
    task_slopes=np.array([0.9, 1.1]),
    intercepts=np.array([0.05, 0.3]),
    slopes=np.array([1.0, 1.4]),
    threshold=0.4,
    reject=0.25,
)
MODEL = pack(PREDICTOR)


def naive(visits, without=None):
    """Log-odds and task risks for the last of (count a, count b, age, site); None if no list."""
    a, b = ([v[task] for v in visits if isinstance(v[task], int)] for task in (0, 1))
    now_a, now_b, age, site = visits[-1]
    x = [0.0] * 6
    if isinstance(now_a, int):
        x[0], x[1] = (now_a - 15) / 5, (now_a - mean(a)) / 3
    if isinstance(now_b, int):
        x[2], x[3] = (min(max(now_b, 5), 20) - 12) / 4, (b[0] ** 0.5 - 12) / 4
    x[4] = 0.25 if math.isnan(age) else (min(max(age, 50), 90) - 70) / 10
    x[5] = ((site == 2) - 0.3) / 0.5
    if without is not None:
        x[without] = 0
    first = 0.2 - 1.5 * x[0] + 0.4 * x[1] + 0.3 * x[4]
    second = 0.7 * (-0.1 - x[2] - 0.2 * x[3] + 0.1 * x[4]) + 0.5 * 0.6 * x[5]
    said = [out for out, now in ((first, now_a), (second, now_b)) if isinstance(now, int)]
    if not said:
        return None
    tasks = [
        sigmoid(0.1 + 0.9 * first) if isinstance(now_a, int) else NAN,
        sigmoid(-0.2 + 1.1 * second) if isinstance(now_b, int) else NAN,
    ]
    return (0.05 + said[0] if len(said) == 1 else 0.3 + 1.4 * mean(said)), tasks


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def tables(visits):
    rows = {"absent": [NAN] * 3, "unreadable": [9, 1, 1]}
    scores = [rows.get(count, [count, 0, count]) for visit in visits for count in visit[:2]]
    found = [UNREADABLE * (count == "unreadable") for visit in visits for count in visit[:2]]
    return (
        np.array(scores, float).ravel(),
        np.array(found, np.int32),
        np.array([v[2:] for v in visits], float).ravel(),
    )


def history(visits, n_visits=None):
    return History(*tables(visits), 0, (len(visits) if n_visits is None else n_visits) - 1)


def predict(visits, room=10, scratch=None):
    index, out = root_index(MODEL), np.full(room, 7.0)
    scratch = np.empty(scratch or predict_scratch_bytes(MODEL, index), np.uint8)
    return predict_visit(MODEL, index, history(visits), scratch, out)[0], out


counts = st.integers(0, 35) | st.sampled_from(["absent", "unreadable"])
visit = st.tuples(counts, counts, st.floats(20, 110) | st.just(NAN), st.integers(0, 2))


@given(st.lists(visit, min_size=1, max_size=5))
def test_a_visit_matches_the_twin(visits):
    code, out = predict(visits)
    if naive(visits) is None:
        assert code == (status.UNREADABLE_LIST if "unreadable" in visits[-1] else status.NO_LIST)
        assert np.isnan(out).all()
        return
    log_odds, tasks = naive(visits)
    risk = sigmoid(log_odds)
    assert code == status.OK
    assert out[:4] == approx(
        [risk, 2 if 0.3 < risk < 0.55 else int(risk >= 0.4), *tasks], nan_ok=True
    )
    assert out[4:] == approx([log_odds - naive(visits, i)[0] for i in range(6)], abs=1e-9)


@given(st.lists(st.lists(visit, min_size=1, max_size=4), min_size=1, max_size=3))
def test_the_compiled_batch_gives_each_visit_its_own_past_only(people):
    rows = [v for person in people for v in person]
    firsts = np.repeat(np.cumsum([0, *map(len, people)])[:-1], list(map(len, people)))
    index, out, codes = (
        root_index(MODEL),
        np.empty((len(rows), 10)),
        np.empty((len(rows), 2), np.int64),
    )
    scratch = np.empty(predict_scratch_bytes(MODEL, index), np.uint8)
    unknown = np.full((len(rows), 3), NAN)
    predict_visits(MODEL, index, firsts, *tables(rows), unknown, scratch, out, codes)
    singly = [predict(person[: i + 1]) for person in people for i in range(len(person))]
    assert codes[:, 0].tolist() == [code for code, _ in singly]
    np.testing.assert_allclose(out, [one for _, one in singly], atol=1e-12)


@pytest.mark.parametrize("age, site", [(70, NAN), (70, 3), (70, -1), (70, 0.5), (INF, 0)])
def test_a_bad_covariate_gives_no_risk(age, site):
    code, out = predict([(10, 10, age, site)])
    assert code == status.BAD_COVARIATE and np.isnan(out).all()


def test_buffers_and_counts_are_checked_before_anything_is_written():
    one = [(10, 10, 70, 0)]
    for code, out in (predict(one, room=3), predict(one, scratch=8)):
        assert code == status.SHORT_BUFFER and (out == 7).all()
    assert predict(one, room=4)[1] == approx(predict(one)[1][:4])
    scratch, out, index = np.empty(4096, np.uint8), np.empty(10), root_index(MODEL)
    for n_visits in (0, 2, 2**62):
        code, _ = predict_visit(MODEL, index, history(one, n_visits), scratch, out)
        assert code == status.BAD_ARGUMENT
    assert predict_visit(MODEL, -1, history(one), scratch, out)[0] == status.NO_PREDICTOR
    assert predict_scratch_bytes(MODEL, -1) == 0


@given(st.lists(visit, min_size=1, max_size=3))
def test_a_visits_cautions_match_the_twin(visits):
    def own(a, b, age, site):
        found = {"absent": {"not_given"}, "unreadable": {"unreadable"}}
        codes = found.get(a, set()) | found.get(b, set())
        return codes | (
            {"imputed"} if math.isnan(age) else set() if 50 <= age <= 90 else {"capped"}
        )

    scratch, out = np.empty(4096, np.uint8), np.empty(10)
    code, bits = predict_visit(MODEL, root_index(MODEL), history(visits), scratch, out)
    earlier = (
        {"doubtful_history"} if code == status.OK and any(own(*v) for v in visits[:-1]) else set()
    )
    assert {each.code for each in cautions_in(bits)} == own(*visits[-1]) | earlier


@given(st.floats(0, 1), st.sampled_from([0, 0.25, 0.5]))
def test_at_one_half_the_margin_is_korolevs(risk, margin):
    assert decide(risk, 0.5, margin) == (2 if abs(2 * risk - 1) < margin else risk >= 0.5)


def test_votes_are_averaged_over_tasks_before_they_become_log_odds():
    votes = [Linear(share, np.array([0.1])) for share in (0.2, 1.0)]
    members = tuple(Member(task, 1.0, np.array([4]), vote) for task, vote in enumerate(votes))
    model, out = pack(PREDICTOR._replace(members=members, softness=0.05)), np.empty(10)
    scratch = np.empty(4096, np.uint8)
    predict_visit(model, root_index(model), history([(9, 9, 60, 0)]), scratch, out)
    assert out[0] == approx(sigmoid(0.3))
    assert out[2] == approx(sigmoid(0.1 + 0.9 * math.log(0.15 / 0.95)))
    assert out[8] == approx(-1.4 * math.log(0.65 / 0.45))


VALIDATORS = {
    Predictor: valid_predictor,
    Features: valid_features,
    Member: valid_member,
    Linear: valid_linear,
}


def is_valid(part):
    model = pack(part)
    return VALIDATORS[type(part)](model, open_part(model, root_index(model), type(part)))


@pytest.mark.parametrize(
    "part, field, value",
    [
        (PREDICTOR, "n_tasks", 2**62),
        (PREDICTOR, "n_tasks", 1),
        (PREDICTOR, "n_scores", 2),
        (PREDICTOR, "responses_score", 3),
        (PREDICTOR, "unreadable_score", -1),
        (PREDICTOR, "covariates", FEATURES),
        (PREDICTOR, "levels", (None,)),
        (PREDICTOR, "levels", (None, FEATURES)),
        (PREDICTOR, "optional", [1]),
        (PREDICTOR, "features", None),
        (PREDICTOR, "features", FEATURES._replace(inputs=[2, 2, 5, 5, 6, 8])),
        (PREDICTOR, "members", (MEMBERS[0], MEMBERS[0])),
        (PREDICTOR, "members", (MEMBERS[0].learner,)),
        (PREDICTOR, "members", (MEMBERS[2]._replace(task=2),)),
        (PREDICTOR, "members", (MEMBERS[2]._replace(columns=[6]),)),
        (PREDICTOR, "task_slopes", [1]),
        (PREDICTOR, "slopes", [1]),
        (PREDICTOR, "intercepts", [0, NAN]),
        (PREDICTOR, "threshold", NAN),
        (PREDICTOR, "reject", 1.0),
        (PREDICTOR, "softness", -0.1),
        *((FEATURES, field, [1]) for field in FEATURES._fields[1:]),
        (FEATURES, "scales", [0] * 6),
        (FEATURES, "lows", [NAN] * 6),
        (MEMBERS[0], "columns", [0, 1]),
        (MEMBERS[0], "learner", None),
        (MEMBERS[0], "weight", INF),
        (MEMBERS[0].learner, "weights", [NAN]),
    ],
)
def test_validation_refuses_an_altered_field(part, field, value):
    assert is_valid(part)
    assert not is_valid(part._replace(**{field: value}))
