"""The kernels that tell talk from responses, each against a naive twin."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import pyfluency as pf
from pyfluency.lexicon.derive.tagger import in_integers
from pyfluency_kernels.text.tagger import N_SHAPES, N_UNITS, WINDOW, Line, Tagger, is_talk
from tests.compiled import compiled, scorer_of

ANIMALS = ["dog", "cat", "cow", "pig", "owl", "fox"]


@given(st.integers(0, 2**32 - 1))
def test_the_network_in_integers_decides_as_in_real_numbers(seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(N_SHAPES + 5, WINDOW, N_UNITS))
    output, biases, bias = (random.normal(size=n) for n in ((N_UNITS, 1), N_UNITS, 1))
    shapes, words = (random.integers(n, size=WINDOW).astype(np.uint16) for n in (N_SHAPES, 5))
    hidden = biases + sum(
        rows[s, i] + rows[N_SHAPES + w, i] for i, (s, w) in enumerate(zip(shapes, words))
    )
    expected = hidden.clip(0) @ output[:, 0] + bias[0]
    weights, units = in_integers(rows, output, biases, bias)
    tagger = Tagger(np.zeros(1, np.uint64), np.zeros(1, np.uint32), weights.ravel(), units)
    found = compiled(is_talk)(tagger, Line(np.zeros(WINDOW, np.int32), shapes, words), WINDOW // 2)
    assert found == (expected > 0) or abs(expected) < 1


LABELS = {
    "own": ["Participant:", "PT:", "[Patient]", "Subject 2:"],
    "other": ["Examiner:", "INV:", "Dr. Shah:", "Nurse -"],
    "unknown": ["Speaker 1:", "Speaker 2:", "JD:", "Mary:"],
}
TURNS = st.lists(
    st.tuples(
        st.sampled_from([(role, label) for role, labels in LABELS.items() for label in labels]),
        st.lists(st.sampled_from(ANIMALS), min_size=1, max_size=3),
    ),
    min_size=1,
    max_size=5,
)


def naive_participant(turns):
    """The words to score, or None if the labels do not say whose they are."""
    roles = {role for (role, _), _ in turns}
    unknown = {label for (role, label), _ in turns if role == "unknown"}
    if "own" not in roles and len(unknown) > 1:
        return None
    own = "own" if "own" in roles else "unknown" if unknown else "other"
    return [word for (role, _), words in turns if role == own for word in words]


@given(TURNS, st.booleans())
def test_only_the_participants_turns_are_scored(turns, in_cells):
    lines = [f"{label} {', '.join(words)}." for (_, label), words in turns]
    try:
        words = scorer_of("animals").score_list(lines if in_cells else "\n".join(lines)).words
        found = [word.word for word in words if word.status != "aside"]
    except pf.InputError:
        found = None
    assert found == naive_participant(turns)


NOTES = ["[dog barks]", "(laughs)", "DK", "x2", "{points to the cow}"]


@given(st.lists(st.sampled_from(ANIMALS + NOTES), max_size=12))
def test_asides_change_nothing_and_stand_where_they_were_said(said):
    scorer, said = scorer_of("animals"), ["yak", "emu", "gnu", "bee", *said]
    onsets = [2.0 * i for i in range(len(said))]
    places = [i for i, word in enumerate(said) if word not in NOTES]
    noisy = scorer.score_list(said, onsets)
    clean = scorer.score_list([said[i] for i in places], [onsets[i] for i in places])
    expected = clean.to_dict() | {"n_asides": len(said) - len(places)}
    np.testing.assert_equal(noisy.to_dict(), expected)
    assert [word.response for word in noisy.words] == said
    for place, word in zip(places, clean.words):
        moved = {"position": place + 1, "cluster_start": places[word.cluster_start - 1] + 1}
        assert noisy.words[place] == word._replace(**moved)
