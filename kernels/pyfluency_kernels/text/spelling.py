"""Finding the entries whose spelling is near a response's."""

from typing import NamedTuple

from ..arrays import I32, U8, U32, as_int
from ..jit import inlined, kernel
from ..lexicon import entry_of, valid_meanings, valid_starts
from ..parts import part

SHORTEST_CORRECTED = 5
LONGEST_SPELLING = 63
N_BUCKETS = 4093


@part("SPEL")
class Spellings(NamedTuple):
    """The folded texts that name entries, indexed by length with first or last two bytes."""

    n_entries: int
    starts: U32
    text: U8
    meanings: U32
    bucket_starts: U32
    buckets: U32


@inlined
def bucket_of(length: int, a: int, b: int) -> int:
    return (length * 65536 + a * 256 + b) * 31 % N_BUCKETS


@kernel
def valid_spellings(model: U8, spellings: Spellings) -> bool:
    n, n_indexed = len(spellings.meanings), len(spellings.buckets)
    for spelling in spellings.buckets:
        if spelling >= n:
            return False
    return (
        valid_starts(spellings.starts, n, len(spellings.text), LONGEST_SPELLING)
        and valid_starts(spellings.bucket_starts, N_BUCKETS, n_indexed, n_indexed)
        and valid_meanings(spellings.meanings, spellings.n_entries)
    )


@inlined
def one_edit_apart(a: U8, b: U8) -> bool:
    """Whether one insertion, deletion, substitution or swap of neighbours turns `a` into `b`."""
    start, i, j = 0, len(a), len(b)
    while start < min(i, j) and a[start] == b[start]:
        start += 1
    while start < min(i, j) and a[i - 1] == b[j - 1]:
        i, j = i - 1, j - 1
    if i == j == start + 2:
        return bool(a[start] == b[start + 1] and a[start + 1] == b[start])
    return max(i, j) == start + 1


@kernel
def correction(spellings: Spellings, word: U8) -> int:
    """The meaning of the only entry one edit from `word`, or 0.

    One edit to five letters or more spares the first two or the last two.
    """
    found, n = 0, len(word)
    if n < SHORTEST_CORRECTED:
        return 0
    for probe in range(6):
        side = (n - 2) * (probe % 2)
        a, b = as_int(word[side]), as_int(word[side + 1])
        bucket = bucket_of(n - 1 + probe // 2, a, b)
        for i in range(spellings.bucket_starts[bucket], spellings.bucket_starts[bucket + 1]):
            k = as_int(spellings.buckets[i])
            if one_edit_apart(word, spellings.text[spellings.starts[k] : spellings.starts[k + 1]]):
                meaning = as_int(spellings.meanings[k])
                if found and entry_of(found) != entry_of(meaning):
                    return 0
                found = meaning
    return found


@kernel
def edit_distance(a: U8, b: U8, limit: int, rows: I32) -> int:
    """Damerau distance (no substring edited twice), or more than `limit` if it is over that."""
    width = len(b) + 1
    for j in range(width):
        rows[j] = j
    for i in range(1, len(a) + 1):
        row, above, before = i % 3 * width, (i + 2) % 3 * width, (i + 1) % 3 * width
        rows[row] = least = i
        for j in range(1, width):
            cost = min(rows[above + j], rows[row + j - 1]) + 1
            cost = min(cost, rows[above + j - 1] + (a[i - 1] != b[j - 1]))
            if i > 1 and j > 1 and a[i - 1] == b[j - 2] and a[i - 2] == b[j - 1]:
                cost = min(cost, rows[before + j - 2] + 1)
            rows[row + j], least = cost, min(least, cost)
        if least > limit:
            return limit + 1
    return as_int(rows[len(a) % 3 * width + len(b)])


@kernel
def first_word_correction(spellings: Spellings, pair: U8, cut: int, rows: I32) -> int:
    """The meaning of the only entry that ends in `pair[cut:]` and is two edits from it, or 0."""
    found, n = 0, len(pair)
    for length in range(n - 1, n + 3 if cut >= SHORTEST_CORRECTED and n - cut > 1 else 0):
        bucket = bucket_of(length, as_int(pair[n - 2]), as_int(pair[n - 1]))
        for i in range(spellings.bucket_starts[bucket], spellings.bucket_starts[bucket + 1]):
            k = as_int(spellings.buckets[i])
            name = spellings.text[spellings.starts[k] : spellings.starts[k + 1]]
            same = len(name) == length and name[0] == pair[0]
            for back in range(1, n - cut + 1):
                same = same and name[length - back] == pair[n - back]
            if same and edit_distance(pair, name, as_int(2), rows) <= 2:
                if found and entry_of(found) != entry_of(as_int(spellings.meanings[k])):
                    return 0
                found = as_int(spellings.meanings[k])
    return found


@kernel
def suggestion(spellings: Spellings, word: U8, rows: I32) -> int:
    """The nearest entry within three edits and a third of the letters, or -1.

    Of equally near entries, the commonest wins. `rows` holds 3 * (LONGEST_SPELLING + 1) numbers.
    """
    best, limit = -1, min(3, len(word) // 3)
    for k in range(len(spellings.meanings)):
        spelling = spellings.text[spellings.starts[k] : spellings.starts[k + 1]]
        if abs(len(spelling) - len(word)) <= limit:
            distance = edit_distance(word, spelling, limit, rows)
            if distance <= limit:
                best, limit = entry_of(as_int(spellings.meanings[k])), distance - 1
    return best
