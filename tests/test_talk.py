"""Talk, speakers and a trained scorer's credit, as users meet them."""

from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest

import pyfluency as pf
from benchmarks.talk import SETS, accuracy, unmarked
from pyfluency.archive import score_files
from pyfluency.lexicon.derive.transcripts import CLOSE, OPEN, Speaker, read_talk

FORMAT_1 = Path(__file__).parent / "formats" / "1"


def responses(task, said, **options):
    words = pf.Scorer(task, **options).score_list(said).words
    return " ".join(
        (word.word or word.response) + {"correct": "", "repetition": "*"}.get(word.status, "!")
        for word in words
        if word.status != "aside"
    )


def test_marked_transcripts_are_scored_nearly_as_marked():
    categories, letters = (row for _, row in accuracy(unmarked(SETS / "practice.csv")).iterrows())
    assert categories["exact count"] >= 0.9 and categories["intrusions kept"] >= 0.8
    assert categories["in repetitions"] <= 0.2 and categories["in intrusions"] <= 0.5
    assert letters["error in the count"] <= 0.8
    assert categories["unreadable"] == letters["unreadable"] == 0


@pytest.mark.parametrize(
    "task, said, expected",
    [
        ("animals", "Dog. Did I say dog already? My daughter has a cat. Cow.", "dog cow"),
        ("animals", "dog did i say dog already my daughter has a cat cow", "dog cow"),
        ("animals", "Lion, the one with the stripes, and then there's the zebra", "lion zebra"),
        ("animals", "Does a whale count? Keep going. Table.", "whale Table!"),
        ("animals", "Lion. Farm animals. Cow, cow.", "lion cow cow*"),
        ("animals", "not a whale, a dolphin", "dolphin"),
        ("animals", "Cow. Apple, no, that's a fruit. Whale, no, that's a fish.", "cow whale"),
        ("animals", "cow, I'll have a go at it, pig", "cow pig"),
        ("animals", ["did I say dog?", "kitchen table", "cat x2"], "kitchen table! cat"),
        ("animals", ["i", "can't", "think", "um", "cat", "my", "mind", "is", "gone"], "cat"),
        ("animals", ["dog", "Examiner: keep going", "cow"], "dog cow"),
        ("animals", "Africa: lion, zebra. Asia: tiger", "lion zebra tiger"),
        ("animals", "Patient: dog, cat (Examiner: keep going) horse", "dog cat horse"),
        ("animals", "Patient: Cat.\nExaminer: Zebra?\nPatient (laughing): Cow.", "cat cow"),
        ("animals", "Interviewer (00:01):\nZebra?\nParticipant [00:05]:\nCow.", "cow"),
        ("animals", "Examiner  0:01\nZebra?\nSubject 2  0:05\nCow, pig.", "cow pig"),
        ("animals", "EXAMINER\nZebra?\nPATIENT\nCow, pig.", "cow pig"),
        ("letter_s", "Examiner: Say sun.\nSpeaker 2: Sand, soap.", "sand soap"),
        ("animals", ["Participant: 1023", "Examiner: JB", "Name: Ann Lee", "dog"], "dog"),
        ("animals", ["kiwi (bird)", "(cat)", "hippo (hippopotamus)"], "kiwi cat hippopotamus"),
        ("animals", ["dog", "D/K", "cat - rep", "N/R"], "dog cat"),
        ("letter_s", "0-15 sec: sun, second\n16-30 sec: sand", "sun second sand"),
        ("animals", "lion - tiger - shark", "lion tiger shark"),
        ("animals", ["dog", "my", "daughter", "has", "a", "rabbit", "cow"], "dog cow"),
        ("animals", ["dog", "[dog", "barks]", "cat"], "dog cat"),
        ("letter_f", "fish for from fun farm", "fish for from fun farm"),
        ("animals", "dog: cat: horse", "dog cat horse"),
        ("letter_a", "apple and ant and arm, I forget", "apple ant arm"),
        ("letter_a", ["apple", "and", "a", "an", "I am awful at this"], "apple and a an"),
        ("letter_f", "fish, I forget, fog, Frank Sinatra", "fish fog frank!"),
        ("letter_s", ["sit", "sat", "see", "saw"], "sit sat* see saw"),
        ("letter_p", ["placemat", "placemat"], "placemat placemat*"),
        ("animals", ["dog", "brown dog", "black dog"], "dog dog* dog*"),
        ("animals", ["heron", "pink heron"], "heron heron"),
        ("animals", ["gunie pig", "guinea pig"], "guinea pig guinea pig*"),
        ("animals", ["wale", "flee", "muscle", "chetah"], "whale flea mussel cheetah"),
        ("animals", ["oh dear", "table", "heart"], "table! heart!"),
        ("animals", "cow, dear, wale", "cow dear! whale"),
    ],
)  # fmt: skip
def test_what_is_scored(task, said, expected):
    assert responses(task, said) == expected


@pytest.mark.parametrize(
    "general, kind, dropped",
    [
        ("dog", "poodle", True), ("bear", "polar bear", True), ("whale", "orca", True),
        ("monkey", "baboon", True), ("fish", "shark", True), ("heron", "pink heron", True),
        ("whale", "dolphin", False), ("horse", "sea horse", False),
        ("lion", "mountain lion", False),
    ],
)  # fmt: skip
def test_a_general_word_is_dropped_beside_a_kind_of_it(general, kind, dropped):
    score = pf.Scorer("animals", rules="superordinates=drop").score_list([general, kind])
    assert [word.status for word in score.words] == [
        "repetition" if dropped else "correct",
        "correct",
    ]


