"""libpyfluency from Python through cffi, for programs that cannot carry Numba."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from cffi import FFI

SHARED = ("libpyfluency.so", "libpyfluency.dylib", "pyfluency.dll")
WORD_NUMBERS = (
    "string start end offset onset switch drop_switch delta_switch slope_switch cluster_start"
)
SEXES = ("male", "female", "unknown")


class Responses(NamedTuple):
    """A list in full.

    A verdict is None, "correct", "repetition", "intrusion", "distinct", "ignored", "aside" or
    "no_aside". `rulings` are on single words: each one of `Model.words`, with its verdict.
    """

    strings: Sequence[str | bytes]
    onsets: Sequence[float] | None = None
    verdicts: Sequence[str | None] = ()
    transcript: bool = False
    rulings: Sequence[tuple[Mapping[str, Any], str]] = ()
    valid: bool = True


# Also a plain list of responses, or one string of running text.
AnyList = Responses | Sequence[str | bytes] | str


def _spelled_out(said: AnyList) -> Responses:
    if not isinstance(said, Responses):
        said = Responses([said], transcript=True) if isinstance(said, str) else Responses(said)
    strings = [text.encode() if isinstance(text, str) else text for text in said.strings]
    onsets = [math.nan] * len(strings) if said.onsets is None else list(said.onsets)
    if len(onsets) != len(strings):
        raise ValueError(f"There are {len(onsets)} onsets for {len(strings)} responses.")
    return said._replace(strings=strings, onsets=onsets)


class Scores(dict[str, float]):
    """A list's scores by name. Show the codes in `cautions` with them."""

    def __init__(self, scores: Iterable[tuple[str, float]], cautions: list[str]) -> None:
        super().__init__(scores)
        self.cautions = cautions


