"""Fuzz the C library's model validator and text kernel: python -m benchmarks.fuzz --minutes 10

The library is built with Numba's bounds checks, and all its memory lies against guard pages. A
case depends only on its number, so `--first N --cases 1` repeats a failure. Ctrl-C ends a fuzzer
early, with its counts so far. Needs Linux.
"""

import argparse
import math
import multiprocessing
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from cffi import FFI

import pyfluency as pf
from pyfluency_bindings.build import build
from pyfluency_kernels import status
from pyfluency_kernels.container import checksum, pack
from pyfluency_kernels.parts import CHECKSUM_WORD, HEADER_WORDS, PARTS_WORD, TAG_BITS, TAGS, fields

from .specimens import SPECIMENS, trained

PATIENCE = 5.0  # CPU seconds, after which a case counts as a hang
DECLARATIONS = """
    extern int guard_the_start;
    int try_list(void *, void *, int, int, char *, int32_t *, double *, uint8_t *, int);
    int try_model(void *, size_t, int, char *, int32_t *, double *, int);
    void *__wrap_malloc(size_t);
    void *open_model(void *, size_t);
    void *create_workspace(void *);
"""
POWERS = [sign * 2**k for k in (0, 7, 8, 15, 16, 31, 32, 61, 62, 63) for sign in (1, -1)]
EDGES = [power + step for power in POWERS for step in (-1, 0, 1)]
REALS = [0.0, -1.0, 0.5, 1e-300, 1e30, 1e300, -1e300, math.inf, -math.inf, math.nan]
ODD_TEXT = [
    *"um de la negro ёж and a the big baby s es 's & 4x4 é ß ﬃ ﷺ ㎯ İ ς 犬 🐕".encode().split(),
    *map(str.encode, " ,.;-/()[]\n\t\0\u0301\u200b\ufeff\u2019\U0010ffff"),
    *(b"\x80", b"\xc3", b"\xe2\x82", b"\xf0\x9f\x90", b"\xc0\x80", b"\xed\xa0\x80", b"\xff"),
]
Case = Callable[[Random], int]


class Outcome(NamedTuple):
    statuses: Counter[int]
    seconds: float
    failures: list[str]


def harness(library: Path, folder: Path) -> Any:
    """fuzz.c, linked with the library that `build` wrote to `library`."""
    sources = [Path(__file__).with_suffix(".c"), library / "lib" / "libpyfluency.a"]
    flags = ["-shared", "-fPIC", "-O1", "-Wl,--wrap=malloc,--wrap=free", "-lm"]
    output = folder / "fuzz.so"
    subprocess.run(["cc", f"-I{library}/include", *sources, *flags, "-o", output], check=True)
    ffi = FFI()
    ffi.cdef(DECLARATIONS)
    return ffi.dlopen(str(output))


def garbled(random: Random, word: bytes) -> bytes:
    i, j = sorted(random.choices(range(len(word) + 1), k=2))
    insert = random.choice([b"", random.choice(ODD_TEXT), random.randbytes(1), word[i:j] * 2])
    return word[:i] + insert + word[random.choice([i, i + 1, j]) :]


