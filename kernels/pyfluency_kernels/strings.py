"""Tables of names in a model file."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .arrays import U8, U32
from .jit import kernel
from .parts import Link, is_part, open_part, part


@part("STRS", shared=True)
class Strings(NamedTuple):
    """UTF-8 strings end to end, each closed by a zero byte so that C can use it in place."""

    starts: U32
    text: U8


def make_strings(strings: Iterable[str]) -> Strings:
    encoded = [string.encode() + b"\0" for string in strings]
    starts = np.cumsum([0, *map(len, encoded)], dtype=np.uint32)
    return Strings(starts, np.frombuffer(b"".join(encoded), np.uint8))


def read_strings(strings: Strings) -> list[str]:
    text, starts = strings.text.tobytes(), strings.starts.tolist()
    return [text[a : b - 1].decode(errors="replace") for a, b in zip(starts, starts[1:])]


@kernel
def count_strings(model: U8, link: Link) -> int:
    """The number of strings that `link` leads to, or -1 if it leads to something else."""
    if not is_part(model, link, Strings):
        return -1
    return len(open_part(model, link, Strings).starts) - 1


@kernel
def valid_strings(model: U8, strings: Strings) -> bool:
    starts = strings.starts
    if len(starts) == 0 or starts[0] != 0:
        return False
    for i in range(1, len(starts)):
        if not starts[i - 1] < starts[i] <= len(strings.text) or strings.text[starts[i] - 1] != 0:
            return False
    return True
