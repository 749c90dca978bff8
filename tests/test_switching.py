"""Category switching."""

import pandas as pd
import pytest

import pyfluency as pf

TASK = "fruits/furniture"


@pytest.mark.parametrize(
    ("said", "correct", "switches"),
    [
        ("apple, chair, pear, table", 4, 3),
        ("apple, pear, chair, table", 4, 1),
        ("apple, dog, chair, xqzt, pear", 3, 2),
        ("apple, chair, apples, table, pear", 4, 2),
        ("apple, carrot, pear", 2, 0),
        ("orange table grape desk cherry dresser banana chair", 8, 7),
        ("um, a pear and a coffee table, let me think, passion fruit", 3, 2),
        ("um", 0, 0),
    ],
)
def test_switches_are_counted_between_correct_words(said, correct, switches):
    found = pf.Scorer(TASK).score_list(said)
    assert (found.n_correct, found.switching_accuracy) == (correct, switches)


def test_a_word_of_both_categories_stands_for_the_one_that_switches():
    found = pf.Scorer("animals/foods").score_list(["dog", "chicken", "cat", "bread", "turkey"])
    assert (found.n_correct, found.switching_accuracy) == (5, 4)


@pytest.mark.parametrize("label", ["Fruits / Furniture", "fruit-furniture switching"])
def test_a_file_may_name_the_task(label):
    found = pf.score(pd.DataFrame({"id": 1, "task": label, "word": ["fig", "bed", "plum"]})).iloc[0]
    assert (found.task, found.switching_accuracy) == (TASK, 2)


def test_fruit_or_veg_is_one_category_unless_both_tasks_are_named():
    assert pf.Scorer("Fruit/Veg").tasks == ("fruits_and_vegetables",)
    assert pf.Scorer("fruits/vegetables").score_list(["fig", "leek"]).switching_accuracy == 1


@pytest.mark.parametrize(
    ("task", "message"),
    [("fruits/foods", "in common"), ("tools/tools", "in common"), ("fruits/sofas", "Join two")],
)
def test_two_categories_must_be_built_in_and_apart(task, message):
    with pytest.raises(pf.InputError, match=message):
        pf.Scorer(task)