def random_list(random: Random, words: list[bytes], wild: bool) -> tuple[Any, ...]:
    """A kind of input, text, the strings' starts, and onsets. `wild` ones reach every limit."""
    if random.random() < 0.5:
        words = words[(first := random.randrange(len(words))) : first + 40]
    oddness = random.choice([0.05, 0.3, 0.9]) if wild else 0.15

    def piece() -> bytes:
        word = random.choice(words)
        if random.random() > oddness:
            return word
        return random.choice([garbled(random, word), random.choice(ODD_TEXT), word[::-1]])

    def string() -> bytes:
        if wild and random.random() < 0.002:
            return (piece() * 10_001)[: random.choice([63, 64, 65, 257, 9_999, 10_000, 10_001])]
        joint = random.choice([b" ", b" ", b"", b", ", random.choice(ODD_TEXT)])
        return joint.join(piece() for _ in range(random.choice([1, 1, 1, 1, 2, 3, 0])))

    strings = [string() for _ in range(random.randrange(30))]
    if wild and random.random() < 0.002:
        strings = [string() for _ in range(random.choice([70, 300, 1_500, 2_100]))]
    elif wild and random.random() < 0.005:
        strings = [(string() * random.choice([1, 50, 5_000]))[:10_000]] * random.choice([10, 2_000])
        strings = strings[: 1 + 110_000 // max(1, len(strings[0]))]
    gaps = [random.choice([0, 1e-9, 0.5, 2, 9]) for _ in strings]
    onsets = list(accumulate(gaps)) if random.random() < 0.7 else [math.nan] * len(strings)
    if onsets and random.random() < 0.2:
        onsets[random.choice([-1, random.randrange(len(onsets))])] = random.choice(REALS)
    return random.randrange(2), b"".join(strings), [0, *accumulate(map(len, strings))], onsets


def text_cases(c: Any) -> Case:
    """Lists for lexicons of each kind, under each kind of rule."""
    strict = {"rules": "superordinates=drop,forms=merge", "clusters": "static", "time_limit": 30}
    scorers = [
        pf.Scorer(["animals", "foods", "verbs", "letter_f"]),
        pf.Scorer("animals", **strict),
        pf.Scorer("animals", preset="snafu"),
        trained("clark"),
        pf.Scorer("animals", language="es,en"),
        pf.Scorer("animals", language="ru"),
    ]
    tasks = []
    for scorer in scorers:
        model = c.open_model(scorer.file.tobytes(), len(scorer.file))
        work = c.create_workspace(model)
        for index, task in enumerate(scorer.tasks):
            tasks.append((model, work, index, [word.encode() for word in scorer.entries(task)]))

    def case(random: Random) -> int:
        *handles, words = random.choice(tasks)
        *arguments, onsets = random_list(random, words, wild=True)
        verdicts = random.choices(range(7), [30, 1, 1, 1, 1, 1, 1], k=len(onsets))
        return int(c.try_list(*handles, *arguments, onsets, verdicts, len(onsets)))

    return case


def slim(scorer: pf.Scorer) -> bytes:
    """The model without most of its dictionary, so that a case takes less time to check."""
    tasks = [
        task._replace(dictionary=type(task.dictionary)(task.dictionary.fingerprints[::500]))
        for task in scorer.parts.tasks
    ]
    return pack(scorer.parts._replace(tasks=tasks)).tobytes()


def sections(model: bytes) -> list[tuple[int, Any]]:
    """For each section, its row in the directory and the type of its items."""
    words = np.frombuffer(model, np.int64).tolist()
    kinds, n_parts = {tag: kind for kind, tag in TAGS.items()}, words[PARTS_WORD]
    firsts = words[HEADER_WORDS : HEADER_WORDS + 2 * n_parts : 2]
    types = [f.dtype for word in firsts for f in fields(kinds[word & TAG_BITS])[: word >> 32]]
    return [(HEADER_WORDS + 2 * (n_parts + i), dtype) for i, dtype in enumerate(types)]


def mutate(random: Random, model: Any, original: bytes, row: int, dtype: Any) -> None:
    """Change a section's items or its extent, or any word of the header and directory."""
    start, size = np.frombuffer(original, np.int64, 2, 8 * row).tolist()
    items, choice = model[start : start + size].view(dtype), random.random()
    if choice < 0.25 or not size:
        items = model[: 8 * (row + 2)].view(np.int64)
        where = random.choice([row + 1, row + 1, row, random.randrange(len(items))])
        places, step = slice(where, where + 1), np.dtype(dtype).itemsize
    else:
        where, step = random.choice([0, len(items) - 1, *random.choices(range(len(items)), k=4)]), 1
        places = (
            slice(where, where + 1) if choice < 0.7 else slice(where, None, random.randint(1, 4))
        )
    if items.dtype.kind == "f":
        with np.errstate(over="ignore"):
            items[places] = random.choice(REALS)
        return
    old, other = int(items[where]), int(random.choice(items))
    near = [old + step, old - step, old // 2, old * 2, old ^ 1 << random.randrange(64), where]
    new = random.choice([*near, other, other + 1, 0, random.randrange(40), random.choice(EDGES)])
    items[places] = np.array(new % 2**64, np.uint64).astype(items.dtype)


def model_cases(c: Any) -> Case:
    """Models of each method, altered in up to four places, with the checksum mended."""
    dropping = pf.Scorer("water_creatures", rules="superordinates=drop", clusters="fluid")
    seeds = []
    for scorer in [*map(trained, SPECIMENS), dropping]:
        model = slim(scorer)
        words = [word.encode() for task in scorer.tasks[:1] for word in scorer.entries(task)]
        seeds.append((model, sections(model), words or [b"none"]))

    def case(random: Random) -> int:
        original, places, words = random.choice(seeds)
        model = np.frombuffer(bytearray(original), np.uint8)
        centre = random.randrange(len(places))
        for _ in range(random.choice([1, 1, 1, 2, 2, 3, 4])):
            mutate(random, model, original, *places[(centre + random.randint(-3, 3)) % len(places)])
        model.view(np.int64)[CHECKSUM_WORD] = checksum(model)
        size = len(model) if random.random() < 0.99 else random.randrange(len(model))
        *arguments, onsets = random_list(random, words, wild=False)
        return int(c.try_model(_buffer(model), size, *arguments, onsets, len(onsets)))

    return case


_buffer = FFI().from_buffer
FUZZERS = {"model": model_cases, "text": text_cases}


def fuzz(c: Any, name: str, cases: range, seconds: float = math.inf) -> Outcome:
    """Run the cases, for at most that much CPU time, in a process that is replaced if it dies."""
    context = multiprocessing.get_context("fork")
    number, spent = context.RawValue("q", cases.start), context.RawValue("d", 0)
    counts, case = context.RawArray("q", max(status.MESSAGES) + 1), FUZZERS[name](c)

    def work() -> None:
        before = spent.value - time.process_time()
        while number.value in cases and spent.value < seconds:
            signal.setitimer(signal.ITIMER_PROF, PATIENCE)
            c.guard_the_start = number.value % 4 == 0
            counts[case(Random(number.value))] += 1
            number.value, spent.value = number.value + 1, before + time.process_time()

    failures: list[str] = []
    while number.value in cases and spent.value < seconds and len(failures) < 20:
        process = context.Process(target=work)
        process.start()
        try:
            process.join()
        except KeyboardInterrupt:
            process.kill()
            break
        if code := process.exitcode:
            cause = signal.strsignal(-code) if code < 0 else "a Python error"
            failures.append(f"{name} case {number.value}: {cause}")
            print(failures[-1], file=sys.stderr, flush=True)
            number.value += 1
    return Outcome(+Counter(dict(enumerate(counts))), spent.value, failures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(FUZZERS))
    parser.add_argument("--minutes", type=float, default=10, help="CPU time for each fuzzer")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cases", type=int, default=10**12)
    options, failed = parser.parse_args(), False
    cases = range(options.first, options.first + options.cases)
    with tempfile.TemporaryDirectory() as temporary:
        build(Path(temporary), checked=True)
        c = harness(Path(temporary), Path(temporary))
    for name in [options.only] if options.only else FUZZERS:
        statuses, seconds, failures = fuzz(c, name, cases, 60 * options.minutes)
        print(f"{name}: {statuses.total():,} cases in {seconds / 60:.1f} CPU minutes")
        for code, count in statuses.most_common():
            print(f"{count:12,}  {status.MESSAGES[code]}")
        print(f"{len(failures):12,}  crashes, hangs or indices out of bounds", flush=True)
        failed = failed or bool(failures)
    sys.exit(failed)


if __name__ == "__main__":
    main()
