"""A language is a folder of data, as docs/languages.md describes it. This reads one."""

import csv
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..core.errors import InputError
from ..core.headings import LANGUAGES
from ..io.names import SWITCH
from .sources import families

SETTINGS = "language.toml"
RULES = ("plurals", "singulars", "inflections", "diminutives", "respellings", "verbs")
NO_WORDS = pa.table({"word": pa.array([], pa.string()), "zipf": pa.array([], pa.float32())})


class Language:
    """Only `language.toml` must be there. A file that is absent is empty."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.code = folder, folder.name
        self.settings: dict[str, Any] = tomllib.loads(self.text(SETTINGS))
        self.name: str = self.settings.get("name", self.code)
        self.is_source: bool = self.settings.get("source", False)
        self.head: str = self.settings.get("head", "last")

    def text(self, name: str) -> str:
        path = self.folder / name
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""

    def lines(self, name: str) -> list[str]:
        return [line for line in self.text(name).splitlines() if line.strip() and line[0] != "#"]

    def marked_words(self, name: str) -> Iterator[tuple[str, list[str]]]:
        """Each line of a file of marks: the mark, and its words or phrases."""
        for line in self.lines(name):
            mark, _, words = line.partition(":")
            yield mark.strip(), _items(words)

    @cached_property
    def fillers(self) -> list[str]:
        return _items(",".join(self.lines("fillers.txt")))

    @cached_property
    def notes(self) -> list[str]:
        """The phrases by which an examiner says that there was no test."""
        marked = self.marked_words("notes.txt")
        return [phrase for mark, phrases in marked if mark == "note" for phrase in phrases]

    @cached_property
    def table(self) -> pa.Table:
        """A row per word: `word`, `zipf` and, for letter tasks, `kind`, `root` and `phonemes`.

        `own` is whether it is ten times as common here as in the source language.
        """
        import pyarrow.parquet as pq

        path = self.folder / "words.parquet"
        return pq.ParquetFile(path).read() if path.exists() else NO_WORDS

    def rows(self, family: str) -> list[tuple[str, list[str]]]:
        """Entries of a family, each with its names in this language."""
        rows = csv.reader(self.lines(f"{family}.csv")[1:])
        return [(word.strip(), _items(";".join(names), ";")) for word, *names in rows]

    def has_task(self, task: str) -> bool:
        if SWITCH in task:
            return all(map(self.has_task, task.split(SWITCH)))
        if task not in families():
            return "letters" in self.settings
        return self.is_source or task in self.settings.get("tasks", ())

    @cache  # noqa: B019 (languages last as long as the process)
    def _rules(self, kind: str) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(pattern), form) for pattern, form in self.settings.get(kind, ())]

    def forms(self, kind: str, word: str) -> list[str]:
        """What each matching rule of a kind makes of a word."""
        return [rule.sub(form, word) for rule, form in self._rules(kind) if rule.search(word)]


Languages = tuple[Language, ...]


def _items(text: str, separator: str = ",") -> list[str]:
    return [item.strip() for item in text.split(separator) if item.strip()]


@cache
def built_in_languages() -> dict[str, Language]:
    """By code, with the source first: the language in which the entries are written."""
    found = [Language(path.parent) for path in sorted(LANGUAGES.glob(f"*/{SETTINGS}"))]
    return {each.code: each for each in sorted(found, key=lambda each: not each.is_source)}


def source_language() -> Language:
    return next(iter(built_in_languages().values()))


def _checked(folder: Path) -> Language:
    """A user's language, with each file and rule tried once."""
    place = SETTINGS
    try:
        language = Language(folder)
        known = {key for each in built_in_languages().values() for key in each.settings}
        for key, value in language.settings.items():
            place = f"{SETTINGS}, {key}"
            if key not in known | {*families().values()}:
                raise ValueError(f"there is no such setting. Use: {', '.join(sorted(known))}")
            if key in RULES:
                for pattern, form in value:
                    re.sub(pattern, form, "")
            if key == "folding" and not all(len(a) == 1 and b.isalpha() for a, b in value.items()):
                raise ValueError("give each single letter and the letters that it becomes")
        for place in (path.name for path in folder.iterdir() if path.suffix in (".txt", ".csv")):
            language.text(place)
        for place in {f"{families()[task]}.csv" for task in language.settings.get("tasks", ())}:
            names = Counter(name for _, own in language.rows(place[:-4]) for name in set(own))
            if not names or max(names.values()) > 1:
                raise ValueError("give rows of word,names, with each name in only one")
        place = "words.parquet"
        language.table.select(["word", "zipf"])
    except (ValueError, TypeError, KeyError, AttributeError, re.error) as error:
        raise InputError(f"{folder / place}: {error}. See docs/languages.md.") from None
    return language


def language_called(label: str, folders: bool) -> Language | None:
    """By its code, a locale such as es-MX, one of its names, or the path of its folder."""
    plain = unicodedata.normalize("NFKC", label).strip(" .").casefold()
    for each in built_in_languages().values():
        names = [each.code, each.name, *each.settings.get("also", ())]
        if {plain, re.split(r"[-_(]", plain)[0].strip()} & set(map(str.casefold, names)):
            return each
    return _checked(Path(label).resolve()) if folders and _is_folder(label) else None


def _is_folder(label: str) -> bool:
    return Path(label, SETTINGS).is_file()


def languages_in(text: str | None, folders: bool = True) -> Languages:
    """Those of an option or a cell, such as "en,es". Empty if any is not known."""
    if not text:
        return (source_language(),)
    found = [
        language_called(label, folders)
        for item in text.split(",")
        for label in ([item] if folders and _is_folder(item) else re.split("[+&;/]", item))
    ]
    return () if None in found else tuple(dict.fromkeys(filter(None, found)))


def codes_of_languages(languages: Languages) -> str:
    return ",".join(each.code for each in languages)


def no_such_language(text: str, place: str, mend: str) -> InputError:
    known = ", ".join(f"{code} ({each.name})" for code, each in built_in_languages().items())
    return InputError(f'{place}the language "{text}" is not built in. Use: {known}. {mend}')
