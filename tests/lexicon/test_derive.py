from collections import deque
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from pyfluency.core.errors import InputError
from pyfluency.lexicon.derive.blend import SHARES, blend, shared_subcategories
from pyfluency.lexicon.derive.glosses import GlossSpace
from pyfluency.lexicon.derive.senses import Sense, find_senses, path_nodes
from pyfluency.lexicon.derive.wordnet import WordNet
from pyfluency.lexicon.sources import DATA, Entry, Family, families, read_family
from tests.conftest import missing

FAMILIES = sorted(set(families().values()))
SETTINGS = {
    "inflection": "noun",
    "wordnet_roots": ["animal.n.01"],
    "wordnet_kinds": {"crustacean": "crustacean.n.01", "fish": "fish.n.01"},
}


@pytest.fixture(scope="module")
def wordnet():
    folder = Path("/usr/share/wordnet")
    return WordNet(folder) if folder.is_dir() else missing("wordnet-base")


def chosen(wordnet, *entries):
    """The last entry's senses, written as in the word files."""
    senses = find_senses(Family(list(entries), SETTINGS), wordnet)[entries[-1].word]
    return ["<" * sense.kind_of + wordnet.name(sense.synset) for sense in senses]


def naive_nodes(wordnet, first, second):
    """Breadth-first over pairs of synsets, raising one side at a time until the two meet."""
    queue = deque([(first.synset, second.synset, 1 + first.kind_of + second.kind_of)])
    seen = set()
    while True:
        a, b, nodes = queue.popleft()
        if a == b:
            return nodes
        if (a, b) not in seen:
            seen.add((a, b))
            queue += [(up, b, nodes + 1) for up in wordnet.linked(a, ("@", "@i"))]
            queue += [(a, up, nodes + 1) for up in wordnet.linked(b, ("@", "@i"))]


def test_senses_outside_the_category_or_the_kind_are_left_out(wordnet):
    assert chosen(wordnet, Entry("tiger")) == ["tiger.n.02"]
    assert chosen(wordnet, Entry("crab")) == ["crab.n.01", "crab_louse.n.01"]
    assert chosen(wordnet, Entry("crab", subcategories=("crustacean",))) == ["crab.n.01"]


def test_a_word_is_found_by_alias_spacing_or_plural(wordnet):
    assert chosen(wordnet, Entry("gray whale", ("grey whale",))) == ["grey_whale.n.01"]
    assert chosen(wordnet, Entry("bumble bee")) == chosen(wordnet, Entry("bumblebees"))
    assert chosen(wordnet, Entry("bumblebees")) == ["bumblebee.n.01"]


def test_an_unlisted_word_is_a_kind_of_its_head_or_else_of_its_subcategory(wordnet):
    dragon = Entry("dragon", subcategories=("mythical",))
    assert chosen(wordnet, Entry("goblin shark", subcategories=("fish",))) == ["<shark.n.01"]
    assert chosen(wordnet, dragon, Entry("sea dragon", subcategories=("fish",))) == ["<fish.n.01"]
    assert chosen(wordnet, Entry("quokka")) == []


def test_written_senses_win_and_are_checked(wordnet):
    assert chosen(wordnet, Entry("tiger", senses=("<dog.n.01",))) == ["<dog.n.01"]
    for name in ("dog.n.99", "dog.n.00", "dog"):
        with pytest.raises(InputError, match=f'"tiger".*"{name}"'):
            chosen(wordnet, Entry("tiger", senses=(name,)))


def test_a_folder_without_wordnet_is_refused(tmp_path):
    with pytest.raises(InputError, match="wordnet-base"):
        WordNet(tmp_path)


def test_paths_are_the_shortest_over_all_pairs_of_senses(wordnet):
    senses = list(find_senses(read_family("animals"), wordnet).values())[::60]
    nodes = path_nodes([*senses, []], wordnet)
    for i, j in combinations(range(len(senses)), 2):
        shortest = min(naive_nodes(wordnet, a, b) for a in senses[i] for b in senses[j])
        assert nodes[i, j] == nodes[j, i] == shortest
    assert (nodes.diagonal()[:-1] == 1).all()
    assert not nodes[-1].any()


