"""Writing a tree of parts as one file, checking its frame, and reading the tree back."""

from functools import cache
from typing import Any

import numpy as np

from . import status
from .arrays import U8, as_int
from .jit import entry, inlined, kernel
from .parts import (
    ALIGNMENT,
    CHECKSUM_WORD,
    FIELDS,
    HEADER_WORDS,
    MAGIC_WORD,
    PARTS_WORD,
    SECTIONS_WORD,
    SHARED,
    SIZE_WORD,
    TAG_BITS,
    TAGS,
    VERSION_WORD,
    Link,
    Links,
    annotations,
    defaults,
    open_part,
    word_at,
)

MAGIC = int.from_bytes(b"\x89PFM\r\n\x1a\n", "little")
OLDEST_FORMAT, FORMAT_VERSION = 1, 2
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _absorb(state: np.uint64, word: Any) -> np.uint64:
    mixed = (state ^ np.uint64(word)) * MULTIPLIER
    return mixed ^ (mixed >> np.uint64(32))


@entry
def checksum(model: U8) -> int:
    """A 64-bit digest of all that follows the checksum. Four lanes keep the multiplier busy."""
    a = b = c = d = MULTIPLIER
    for i in range(CHECKSUM_WORD + 1, len(model) // 8 - 3, 4):
        a, b = _absorb(a, as_int(word_at(model, i))), _absorb(b, as_int(word_at(model, i + 1)))
        c, d = _absorb(c, as_int(word_at(model, i + 2))), _absorb(d, as_int(word_at(model, i + 3)))
    return as_int(_absorb(_absorb(_absorb(_absorb(MULTIPLIER, a), b), c), d))


@kernel
def check_frame(model: U8) -> int:
    """Check the header, checksum and directory. After OK, every section is inside the file."""
    if len(model) < 8 or word_at(model, MAGIC_WORD) != MAGIC:
        return status.NOT_A_MODEL
    if len(model) < ALIGNMENT:
        return status.MODEL_TRUNCATED
    version = word_at(model, VERSION_WORD)
    if not OLDEST_FORMAT <= version <= FORMAT_VERSION:
        return status.MODEL_TOO_NEW if version > FORMAT_VERSION else status.MODEL_TOO_OLD
    if word_at(model, SIZE_WORD) != len(model) or len(model) % ALIGNMENT:
        return status.MODEL_TRUNCATED
    if word_at(model, CHECKSUM_WORD) != checksum(model):
        return status.MODEL_CHECKSUM

    n_parts, n_sections = word_at(model, PARTS_WORD), word_at(model, SECTIONS_WORD)
    if not 0 < n_parts <= n_sections <= len(model):
        return status.MODEL_MALFORMED
    end = 8 * (HEADER_WORDS + 2 * (n_parts + n_sections))
    if end > len(model):
        return status.MODEL_MALFORMED
    section = 0
    for row in range(HEADER_WORDS, HEADER_WORDS + 2 * n_parts, 2):
        if word_at(model, row + 1) != section or word_at(model, row) < 0:
            return status.MODEL_MALFORMED
        section += word_at(model, row) >> 32
    if section != n_sections:
        return status.MODEL_MALFORMED
    for i in range(n_parts, n_parts + n_sections):
        start, size = word_at(model, HEADER_WORDS + 2 * i), word_at(model, HEADER_WORDS + 2 * i + 1)
        if start < end or start % 8 or not 0 <= size <= len(model) - start:
            return status.MODEL_MALFORMED
        end = start + size
    return status.OK


def pack(root: Any) -> U8:
    """The file that holds `root` and all that it links to. The root is the last part."""
    parts: list[int] = []
    sections: list[np.ndarray] = []
    indices: dict[int, int] = {}
    shared: dict[tuple[Any, ...], int] = {}

    def add(node: Any) -> int:
        if node is None:
            return -1
        if id(node) not in indices:
            arrays = []
            for annotation, value in zip(annotations(node.__class__).values(), node):
                if annotation == Link:
                    value = add(value)
                elif annotation == Links:
                    value = [add(child) for child in value]
                arrays.append(np.ascontiguousarray(value, FIELDS[annotation].dtype).reshape(-1))
            # Without the fields that it does not use, an older library can still read the part.
            absent = defaults(type(node))
            while np.array_equal(arrays[-1], np.ravel(absent.get(len(arrays) - 1, np.nan))):
                arrays.pop()
            indices[id(node)] = len(parts) // 2
            if type(node) in SHARED:
                contents = (type(node), *(array.tobytes() for array in arrays))
                indices[id(node)] = shared.setdefault(contents, len(parts) // 2)
            if indices[id(node)] == len(parts) // 2:
                parts.extend((TAGS[type(node)] | len(arrays) << 32, len(sections)))
                sections.extend(arrays)
        return indices[id(node)]

    add(root)
    table: list[int] = []
    end = 8 * (HEADER_WORDS + len(parts) + 2 * len(sections))
    for array in sections:
        start = end + -end % (ALIGNMENT if array.nbytes >= ALIGNMENT else 8)
        table.extend((start, array.nbytes))
        end = start + array.nbytes
    model = np.zeros(end + -end % ALIGNMENT, np.uint8)
    words = [MAGIC, FORMAT_VERSION, len(model), 0, len(parts) // 2, len(sections), *parts, *table]
    model.view(np.int64)[: len(words)] = words
    for start, array in zip(table[::2], sections):
        model[start : start + array.nbytes] = array.view(np.uint8)
    model.view(np.int64)[CHECKSUM_WORD] = checksum(model)
    return model


@inlined
def root_index(model: U8) -> int:
    return word_at(model, PARTS_WORD) - 1


def unpack(model: U8) -> Any:
    """The tree of a validated file. Its arrays are views of `model`."""
    kinds = {tag: kind for kind, tag in TAGS.items()}

    @cache
    def read(index: int) -> Any:
        if index < 0:
            return None
        kind: Any = kinds[word_at(model, HEADER_WORDS + 2 * index) & TAG_BITS]
        values = []
        for annotation, value in zip(annotations(kind).values(), open_part(model, index, kind)):
            if annotation == Link:
                value = read(value)
            elif annotation == Links:
                value = tuple(map(read, value.tolist()))
            values.append(value)
        return kind(*values)

    return read(root_index(model))
