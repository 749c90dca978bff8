"""Lists as sequences of words, cleaned by the scorer's own reading."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import I32, I64
from pyfluency_kernels.cautions import NO_SCORES, NO_STANDING, cautions_in, codes_of
from pyfluency_kernels.declarations import N_RESPONSES
from pyfluency_kernels.verdicts import IGNORED, IS_ASIDE
from pyfluency_kernels.words import (
    CORRECT,
    OVERRIDE,
    REASONS,
    REPETITION,
    SPELLING_FILE,
    STATUSES,
    SWITCHES,
    UNRECOGNIZED,
)

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..core.notices import Notice, caution_notices, counted, tallied
from ..io.cells import Mask, as_array, blanks, lengths_of, mask, offsets_of, owners_of, trimmed
from .audit import caution_column
from .model import Model
from .reading import built_in
from .task import TaskEngine

LONGEST_NOTE = 3  # cells, where no lexicon can tell a note from a list


@dataclass(frozen=True)
class Sequences:
    """List `i` says the words numbered `nodes[starts[i] : starts[i + 1]]`.

    Attributes:
        model: What read the lists. It may be None if they are taken as typed.
        cautions: The bits of each list's cautions.
        n_outside, n_again: The responses left out as no members, and as said before.
        words: In alphabetical order.
        said: Beside `nodes`: `position`, `response`, `repeated`, `onset`, `pause` (since the
            response before), the scorer's `switch` and `slope_switch`, and `cluster`, which
            counts its switches so far, with those of responses that are left out.
        as_typed: Whether words keep their spelling. If `literal`, they keep only its letters.
        has_repetitions: Whether any that were said are kept.
    """

    lists: Lists
    model: Model | None
    cautions: I32
    n_outside: int
    n_again: int
    words: list[str]
    starts: I64
    nodes: I64
    said: pa.Table
    as_typed: bool
    literal: bool
    has_repetitions: bool

    @property
    def task(self) -> str | None:
        return self.lists.table["task"][0].as_py()

    @property
    def engine(self) -> TaskEngine | None:
        return self.model.engine(self.task) if self.model else None

    @property
    def left_out(self) -> Mask:
        """The lists that were not given or cannot be read. Their sequences are empty."""
        return self.cautions & NO_STANDING != 0

    @property
    def firsts(self) -> I64:
        """The place among `nodes` of each list's first word."""
        return self.starts[:-1][np.diff(self.starts) > 0]

    def cautions_of(self, rows: I64, used: Mask | None = None) -> str:
        """Those of the lists that are used, by default the readable ones, or else of them all."""
        bits = self.cautions[rows]
        used = bits & NO_STANDING == 0 if used is None else used
        return codes_of(int(np.bitwise_or.reduce(bits[used] if used.any() else bits)))

    def spelled(self, words: Sequence[str]) -> list[str]:
        """The words of a user's table, as responses are spelled when no lexicon names them."""
        return plain_words(words, self.literal)

    def table(self) -> pa.Table:
        """A row for each word, and one without a word for each list that has none."""
        lengths = np.diff(self.starts)
        owners = np.repeat(np.arange(len(lengths)), np.maximum(lengths, 1))
        rows = pa.array(np.cumsum(lengths[owners] > 0) - 1, mask=lengths[owners] == 0)
        said = self.said.take(rows)
        columns = {key: self.lists.table[key].take(owners) for key in KEYS}
        columns |= {name: said[name] for name in ("position", "response")}
        columns["word"] = pa.array(self.words, pa.string()).take(self.nodes).take(rows)
        columns |= {name: said[name] for name in ("repeated", "onset")}
        return pa.table(columns | {"cautions": caution_column(self.cautions[owners])})

    def notices(self) -> list[Notice]:
        found = [*self.lists.notices, *(self.model.closing_notices() if self.model else ())]
        for each in cautions_in(np.bitwise_or.reduce(self.cautions) & NO_STANDING):
            rows = np.flatnonzero(self.cautions & each.bit)
            words = f"Left out {counted(len(rows), 'list')} as {each.code}: {each.words}."
            found.append(Notice(each.code, words, (self.lists.place(rows[0]),)))
        found += caution_notices(tallied(self.cautions[~self.left_out]), "list")
        again = "said before (see --repetitions)"
        if self.has_repetitions:
            again = "that another response stands for"
        reasons = [
            f"{self.n_outside:,} outside the category (see --responses)" * bool(self.n_outside),
            f"{self.n_again:,} {again}" * bool(self.n_again),
        ]
        if dropped := " and ".join(filter(None, reasons)):
            words = f"Kept {counted(len(self.nodes), 'response')}, and left out {dropped}."
            found.append(Notice("responses_left_out", words))
        spellings = pc.count_distinct(_plain(self.said["response"])).as_py()
        if spellings > len(self.words) and not self.as_typed:
            words = (
                f"Read {spellings:,} spellings as {counted(len(self.words), 'word')}. To keep them"
                " apart, give --responses typed."
            )
            found.append(Notice("spellings_merged", words))
        return found


