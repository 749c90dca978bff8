"""Windows, onsets, second attempts and the test's start, with a stand-in for the recogniser."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfluency.io.spoken import Spoken
from pyfluency.scoring.reading import spoken_task
from pyfluency.speech.instructions import find_start
from pyfluency.speech.listening import listen
from pyfluency.speech.sound import Sound
from pyfluency.speech.stretches import packed, timed, unpacked, with_margins

from .conftest import bursts, spoken

WRONG = "Rice. Bread. Cheese. Butter."
FOODS = f"Name as many foods as you can. Go. Chicken. {WRONG}"


@given(st.lists(st.tuples(st.floats(0, 9), st.floats(0.1, 28)), min_size=1, max_size=40))
def test_windows_hold_every_stretch_once_and_in_order(pauses_and_lengths):
    edges = np.cumsum(pauses_and_lengths).reshape(-1, 2)
    stretches = with_margins(edges.tolist(), edges[-1, 1])
    windows = packed(stretches)
    assert [stretch for window in windows for stretch in window] == stretches
    assert max(sum(s.last - s.first for s in window) for window in windows) <= 30
    assert all(a.last <= b.first for a, b in zip(stretches, stretches[1:]))


def test_no_window_is_a_scrap():
    stretches = with_margins([(2 * n, 2 * n + 0.7) for n in range(1, 32)], 70)
    assert [len(window) for window in packed(stretches)] == [16, 15]


def test_a_word_goes_to_the_stretch_where_it_ends_and_an_echo_is_dropped():
    window = with_margins([(10, 10.7), (20, 20.7), (30, 30.7)], 60)
    words = [Spoken("cat,", 0.1, 1.6), Spoken("cat,", 2.1, 2.7), Spoken("cat", 2.8, 2.82)]
    assert [[word.start for word in own] for own in unpacked(words, window)] == [[], [20], [30]]


def test_onsets_move_to_the_rise_in_energy():
    samples = bursts([(1, 1.5), (1.58, 2)], 3)
    (stretch,) = with_margins([(1.07, 2)], 3)
    words = timed([Spoken("cat", 1.07, 1.4), Spoken("dog", 1.45, 1.9)], stretch, samples)
    assert [word.start for word in words] == pytest.approx([1, 1.58], abs=0.02)
    assert [word.end for word in words] == [words[1].start, 2]


class Scripted:
    """Gives each answer in turn: a text for each stretch of a second, with - for none."""

    def __init__(self, *answers):
        self.answers, self.prompts = list(answers), []

    def encode(self, window):
        return window

    def decode(self, window, language, prompt):
        self.prompts.append(prompt)
        return [
            Spoken(word, n + 0.2 + 0.3 * k, n + 0.5 + 0.3 * k, float(sure or 0.95))
            for n, (text, _, sure) in enumerate(
                t.partition(":") for t in self.answers.pop(0).split()
            )
            for k, word in enumerate(text.split("_"))
            if text != "-"
        ]


def heard(*answers):
    spans = [(2 * n + 1, 2 * n + 1.7) for n in range(len(answers[0].split()))]
    whisper, sound = Scripted(*answers), Sound(bursts(spans, 20), 100)
    words, unheard = listen(sound, with_margins(spans, 20), whisper, spoken_task("animals", "en"))
    assert not whisper.answers
    return " ".join(word.text for word in words), [gap.start for gap in unheard], whisper.prompts


def test_repetitions_are_kept_and_a_clear_list_is_decoded_once():
    assert heard("cat cat dog table")[:2] == ("cat cat dog table", [])


def test_a_second_attempt_changes_only_what_was_in_doubt():
    text, _, prompts = heard("cat hippocutus carrot:0.8 pat:0.3", "rat hippo parrot bat")
    assert text == "cat hippo carrot bat"
    assert "hippopotamus" in prompts[1] and "hippopotamus" not in prompts[0]


def test_a_word_that_only_echoes_the_prompt_is_dropped():
    text, unheard, prompts = heard("cat monkey:0.01 rabbit:0.01 dog", "cat - rabbit dog")
    assert (text, unheard) == ("cat rabbit dog", [103])
    assert "monkey" in prompts[0] and "monkey" not in prompts[1]


def test_a_loop_is_broken_but_perseveration_stays():
    assert heard("cat cat cat cat", "cat dog cow pig")[0] == "cat dog cow pig"
    assert heard("cat cat cat cat", "cat cat cat cat")[0] == "cat cat cat cat"


def test_what_was_skipped_gets_a_window_of_its_own():
    assert heard(*["cat - - -"] * 3, "dog cow pig")[:2] == ("cat dog cow pig", [])


def test_a_word_that_only_moves_is_not_doubled():
    assert heard("cat - dog cow", "cat dog - cow")[:2] == ("cat dog cow", [103])


def test_a_filler_is_not_spelled_as_a_member():
    assert heard("cat oh,_deer, oh, deer")[0] == "cat oh dear, oh, deer"


@pytest.mark.parametrize(
    ("task", "language", "examiner", "participant"),
    [
        ("animals", "en", "Name as many animals as you can, for example a dog. Go.", "Cat. Dog."),
        ("animals", "en", "name as many as you can, go,", "cat, dog, cow,"),
        ("animals", "en", "Tell me all the animals. | Dog. Ready? Begin.", "| Oh dear. Cat."),
        ("animals", "en", "Tell me some clothes. | Socks. Hat. | Now tell me animals.", "| Cat."),
        ("animals", "en", "Okay, go ahead.", "| Table. Cat."),
        (
            "animals",
            "en",
            "You have one minute.",
            "| Cat. | Tell me more, as many as you can. Dog.",
        ),
        ("animals", "en", "", "Let me see. Cat. | Tell me more. Go. Dog."),
        ("animals", "en", "", "Oh, animals. Well, my daughter has a cat. Dog."),
        ("letter_s", "en", "Words that begin with S, such as sun. Start.", "| Start. Sea."),
        ("letter_a", "en", "The next letter is A. Begin.", "| Apple. Ant."),
        ("animals", "en", "Go. Cat. Dog. Sorry, let's start again. Ready? Go.", "Cat. Dog."),
        ("animals", "en", "Go.", "Cat. Shall I start again? Dog. Go ahead. Cow."),
        ("animals", "en", f"{FOODS} Now tell me animals.", "| Cat. Dog."),
        ("letter_s", "en", f"{FOODS} Salt. Now the letter S.", "| Sun. Sea."),
        ("animals", "en", "Name as many animals as you can.", f"Cat. {WRONG} Tell me animals."),
        ("letter_g", "en", "", "Go. Get. Give."),
        ("animals", "es", "Dígame todos los animales que pueda, como el perro. Ya.", "| Gato."),
        ("animals", "fr", "Citez le plus d'animaux possible. Allez-y.", "| Un chat."),
        (None, "en", "Name as many tools as you can. Go.", "| Saw. Hammer."),
        ("animals", "sv", "", "Katt. Hund."),
    ],
)
def test_the_test_starts_after_the_instructions(task, language, examiner, participant):
    words, expected = spoken(f"{examiner} {participant}")[0], spoken(examiner)[0]
    assert find_start(words, spoken_task(task, language), 65) == (
        expected[-1].end if expected else None
    )
