"""Editing a list in a workspace, and what the library says when it refuses."""

import math
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyfluency as pf
from benchmarks.specimens import cohort, trained
from pyfluency.cohort.columns import same_label
from pyfluency.core.model_file import measures_of
from pyfluency_bindings.library import Library, LibraryError, Model, Responses
from pyfluency_kernels import status
from pyfluency_kernels.declarations import GROUPS

TEXTS = st.sampled_from([b"", b"peas", b"corn, leek", b"um kale", b"xyzzy", "café".encode()])
VERDICTS = st.sampled_from([None, "correct", "intrusion", "ignored", "aside"])
LEVELS = ["Élevé", "very  Low", "Straße", "Мужской", "2.50"]
FACTS = {"age": 70, "sex": "F", "education": 12, "mmse": 27}


@pytest.fixture(scope="module")
def library(built):
    return Library(built())


@pytest.fixture(scope="module")
def model(library):
    return Model(library, trained("linear").file.tobytes())


def rescored(library, model):
    out = library.ffi.new("double[]", len(model.names(library.c.PF_SCORES)))
    library.check(library.c.pf_list_score(model.work, out, len(out)))
    return repr([list(out), model.words()])


@given(st.lists(st.tuples(TEXTS, VERDICTS), min_size=1, max_size=6), st.booleans(), st.data())
def test_an_edited_list_scores_as_if_entered_so(library, model, strings, transcript, data):
    c, rows = library.c, [[text, 2.0 * i, verdict] for i, (text, verdict) in enumerate(strings)]

    def enter():
        model.score(
            "vegetables", Responses(*([row[k] for row in rows] for k in range(3)), transcript)
        )

    enter()
    for _ in range(data.draw(st.integers(1, len(rows)))):
        i = data.draw(st.integers(0, len(rows) - 1))
        if (text := data.draw(st.none() | TEXTS)) is None:
            library.check(c.pf_list_remove(model.work, i))
            del rows[i]
        else:
            library.check(c.pf_list_replace(model.work, i, text, len(text)))
            rows[i][::2] = text, None
    assert c.pf_word_count(model.work) == 0
    edited = rescored(library, model)
    enter()
    assert edited == rescored(library, model)


@given(st.lists(TEXTS.filter(bool), min_size=1, max_size=5), TEXTS, st.data())
def test_a_span_is_replaced_within_the_string_where_it_starts(library, model, strings, text, data):
    starts, whole = [0, *accumulate(map(len, strings))], b"".join(strings)
    start = data.draw(st.integers(0, len(whole) - 1))
    end = data.draw(st.integers(start + 1, len(whole)))
    model.score("vegetables", strings)
    library.check(library.c.pf_span_replace(model.work, start, end, text, len(text)))
    edited = rescored(library, model)
    pieces = [
        whole[a : min(b, start)] + text * (a <= start < b) + whole[max(a, end) : b]
        for a, b in zip(starts, starts[1:])
    ]
    model.score("vegetables", pieces)
    assert edited == rescored(library, model)


def test_a_ruling_on_one_word_leaves_the_others(model):
    said = Responses(["peas, um, mashuako", "corn and did I say peas?"], [1, 5], transcript=True)
    assert model.score("vegetables", said)["n_correct"] == 2
    said = said._replace(rulings=[(model.words()[1], "correct")])
    assert model.score("vegetables", said)["n_correct"] == 3
    assert [(w["status"], w["onset"]) for w in model.words()[::2]] == [
        ("correct", 1),
        ("correct", 5),
    ]
    assert model.words()[-1]["status"] == "aside"


def test_an_edit_past_a_limit_changes_nothing(library, model):
    c, long = library.c, b"a" * status.MAX_RESPONSE_BYTES
    model.score("vegetables", ["peas", "corn"])
    before = rescored(library, model)
    assert c.pf_span_replace(model.work, 0, 1, long, len(long)) == status.RESPONSE_TOO_LONG
    assert c.pf_span_replace(model.work, 4, 9, b"", 0) == status.BAD_ARGUMENT
    assert c.pf_span_override(model.work, -1, 2, 1) == status.BAD_ARGUMENT
    assert (
        c.pf_list_override(model.work, 0, 4)
        == c.pf_list_remove(model.work, 2)
        == status.BAD_ARGUMENT
    )
    assert rescored(library, model) == before


def test_the_groups_are_listed_and_each_score_has_its_own(library, forest_file):
    model, task = library.open(forest_file), pf.load(forest_file).parts.tasks[0]
    assert model.groups == list(GROUPS)
    own = [GROUPS[name] for name in model.names(library.c.PF_SCORE_GROUPS)]
    assert own == [measure.group for measure in measures_of(task)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda m: m.set_measures("Counts, clustrs"),
            '" clustrs" is not a group.*: counts, cl.*all$',
        ),
        (lambda m: m.score("boats", []), "Use one of: vegetables"),
        (lambda m: m.score("vegetables", [""] * 8001), "over 8000 strings"),
        (lambda m: m.score("vegetables", ["peas"] * 2001), "over 2,000 responses"),
        (lambda m: m.predict({"shoe": 9}), 'no covariate "shoe". Use one of: age, '),
        (lambda m: m.predict({"sex": "X"}), 'sex: "X" is no level.*Use one of: F, M$'),
        (lambda m: m.predict({"sex": "é" * 999}), f'sex: "{"é" * 40}" is no level'),
        (lambda m: m.predict({"age": "old"}), 'age: "old" is no number$'),
        (lambda m: m.predict({"vegetables": ["peas"], **FACTS, "age": 720}), "^age: "),
    ],
)
def test_a_refusal_names_the_covariate_group_or_limit(model, call, message):
    with pytest.raises(LibraryError, match=message):
        call(model)


@pytest.fixture(scope="module")
def labelled(library):
    """A model with awkward levels, and in `site` a label too rare to keep."""
    table = cohort(()).assign(site="A")
    person = table["participant"].factorize()[0]
    table["grade"] = [LEVELS[i % len(LEVELS)] for i in person]
    table["site"] = ["C" if i == 0 else "AB"[i % 2] for i in person]
    scorer = pf.train(table, outcome="group", positive="impaired", covariates="mmse,grade,site")
    return scorer, Model(library, scorer.file.tobytes()), table[:1]


@given(st.sampled_from([*LEVELS, "+2.5", "02.500", "25", "eleve", "verylow", "STRASSE"]), st.data())
def test_a_level_is_known_just_where_python_knows_it(labelled, level, data):
    changes = [str.upper, str.lower, str.title, lambda s: s.replace(" ", "\u00a0\t"), " {} ".format]
    for change in data.draw(st.lists(st.sampled_from(changes), max_size=3)):
        level = change(level)
    scorer, model, row = labelled
    facts = {"mmse": 25, "grade": level, "site": data.draw(st.sampled_from(["a", "Z", "n/a"]))}
    if same_label(level) in map(same_label, LEVELS):
        risk = scorer.predict(row.assign(**facts))["risk"][0]
        assert model.predict(facts)["risk"] == pytest.approx(risk) and not math.isnan(risk)
    else:
        with pytest.raises(LibraryError, match="grade: "):
            model.predict(facts)
