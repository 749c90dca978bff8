"""Which language each list is in, by its input's word or by the kernels' evidence."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.notices import Notice, counted
from ..io.cells import as_text, missing
from ..io.names import named
from ..lexicon.language import (
    built_in_languages,
    codes_of_languages,
    languages_in,
    no_such_language,
    source_language,
)


def stated_languages(lists: Lists) -> pa.Array | None:
    """The codes in the lists' column of languages, null where it is blank. None without one."""
    for name in named(lists.table.column_names, "language")[:1]:
        cells = as_text(lists.table[name])
        labels = pc.if_else(missing(cells), None, cells).dictionary_encode()
        codes = []
        for label in labels.dictionary.to_pylist():
            found = languages_in(label)
            if not found or not set(found) <= set(built_in_languages().values()):
                place = f'{lists.place(pc.index(cells, label).as_py())}: in the column "{name}", '
                mend = "To leave that column aside, give --language, or rename it."
                raise no_such_language(label, place, mend)
            codes.append(codes_of_languages(found))
        return pa.array(codes, pa.string()).take(labels.indices)
    return None


def the_language(lists: Lists) -> str | None:
    """That of all the lists, for a model that can have only one. None is the default."""
    stated = stated_languages(lists)
    found = sorted(pc.unique(stated.drop_null()).to_pylist()) if stated else []
    if len(found) > 1:
        both = ",".join(dict.fromkeys(",".join(found).split(",")))
        raise InputError(
            f"{lists.source}: the lists are in several languages, and a model belongs to one. Give"
            f" the lists of one, or pool them with --language {both}."
        )
    return found[0] if found and found[0] != source_language().code else None


def as_advice(code: str) -> str:
    known = built_in_languages()
    names = " and ".join(known[each].name if each in known else each for each in code.split(","))
    return f"{names}, which --language {code} scores"


def tally_languages(scores: pa.Table) -> Counter[str]:
    return Counter(scores["reads_as"].drop_null().to_pylist())


def language_notices(tally: Counter[str]) -> list[Notice]:
    return [
        Notice("other_language", f"Found {counted(count, 'list')} in {as_advice(code)}.")
        for code, count in tally.most_common()
    ]
