"""Building the tables in which the kernels look names up."""

from collections.abc import Collection, Iterable

import numpy as np

from pyfluency_kernels.arrays import U8, U32, U64
from pyfluency_kernels.lexicon import MAX_PROBES, entry_of, hash_lines, reason_of
from pyfluency_kernels.text.spelling import LONGEST_SPELLING, N_BUCKETS, Spellings, bucket_of
from pyfluency_kernels.words import MODIFIED


def hash_names(folded: Collection[str]) -> tuple[U64, U32]:
    """The key and the fingerprint of each folded name."""
    keys, fingerprints = np.empty(len(folded), np.uint64), np.empty(len(folded), np.uint32)
    text = "".join(f"{name}\n" for name in folded).encode()
    hash_lines(np.frombuffer(text, np.uint8), keys, fingerprints)
    return keys, fingerprints


def key_table(meanings: dict[str, int], spread: int = 2) -> tuple[U64, U32]:
    """Keys and their meanings, open-addressed with at least `spread` slots for each."""
    size = 1 << (spread * len(meanings)).bit_length()
    keys, values = [0] * size, [0] * size
    hashes, fingerprints = hash_names(meanings)
    for key, home, meaning in zip(hashes.tolist(), fingerprints.tolist(), meanings.values()):
        slots = (slot % size for slot in range(home, home + MAX_PROBES))
        slot = next((slot for slot in slots if not keys[slot]), None)
        if slot is None:
            return key_table(meanings, 2 * spread)
        keys[slot], values[slot] = key, meaning
    return np.array(keys, np.uint64), np.array(values, np.uint32)


def spellings_part(meanings: dict[str, int], n_entries: int) -> Spellings:
    """The index for correcting misspellings of these names, earlier entries first."""
    named = sorted(
        (entry_of(meaning), name.encode(), meaning)
        for name, meaning in meanings.items()
        if entry_of(meaning) >= 0
        and reason_of(meaning) != MODIFIED
        and 1 < len(name.encode()) <= LONGEST_SPELLING
    )
    texts = [text for _, text, _ in named]
    buckets = [bucket_of(len(text), *ends) for text in texts for ends in (text[:2], text[-2:])]
    return Spellings(
        n_entries=n_entries,
        starts=np.cumsum([0, *map(len, texts)], dtype=np.uint32),
        text=np.frombuffer(b"".join(texts), np.uint8),
        meanings=np.array([meaning for _, _, meaning in named], np.uint32),
        bucket_starts=np.searchsorted(sorted(buckets), range(N_BUCKETS + 1)).astype(np.uint32),
        buckets=(np.argsort(buckets, kind="stable") // 2).astype(np.uint32),
    )


def opening_filter(names: Iterable[str]) -> U8:
    """A Bloom filter of the texts with which these folded names begin."""
    openings = {name[:end] for name in names for end in range(1, len(name))}
    bits = np.zeros(8 << len(openings).bit_length(), bool)
    bits[hash_names(openings)[1] % len(bits)] = True
    return np.packbits(bits, bitorder="little")
