"""The cautions of a list, against a twin that knows what each word is."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.compiled import scorer_of

MEMBERS = ["dog", "cat", "lion", "tiger", "owl"]
FRUITS = ["cherry", "apricot", "peach", "lemon", "grape"]
SPANISH = ["perro", "caballo", "conejo"]
NONSENSE = ["xqzt", "vrrk", "zzkw"]
WORDS = [*MEMBERS, *FRUITS, *SPANISH, *NONSENSE, "justice", "idea"]


def naive_copy(said):
    firsts = [said.index(word) for word in said]
    for i in range(len(said)):
        run = firsts[i : i + 4]
        if len(run) == 4 and run == list(range(run[0], run[0] + 4)) and run[0] < i:
            return True
        if firsts[i : i + 6] == [i, i, i + 2, i + 2, i + 4, i + 4]:
            return True
    return False


def naive_unreadable(said):
    different = set(said)
    members, fruits, spanish = (len(different & set(kind)) for kind in (MEMBERS, FRUITS, SPANISH))
    mostly = spanish > len(different) - spanish and (spanish > 1 or len(different) == 1)
    if mostly or (spanish >= 3 and 3 * spanish > len(different)):
        return "other_language"
    if fruits >= 3 + 2 * members and 5 * fruits >= 3 * len(different):
        return "other_task"
    unknown = sum(word in SPANISH + NONSENSE for word in said)
    return "unreadable" if unknown >= 3 and 3 * unknown > len(said) else None


@settings(max_examples=300)
@given(
    st.sampled_from([WORDS, FRUITS + MEMBERS[:1], SPANISH + MEMBERS]).flatmap(
        lambda words: st.lists(st.sampled_from(words), max_size=9)
    )
)
def test_a_list_is_unreadable_only_on_evidence(said):
    score = scorer_of("animals").score_list(said)
    found = set(score.cautions.split(";")) & {"other_language", "other_task", "unreadable"}
    assert found == {naive_unreadable(said)} - {None} and score.unreadable == bool(found)


@given(
    st.permutations(MEMBERS),
    st.lists(st.integers(0, 4), max_size=3),
    st.integers(0, 5),
    st.booleans(),
)
def test_a_copied_stretch_is_noticed(words, extra, length, in_place):
    copy = (
        [w for word in words[:length] for w in (word, word)] + words[length:]
        if in_place
        else words + words[:length]
    )
    said = copy + [words[i] for i in extra]
    assert ("copied" in scorer_of("animals").score_list(said).cautions) >= naive_copy(said)
    assert ("copied" in scorer_of("animals").score_list(copy).cautions) == naive_copy(copy)
