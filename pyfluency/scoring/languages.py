"""Which language each list is in, by its input's word or by the kernels' evidence."""

from collections import Counter

import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.notices import Notice, counted
from ..io.cells import Mask, as_text, mask, missing
from ..io.names import named
from ..lexicon.language import (
    Languages,
    codes_of_languages,
    languages_in,
    no_such_language,
    source_language,
)


def stated_languages(lists: Lists) -> pa.Array | None:
    """What the lists' column of languages says: codes, or the label of a language not built in.

    It is null for a blank, and None without such a column.
    """
    columns = [as_text(lists.table[name]) for name in named(lists.table.column_names, "language")]
    if not columns:
        return None
    cells = [pc.if_else(missing(c) | mask(pc.starts_with(c, "-")), None, c) for c in columns]
    labels = pc.coalesce(*cells).dictionary_encode()
    codes = [
        codes_of_languages(_built_in(label)) or label for label in labels.dictionary.to_pylist()
    ]
    return pa.array(codes, pa.string()).take(labels.indices)


def _built_in(label: str) -> Languages:
    return languages_in(label, folders=False)


def can_score(code: str, task: str) -> bool:
    return bool(found := _built_in(code)) and all(each.has_task(task) for each in found)


def outside(stated: pa.Array, own: str) -> Mask:
    """Which lists are said to be in a language that is not among the codes in `own`."""
    codes = set(own.split(","))
    others = [
        each for each in pc.unique(stated.drop_null()).to_pylist() if set(each.split(",")) - codes
    ]
    return mask(pc.is_in(stated, pa.array(others, pa.string())))


def the_language(lists: Lists) -> str | None:
    """That of all the lists, for a model that can have only one. None is the default."""
    stated = stated_languages(lists)
    found = sorted(pc.unique(stated.drop_null()).to_pylist()) if stated else []
    if unknown := [label for label in found if not _built_in(label)]:
        mend = "If that column is not the tests' language, give --language."
        raise no_such_language(unknown[0], f"{lists.source}: ", mend)
    if len(found) > 1:
        both = ",".join(dict.fromkeys(",".join(found).split(",")))
        raise InputError(
            f"{lists.source}: the lists are in several languages, which are not pooled unasked."
            f" Give the lists of one, or pool them with --language {both}."
        )
    return found[0] if found and found[0] != source_language().code else None


def as_advice(code: str) -> str:
    doubt = "A column language counts too: rename it if it is not the test's language"
    if not (found := _built_in(code)):
        return f'"{code}", which is not built in. {doubt}'
    return f"{' and '.join(each.name for each in found)}, which --language {code} scores. {doubt}"


def tally_languages(scores: pa.Table) -> Counter[str]:
    return Counter(scores["reads_as"].drop_null().to_pylist())


def language_notices(tally: Counter[str]) -> list[Notice]:
    return [
        Notice("other_language", f"Found {counted(count, 'list')} in {as_advice(code)}.")
        for code, count in tally.most_common()
    ]
