"""Occupations, furniture, body parts, countries and sports, as users meet them."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.io.names import task_name

BLIND = Path(__file__).parent / "blind"
TASKS = ["occupations", "furniture", "body_parts", "countries", "sports"]
MARKS = {"correct": "", "repetition": "*"}
ANIMALS = ["dog, cat, horse, cow, pig", "lion, tiger, bear, fox, wolf"]
JOBS = ["doctor, nurse, baker, pilot, judge", "farmer, teacher, cook, actor, miner"]

scorer = cache(pf.Scorer)


def responses(task, said):
    """The words, with * after a repetition and ! after any other error."""
    words = (word for word in scorer(task).score_list(said).words if word.status != "aside")
    return ", ".join((word.word or word.response) + MARKS.get(word.status, "!") for word in words)


def tasks_read(tmp_path, columns, name="lists.csv", **options):
    pd.DataFrame(columns).to_csv(tmp_path / name, index=False)
    return pf.read(tmp_path / name, **options).table["task"].to_pylist()


@pytest.mark.parametrize("name", [*TASKS, "occupations_hard"])
def test_typed_lists_are_read(name):
    task, target = name.removesuffix("_hard"), 0.97 if name in TASKS else 0.9
    lines = (BLIND / f"en.{name}.txt").read_text(encoding="utf-8").splitlines()
    lists = pf.read([line.split(", ") for line in lines], task=task)
    assert scorer(task).word_table(lists).to_pandas().status.isin(MARKS).mean() >= target


@pytest.mark.parametrize(
    ("task", "said", "expected"),
    [
        ("occupations", "doctor lawyer teacher", "doctor, lawyer, teacher"),
        ("occupations", "nurse violin teacher zoo director", "nurse, teacher, director"),
        (
            "occupations",
            ["teacher", "violin teacher", "violinteacher"],
            "teacher, teacher, teacher*",
        ),
        (
            "occupations",
            ["cop", "policewoman", "retired cop"],
            "police officer" + ", police officer*" * 2,
        ),
        (
            "occupations",
            ["waiter", "waitress", "nursing", "nurse"],
            "waiter, waitress, nurse, nurse*",
        ),
        (
            "occupations",
            "um a doctor, uh let me see a bus driver, my husband was a plumber, a vet, that's all",
            "doctor, bus driver, veterinarian",
        ),
        ("furniture", ["sofa", "lamp", "fridge", "door"], "sofa, lamp, refrigerator, door!"),
        (
            "furniture",
            "um a chair, let me look around, a coffee table, my bed, I can't think of any more",
            "chair, coffee table, bed",
        ),
        ("body_parts", "left arm, right arm, um toe nails, toes", "arm, arm*, toenail, toe"),
        ("body_parts", "um my arm my leg uh my nose that's all", "arm, leg, nose"),
        (
            "countries",
            "the US Trinidad and Tobago France and Spain the Netherlands Holland",
            "united states, trinidad and tobago, france, spain, netherlands, netherlands*",
        ),
        ("countries", "um England, it took us a while, Burma, that's all", "england, myanmar"),
        (
            "countries",
            ["Africa", "South Africa", "Paris", "New Mexico", "South America"],
            "Africa!, south africa, Paris!, New Mexico!, South America!",
        ),
        ("sports", "football soccer track and field", "football, soccer, track and field"),
        (
            "sports",
            "uh golf, um I'm running out, ping pong, table tennis",
            "golf, table tennis, table tennis*",
        ),
    ],
)
def test_responses(task, said, expected):
    assert responses(task, said) == expected


@pytest.mark.parametrize(
    ("task", "said"),
    [
        ("occupations", "doctor, nurse, plumber, carpenter"),
        ("furniture", "sofa, armchair, dresser, wardrobe"),
        ("body_parts", "eye, nose, liver, kidney"),
        ("countries", "france, spain, kenya, uganda"),
        ("sports", "tennis, squash, judo, karate"),
    ],
)
def test_subcategories_form_clusters(task, said):
    assert scorer(task).score_list(said).n_switches == 1


@pytest.mark.parametrize(
    ("said", "n_correct", "caution"),
    [
        ("dog, cat, table, chair, apple", 2, "mostly_errors"),
        ("table, chair, bed, desk", 0, "mostly_errors"),
        ("france, spain, italy, peru", 0, "other_task"),
        ("doctor, nurse, teacher, lawyer", 0, "other_task"),
    ],
)
def test_things_in_sight_are_errors_in_an_animal_list_and_no_other_task(said, n_correct, caution):
    scores = scorer("animals").score_list(said)
    assert (scores.n_correct, scores.cautions) == (n_correct, caution)


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Jobs", "occupations"),
        ("professions", "occupations"),
        ("OCCUPATION", "occupations"),
        ("Body parts", "body_parts"),
        ("parts of the body", "body_parts"),
        ("Pieces of furniture", "furniture"),
        ("Country fluency", "countries"),
        ("sport", "sports"),
    ],
)
def test_task_names(label, name):
    assert task_name(label) == name


@pytest.mark.parametrize(
    ("heading", "facts"),
    [
        ("occupation", ["retired school teacher", "nurse"]),
        ("Job", ["baker", "nurse"]),
        ("country", ["France", "United States of America"]),
        ("countries", ["France, Spain", "Peru"]),
        ("sports", ["tennis, golf", "none"]),
        ("cause", ["sports", "sports"]),
        ("body_part", ["knee", "hip"]),
    ],
)
def test_facts_about_participants_are_no_tasks(tmp_path, heading, facts):
    columns = {"id": ["a", "b"], heading: facts}
    assert tasks_read(tmp_path, columns | {"animals": ANIMALS}) == ["animals"] * 2
    assert tasks_read(tmp_path, columns | {"response": ANIMALS}, task="animals") == ["animals"] * 2


def test_lists_bear_out_a_heading(tmp_path):
    columns = {"id": ["a", "b"], "animals": ANIMALS, "Occupation": JOBS}
    assert sorted(tasks_read(tmp_path, columns)) == ["animals"] * 2 + ["occupations"] * 2


def test_a_participants_own_occupation_is_not_part_of_the_list(tmp_path):
    columns = {"id": ["a", "b"], "occupation": ["nurse", "baker"], "jobs": JOBS}
    assert tasks_read(tmp_path, columns) == ["occupations"] * 2


def test_a_task_column_may_use_the_singular(tmp_path):
    columns = {"id": ["a", "b"], "category": "occupation", "response": JOBS}
    assert tasks_read(tmp_path, columns) == ["occupations"] * 2


def test_in_the_name_of_a_file_they_yield_to_another_task(tmp_path):
    columns = {"id": ["a", "b"], "response": ANIMALS}
    assert tasks_read(tmp_path, columns, "sports_clinic_animals.csv") == ["animals"] * 2
    assert tasks_read(tmp_path, columns, "sports_clinic.csv", task="animals") == ["animals"] * 2
    assert tasks_read(tmp_path, columns | {"response": JOBS}, "jobs.csv") == ["occupations"] * 2