def clean(
    lists: Lists,
    model: Model | None,
    responses: str | None,
    repetitions: bool,
    literal: bool,
    corrections: Sequence[tuple[str, str]] = (),
) -> Sequences:
    """The sequences of lists that are all of one task.

    `literal` spells words as SNAFU does, after `corrections`: rows of a word and its misspelling.
    """
    engine = model.engine(lists.table["task"][0].as_py()) if model else None
    responses = responses or ("all" if literal else "members")
    if model and engine and responses != "typed":
        _, cautions, starts, trail = engine.scores_and_words(model.cautioned(lists), [N_RESPONSES])
        if literal and responses == "all":
            cautions = _cells(lists)[0]
    else:
        cautions, starts, trail = _cells(lists, engine)
    names = _names(trail, engine if responses != "typed" else None, literal, corrections)
    owners = owners_of(starts.astype(np.int64))
    status = pc.index_in(trail["status"], pa.array(STATUSES)).fill_null(len(STATUSES)).to_numpy()
    spoken = (status <= UNRECOGNIZED) & (cautions[owners] & NO_STANDING == 0)

    coded = as_array(names.fill_null("")).dictionary_encode()
    nodes = coded.indices.to_numpy()
    keys = owners << 32 | nodes
    if literal:
        # Only the same spelling is a repetition, and it is a member if its first mention is.
        spoken &= mask(pc.not_equal(names, ""))
        earliest = _first_mentions(keys, spoken)
        member = np.append(status, UNRECOGNIZED)[earliest] <= REPETITION
        opens, repeats = True, True
    else:
        # A second kind of one entry ("grey heron" after "blue heron") is neither.
        member, opens, repeats = status <= REPETITION, status != REPETITION, status != CORRECT
    wanted = spoken & member if responses == "members" else spoken
    first = _first_mentions(keys, wanted & opens)
    repeated = wanted & (first < np.arange(len(first))) & repeats
    kept = (first == np.arange(len(first))) | (repeated & repetitions)

    used = np.flatnonzero(np.bincount(nodes[kept]))
    used = used[pc.sort_indices(coded.dictionary.take(used)).to_numpy()]
    numbers = np.zeros(len(coded.dictionary), np.int64)
    numbers[used] = np.arange(len(used))
    said = trail.select(["position", "response", "onset", "switch", "slope_switch"])
    clusters = np.cumsum(mask(pc.equal(trail["switch"], SWITCHES)))
    said = said.append_column("cluster", pa.array(clusters))
    said = said.append_column("repeated", pa.array(repeated))
    said = said.append_column("pause", pa.array(_pauses(trail["onset"].to_numpy(), owners, spoken)))
    return Sequences(
        lists,
        model,
        cautions,
        int((spoken & ~wanted).sum()),
        int((wanted & ~kept).sum()),
        coded.dictionary.take(used).to_pylist(),
        offsets_of(np.bincount(owners[kept], minlength=len(lists))).astype(np.int64),
        numbers[nodes[kept]],
        said.filter(kept),
        responses == "typed" or literal,
        literal,
        repetitions,
    )


def plain_words(words: Sequence[str], literal: bool = False) -> list[str]:
    """As responses are spelled when no lexicon names them."""
    return _plain(pa.array(words, pa.string()), literal).fill_null("").to_pylist()


def read_words(model: Model, task: str | None, words: Sequence[str]) -> list[str | None]:
    """The entry that each word of a user's table would be as a response, if it is one."""
    engine = Model(model.file).engine(task)
    cells = pa.ListArray.from_arrays(np.arange(len(words) + 1), pa.array(words, pa.string()))
    keys = pa.table(dict.fromkeys(KEYS, pa.nulls(len(words), pa.string())))
    starts, trail = engine.words(replace(Lists.none(), table=keys, responses=cells))
    rows = pa.array(starts[:-1], mask=np.diff(starts) != 1)
    return _entry_names(engine, trail["word"]).take(rows).to_pylist()


