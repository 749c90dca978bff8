"""Bytes as text, whole or in pieces that end between records."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.status import MAX_LIST_BYTES

from ..core.errors import InputError
from .sheet import NoResponses

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
HEAD_BYTES = 1 << 18
PIECE_BYTES = 1 << 22
_QUOTE = ord('"')


class Piece(NamedTuple):
    """Whole records of a file, the line on which they start, and the share of the file now read."""

    data: bytes
    line: int
    progress: float


def kind_of(path: Path) -> str:
    """The ending that says what a file holds, under any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def title_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


@contextmanager
def opening(path: Path, kind: str, refusal: type[InputError] = InputError) -> Iterator[None]:
    """Turn whatever a format's library raises on a damaged file into an InputError."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise refusal(f"{path}: {error.strerror}. Check the path.") from error
        raise refusal(
            f"{path}: this cannot be read as {kind} ({error}). Export or copy it again."
        ) from error


def decode(data: bytes, source: object) -> str:
    from charset_normalizer import from_bytes

    # Every reading is strict, and their order decides, never how natural the text looks.
    readings = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=np.inf, preemptive_behaviour=False
    )
    match = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"{source}: this is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8."
        )
    return text.lstrip("\ufeff").rstrip("\x1a")


def read_text(path: Path) -> str:
    with opening(path, "text"):
        text = decode(b"".join(piece.data for piece in pieces_of(path)), path)
    if not text.strip():
        raise empty(path)
    return re.sub("\r\n?", "\n", text).replace("\xa0", " ")


def empty(source: object) -> NoResponses:
    return NoResponses(f"{source}: the file is empty. Check that it was saved in full.")


def pieces_of(path: Path, quoted: bool = False) -> Iterator[Piece]:
    """A small first piece and then large ones. With `quoted`, none ends inside a quoted cell."""
    with opening(path, "text"), path.open("rb") as file:
        size = max(path.stat().st_size, 1)
        stream = file
        if path.suffix.lower() == ".gz":
            stream = pa.CompressedInputStream(pa.PythonFile(file, "r"), "gzip")
        elif file.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff"):
            # Only in an encoding of single bytes can lines be found without decoding.
            stream = pa.transcoding_input_stream(pa.PythonFile(file, "r"), "utf-16", "utf-8")
        data, line = stream.read(HEAD_BYTES), 1
        while more := stream.read(PIECE_BYTES if line > 1 else HEAD_BYTES):
            newline = b"\n" if b"\n" in data else b"\r"
            end = _last_record_end(data, newline) if quoted else data.rfind(newline) + 1
            if end:
                done = file.tell() / size if file.seekable() else 0
                yield Piece(data[:end], line, done)
                line += count_bytes(data, newline, end)
            data = data[end:] + more
        yield Piece(data, line, 1)


def count_bytes(data: bytes, byte: bytes, end: int = -1) -> int:
    # Unlike bytes.count, this lets other threads run.
    return int(np.count_nonzero(np.frombuffer(data, np.uint8, end) == ord(byte)))


def _last_record_end(data: bytes, newline: bytes) -> int:
    """The offset after the last line end that is outside quotes, or 0."""
    end = last = data.rfind(newline, 0, -1) + 1
    if b'"' not in data:
        return end
    array = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(array == _QUOTE)
    opens, closes = quotes[::2], quotes[1::2]
    start = 3 * data.startswith(BOM_UTF8)
    if not np.isin(array[opens[opens > start] - 1], list(b'\n\r,;\t| "'), kind="table").all():
        # A quote within a bare cell is only a character, so quotes do not simply pair off.
        cells = re.finditer(rb'(?<![^\n\r,;\t| ])"(?:[^"]++|"")*+(?:"|\Z)', data)
        opens, closes = np.array([cell.span() for cell in cells], np.int64).reshape(-1, 2).T
        closes = closes - 1
    while end and (before := int(np.searchsorted(opens, end - 1))):
        if before <= len(closes) and closes[before - 1] < end - 1:
            break
        end = data.rfind(newline, 0, opens[before - 1]) + 1
    # No cell is this long: the quote is never closed, as the parser will report.
    return last if last - end > 2 * MAX_LIST_BYTES else end
