"""Rebuild the languages' words.parquet: python -m pyfluency.lexicon.derive.words [CODE...]

Needs the `lexicon` extra and, for letter tasks, the word list that language.toml names.
"""

import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from wordfreq import top_n_list, zipf_frequency

from ..folding import fold, script_of
from ..inflection import plurals
from ..language import Language, built_in_languages, source_language
from ..sources import families

N_WORDS = 60_000
TYPO_GAP = 1.5  # in Zipf units: a misspelling is at least 30 times rarer than its word


def near_names(language: Language) -> list[str]:
    """Rarer words that are near a name, and too common beside it to be its misspellings."""
    key, nearest = script_of((language,)).fold, defaultdict[str, float](float)

    def cuts(word: str) -> list[str]:
        folded = key(word)
        return [folded, *(folded[:i] + folded[i + 1 :] for i in range(len(folded)))]

    for family in {families()[task] for task in language.settings["tasks"]}:
        for name in (name for _, own in language.rows(family) for name in own if " " not in name):
            for form in (name, *plurals(language, name)):
                zipf = max(zipf_frequency(form, language.code), 0.1)
                nearest.update({cut: max(zipf, nearest[cut]) for cut in cuts(form)})
    rarer = filter(str.isalpha, top_n_list(language.code, 5 * N_WORDS)[N_WORDS:])
    rivals = ((word, max(nearest.get(cut, 0) for cut in cuts(word))) for word in rarer)
    return [w for w, zipf in rivals if zipf and zipf_frequency(w, language.code) > zipf - TYPO_GAP]


def common_words(language: Language) -> dict[str, float]:
    """Without those that are only there because texts quote the source language."""
    latin = not language.settings.get("alphabet")
    words = [word for word in top_n_list(language.code, N_WORDS) if word.isalpha()]
    words += near_names(language)
    zipfs = {w: zipf_frequency(w, language.code) for w in words if latin or not w.isascii()}
    return {w: z for w, z in zipfs.items() if z + 1 > zipf_frequency(w, source_language().code)}


def phonemes(rules: list[list[str]], word: str) -> str:
    """The rules rewrite a word in turn, until it is phonemes between spaces."""
    for pattern, form in rules:
        word = re.sub(pattern, form, word)
    return " ".join(word.split()) if re.fullmatch("[A-Z012 ]+", word) else ""


def with_roots(language: Language, zipfs: dict[str, float]) -> list[dict[str, Any]]:
    """A word has a `kind` if it is listed, a form of such a word, a name, or in common use."""
    settings = language.settings["letters"]
    listed = {
        w for w in Path(settings["words"]).read_text("utf-8").split() if w.isalpha() and w.islower()
    }
    marked = {word: mark for mark, words in language.marked_words("words.txt") for word in words}
    source = {row["word"]: row for row in source_language().table.to_pylist()}
    listed |= {word for word, mark in marked.items() if mark == "common"}
    key = script_of((language,)).fold
    plain = {key(word): word for word in sorted(listed, key=lambda word: zipfs.get(word, 0))}

    def root_of(word: str) -> str | None:
        if marked.get(word, "common") not in ("common", "proper", "number"):
            return marked[word]
        stems = [
            re.sub(pattern, form, word)
            for pattern, form, *even_if_listed in settings["roots"]
            if (even_if_listed or word not in listed) and re.search(pattern, word)
        ]
        stems += [each for stem in stems for each in language.forms("stems", stem)]
        roots = [
            plain[key(stem)] for stem in stems if key(stem) in plain and key(stem) != key(word)
        ]
        return max(roots, key=lambda root: zipfs.get(root, 0), default=plain.get(key(word)))

    rows, names = [], {key(word) for word, mark in marked.items() if mark == "proper"}
    for word in sorted({*zipfs, *listed, *marked}):
        root, loan = root_of(word), source.get(fold(word))
        zipf = zipfs.get(word) or zipf_frequency(word, language.code)
        for _ in range(2):
            root = root and root_of(root)
        kind = marked[word] if marked.get(word) in ("proper", "number") else root and "common"
        if key(word) in names:
            kind = "proper"
        elif not kind and len(word) > 4 and re.search("[aeiou]", word):
            if loan and loan["kind"] == "proper":
                kind = "proper"
            elif zipf + 0.5 > zipf_frequency(word, source_language().code):
                kind = "common"
        kind = kind if len(word) > 1 or word in marked else None
        sounds = phonemes(settings["sounds"], word) or None
        rows.append(
            {
                "word": word,
                "zipf": zipf or None,
                "kind": kind,
                "root": root or word,
                "phonemes": sounds,
            }
        )
    return rows


def rebuild(language: Language) -> None:
    zipfs = common_words(language)
    rows = [{"word": word, "zipf": zipfs[word]} for word in sorted(zipfs)]
    table = pa.Table.from_pylist(
        with_roots(language, zipfs) if "letters" in language.settings else rows
    )
    quoted = [
        zipf_frequency(fold(word), source_language().code) for word in table["word"].to_pylist()
    ]
    table = table.append_column(
        "own", pc.greater_equal(table["zipf"].fill_null(0), pc.add(quoted, 1))
    )
    texts = [name for name in ("word", "root", "phonemes") if name in table.column_names]
    pq.write_table(
        table.set_column(1, "zipf", table["zipf"].cast(pa.float32())),
        language.folder / "words.parquet",
        compression="zstd",
        compression_level=19,
        use_dictionary=["zipf", "kind"],
        column_encoding=dict.fromkeys(texts, "DELTA_BYTE_ARRAY"),
    )


if __name__ == "__main__":
    for code, each in built_in_languages().items():
        if code in sys.argv[1:] or not (each.is_source or sys.argv[1:]):
            rebuild(each)