def test_verbs_of_separate_trees_meet_at_an_added_root(wordnet):
    tops = [[Sense(wordnet.named(name))] for name in ("be.v.01", "travel.v.01")]
    assert path_nodes(tops, wordnet)[0, 1] == 3


def test_relatedness_is_the_best_cosine_of_summed_cooccurrences(tmp_path):
    glosses = ["red wing", "the wings sea", "sea salt red red", "salt rare", "wing sea sea"] * 3
    glosses[3] = glosses[8] = "salt salt"
    for name in ("noun", "verb", "adj", "adv"):
        for file in (f"data.{name}", f"index.{name}", f"{name}.exc"):
            (tmp_path / file).touch()
    (tmp_path / "index.noun").write_text("wing n 1 0 1 0 00000000")
    # Each synset's hypernym is the next, and it has an antonym, which must not count.
    records = (
        f"{i:08} 05 n 01 x 0 002 @ {(i + 1) % 15:08} n 0000 ! 00000002 n 0000 | {gloss}"
        for i, gloss in enumerate(glosses)
    )
    (tmp_path / "data.noun").write_text("\n".join(records))

    corpus = [gloss.replace("the wings", "wing").split() for gloss in glosses]
    dimensions = ["red", "wing", "sea", "salt"]  # "rare" occurs less than five times

    def vector(i):
        words = set(f"{glosses[i]} {glosses[i + 1]}".split())
        sums = [sum(g.count(w) * g.count(d) for g in corpus for w in words) for d in dimensions]
        return sums / np.linalg.norm(sums)

    choices = [[0], [3, 13], [], [2, 4]]
    senses = [[Sense(f"n{i:08}") for i in options] for options in choices]
    expected = [
        [max((vector(i) @ vector(j) for i in a for j in b), default=np.nan) for b in choices]
        for a in choices
    ]
    cosines = GlossSpace(WordNet(tmp_path)).relatedness(list("abcd"), senses)
    np.testing.assert_allclose(cosines, expected, atol=1e-6)


def test_blended_cosines_are_the_weighted_mean_of_the_centred_views():
    random = np.random.default_rng(0)
    points = {name: random.normal(3, 1, (30, 5)) for name in SHARES}
    expected = 0
    for name, share in SHARES.items():
        units = points[name] - points[name].mean(axis=0)
        units /= np.linalg.norm(units, axis=1, keepdims=True)
        expected += share * units @ units.T
    vectors = blend({name: x @ x.T for name, x in points.items()}, random.uniform(0, 5, 30))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert units @ units.T == pytest.approx(expected, abs=0.02)


def test_a_narrow_subcategory_counts_for_more_than_a_wide_one():
    sets = [("wide", "narrow"), ("narrow", "a"), ("wide", "b"), ("wide",), ("wide",)]
    cosines = shared_subcategories([Entry("", subcategories=names) for names in sets])
    assert cosines[0, 1] > cosines[0, 2] > cosines[1, 2] == 0


@pytest.mark.parametrize("name", FAMILIES)
def test_the_committed_tables_follow_from_the_word_files(wordnet, name):
    """On failure, run `python -m pyfluency.lexicon.derive`."""
    senses = find_senses(read_family(name), wordnet)
    with np.load(DATA / name / "derived.npz") as tables:
        words = tables["words"].tolist()
        assert sorted(words) == sorted(senses)
        nodes = path_nodes([senses[word] for word in words], wordnet)
        assert np.array_equal(tables["path"], nodes[np.tril_indices(len(words))])
        assert np.array_equal(tables["relatedness"] == 0, tables["path"] == 0)
        assert tables["vectors"].any(axis=1).all()
        assert len(tables["vectors"]) == len(tables["zipf"]) == len(words)
