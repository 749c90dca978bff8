"""Users' own files: schemes and spellings in SNAFU's format, word vectors and word properties."""

import logging
from collections import defaultdict
from pathlib import Path

import numpy as np

from pyfluency_kernels.arrays import F32
from pyfluency_kernels.lexicon import MAX_ENTRY_SUBCATEGORIES
from pyfluency_kernels.similarity import MAX_DIMENSIONS
from pyfluency_kernels.text.judging import MAX_SUBCATEGORIES

from ..core.errors import InputError
from ..core.notices import Notice
from ..io.cells import as_numbers
from ..io.delimited import delimiter_of, split_rows
from ..io.formats import format_of
from ..io.reader import read_table
from ..io.sheet import Row
from ..io.text import read_text
from ..io.workbooks import workbook_rows, workbook_sheets
from .builtin import add_derived, family_settings, named_entries
from .dictionary import frequencies
from .draft import Draft, Wording
from .folding import fold, script_of
from .language import Language, Languages, built_in_languages, languages_in
from .sources import Entry, families, read_family

log = logging.getLogger("pyfluency")

FILLER = "filler"
MAX_PAIRED_WORDS = 5_000
SCHEME, SPELLING = "subcategory,word", "word,misspelling"
WORD = {"word", "item", "exemplar", "entry", "response"}
HEADINGS = {
    SCHEME: ({"category", "subcategory", "cluster"}, WORD),
    SPELLING: ({"correct", "correction", *WORD}, {"misspelling", "incorrect"}),
}


def _rows(path: Path) -> list[Row]:
    if format_of(path).load is workbook_sheets:
        first, *others = workbook_rows(path).values() or [[]]
        if others:
            raise InputError(f"{path}: there are several sheets. Keep only the one with the words.")
        return first
    lines = read_text(path).splitlines()
    text = "\n".join("" if line.lstrip(' "').startswith("#") else line for line in lines)
    return split_rows(text, delimiter_of(text), str(path))


def read_pairs(path: Path, form: str, notices: list[Notice]) -> list[tuple[str, str]]:
    """The two-cell rows of a file, without comments, empty rows, a title or a header."""
    rows = [
        (line, [cell.strip() for cell in cells])
        for line, cells in _rows(path)
        if any(map(str.strip, cells)) and not cells[0].startswith("#")
    ]
    pairs: list[tuple[str, str]] = []
    for line, cells in rows:
        filled = [cell for cell in cells if fold(cell)]
        if len(filled) == 2:
            pairs.append((filled[0], filled[1]))
        elif len(filled) < 2 and (len(cells) > 1 or line == rows[0][0]):
            # Published schemes have such rows, and a title looks the same.
            words = f"A line was left out, because it is not {form}."
            notices.append(Notice("scheme_line", words, (f"{path}, line {line}",)))
        else:
            raise InputError(
                f"{path}, line {line}: expected two cells, {form}, but found {len(filled)}."
                " Give each pair its own row."
            )
    pairs = _in_order(pairs, path, form) if pairs else []
    if not pairs:
        raise InputError(f"{path}: there is no row of the form {form}.")
    return pairs


def _in_order(pairs: list[tuple[str, str]], path: Path, form: str) -> list[tuple[str, str]]:
    """The rows under the header, if there is one, with their cells in the order of `form`."""
    for rows in (pairs, [(b, a) for a, b in pairs]):
        if all(fold(cell) in names for cell, names in zip(rows[0], HEADINGS[form])):
            return rows[1:]
    firsts, seconds = (len(set(map(fold, column))) for column in zip(*pairs))
    if form == SCHEME and firsts >= max(5, 2 * seconds):
        raise InputError(
            f"{path}: this would be {firsts} subcategories of {seconds} words, so the columns may"
            " be swapped. Add a first row, subcategory,word or word,subcategory, to say which."
        )
    return pairs


def _known(language: Language, task: str, languages: Languages) -> dict[str, str]:
    """The built-in entry behind each of a language's folded names for a task."""
    named = named_entries(language, families()[task]) if task in families() else []
    return {script_of(languages).fold(name): base for base, e in named for name in e.aliases}


def _language_of(words: set[str], task: str, path: Path) -> Languages:
    """The built-in language that has most of a scheme's words, if it has over half."""
    counts = {}
    for language in built_in_languages().values():
        own = (language,)
        known = frequencies(own).keys() | _known(language, task, own).keys()
        counts[own] = sum(script_of(own).fold(word) in known for word in words)
        if language.is_source and 2 * counts[own] > len(words):
            return own
    best = max(counts, key=counts.__getitem__)
    if 2 * counts[best] > len(words):
        log.info("%s: read as %s. --language overrules that.", path, best[0].name)
        return best
    log.info("%s: in no built-in language, so words match only as the scheme spells them.", path)
    return ()


