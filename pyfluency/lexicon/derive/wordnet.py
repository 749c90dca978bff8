"""WordNet 3.0's database files, in the format of its wndb(5) manual page.

NLTK's reader needs `lexnames` and `index.sense`, which Debian's wordnet-base leaves out.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
HYPERNYMS = ("@", "@i")
ENDINGS = {
    "n": (("s", ""), ("es", ""), ("ies", "y"), ("men", "man")),
    "v": (("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "r": (),
}


class Synset(NamedTuple):
    lemmas: list[str]
    pointers: list[tuple[str, str]]
    gloss: str  # with its examples
    file: str  # the number of its lexicographer file

    @property
    def definition(self) -> str:
        return self.gloss.partition('"')[0].strip("; ")


class WordNet:
    """Synsets under keys such as "n02084071": the part of speech, then the file offset."""

    def __init__(self, folder: Path) -> None:
        if not (folder / "data.noun").is_file():
            raise InputError(
                f"{folder}: WordNet 3.0 is not here. Install Debian's wordnet-base, "
                "or give the folder that holds data.noun with --wordnet."
            )
        self.synsets: dict[str, Synset] = {}
        self.senses: dict[str, dict[str, list[str]]] = {}  # by part of speech and lemma
        self._irregular: dict[str, dict[str, str]] = {}
        for pos, name in PARTS_OF_SPEECH.items():
            for line in _records(folder / f"data.{name}"):
                self.synsets[pos + line[:8]] = _synset(line)
            self.senses[pos] = {
                fields[0]: [pos + offset for offset in fields[-int(fields[2]) :]]
                for fields in map(str.split, _records(folder / f"index.{name}"))
            }
            self._irregular[pos] = {
                fields[0]: fields[1] for fields in map(str.split, _records(folder / f"{name}.exc"))
            }

    def named(self, name: str) -> str:
        """The key of a synset named as "dog.n.01"."""
        try:
            lemma, pos, number = name.rsplit(".", 2)
            return dict(enumerate(self.senses[pos][lemma], 1))[int(number)]
        except (KeyError, ValueError):
            raise InputError(
                f'"{name}" is not a synset of WordNet 3.0. Write one as "dog.n.01".'
            ) from None

    def name(self, key: str) -> str:
        lemma = self.synsets[key].lemmas[0].lower()
        return f"{lemma}.{key[0]}.{self.senses[key[0]][lemma].index(key) + 1:02}"

    def linked(self, key: str, symbols: tuple[str, ...]) -> list[str]:
        return [target for symbol, target in self.synsets[key].pointers if symbol in symbols]

    def ancestors(self, key: str) -> dict[str, int]:
        """The fewest steps up from a synset to itself and to each synset above it."""
        steps = {key: 0}
        queue = [key]
        for child in queue:
            for parent in self.linked(child, HYPERNYMS):
                if parent not in steps:
                    steps[parent] = steps[child] + 1
                    queue.append(parent)
        return steps

    def lemma(self, word: str) -> str:
        """The word if WordNet lists it, else the first listed word that it is an inflection of."""
        if any(word in lemmas for lemmas in self.senses.values()):
            return word
        return next(filter(None, (self.base(word, pos) for pos in self.senses)), word)

    def base(self, word: str, pos: str) -> str | None:
        """The lemma of this part of speech that the word is a form of."""
        if word in self._irregular[pos]:
            return self._irregular[pos][word]
        stems = (word.removesuffix(end) + base for end, base in ENDINGS[pos] if word.endswith(end))
        return next((stem for stem in (word, *stems) if stem in self.senses[pos]), None)


def _records(path: Path) -> Iterator[str]:
    # The licence at the head of each file is indented.
    return (line for line in path.read_text("utf-8").splitlines() if not line.startswith(" "))


def _synset(line: str) -> Synset:
    head, _, gloss = line.partition("|")
    fields = head.split()
    lemmas = [lemma.partition("(")[0] for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
    pointers = [
        (symbol, pos.replace("s", "a") + offset)
        for symbol, offset, pos in re.findall(r" (\S+) (\d{8}) ([nvasr]) \w{4}", head)
    ]
    return Synset(lemmas, pointers, gloss.strip(), fields[1])
