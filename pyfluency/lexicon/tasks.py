"""A task by name, compiled once and then read from the cache."""

import hashlib
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from pyfluency_kernels.cache import fetch, store
from pyfluency_kernels.container import pack, unpack
from pyfluency_kernels.jit import source_digest
from pyfluency_kernels.measures.clusters import CLUSTERINGS
from pyfluency_kernels.model import Task

from ..core.errors import InputError
from ..core.model_file import make_root
from ..core.notices import Notice
from ..core.options import ScoringOptions
from ..io.names import SWITCH
from .language import (
    Languages,
    built_in_languages,
    codes_of_languages,
    languages_in,
    no_such_language,
)
from .norms import published_norms, published_totals
from .sources import families

LETTER_TASKS = tuple(f"letter_{letter}" for letter in ascii_lowercase)
_DEFAULTS = ScoringOptions().checked()


def load_task(name: str, options: ScoringOptions, notices: list[Notice]) -> Task:
    """The task under checked options. Adds to `notices` what there is to say of their files."""
    if not options.scheme:
        _check_name(name)
    languages = () if options.scheme else _checked_languages(name, options.language)
    words = replace(options, clusters=None, time_limit=None, norms=None)
    if options.files() or not set(languages) <= set(built_in_languages().values()):
        task = _compile(name, words, notices)
    else:
        task = _cached(name, replace(words, language=codes_of_languages(languages)))
    usual = len(languages) == 1 and not options.preset and options.rules == _DEFAULTS.rules
    return task._replace(
        norms=published_norms(name, languages[0], options.norms) if usual else None,
        totals=published_totals(name, languages[0], options.norms) if usual else None,
        clustering=CLUSTERINGS.index(str(options.clusters)),
        time_limit=options.time_limit or np.inf,
    )


def _check_name(name: str) -> None:
    halves = name.split(SWITCH)
    if len(halves) > 1 and (len(halves) > 2 or not set(halves) <= families().keys() - {"verbs"}):
        categories = ", ".join(task for task in families() if task != "verbs")
        raise InputError(f'"{name}" is no switching task. Join two of these by /: {categories}.')
    if len(halves) == 1 and name not in families() and name not in LETTER_TASKS:
        raise InputError(
            f'The task "{name}" is not built in. Use one of: {", ".join(families())},'
            " letter_a to letter_z, or two categories such as fruits/furniture. Or give your own"
            " words with --scheme."
        )


def _checked_languages(task: str, language: str | None) -> Languages:
    if not (languages := languages_in(language)):
        raise no_such_language(str(language), "", "Or give its folder, or a --scheme in it.")
    for each in languages:
        if not each.has_task(task):
            others = ", ".join(c for c, one in built_in_languages().items() if one.has_task(task))
            raise InputError(
                f'The task "{task}" is not built in for {each.name}, only for: {others}. Give'
                " your own words with --scheme."
            )
    return languages


@lru_cache(16)
def _cached(name: str, options: ScoringOptions) -> Task:
    key = hashlib.sha256(f"{_sources_stamp()} {options}".encode()).hexdigest()[:16]
    place = f"lexicons-{source_digest()}/{name.replace(SWITCH, '-')}-{key}"
    if (model := fetch(place)) is None:
        store(place, model := pack(make_root([_compile(name, options, [])], {})))
    return unpack(model).tasks[0]


@cache
def _sources_stamp() -> list[tuple[str, int, int]]:
    """Changes when a lexicon or the code that compiles it is edited."""
    files = (p for p in Path(__file__).parent.rglob("*.*") if p.suffix != ".pyc")
    return sorted((path.name, (stat := path.stat()).st_size, stat.st_mtime_ns) for path in files)


def _compile(name: str, options: ScoringOptions, notices: list[Notice]) -> Task:
    from .builtin import category_draft
    from .compiler import compile_task
    from .letters import letter_draft
    from .scheme import SPELLING, read_pairs, read_properties, read_vectors, scheme_draft
    from .switching import switching_draft

    if options.scheme:
        draft = scheme_draft(options.scheme, name, options.language, notices)
    elif name in LETTER_TASKS:
        draft = letter_draft(name[-1], languages_in(options.language))
    elif SWITCH in name:
        draft = switching_draft(name, languages_in(options.language))
    else:
        draft = category_draft(name, languages_in(options.language))
    if options.vectors:
        draft.vectors, draft.linked = read_vectors(options.vectors, draft), None
    if options.properties:
        draft.properties |= read_properties(options.properties, draft)
    corrections = read_pairs(options.spelling, SPELLING, notices) if options.spelling else ()
    return compile_task(name, draft, options, corrections)
