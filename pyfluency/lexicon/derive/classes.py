"""A class for each everyday English word, from how WordNet's tagged texts use it."""

from collections import Counter, defaultdict
from pathlib import Path

from pyfluency_kernels.text.tagger import PROPER, SPEAKER

from ..folding import fold
from ..language import source_language
from .wordnet import WordNet

N_WORDS = 30_000
SENSE_TYPES = dict(zip("12345", "nvara"))
# WordNet's lexicographer files of nouns: things, people and groups, places, and times.
KINDS = {
    **dict.fromkeys(["05", "06", "08", "13", "17", "20", "27"], "thing"),
    **dict.fromkeys(["14", "18"], "people"),
    "15": "place",
    "28": "time",
}


def word_classes(wordnet: WordNet, folder: Path) -> dict[str, tuple[str, int]]:
    """For each folded word, commonest first: the name of its class, and its marks."""
    uses = defaultdict[str, Counter[str]](Counter)
    for line in (folder / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        uses[lemma][SENSE_TYPES[sense[0]]] += int(count)
    table = source_language().table
    classes: dict[str, tuple[str, int]] = {}
    for row in table.sort_by([("zipf", "descending")])[:N_WORDS].to_pylist():
        word, marks = row["word"], 0
        senses = wordnet.senses["n"].get(wordnet.base(word, "n") or "", [])
        kind = KINDS.get(wordnet.synsets[senses[0]].file, "idea") if senses else ""
        if row["kind"] == "proper":
            name, marks = "proper", PROPER | SPEAKER * (kind in ("people", "idea", ""))
        else:
            name = "number" if row["kind"] == "number" else _usage(word, kind, wordnet, uses)
        classes.setdefault(fold(word), (name, marks))
    return classes


def _usage(word: str, kind: str, wordnet: WordNet, uses: dict[str, Counter[str]]) -> str:
    """The one or two parts of speech that make up most of a word's uses, with its inflection."""
    counts = Counter[str]()
    ending = next(filter(word.endswith, ("ing", "s")), "ed")
    for pos in "nvar":
        if base := wordnet.base(word, pos):
            counts[pos if base == word else pos + ending] = 2 * uses[base][pos] + 1
    main = [name for name, count in counts.most_common(2) if 5 * count >= counts.total()]
    return " ".join([*main, kind * (main[:1] in (["n"], ["ns"]))]).strip() or "other"