def _names(
    trail: pa.Table,
    engine: TaskEngine | None,
    literal: bool,
    corrections: Sequence[tuple[str, str]],
) -> pa.Array:
    """The word that each response is. Under SNAFU's reading, only the user's files change one."""
    typed = _plain(trail["response"], literal)
    if engine is None:
        return typed
    if not literal:
        return as_array(pc.coalesce(_entry_names(engine, trail["word"]), typed))
    # A lexicon may have another name for the word that a spelling file gives.
    meant = {misspelling: word for word, misspelling in corrections}
    places = pc.index_in(typed, pa.array(list(meant), pa.string()))
    corrected = pc.coalesce(pa.array(meant.values(), pa.string()).take(places), trail["word"])
    names = pc.if_else(pc.equal(trail["reason"], REASONS[OVERRIDE]), trail["word"], corrected)
    changed = pc.is_in(trail["reason"], pa.array([REASONS[SPELLING_FILE], REASONS[OVERRIDE]]))
    return as_array(pc.coalesce(pc.if_else(changed, _plain(names, True), None), typed))


def _entry_names(engine: TaskEngine, words: Any) -> pa.Array:
    """Entries that the rules merge, such as cow and calf, share one name."""
    names = engine.labels.words
    return names.take(engine.part.lexicon.same_as).take(pc.index_in(words, names))


def _plain(responses: Any, literal: bool = False) -> pa.Array:
    coded = as_array(responses).dictionary_encode()
    pattern, gap = (r"\PL+", "") if literal else (r"[\s\pC]+", " ")
    spaced = pc.replace_substring_regex(coded.dictionary, pattern, gap)
    return pc.utf8_lower(trimmed(spaced)).take(coded.indices)


def _cells(lists: Lists, judge: TaskEngine | None = None) -> tuple[I32, I32, pa.Table]:
    """Cautions and an audit trail in which each cell is a response that no lexicon knows."""
    if lists.running is not None and lists.running.any():
        raise InputError(
            f"{lists.place(int(lists.running.argmax()))}: this is running text, which only a"
            " lexicon can split into responses. Give each response a cell of its own, or leave"
            " out --responses typed and --preset."
        )
    judge = judge or built_in("animals").engine(None)
    cells, lengths = lists.responses.flatten(), lengths_of(lists.responses)
    starts = offsets_of(lengths).astype(np.int32)
    owners = np.repeat(np.arange(len(lists)), lengths)
    unsaid = blanks(cells) | mask(_plain(cells).is_null())
    if lists.rulings is not None:
        unsaid |= np.isin(lists.rulings, (IGNORED, IS_ASIDE))
    short = np.bincount(owners[~unsaid], minlength=len(lists)) <= LONGEST_NOTE
    cautions = judge.scores(lists, [N_RESPONSES], 1)[1] & NO_SCORES * short.astype(np.int32)
    trail = {
        "position": np.arange(len(cells)) - starts[owners] + 1,
        "response": cells,
        "status": pc.if_else(unsaid, None, STATUSES[UNRECOGNIZED]),
        "onset": np.full(len(cells), np.nan) if lists.onsets is None else lists.onsets,
        "switch": pa.nulls(len(cells), pa.int64()),
        "slope_switch": pa.nulls(len(cells), pa.int64()),
    }
    return cautions | (0 if lists.cautions is None else lists.cautions), starts, pa.table(trail)


def _first_mentions(keys: I64, opening: Mask) -> I64:
    """For each key, the first of the `opening` rows that has it, or a row past the end."""
    rows = np.flatnonzero(opening)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    found = np.append(rows, len(keys))[keys[rows].searchsorted(keys)]
    return np.where(np.append(keys, -1)[found] == keys, found, len(keys))


def _pauses(onsets: Any, owners: I64, spoken: Mask) -> Any:
    rows, pauses = np.flatnonzero(spoken), np.full(len(owners), np.nan)
    gaps = np.diff(onsets[rows])
    pauses[rows[1:]] = np.where((np.diff(owners[rows]) == 0) & (gaps >= 0), gaps, np.nan)
    return pauses