def scheme_draft(path: Path, task: str, language: str | None, notices: list[Notice]) -> Draft:
    """A scheme's words. In a built-in language, they borrow the built-in task's similarities."""
    pairs = read_pairs(path, SCHEME, notices)
    words = {word.lower() for subcategory, word in pairs if fold(subcategory) != FILLER}
    languages = languages_in(language) if language else _language_of(words, task, path)
    key_of = script_of(languages).fold
    names: dict[str, str] = {}
    labels: dict[str, str] = {}
    groups: dict[str, list[str]] = defaultdict(list)
    fillers = []
    for subcategory, word in pairs:
        if fold(subcategory) == FILLER:
            fillers.append(word)
            continue
        label, own = labels.setdefault(fold(subcategory), subcategory), groups[key_of(word)]
        names.setdefault(key_of(word), word.lower())
        if label not in own:
            own.append(label)
        if len(own) > MAX_ENTRY_SUBCATEGORIES or len(labels) > MAX_SUBCATEGORIES:
            raise InputError(
                f'{path}: at "{word}" there are too many subcategories. The limits are'
                f" {MAX_ENTRY_SUBCATEGORIES} for a word and {MAX_SUBCATEGORIES:,} in all."
                " Check that the subcategory comes first in each row."
            )
    entries = [Entry(word, subcategories=tuple(groups[key])) for key, word in names.items()]
    own_names: list[tuple[str, ...]] = [(word,) for word in names.values()]
    wordings = [Wording(each, own_names, fillers + each.fillers) for each in languages]
    draft = Draft(entries, [*labels.values()], wordings or [Wording(None, own_names, fillers)])
    draft.singulars = True
    if languages and (family := families().get(task)):
        draft.inflection, known = read_family(family).settings["inflection"], dict[str, str]()
        for wording, each in zip(wordings, languages):
            settings = family_settings(each, family)
            wording.modifiers = settings.get("modifiers", [])
            wording.never = settings.get("never", [])
            known = _known(each, task, languages) | known
        if len(names) <= MAX_PAIRED_WORDS:
            bases = [known.get(key) or known.get(key.removesuffix("s")) for key in names]
            add_derived(draft, family, bases)
    return draft


def read_vectors(path: Path, draft: Draft) -> F32:
    """Each entry's vector from lines of a word and numbers, as word2vec and GloVe write them."""
    rows, fold = draft.rows_by_name(), draft.script.fold
    found: dict[int, list[float]] = {}
    width = 0
    for line, text in enumerate(read_text(path).splitlines(), 1):
        cells = text.replace(",", " ").replace(";", " ").split()
        start = next((i for i, cell in enumerate(cells) if i and cell[-1].isdigit()), 0)
        row = rows.get(fold("".join(cells[:start])))
        if row is None or row in found:
            continue
        try:
            vector = found[row] = [float(cell) for cell in cells[start:]]
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}. Give a word, then numbers.") from None
        width = width or len(vector)
        if len(vector) != width or width > MAX_DIMENSIONS or not np.isfinite(vector).all():
            raise InputError(
                f"{path}, line {line}: every word needs the same count of finite numbers"
                f" ({width} so far, at most {MAX_DIMENSIONS:,}), with decimal points."
            )
    if not found:
        raise InputError(f"{path}: no line starts with a word of the lexicon. Check the file.")
    vectors = np.zeros((len(draft.entries), width), np.float32)
    vectors[list(found)] = list(found.values())
    return vectors


def read_properties(path: Path, draft: Draft) -> dict[str, F32]:
    """Each entry's values from a table whose first column is the word."""
    table, rows = read_table(path), draft.rows_by_name()
    entries = np.array(
        [rows.get(draft.script.fold(word or ""), -1) for word in table[0].to_pylist()], np.int64
    )
    if table.num_columns < 2 or not (entries >= 0).any():
        raise InputError(f"{path}: expected words of the lexicon, then named columns of numbers.")
    properties = {}
    for name in table.column_names[1:]:
        numbers = as_numbers(table[name], f'{path}, column "{name}"')
        values = properties[name] = np.full(len(draft.entries), np.nan, np.float32)
        values[entries[entries >= 0]] = numbers[entries >= 0]
    return properties