class LibraryError(ValueError):
    """A refused call. `cautions` are those of a visit that gets no risk."""

    def __init__(self, status: int, message: str, cautions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.status, self.cautions = status, cautions


class Library:
    """The library that `pyfluency build -o folder` wrote. `c` has every function of its header."""

    def __init__(self, folder: str | Path) -> None:
        header = Path(folder, "include", "pyfluency.h").read_text(encoding="utf-8")
        self.ffi = FFI()
        self.ffi.cdef(re.sub(r"(?ms)^#ifdef __cplusplus.*?^#endif|^#[^\n]*|^PF_API ", "", header))
        paths = (Path(folder, "lib", name).resolve() for name in SHARED)
        self.c: Any = self.ffi.dlopen(str(next(filter(Path.exists, paths), SHARED[0])))

    def check(self, status: int, message: Any = None, cautions: Sequence[str] = ()) -> None:
        if status:
            words = self.text(message or self.c.pf_status_message(status))
            raise LibraryError(status, words or "", cautions)

    def cautions(self, bits: int) -> list[str]:
        codes = (self.text(self.c.pf_caution(bits, index)) or "" for index in count())
        return list(takewhile(bool, codes))

    def label(self, name: str) -> str | None:
        """What a clinician reads for a measure or a caution."""
        return self.text(self.c.pf_label(name.encode()))

    def text(self, pointer: Any) -> str | None:
        return self.ffi.string(pointer).decode(errors="replace") if pointer else None

    def handle(self, kind: str, create: Any, destroy: Any, *arguments: Any) -> Any:
        """A handle that is destroyed once Python drops it."""
        out = self.ffi.new(f"{kind} **")
        self.check(create(*arguments, out))
        return self.ffi.gc(out[0], destroy)

    def open(self, path: str | Path) -> "Model":
        return Model(self, Path(path).read_bytes())


class Model:
    """A model with one workspace: give each thread its own."""

    def __init__(self, library: Library, data: bytes) -> None:
        c, self._library = library.c, library
        self.handle = library.handle("pf_model", c.pf_model_open, c.pf_model_close, data, len(data))
        self.work = library.handle(
            "pf_workspace", c.pf_workspace_create, c.pf_workspace_destroy, self.handle
        )
        self.tasks = self.names(c.PF_TASKS)
        self.covariates = self.names(c.PF_COVARIATES)
        self.groups = self.names(c.PF_GROUPS)
        self._scores = [self.names(c.PF_SCORES, task) for task in range(len(self.tasks))]

    def names(self, kind: int, owner: int = 0) -> list[str]:
        c, text = self._library.c, self._library.text
        indices = range(c.pf_count(self.handle, kind, owner))
        return [text(c.pf_name(self.handle, kind, owner, i)) or "" for i in indices]

    def notices(self) -> str:
        """The credits and licences of the model's lexicons."""
        size = self._library.ffi.new("size_t *")
        text = self._library.c.pf_model_notices(self.handle, size)
        return str(self._library.ffi.unpack(text, size[0]).decode(errors="replace"))

    def _check(self, status: int) -> None:
        if status:
            self._library.check(status, self._library.c.pf_workspace_message(self.work, status))

    def set_measures(self, groups: str) -> None:
        """Compute only these groups, such as "counts,clusters". At first, "all"."""
        self._check(self._library.c.pf_workspace_set_measures(self.work, groups.encode()))

    def _find(self, task: str) -> int:
        return self.tasks.index(task) if task in self.tasks else -1

    def _enter(self, task: str, responses: AnyList) -> None:
        c, check, said = self._library.c, self._check, _spelled_out(responses)
        check(c.pf_list_begin(self.work, self._find(task), said.transcript))
        for text, onset in zip(said.strings, said.onsets or ()):
            check(c.pf_list_add(self.work, text, len(text), onset))
        for i, verdict in enumerate(said.verdicts):
            if verdict:
                check(c.pf_list_override(self.work, i, getattr(c, f"PF_IS_{verdict.upper()}")))
        for word, verdict in said.rulings:
            start = sum(map(len, said.strings[: int(word["string"])])) + int(word["offset"])
            end = start + int(word["end"] - word["start"])
            check(c.pf_span_override(self.work, start, end, getattr(c, f"PF_IS_{verdict.upper()}")))
        check(c.pf_list_set_valid(self.work, said.valid))

    def score(self, task: str, responses: AnyList) -> Scores:
        self._enter(task, responses)
        return self._scored(self._library.c.pf_list_score, self._scores[self._find(task)])

    def _scored(self, score: Any, names: list[str]) -> Scores:
        scores = self._library.ffi.new("double[]", len(names))
        self._check(score(self.work, scores, len(names)))
        found = self._library.c.pf_list_cautions(self.work)
        return Scores(zip(names, scores), self._library.cautions(found))

    def score_batch(self, task: str, lists: Iterable[AnyList]) -> list[Scores]:
        """The scores of many lists, which are all transcripts or all not, and have no verdicts."""
        library, batch = self._library, list(map(_spelled_out, lists))
        running = bool(batch and batch[0].transcript)
        if any(
            said.transcript != running or any(said.verdicts) or said.rulings or not said.valid
            for said in batch
        ):
            raise ValueError("A batch takes one kind of list, without verdicts.")
        strings: list[Any] = [string for said in batch for string in said.strings]
        onsets = [onset for said in batch for onset in said.onsets or ()]
        text, names = b"".join(strings), self.names(library.c.PF_SCORES, self._find(task))
        scores = library.ffi.new("double[]", len(batch) * len(names))
        found = library.ffi.new("pf_cautions[]", len(batch))
        status = library.c.pf_score_lists(
            *(self.work, self._find(task), running, text, len(text)),
            *([0, *accumulate(map(len, strings))], onsets, len(strings)),
            *([0, *accumulate(len(said.strings) for said in batch)], len(batch)),
            *(scores, len(scores), found, library.ffi.NULL),
        )
        self._check(status)
        values = iter(scores)
        return [Scores(zip(names, values), library.cautions(bits)) for bits in found]

    def total(self, letters: Mapping[str, AnyList]) -> Scores:
        """The summed counts of a visit's letter tasks. `norms` and `change` then speak of it."""
        c, names = self._library.c, list[str]()
        self._check(c.pf_total_begin(self.work))
        for task, responses in letters.items():
            self._enter(task, responses)
            self._check(c.pf_total_add(self.work))
            names = self._scores[self._find(task)]
        return self._scored(c.pf_total_score, names)

    def change(
        self, first_count: float, n_earlier: int = 1, days: float = math.nan
    ) -> tuple[float, float]:
        """`change_z` and `reliable_decline` of the last list, `days` after the first test."""
        out, c = self._library.ffi.new("double[2]"), self._library.c
        self._check(c.pf_list_change(self.work, first_count, n_earlier, days, out, out + 1))
        return out[0], out[1]

    def norms(
        self, age: float, sex: str, education: float, duration: float = math.nan
    ) -> tuple[float, float]:
        """The z-score and percentile of the list last scored. `sex` is one of `SEXES`."""
        out, c = self._library.ffi.new("double[2]"), self._library.c
        person = age, SEXES.index(sex), education
        self._library.check(c.pf_list_norms(self.work, *person, duration, out, out + 1))
        return out[0], out[1]

    def words(self) -> list[dict[str, Any]]:
        """The audit trail of the list last scored."""
        c, text, work = self._library.c, self._library.text, self.work
        texts = {
            "word": c.PF_WORD_ENTRY,
            "status": c.PF_WORD_STATUS,
            "reason": c.PF_WORD_REASON,
            "suggestion": c.PF_WORD_SUGGESTION,
            "language": c.PF_WORD_LANGUAGE,
        }
        numbers = {name: getattr(c, f"PF_WORD_{name.upper()}") for name in WORD_NUMBERS.split()}
        return [
            {name: text(c.pf_word_text(work, i, field)) for name, field in texts.items()}
            | {name: c.pf_word_number(work, i, field) for name, field in numbers.items()}
            | {"subcategories": self._subcategories(i)}
            for i in range(c.pf_word_count(work))
        ]

    def _subcategories(self, word: int) -> list[str | None]:
        pointers = (self._library.c.pf_word_subcategory(self.work, word, k) for k in count())
        return list(map(self._library.text, takewhile(bool, pointers)))

    def predict(self, *visits: Mapping[str, Any], explain: bool = False) -> dict[str, Any]:
        """The risk at the last of a person's visits. Each maps tasks to lists, and covariates to
        numbers or levels. With `explain`, which takes longer, each feature's contribution too."""
        library, c = self._library, self._library.c
        person = library.handle(
            "pf_person", c.pf_person_create, c.pf_person_destroy, self.handle, len(visits)
        )

        def check(status: int, cautions: Sequence[str] = ()) -> None:
            library.check(status, c.pf_person_message(person, status), cautions)

        for number, visit in enumerate(visits):
            if number:
                check(c.pf_person_next_visit(person))
            for name, value in visit.items():
                if name in self.tasks:
                    self._enter(name, value)
                    check(c.pf_person_set_list(person, self.work))
                elif isinstance(value, str | None):
                    check(c.pf_person_set_level(person, name.encode(), (value or "").encode()))
                else:
                    check(c.pf_person_set_number(person, name.encode(), value))
        features = self.names(c.PF_FEATURES) if explain else []
        first = c.PF_TASK_RISKS + len(self.tasks)
        result = library.ffi.new("double[]", first + len(features))
        status = c.pf_predict(person, result, len(result))
        check(status, cautions := library.cautions(c.pf_person_cautions(person)))
        return {
            "risk": result[c.PF_RISK],
            "decision": library.text(c.pf_decision_name(int(result[c.PF_DECISION]))),
            "cautions": cautions,
            "task_risks": dict(zip(self.tasks, result[c.PF_TASK_RISKS : first])),
            "contributions": dict(zip(features, result[first : len(result)])),
        }