def test_rulings_say_what_they_rest_on():
    assert pf.Scorer("letter_s").score_list(["sit", "sun", "sat"]).words[2].repeats == "sit"
    assert pf.Scorer("animals").score_list("cow, dear").words[1].suggestion == "deer"
    doubtful, plain = map(pf.Scorer("animals").score_list, ["cow tiger shark", "cow, tiger shark"])
    assert (doubtful.cautions, doubtful.words[1].reason) == ("two_readings", "may be two")
    assert not plain.cautions


def test_a_pause_parts_talk_from_a_response_and_late_talk_is_no_overrun():
    said = ["lion ", "we ", "had ", "a ", "dog ", "cow ", "thank ", "you "]
    onsets = np.array([1, 5, 5.2, 5.4, 5.6, 20, 70, 70.2])
    keys = pf.read([said]).table
    lists = pf.Lists(keys, pf.read([said]).responses, onsets, np.ones(1, bool))
    for limit, asides in ((None, 2), (60, 1)):
        row = pf.score(lists, task="animals", time_limit=limit).iloc[0]
        assert (row["n_correct"], row["n_asides"], pd.isna(row["cautions"])) == (2, asides, True)


def test_labels_that_say_nothing_are_refused_until_the_speaker_is_named(tmp_path):
    data = pd.DataFrame({"id": [1], "transcript": ["Speaker 1: Like a dog.\nSpeaker 2: cat, cow"]})
    for speaker in (None, "Mary"):
        with pytest.raises(pf.InputError, match="--speaker"):
            pf.score(data, task="animals", speaker=speaker)
    for speaker in ("speaker 2", "2"):
        assert pf.score(data, task="animals", speaker=speaker)["n_correct"].tolist() == [2]
    data.to_csv(tmp_path / "in.csv", index=False)
    score_files(pf.Scorer("animals"), tmp_path / "in.csv", tmp_path / "out.csv", speaker="2")
    assert pd.read_csv(tmp_path / "out.csv")["n_correct"].tolist() == [2]


def test_talk_is_overruled_both_ways_and_for_a_second_round():
    data = pd.DataFrame(
        {
            "id": [1],
            "transcript": [
                "E: Go.\nP: Dog. My daughter has a cat. Cow, heart, pig. Oh well, I give up."
            ],
        }
    )
    words = pf.Scorer("animals").words(data)
    assert words["status"].tolist() == [
        "aside",
        "correct",
        "aside",
        "correct",
        "intrusion",
        "correct",
        "aside",
    ]
    words.loc[[2, 3], "status"] = "correct", "aside"
    for _ in range(2):
        scorer = pf.Scorer("animals", overrides=words)
        words = scorer.words(data)
        assert words.query("status == 'correct'")["word"].tolist() == ["dog", "cat", "pig"]
        assert scorer.score(data)[["n_intrusions", "n_asides"]].to_numpy().tolist() == [[1, 3]]
    words.loc[6, "status"] = "correct"
    with pytest.raises(pf.InputError, match="which word of this aside"):
        pf.Scorer("animals", overrides=words).score(data)


def test_a_review_splits_a_response_and_the_next_round_takes_back_a_credit():
    data = pd.DataFrame({"id": [1], "transcript": ["cow tiger shark my daughter has a cat pig"]})
    words = pf.Scorer("animals").words(data)
    words.loc[1, "word"], words.loc[2, "status"] = "tiger, shark", "correct"
    for expected in ("cow tiger shark cat pig", "cow tiger shark pig", "cow tiger shark pig"):
        words = pf.Scorer("animals", overrides=words).words(data)
        assert " ".join(words.query("status == 'correct'")["word"]) == expected
        assert words["position"].tolist() == [1, 2, 2, 3, 4]
        words.loc[3, "status"] = "aside"


@pytest.mark.parametrize("name, other", [("John", "Mary"), ("Speaker 2  0:05", "Speaker 1  0:01")])
def test_first_names_and_a_recognisers_labels_are_speakers(name, other):
    end = ":" * name.isalpha()
    data = pd.DataFrame({"id": [1], "transcript": [f"{other}{end}\nZebra?\n{name}{end}\nCat, cow"]})
    with pytest.raises(pf.InputError, match="--speaker"):
        pf.score(data, "animals")
    assert pf.score(data, "animals", speaker=name[:9])["n_correct"].tolist() == [2]


def test_a_table_reviewed_under_format_1_rules_on_the_same_responses():
    scorer = pf.Scorer("animals", overrides=FORMAT_1 / "talk_words.csv")
    credited = scorer.words(FORMAT_1 / "talk.csv").query("status == 'correct'")
    assert credited.groupby("participant")["word"].agg(" ".join).tolist() == [
        "dog cat cat horse zebra cow dog pig",
        "lion tiger elephant barn owl",
    ]
    assert scorer.score(FORMAT_1 / "talk.csv")["n_intrusions"].tolist() == [0, 0]


def test_the_report_shows_asides(tmp_path):
    pf.Scorer("animals").report([["dog", "did I say dog?"]], tmp_path / "r.html")
    assert '"status":"aside"' in (tmp_path / "r.html").read_text()


def test_invented_transcripts_fill_every_slot_and_mark_their_responses():
    speaker = Speaker(
        read_talk() | {"sentence": ["It is."]}, "letter_f", ["fish", "fog"], ["table"], Random(0)
    )
    for text in (speaker.transcript() for _ in range(500)):
        assert "{" not in text and text.count(OPEN) == text.count(CLOSE) > 0
