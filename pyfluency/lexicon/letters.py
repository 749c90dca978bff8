"""Drafts of the letter tasks: the dictionary's words with one initial."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F32

from .draft import Draft, Wording
from .folding import Script, script_of
from .language import Language, Languages
from .sources import Entry

VECTORS = "vectors.npz"
LINKED = 2, 7  # the similarity of sound from which VFClust links two words


def phonemic_classes(folded: str, phonemes: list[str]) -> Iterator[str]:
    """Troyer's classes: the first two letters, the rhyme, and the word less each of its vowels."""
    yield f"starts {folded[:2]}"
    plain = [phoneme.rstrip("012") for phoneme in phonemes]
    vowels = [i for i, phoneme in enumerate(phonemes) if phoneme != plain[i]]
    for i in [i for i in vowels if not phonemes[i].endswith("0")][-1:]:
        yield " ".join(["rhymes", *plain[i:]])
    for i in vowels:
        yield " ".join(["sounds", *plain[:i], "_", *plain[i + 1 :]])


def _words(language: Language, letter: str, script: Script) -> list[dict[str, Any]]:
    """Under N, no word with Ñ."""
    table, passed = language.table, language.settings["letters"].get("hesitations", ())
    initials = pc.utf8_slice_codeunits(pc.utf8_normalize(table["word"], "NFKD"), 0, 1)
    rows = table.filter(pc.and_(pc.equal(initials, letter), table["kind"].is_valid())).to_pylist()
    return [
        row | {"language": language}
        for row in rows
        if row["word"] not in passed and script.fold(row["word"][0]) == letter
    ]


def _meanings(rows: list[dict[str, Any]], letter: str, languages: Languages) -> F32 | None:
    """Each word's vector, or else its root's, up to the last word that has one."""
    language = next((each for each in languages if (each.folder / VECTORS).exists()), None)
    if language is None:
        return None
    with np.load(language.folder / VECTORS) as stored:
        words, vectors = stored[f"{letter}_words"].tobytes().decode().split(), stored[letter]
    places = {word: place for place, word in enumerate(words)}
    own = np.array(
        [
            places.get(row["word"], places.get(row["root"], -1))
            if row["language"] is language and row["kind"] != "proper"
            else -1
            for row in rows
        ]
    )
    own = own[: np.flatnonzero(own >= 0).max(initial=-1) + 1]
    return (vectors[own] * (own >= 0)[:, None]).astype(np.float32)


def letter_draft(letter: str, languages: Languages) -> Draft:
    script = script_of(languages)
    rows = [row for each in languages for row in _words(each, letter, script)]
    rows.sort(key=lambda row: (row["kind"] == "proper", -(row["zipf"] or 0)))
    classes = [
        tuple(phonemic_classes(script.fold(row["word"]), (row["phonemes"] or "").split()))
        for row in rows
    ]
    above, below = languages[0].settings["letters"].get("linked", {}).get(letter, LINKED)

    # A class of sound adds nothing unless it joins words that begin differently.
    beginnings = defaultdict(set)
    for own in classes:
        for name in own:
            beginnings[name].add(own[0])
    useful = [name for name, found in beginnings.items() if len(found) > 1 or name in found]
    return Draft(
        entries=[
            Entry(row["word"], (), own, (row["kind"], f"root:{row['language'].code} {row['root']}"))
            for row, own in zip(rows, classes)
        ],
        subcategories=useful,
        wordings=[
            Wording(
                each, [(r["word"],) if r["language"] is each else () for r in rows], each.fillers
            )
            for each in languages
        ],
        letter=letter,
        meanings=_meanings(rows, letter, languages),
        # Just below the fraction, which a similarity may miss by rounding.
        linked=above / below - 1e-9,
        properties={"frequency": np.array([row["zipf"] or np.nan for row in rows], np.float32)},
    )
