"""The built-in lexicons agree with themselves, read real lists and take little else."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from wordfreq import top_n_list

import pyfluency as pf
from pyfluency.lexicon.derive.wordnet import ENDINGS, WordNet
from pyfluency.lexicon.sources import families, read_family
from tests.conftest import missing

FAMILIES = sorted(set(families().values()))
WORDNET = Path("/usr/share/wordnet")
FOUND = {"correct", "repetition"}

# What each category is in WordNet. A common word with no sense below these is outside it.
FOOD = ["food.n.01", "food.n.02", "edible_fruit.n.01"]
CATEGORIES = {
    "fruits": ["edible_fruit.n.01"],
    "vegetables": ["vegetable.n.01"],
    "fruits_and_vegetables": ["produce.n.01"],
    "foods": FOOD,
    "supermarket": [*FOOD, "consumer_goods.n.01", "toiletry.n.01", "drug.n.01", "container.n.01"],
    "clothing": ["clothing.n.01", "footwear.n.02"],
    "tools": ["implement.n.01"],
    "vehicles": ["conveyance.n.03"],
    "boats": ["vessel.n.02"],
    "verbs": [],
    "occupations": ["person.n.01", "occupation.n.01", "discipline.n.01"],
    "furniture": ["furnishing.n.02", "home_appliance.n.01"],
    "body_parts": ["body_part.n.01"],
    "countries": ["country.n.02"],
    "sports": ["sport.n.01"],
}

scorer = cache(pf.Scorer)


def folded(name):
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", name.lower()))


def read_words(task, lists):
    return scorer(task).word_table(pf.read(lists, task=task)).to_pandas()


def real_lists(shared, source, task):
    if source == "snafu":
        rows = pd.read_csv(shared / "data/snafu/sample.csv", keep_default_na=False)
        rows = rows[rows.category.str.startswith(task)]
        return rows.groupby(["id", "listnum"]).item.agg(list).tolist()
    rows = pd.read_csv(shared / "data/hills/typed.csv", keep_default_na=False)
    return rows[rows.domain == task.upper()].groupby("subject").entry.agg(list).tolist()


@pytest.mark.parametrize("family", FAMILIES)
def test_no_name_belongs_to_two_entries(family):
    owners = defaultdict(list)
    for entry in read_family(family).entries:
        for name in {folded(name) for name in (entry.word, *entry.aliases)}:
            owners[name].append(entry.word)
    assert {name: words for name, words in owners.items() if len(words) > 1} == {}


@pytest.mark.parametrize("family", FAMILIES)
def test_marks_and_settings_refer_to_what_exists(family):
    entries, settings = read_family(family)
    words = {entry.word for entry in entries}
    subcategories = {name for entry in entries for name in entry.subcategories}
    for entry in entries:
        assert entry.word == entry.word.lower()
        kinds = {mark.partition(":")[0] for mark in entry.marks}
        assert kinds <= {"superordinate", "kind", "form", "mythical", "extinct", "brand"}, entry
        assert set(entry.marked("superordinate")) <= subcategories, entry
        assert set(entry.marked("form") + entry.marked("kind")) <= words, entry
    assert set(settings["wordnet_kinds"]) <= subcategories
    for task in settings["tasks"].values():
        assert {*task["subcategories"], *task.get("members", [])} <= subcategories


@pytest.mark.parametrize("task", sorted(families()))
def test_every_member_can_join_a_cluster_and_every_name_finds_it(task):
    entries, settings = read_family(families()[task])
    spec = settings["tasks"][task]
    members = [
        e for e in entries if "members" not in spec or {*spec["members"]} & {*e.subcategories}
    ]
    assert [e.word for e in members if not {*spec["subcategories"]} & {*e.subcategories}] == []

    names = {name: entry.word for entry in members for name in (entry.word, *entry.aliases)}
    words = read_words(task, [[name, "I"] for name in names])  # Alone, "refused" is a note.
    assert dict(zip(words.response, words.word)) == names


@pytest.mark.parametrize(
    ("source", "task", "target"),
    [
        ("snafu", "fruits", 0.97),
        ("snafu", "vegetables", 0.97),
        ("snafu", "foods", 0.97),
        ("hills", "foods", 0.97),
        ("snafu", "supermarket", 0.92),
        ("snafu", "tools", 0.92),
        ("hills", "vehicles", 0.92),
    ],
)
def test_real_responses_are_found(shared, source, task, target):
    words = read_words(task, real_lists(shared, source, task))
    assert len(words) > 400
    assert words.status.isin(FOUND).mean() >= target


@pytest.fixture(scope="module")
def wordnet():
    return WordNet(WORDNET) if WORDNET.is_dir() else missing("WordNet 3.0")


def outside_words(wordnet, task):
    """Those of the 5,000 commonest words that WordNet gives no sense in the category."""
    roots = {wordnet.named(name) for name in CATEGORIES[task]}
    pos, part = ("v", "verb") if task == "verbs" else ("n", "noun")
    irregular = dict(
        line.split()[:2] for line in (WORDNET / f"{part}.exc").read_text().splitlines()
    )

    def inside(word):
        stems = [word.removesuffix(end) + base for end, base in ENDINGS[pos] if word.endswith(end)]
        stems += [word, irregular.get(word)]
        senses = (key for stem in stems for key in wordnet.senses[pos].get(stem, []))
        return any(not roots or roots & wordnet.ancestors(key).keys() for key in senses)

    return [word for word in top_n_list("en", 5000) if word.isalpha() and not inside(word)]


@pytest.mark.parametrize("task", CATEGORIES)
def test_common_words_outside_a_category_are_not_taken_for_members(wordnet, task):
    outside = outside_words(wordnet, task)
    words = read_words(task, [[word] for word in outside])
    taken = words.response[words.status.isin(FOUND) & (words.reason != "sounds alike")].tolist()
    # Occupations credit fields of work ("sales", "police"), which WordNet files elsewhere.
    assert len(taken) < (0.02 if task == "occupations" else 0.01) * len(outside), taken


def troyer_switch_counts(shared):
    """Switches by her scheme and by ours, in real lists cut down to the words that she lists."""
    scheme = shared / "data/snafu/supermarket_troyer_scheme.csv"
    hers = pf.Scorer("supermarket", scheme=scheme)
    lists = pf.read(real_lists(shared, "snafu", "supermarket"), task="supermarket")
    words = hers.word_table(lists).to_pandas()
    kept = words[words.status.isin(FOUND)].groupby("participant").word.agg(list).tolist()
    return [each.score(kept).n_switches for each in (hers, scorer("supermarket"))]


def test_supermarket_switches_follow_troyers_scheme(shared):
    hers, ours = troyer_switch_counts(shared)
    assert len(hers) > 15
    assert hers.corr(ours) >= 0.9
