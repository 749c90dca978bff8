"""Phrases whose noun comes first, and words' languages, against twins that know each word."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tests.compiled import scorer_of

ENGLISH, SPANISH, SHARED = ["dog", "cow", "table"], ["perro", "vaca", "silla"], ["jaguar", "xqzt"]
NOUNS = {"tortuga": "tortuga", "tortugas": "tortuga", "sapo": "sapo"}
FOLLOWERS = {"": None, "grande": None, "pequeñas": None, "africano": 1, "de cueva": 2}


@given(st.lists(st.sampled_from(ENGLISH + SPANISH + SHARED), max_size=8))
def test_a_word_of_no_one_language_takes_its_neighbours(said):
    own = ["en" if word in ENGLISH else "es" if word in SPANISH else None for word in said]
    current, expected = next(filter(None, own), None), []
    for language in own:
        expected.append(current := language or current)
    score = scorer_of("animals", "en,es").score_list(said)
    if not score.unreadable:
        assert [word.language for word in score.words] == expected
        assert score.n_language_switches == sum(a != b for a, b in pairwise(expected))


@given(
    st.lists(st.tuples(st.sampled_from([*NOUNS]), st.sampled_from([*FOLLOWERS])), max_size=6),
    st.sampled_from([None, ", ", ", la ", " y "]),
)
def test_what_follows_a_noun_belongs_to_it(phrases, joint):
    said = [" ".join(phrase).strip() for phrase in phrases]
    score = scorer_of("animals", "es").score_list(joint.join(said) if joint and said else said)
    assert [word.response for word in score.words] == said
    assert score.n_correct == len({(NOUNS[noun], FOLLOWERS[more]) for noun, more in phrases})
