"""How alike two words sound."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import I32, U8, U32, U64
from ..jit import inlined, kernel
from ..lexicon import valid_starts
from ..parts import part

N_PHONEMES = 64
MAX_PHONEMES = 64


@part("SOUN")
class Sounds(NamedTuple):
    """Entry `e` is pronounced `phonemes[starts[e] : starts[e + 1]]`. Empty is unknown."""

    starts: U32
    phonemes: U8


@kernel
def valid_sounds(model: U8, sounds: Sounds) -> bool:
    for phoneme in sounds.phonemes:
        if phoneme >= N_PHONEMES:
            return False
    return valid_starts(sounds.starts, len(sounds.starts) - 1, len(sounds.phonemes), MAX_PHONEMES)


@inlined
def has_sound(sounds: Sounds, entry: int) -> bool:
    return entry + 1 < len(sounds.starts) and sounds.starts[entry] < sounds.starts[entry + 1]


@kernel
def sound_similarity(sounds: Sounds, a: int, b: int, places: U64) -> float:
    """1 - the edit distance of two known pronunciations / the length of the longer.

    This is Myers's (1999) bit-parallel edit distance. `places` is scratch for a mask of where each
    phoneme stands in the first word; it must be zeros, and is left so.
    """
    starts, phonemes, one = sounds.starts, sounds.phonemes, np.uint64(1)
    start, end = np.uint64(starts[a]), np.uint64(starts[a + 1])
    other_start, other_end = np.uint64(starts[b]), np.uint64(starts[b + 1])
    for i in range(start, end):
        places[phonemes[i]] |= one << np.uint64(i - start)
    last = end - start - one
    up, down, distance = ~np.uint64(0), np.uint64(0), end - start
    for j in range(other_start, other_end):
        same = places[phonemes[j]]
        diagonal = (np.add(same & up, up) ^ up) | same | down
        more, less = down | ~(diagonal | up), diagonal & up
        distance = distance + (more >> last & one) - (less >> last & one)
        more = more << one | one
        up, down = less << one | ~(diagonal | more), more & diagonal
    for i in range(start, end):
        places[phonemes[i]] = 0
    return float(1 - distance / max(end - start, other_end - other_start))


@kernel
def sequential_sound_similarity(sounds: Sounds, entries: I32, m: int, places: U64) -> float:
    """The mean over the neighbours whose pronunciations are both known."""
    total, count = 0.0, 0
    for i in range(1, m):
        a, b = int(np.int64(entries[i - 1])), int(np.int64(entries[i]))
        if has_sound(sounds, a) and has_sound(sounds, b):
            total, count = total + sound_similarity(sounds, a, b, places), count + 1
    return total / count if count else math.nan
