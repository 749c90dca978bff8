"""A model file in memory, and the scoring of lists of any of its tasks."""

from collections import Counter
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
from ..core.keywords import refuse_any
from ..core.lists import KEYS, Lists
from ..core.model_file import check_model, make_root, read_card
from ..core.notices import Notice, tallied
from ..core.options import Names, NormOptions, ScoringOptions
from ..io.cells import mask
from ..io.names import named, task_in, task_name, task_names
from ..io.saving import PathLike, whole_file
from ..io.text import opening
from ..lexicon.language import source_language
from ..lexicon.tasks import LETTER_TASKS, load_task
from .audit import caution_column, with_columns
from .languages import can_score, outside, stated_languages, the_language
from .norms import norm_columns, without_norms
from .overrides import Overrides
from .pickling import restored, shrunk
from .recorded import with_suggestions, with_unheard
from .task import TaskEngine, group_bits


def model_file(tasks: Names, options: ScoringOptions, notices: list[Notice]) -> U8:
    """A file that scores these tasks."""
    checked, names = options.checked(), task_names(tasks)
    if checked.scheme and len(names) > 1:
        raise InputError(
            f"A scheme is for one task, and here are {', '.join(names)}. Choose with --task."
        )
    ruled = checked.rules != ScoringOptions().checked().rules
    problems = {
        "--rules are for the built-in categories, not for a letter or a scheme. Leave them out.": (
            ruled and (checked.scheme or set(names) <= set(LETTER_TASKS))
        ),
    }
    refuse_any(problems)
    parts = [load_task(name, checked, notices) for name in names]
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

    def score_table(
        self,
        lists: Lists,
        measures: Names = None,
        threads: int | None = None,
        norms: NormOptions = NormOptions(),
    ) -> tuple[pa.Table, Counter[int]]:
        """A row for each list, and how many lists have each caution."""
        measures, normed = without_norms(measures)
        groups = self.default_groups(lists) if measures is None else group_bits(measures)
        pieces, tally = [], Counter[int]()
        for task, rows, own in self.split(lists):
            table, found = task.table(own, groups, threads)
            if normed:
                columns, more = norm_columns(task, own, norms)
                arrays = {name: pa.array(v, from_pandas=True) for name, v in columns.items()}
                table, found = with_columns(table, **arrays), found | more
            after = table.column_names.index("unreadable") + 1
            table = table.add_column(after, "reads_as", self.reads_as(task, own, found))
            pieces.append((task, rows, table.add_column(after, "cautions", caution_column(found))))
            tally += tallied(found)
        return with_unheard(self._joined(lists, pieces), lists), tally

    def word_table(self, lists: Lists) -> pa.Table:
        """A row for each response."""
        pieces = []
        for task, rows, own in self.split(lists):
            starts, table = task.words(own)
            table = with_suggestions(table, task.labels.words)
            rows = np.arange(len(own)) if rows is None else rows
            pieces.append((task, np.repeat(rows, np.diff(starts)), table))
        return self._joined(lists, pieces)

    def default_groups(self, lists: Lists) -> int:
        further = at.TIMING * (lists.onsets is not None)
        given = self.card.get("scoring", ())
        properties = at.PROPERTIES * ("properties" in given) | at.SIMILARITY * ("vectors" in given)
        several = any(task.n_languages > 1 for task in self.parts.tasks)
        if stated := self._stated(lists):
            several |= bool(pc.any(pc.match_substring(stated, ",")).as_py())
        further |= at.LANGUAGES * several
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
        others = f" To leave its lists out, give --task {','.join(self.tasks)}." * bool(
            name and place
        )
        return InputError(f"{place}{problem}. Use one of: {', '.join(self.tasks)}.{others}")

    def _stated(self, lists: Lists) -> pa.Array | None:
        """The lists' languages, unless an option overrules them or they are a covariate."""
        told = self._options and (self._options.language or self._options.scheme)
        bare = "scheme" in self.card.get("scoring", ()) and not self._language
        taken = named(self.card.get("covariates", []), "language")
        return None if told or bare or taken else stated_languages(lists)

    @property
    def _language(self) -> str:
        return next((each.language for each in self._engines.values()), "")

    def cautioned(self, lists: Lists) -> Lists:
        """With a caution for each list that is said to be in another language than the model."""
        if (stated := self._stated(lists)) is None:
            return lists
        others = outside(stated, self._language or source_language().code)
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
            stated = self._stated(own) if self._options else None
            if stated is None or not outside(stated, self._language).any():
                yield task, rows, self.cautioned(own)
                continue
            codes = stated.fill_null(self._language)
            for code in pc.unique(codes).to_pylist():
                part = np.flatnonzero(mask(pc.equal(codes, code)))
                engine, some = task, own.take(part)
                if code != self._language and can_score(code, task.name):
                    engine = self._engine_in(code, task.name)
                yield (
                    engine,
                    part if rows is None else rows[part],
                    self.cautioned(some) if engine is task else some,
                )

    def _engine_in(self, language: str, task: str) -> TaskEngine:
        if (task, language) not in self._others:
            file = model_file(
                task, replace(self._options or ScoringOptions(), language=language), []
            )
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

    @staticmethod
    def _joined(
        lists: Lists, pieces: Sequence[tuple[TaskEngine, I64 | None, pa.Table]]
    ) -> pa.Table:
        """The tasks' tables as one, in the lists' order and behind their keys."""
        tables = []
        for task, rows, table in pieces:
            keys = lists.table.select(KEYS[:2])
            keys = keys if rows is None else keys.take(rows)
            columns = [*keys.columns, pa.repeat(task.name, len(table)), *table.columns]
            tables.append(pa.table(columns, [*KEYS, *table.column_names]))
        if len(tables) == 1:
            return tables[0]
        order = np.argsort(
            np.concatenate([np.asarray(rows) for _, rows, _ in pieces]), kind="stable"
        )
        return pa.concat_tables(tables, promote_options="default").take(order)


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
    for name in [n for n in found if n not in known and known and not (task or options.scheme)]:
        raise InputError(
            f'{lists.source}: the task "{name}" is not built in. Score the others with --task'
            f' {",".join(known)}, and this one with --task "{name}" and its own --scheme.'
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
