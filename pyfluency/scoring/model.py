"""A model file in memory, and the scoring of lists of any of its tasks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels import declarations as at
from pyfluency_kernels.arrays import I32, I64, U8
from pyfluency_kernels.cautions import OTHER_LANGUAGE
from pyfluency_kernels.container import pack, root_index, unpack
from pyfluency_kernels.model import Root, Task
from pyfluency_kernels.parts import CHECKSUM_WORD, open_part, word_at
from pyfluency_kernels.strings import read_strings

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.model_file import check_model, make_root, read_card
from ..core.notices import Notice
from ..core.options import Names, ScoringOptions
from ..io.cells import mask
from ..io.names import named, task_in, task_name, task_names
from ..io.saving import PathLike, whole_file
from ..io.text import opening
from ..lexicon.language import source_language
from ..lexicon.tasks import LETTER_TASKS, load_task
from .languages import can_score, outside, stated_languages, the_language
from .overrides import Overrides
from .pickling import restored, shrunk
from .scored import Scored
from .tables import word_table
from .task import TaskEngine


def model_file(tasks: Names, options: ScoringOptions, notices: list[Notice]) -> U8:
    """A file that scores these tasks."""
    checked, names = options.checked(), task_names(tasks)
    if checked.scheme and len(names) > 1:
        raise InputError(
            f"A scheme is for one task, and here are {', '.join(names)}. Choose with --task."
        )
    ruled = checked.rules != ScoringOptions().checked().rules
    if ruled and (checked.scheme or set(names) <= set(LETTER_TASKS)):
        raise InputError(
            "--rules are for the built-in categories, not for a letter or a scheme. Leave them out."
        )
    parts = [load_task(name, checked, notices) for name in names]
    if checked.norms and not any(part.norms or part.totals for part in parts):
        raise InputError(
            f"The norms {checked.norms} have none for {', '.join(names)} as scored here. They need"
            " English and the default rules. Leave out --norms."
        )
    return pack(make_root(parts, {"scoring": checked.card()}))


class Model:
    """A valid model file, and beside it a reviewer's overrides. Threads may share one."""

    def __init__(
        self,
        file: U8,
        overrides: Any = None,
        notices: Sequence[Notice] = (),
        options: ScoringOptions | None = None,
    ) -> None:
        """With the `options` that it was just made from, it can be made for other languages too."""
        self._options = options
        if overrides is not None and not isinstance(overrides, Overrides):
            overrides = Overrides(overrides)
        self.file, self.overrides, self._notices = file, overrides, notices
        self.parts: Root = unpack(file)
        self.tasks = tuple(read_strings(task.name)[0] for task in self.parts.tasks)
        links = open_part(file, root_index(file), Root).tasks.tolist()
        self._others: dict[tuple[str, str], TaskEngine] = {}
        self._engines = {
            name: TaskEngine(name, file, link, task, overrides)
            for name, link, task in zip(self.tasks, links, self.parts.tasks)
        }

    @classmethod
    def from_parts(cls, root: Root, overrides: Any = None) -> Self:
        """From a tree of parts, such as `parts` with a predictor added."""
        return cls.from_bytes(
            pack(make_root(root.tasks, read_card(root), root.predictor)), overrides
        )

    @classmethod
    def from_bytes(cls, file: Any, overrides: Any = None, source: object = "model") -> Self:
        """From the contents of a model file."""
        file = np.require(np.frombuffer(file, np.uint8), requirements="W")
        check_model(file, source)
        Model.__init__(model := cls.__new__(cls), file, overrides)
        return model

    @classmethod
    def load(cls, path: PathLike, overrides: Any = None) -> Self:
        with opening(Path(path), "a model"):
            return cls.from_bytes(np.fromfile(Path(path), np.uint8), overrides, path)

    def with_tasks(self, tasks: Sequence[Task]) -> "Model":
        return Model(
            pack(self.parts._replace(tasks=tasks)), self.overrides, self._notices, self._options
        )

    @cached_property
    def card(self) -> dict[str, Any]:
        """How the model scores, and how it was trained."""
        return read_card(self.parts)

    @property
    def checksum(self) -> str:
        return f"{word_at(self.file, CHECKSUM_WORD) % 2**64:016x}"

    def __repr__(self) -> str:
        method = f", method={self.card['method']!r}" if "method" in self.card else ""
        return f"{type(self).__name__}({list(self.tasks)}{method})"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._unpickled, (shrunk(self.parts), self.checksum, self.overrides, self._options)

    @classmethod
    def _unpickled(cls, rest: bytes, checksum: str, overrides: Any, options: Any) -> Self:
        if (model := cls.from_bytes(restored(rest), overrides)).checksum != checksum:
            raise InputError(
                "This scorer was pickled with other lexicons than those installed here. Install the"
                " same version on every worker, and store models with save, not pickle."
            )
        model._options = options
        return model

    def save(self, path: PathLike) -> None:
        """Write the model file, whole or not at all."""
        with whole_file(path) as temporary:
            temporary.write_bytes(self.file.data)

    def closing_notices(self) -> list[Notice]:
        """What there is to say of the model's own files, once all lists are scored."""
        return [*self._notices, *(self.overrides.unmatched() if self.overrides else ())]

    def score_names(self, task: str | None = None) -> list[str]:
        """Every score of a task, in the order of the C library's rows."""
        return list(self.engine(task).places)

    def entries(self, task: str | None = None) -> list[str]:
        """The lexicon's words, by entry number."""
        return self.engine(task).labels.words.to_pylist()

    def scored(
        self, lists: Lists, groups: int, threads: int | None = None, with_words: bool = False
    ) -> list[Scored]:
        """The lists of each task and language, each scored once."""
        return [Scored.of(*own, groups, threads, with_words) for own in self.split(lists)]

    def word_table(self, lists: Lists) -> pa.Table:
        """A row for each response."""
        return word_table(self.scored(lists, 0, with_words=True))

    def default_groups(self, lists: Lists) -> int:
        further = at.TIMING * (lists.onsets is not None)
        given = self.card.get("scoring", ())
        properties = at.PROPERTIES * ("properties" in given) | at.SIMILARITY * ("vectors" in given)
        several = any(task.n_languages > 1 for task in self.parts.tasks)
        if stated := self._stated(lists):
            several |= bool(pc.any(pc.match_substring(stated, ",")).as_py())
        further |= at.LANGUAGES * several
        further |= at.SWITCHING * any(task.categories is not None for task in self.parts.tasks)
        return at.COUNTS | at.CLUSTERS | at.SEMANTIC | at.ICA | further | properties

    def engine(self, name: str | None, place: str = "") -> TaskEngine:
        if name is None and len(self.tasks) == 1:
            return self._engines[self.tasks[0]]
        if name is not None and (
            found := self._engines.get(name) or self._engines.get(task_name(name))
        ):
            return found
        raise self.no_such_task(name, place)

    def no_such_task(self, name: str | None, place: str) -> InputError:
        if not self.tasks:
            return InputError(f"{place}this model reads tables of test scores, not word lists.")
        problem = f'the task "{name}" is not in this model' if name else "no task is named"
        mend = f"Use one of: {', '.join(self.tasks)}."
        if name and place:
            mend += f" To leave its lists out, give --task {','.join(self.tasks)}."
        return InputError(f"{place}{problem}. {mend}")

    def _stated(self, lists: Lists) -> pa.Array | None:
        """The lists' languages, unless an option overrules them or they are a covariate."""
        told = self._options and (self._options.language or self._options.scheme)
        bare = "scheme" in self.card.get("scoring", ()) and not self.language
        taken = named(self.card.get("covariates", []), "language")
        return None if told or bare or taken else stated_languages(lists)

    @property
    def language(self) -> str:
        """The codes of its languages, joined by commas. Empty if it has none."""
        return next((each.language for each in self._engines.values()), "")

    def cautioned(self, lists: Lists) -> Lists:
        """With a caution for each list that is said to be in another language than the model."""
        return self._cautioned(lists, self._stated(lists))

    def _cautioned(self, lists: Lists, stated: pa.Array | None) -> Lists:
        if stated is None:
            return lists
        others = outside(stated, self.language or source_language().code)
        return lists.cautioned(OTHER_LANGUAGE * others) if others.any() else lists

    def reads_as(self, task: TaskEngine, lists: Lists, found: I32) -> pa.Array:
        """The language of each list that has the caution other_language, where it is known."""
        heard = task.reads_as(lists, found)
        if not (found & OTHER_LANGUAGE).any() or (stated := self._stated(lists)) is None:
            return heard
        others = outside(stated, task.language or source_language().code)
        return pc.coalesce(heard, pc.if_else(others, stated, None))

    def split(self, lists: Lists) -> Iterator[tuple[TaskEngine, I64 | None, Lists]]:
        """The engine of each task and language, its lists' rows (None for all) and its lists."""
        for task, rows, own in self.by_task(lists):
            stated = self._stated(own)
            if stated is None or not self._options or not outside(stated, self.language).any():
                yield task, rows, self._cautioned(own, stated)
                continue
            codes = stated.fill_null(self.language)
            for code in pc.unique(codes).to_pylist():
                part = np.flatnonzero(mask(pc.equal(codes, code)))
                places, some = part if rows is None else rows[part], own.take(part)
                if code != self.language and can_score(code, task.name):
                    yield self._engine_in(code, task.name), places, some
                else:
                    yield task, places, self._cautioned(some, stated.take(part))

    def _engine_in(self, language: str, task: str) -> TaskEngine:
        if (task, language) not in self._others:
            options = replace(self._options or ScoringOptions(), language=language, norms=None)
            file = model_file(task, options, [])
            self._others[task, language] = Model(file, self.overrides).engine(None)
        return self._others[task, language]

    def by_task(self, lists: Lists) -> Iterator[tuple[TaskEngine, I64 | None, Lists]]:
        column = lists.table["task"]
        names = pc.unique(column).to_pylist() or self.tasks[:1]
        for name in names:
            if len(names) == 1:
                yield self.engine(name, f"{lists.source}: "), None, lists
            else:
                rows = np.flatnonzero(pc.is_in(column, pa.array([name], column.type)).to_numpy())
                yield self.engine(name, f"{lists.place(rows[0])}: "), rows, lists.take(rows)


