"""The text kernels against slow, obvious twins."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfluency.lexicon.folding import PLAIN_SCRIPT, fold
from pyfluency.lexicon.keys import hash_names, key_table, spellings_part
from pyfluency_kernels.lexicon import (
    ENTRY_SHIFT,
    Lexicon,
    bisect,
    entry_of,
    find_fingerprint,
    look_up,
)
from pyfluency_kernels.parts import carve, scratch_bytes
from pyfluency_kernels.text.spelling import correction, edit_distance, suggestion
from pyfluency_kernels.text.tokens import Tokens, tokenise
from tests.compiled import compiled, scorer_of

short_words = st.text("abc", min_size=4, max_size=7)


def array(text):
    return np.frombuffer(text.encode(), np.uint8)


def naive_distance(a, b):
    d = {(i, j): max(i, j) for i in range(len(a) + 1) for j in range(len(b) + 1)}
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            edits = [d[i - 1, j] + 1, d[i, j - 1] + 1, d[i - 1, j - 1] + (a[i - 1] != b[j - 1])]
            if i > 1 and j > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
                edits.append(d[i - 2, j - 2] + 1)
            d[i, j] = min(edits)
    return d[len(a), len(b)]


def naive_fold(word):
    plain = unicodedata.normalize("NFKD", word).casefold()
    return "".join(c for c in plain if not unicodedata.combining(c))


def tokens_of(data, run):
    tokens = carve(np.zeros(scratch_bytes(Tokens, 200), np.uint8), 0, Tokens, 200)
    folded, starts = np.zeros(3 * len(data) + 8, np.uint8), np.array([0, len(data)], np.int32)
    n = run(PLAIN_SCRIPT.part, np.frombuffer(data, np.uint8), starts, False, tokens, folded)
    return [
        (folded[tokens.bounds[t] : tokens.bounds[t + 1]].tobytes(), data[a:b])
        for t, (a, b) in enumerate(zip(tokens.start[:n], tokens.end[:n]))
    ]


@given(
    st.lists(
        st.tuples(
            st.text("aZéÑßΆςЙ猫ﬁＢ", min_size=1, max_size=6),
            st.sampled_from([" ", "  ", "_", "-", ", ", "\u00a0", "\n", "…", "；", "🐱"]),
        ),
        max_size=8,
    )
)
def test_tokens_are_the_folded_words_between_separators(pieces):
    data = "".join(word + gap for word, gap in pieces).encode()
    expected = [(naive_fold(word).encode(), word.encode()) for word, _ in pieces]
    assert tokens_of(data, compiled(tokenise)) == tokens_of(data, tokenise) == expected


@given(
    st.text(
        st.characters(exclude_categories=["Cs"], exclude_characters="&!！＆﹗﹠︕"), max_size=20
    )
)
def test_the_kernel_folds_any_text_as_the_compiler_folds_names(text):
    letters = b"".join(folded for folded, _ in tokens_of(text.encode(), compiled(tokenise)))
    assert letters == fold(text).encode()


@given(st.binary(max_size=40))
def test_any_bytes_are_read_within_bounds(data):
    # Uncompiled, NumPy checks every index.
    assert tokens_of(data, tokenise) == tokens_of(data, compiled(tokenise))


@given(st.dictionaries(short_words, st.integers(1, 2**20)), short_words)
def test_lookup_is_a_dictionary(meanings, word):
    fields = dict.fromkeys(Lexicon._fields, 0) | dict(
        zip(("keys", "meanings"), key_table(meanings))
    )
    for name in [word, *meanings]:
        found = compiled(look_up)(Lexicon(**fields), hash_names([name])[0][0])
        assert found == meanings.get(name, 0)


@given(st.sets(st.integers(0, 30)), st.integers(0, 30))
def test_bisect_finds_what_is_there(values, wanted):
    values = sorted(values)
    expected = values.index(wanted) if wanted in values else -1
    assert compiled(bisect)(np.array(values, np.uint32), np.uint32(wanted)) == expected


@given(short_words, short_words, st.integers(0, 4))
def test_edit_distance_is_damerau_up_to_the_limit(a, b, limit):
    distance = compiled(edit_distance)(array(a), array(b), limit, np.zeros(200, np.int32))
    assert min(distance, limit + 1) == min(naive_distance(a, b), limit + 1)


def spellings_of(names):
    return spellings_part({name: i + 1 << ENTRY_SHIFT for i, name in enumerate(names)}, len(names))


@given(st.lists(short_words, unique=True, min_size=20, max_size=150), short_words)
def test_a_spelling_is_corrected_only_to_its_one_neighbour(names, word):
    near = [i for i, name in enumerate(names) if naive_distance(word, name) == 1]
    expected = near[0] if len(near) == 1 and len(word) >= 5 else -1
    assert entry_of(compiled(correction)(spellings_of(names), array(word))) == expected


@given(st.lists(short_words, unique=True, min_size=1, max_size=30), short_words)
def test_the_suggestion_is_the_first_of_the_nearest(names, word):
    distance, nearest = min((naive_distance(word, name), i) for i, name in enumerate(names))
    found = compiled(suggestion)(spellings_of(names), array(word), np.zeros(200, np.int32))
    assert found == (nearest if distance <= len(word) // 3 else -1)


@pytest.fixture(scope="module")
def animals():
    return scorer_of("animals")


NAMES = {
    "cat": ["cat", "CATS", " Cat. "],
    "wolf": ["wolf", "wolves"],
    "polar bear": ["polar bear", "Polar_Bears", "polarbear", "polar-bear", "pólar  bear"],
    "guinea pig": ["guinea pig", "guinea+pig"],
    "hippopotamus": ["hippo", "hippopotamus", "hipopotamus"],
    None: ["table", "money"],
}
SAID = [(word, typed) for word, forms in NAMES.items() for typed in forms]


@given(st.lists(st.tuples(st.sampled_from(SAID), st.sampled_from(["", "um", "and", "uh, the"]))))
def test_cells_and_running_text_give_the_words_that_were_said(animals, said):
    strings = [text for (_, typed), filler in said for text in (filler, typed)]
    words = [word for (word, _), _ in said]
    expected = [
        (word, "intrusion" if word is None else "repetition" if word in words[:i] else "correct")
        for i, word in enumerate(words)
    ]
    for form in (strings, " ".join(strings)):
        assert [(w.word, w.status) for w in animals.score_list(form).words] == expected


@pytest.mark.parametrize(
    "typed, expected",
    [
        ("um cat and guinea pig", ["cat", "guinea pig"]),
        ("dog cat fish bird", ["dog", "cat", "fish", "bird"]),
        ("cat fish", ["catfish"]),
        ("tiger, shark", ["tiger", "shark"]),
        ("St. Bernard", ["saint bernard"]),
        ("12. cow", ["cow"]),
        ("dog (repeat)", ["dog", "aside"]),
        ("&-um &+sh shark !SIL ele-", ["shark"]),
        ("let's see, I can't think of any more", ["aside"]),
        ("polar baer", ["polar bear"]),
        ("guinea pigg", ["guinea pig"]),
        ("remora fish", ["remora"]),
        ("big dog", ["dog"]),
        ("spottedzebra", ["zebra"]),
        ("hot dog", ["intrusion"]),
        ("dog house", ["intrusion"]),
        ("kitchen table", ["intrusion"]),
        ("unicorn", ["intrusion"]),
        ("lino", ["intrusion"]),
        ("wlof", ["unrecognized"]),
        (b"ti\xffg\xc3", ["unrecognized"]),
        *((word, ["intrusion"]) for word in ("table", "house", "money", "carrot", "man", "pen")),
    ],
)
def test_what_a_response_is_read_as(animals, typed, expected):
    words = animals.score_list([typed]).words
    assert [w.word if w.status == "correct" else w.status for w in words] == expected


def test_a_misspelt_compound_is_mended_before_it_is_read_by_its_head():
    said = ["ice creame", "penut butter", "canned peaches", "tomatobasilsoup", "m&m"]
    words = scorer_of("foods").score_list(said).words
    assert [w.word for w in words] == ["ice cream", "peanut butter", "peach", "soup", "m and ms"]


def test_a_verbs_particle_is_no_response():
    assert [w.word for w in scorer_of("verbs").score_list(["jump up"]).words] == ["jump"]


def test_kinds_of_one_animal_are_different_but_sizes_are_not(animals):
    words = animals.score_list(
        ["pink heron", "yellow heron", "pink herons", "cow", "big cow"]
    ).words
    assert [w.status[0] for w in words] == list("ccrcr")


def test_the_trail_says_what_was_typed_and_why_it_changed(animals):
    words = animals.score_list([" Lions!", "girrafe", "a cat and a dog", "orangootang"]).words
    assert [w.response for w in words] == [" Lions!", "girrafe", "cat", "dog", "orangootang"]
    assert [w.reason for w in words[:3:2]] == ["inflection", None]
    assert animals.score_list(["zebrra"]).words[0].reason == "spelling corrected"
    (far,) = animals.score_list(["chinpanxee"]).words
    assert (far.status, far.suggestion) == ("unrecognized", "chimpanzee")


@given(st.integers(0, 400), st.sampled_from([2**8, 2**32]), st.integers(0, 2**32 - 1), st.data())
def test_a_fingerprint_is_found_where_it_is(n, spread, stranger, data):
    values = np.unique(np.random.default_rng(n).integers(0, spread, n)).astype(np.uint32)
    wanted = data.draw(st.sampled_from([stranger, *values.tolist()]))
    expected = values.tolist().index(wanted) if wanted in values else -1
    assert compiled(find_fingerprint)(values, np.uint32(wanted)) == expected
