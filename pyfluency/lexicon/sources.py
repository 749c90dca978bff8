"""The built-in lexicons' source files, as docs/lexicon-files.md describes them."""

import csv
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

DATA = Path(__file__).parent / "data"


class Entry(NamedTuple):
    """One thing that can be named."""

    word: str
    aliases: tuple[str, ...] = ()
    subcategories: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    senses: tuple[str, ...] = ()

    def marked(self, mark: str) -> list[str]:
        """What follows `mark:` in each such mark: ["cow"] for the "form" of a calf."""
        return [text.partition(":")[2] for text in self.marks if text.partition(":")[0] == mark]


class Family(NamedTuple):
    """The entries that nested tasks share, and the settings in their `tasks.toml`."""

    entries: list[Entry]
    settings: dict[str, Any]


@cache
def read_settings(family: str) -> dict[str, Any]:
    return tomllib.loads((DATA / family / "tasks.toml").read_text(encoding="utf-8"))


@cache
def read_family(name: str) -> Family:
    entries = []
    for path in sorted((DATA / name).glob("*.csv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file, restval=""):
                cells = (row[column].split(";") for column in Entry._fields[1:])
                items = (tuple(filter(None, map(str.strip, cell))) for cell in cells)
                entries.append(Entry(row["word"].strip(), *items))
    return Family([entry for entry in entries if entry.word], read_settings(name))


@cache
def families() -> dict[str, str]:
    """The family of each built-in category task."""
    names = sorted(path.parent.name for path in DATA.glob("*/tasks.toml"))
    return {task: name for name in names for task in read_settings(name)["tasks"]}


def members_of(task: str) -> list[Entry]:
    entries, settings = read_family(families()[task])
    wanted = set(settings["tasks"][task].get("members", ()))
    return [entry for entry in entries if not wanted or wanted.intersection(entry.subcategories)]