def model_to_fit(
    lists: Lists, task: Names, options: ScoringOptions, overrides: Any = None
) -> Model:
    """`model_for` in the one language of the lists, to which norms or a predictor will belong."""
    if options.language or options.scheme:
        return model_for(lists, task, options, overrides)
    model = model_for(lists, task, replace(options, language=the_language(lists)), overrides)
    return Model(model.file, model.overrides, model._notices)


def model_for(lists: Lists, task: Names, options: ScoringOptions, overrides: Any = None) -> Model:
    """A model of `task`, or else of the tasks that the lists name."""
    found, notices = pc.unique(lists.table["task"]).to_pylist(), list[Notice]()
    if task is None and None in found:
        if not options.scheme:
            raise InputError(
                f"{lists.source}: the task is not named. Give it, as in --task animals."
            )
        task = Path(options.scheme).stem
    known = [name for name in found if name and task_in(name) == name]
    unknown = [name for name in found if name not in known]
    if known and unknown and not (task or options.scheme):
        raise InputError(
            f'{lists.source}: the task "{unknown[0]}" is not built in. Score the others with --task'
            f' {",".join(known)}, and this one with --task "{unknown[0]}" and its own --scheme.'
        )
    return Model(
        model_file(task or found or "animals", options, notices), overrides, notices, options
    )


def check_timed(timed: bool, options: ScoringOptions, source: object) -> None:
    if options.time_limit is not None and not timed:
        raise InputError(
            f"{source}: --time-limit needs times since the start, and no word has one. If a"
            " table has them, give --onset-column, or else leave the limit out."
        )
