from string import ascii_lowercase

import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.lexicon.language import source_language


def trail(letter, words):
    task = f"letter_{letter}"
    return pf.Scorer(task).word_table(pf.read([words], task)).to_pandas()


@pytest.mark.parametrize(
    ("words", "status", "reason"),
    [
        (["fish", "fight"], "correct", ""),
        (["fish", "FISH"], "repetition", ""),
        (["fishing", "fisher"], "repetition", "same root"),
        (["foot", "feet"], "repetition", "same root"),
        (["favour", "favor"], "repetition", "same root"),
        (["flow", "flower"], "correct", ""),
        (["fig", "fight"], "correct", ""),
        (["fish", "phone"], "intrusion", "wrong letter"),
        (["fish", "gold fish"], "intrusion", "wrong letter"),
        (["fish", "tropical fish"], "intrusion", "wrong letter"),
        (["fish", "zebrrafish"], "unrecognized", ""),
        (["fish", "France"], "intrusion", "proper noun"),
        (["fish", "Frank"], "correct", ""),
        (["fish", "forty"], "intrusion", "number"),
        (["fish", "forty-five"], "intrusion", "number"),
        (["fish", "fire engine"], "correct", "first word decides"),
        (["fish", "Franklin"], "intrusion", "proper noun"),
        (["fish", "festivel"], "unrecognized", ""),
        (["fish", "festaval"], "correct", "spelling corrected"),
        (["fish", "vestival"], "unrecognized", ""),
    ],
)
def test_each_rule_gives_its_reason(words, status, reason):
    _, second = trail("f", words).fillna({"reason": ""}).itertuples()
    assert (second.status, second.reason) == (status, reason)


@pytest.mark.parametrize(
    ("letter", "counted"), [("a", ["and", "a"]), ("s", ["so"]), ("o", ["okay"]), ("u", [])]
)
def test_fillers_count_for_their_own_letter_but_hesitations_never(letter, counted):
    words = trail(letter, ["um", "and", "ah", "so", "uh", "a", "oh", "okay"])
    assert words.response.tolist() == counted and (words.status == "correct").all()


@pytest.mark.parametrize(
    ("words", "size", "switches"),
    [
        (["flag", "flower", "fly"], 2, 0),
        (["fright", "fight", "flight"], 2, 0),
        (["fat", "fit", "foot"], 2, 0),
        (["fat", "flower", "fin"], 0, 2),
        (["fan", "fat", "fit", "fog"], 2 / 3, 2),
    ],
)
def test_phonemic_clusters(words, size, switches):
    row = pf.score([words], task="letter_f").iloc[0]
    assert (row.cluster_size, row.n_switches) == pytest.approx((size, switches))


def test_every_root_is_a_word_and_every_letter_has_words():
    table = source_language().table.to_pandas()
    assert table.root.isin(table.word).all()
    assert set(ascii_lowercase) <= set(table.word.str[0])


def test_a_transcribers_asides_never_count():
    said = pf.Scorer("letter_l").score_list("lamp [laughs] lo- lion (long pause) let me see like")
    assert [word.response for word in said.words if word.status != "aside"] == ["lamp", "lion"]


def test_an_accent_does_not_hide_the_initial():
    assert trail("e", ["éclair", "egg"]).status.tolist() == ["correct", "correct"]


def test_five_minute_lists_are_read(shared):
    path = shared / "data/letter-p/lists.csv"
    table = pf.score(path, task="letter_p", measures=["all"])
    assert len(table) == pd.read_csv(path).subject.nunique()
    assert table.n_unrecognized.sum() < 0.02 * table.n_responses.sum()
    needed = ["cluster_size", "n_switches", "phonological_similarity", "n_delta_switches"]
    assert table[needed].notna().all().all()


def test_relatedness_under_a_letter_is_of_meaning_and_not_of_sound():
    score = pf.Scorer("letter_f").score_list
    meaning, sound = score(["fishes", "flounder", "fin"]), score(["fish", "fist", "fiscal"])
    assert meaning.cumulative_relatedness > sound.cumulative_relatedness
    grouped = score(["father", "family", "fire", "flame"]).sequential_relatedness
    assert grouped > score(["father", "fire", "family", "flame"]).sequential_relatedness


def test_real_neighbours_are_more_related_than_other_pairs(shared):
    scores = pf.score(shared / "data/letter-p/lists.csv", task="letter_p")
    assert (scores.sequential_relatedness > scores.cumulative_relatedness).mean() > 0.9
