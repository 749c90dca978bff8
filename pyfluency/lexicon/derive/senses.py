"""Where a family's entries stand in WordNet, and the paths between them."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyfluency.lexicon.derive.wordnet import WordNet
from pyfluency.lexicon.sources import Entry, Family

from ...core.errors import InputError


class Sense(NamedTuple):
    synset: str
    kind_of: bool = False  # WordNet lacks the word, which stands one step below this synset


def find_senses(family: Family, wordnet: WordNet) -> dict[str, list[Sense]]:
    """Each word's in-category senses, the one that best fits its subcategories first."""
    chooser = _Chooser(family, wordnet)
    senses = {}
    for entry in family.entries:
        try:
            senses[entry.word] = chooser.senses(entry)
        except InputError as error:
            raise InputError(f'The senses of "{entry.word}": {error}') from None
    return senses


def path_nodes(senses: list[list[Sense]], wordnet: WordNet) -> NDArray[np.uint8]:
    """Nodes on the shortest route up to a common ancestor and down, over all pairs of senses.

    Both ends count. As in WordNet::Similarity, one extra root joins the separate verb trees.
    The result is 0 for a word with no sense.
    """
    below: dict[str, dict[int, int]] = defaultdict(dict)
    for word, options in enumerate(senses):
        for sense in options:
            steps = wordnet.ancestors(sense.synset)
            # A few verbs are their own ancestors, and so have no top.
            tops = [n for key, n in steps.items() if len(wordnet.ancestors(key)) == 1]
            steps["root"] = min(tops or steps.values()) + 1
            for ancestor, n in steps.items():
                below[ancestor][word] = min(n + sense.kind_of, below[ancestor].get(word, 127))
    nodes = np.full((len(senses), len(senses)), 255, np.uint8)
    for descendants in below.values():
        block = np.ix_(list(descendants), list(descendants))
        depths = np.array(list(descendants.values()), np.uint8)
        nodes[block] = np.minimum(nodes[block], depths[:, None] + depths + 1)
    np.fill_diagonal(nodes, [bool(options) for options in senses])
    nodes[nodes == 255] = 0
    return nodes


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


@cache
def _by_letters(wordnet: WordNet, pos: str) -> dict[str, list[str]]:
    """Synsets by name without its spacing, which varies: "sea_horse", "blue_jay", "seagull"."""
    spelled: dict[str, list[str]] = defaultdict(list)
    for lemma, keys in wordnet.senses[pos].items():
        spelled[_letters(lemma)] += keys
    return spelled


class _Chooser:
    def __init__(self, family: Family, wordnet: WordNet) -> None:
        settings = family.settings
        self.wordnet = wordnet
        self.roots = {wordnet.named(name) for name in settings.get("wordnet_roots", [])}
        self.kinds = {
            subcategory: wordnet.named(name)
            for subcategory, name in settings.get("wordnet_kinds", {}).items()
        }
        self.entries = {entry.word: entry for entry in family.entries}
        self.spelled = _by_letters(wordnet, "v" if settings["inflection"] == "verb" else "n")

    def senses(self, entry: Entry) -> list[Sense]:
        if entry.senses:
            return [Sense(self.wordnet.named(s.lstrip("<")), s[0] == "<") for s in entry.senses]
        kinds = [key for name, key in self.kinds.items() if name in entry.subcategories]

        for name in (entry.word, *entry.aliases):
            if keys := self._in_category(name, kinds):
                # A crab louse is also called a crab, but it is no crustacean.
                return [Sense(key) for key in self._under(keys, set(kinds)) or keys]
        words = entry.word.split()
        for head in (" ".join(words[start:]) for start in range(1, len(words))):
            if head not in self.entries:
                keys = self._under(self._in_category(head, kinds), set(kinds))
            elif set(self.entries[head].subcategories) & set(entry.subcategories):
                keys = [sense.synset for sense in self.senses(self.entries[head])]
            else:
                continue  # a sea dragon is no dragon
            if keys:
                return [Sense(keys[0], kind_of=True)]
        return [Sense(key, kind_of=True) for key in kinds[:1]]

    def _in_category(self, name: str, kinds: list[str]) -> list[str]:
        """A name's senses under the roots: first those of the right kind, then those it heads."""

        def misfit(key: str) -> list[bool]:
            above, headword = self.wordnet.ancestors(key), self.wordnet.synsets[key].lemmas[0]
            return [*(kind not in above for kind in kinds), _letters(headword) != _letters(name)]

        for spelling in (_letters(name), _letters(name).removesuffix("s")):
            if keys := self._under(list(dict.fromkeys(self.spelled[spelling])), self.roots):
                return sorted(keys, key=misfit)
        return []

    def _under(self, keys: list[str], tops: set[str]) -> list[str]:
        """The synsets that descend from any of the tops; all of them if there is no top."""
        return [key for key in keys if not tops or tops & self.wordnet.ancestors(key).keys()]
