"""Writing a file so that it appears whole or not at all."""

import io
import os
import re
import secrets
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from ..core.errors import InputError

PathLike = str | os.PathLike[str]
# Those that end a process unless it handles them, as a scheduler or a closed terminal sends them.
SIGNALS = "TERM HUP QUIT USR1 USR2 ALRM VTALRM PROF XCPU PWR IO BREAK"


def is_stream(path: PathLike) -> bool:
    """Whether a path is a device, a pipe or an open descriptor, none of which can be replaced."""
    path = Path(path).absolute()
    descriptor = bool(re.fullmatch(r"/dev/[^/]+|/(dev|proc/\w+)/fd/\d+", str(path)))
    return path.exists() and (descriptor or not path.is_file())


def check_output(path: PathLike, inputs: Iterable[Any] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the inputs or a file in one."""
    target = Path(path).resolve()
    if target.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file to write.")
    if not target.exists():
        if not target.parent.is_dir() and not Path(path).exists():
            raise InputError(f"{path}: there is no folder {Path(path).parent}. Create it first.")
        return
    for source in (Path(item).resolve() for item in inputs if isinstance(item, str | os.PathLike)):
        if source.exists() and (target.samefile(source) or source in target.parents):
            raise InputError(f"{path}: writing this would overwrite an input. Name another file.")


@contextmanager
def unwinding() -> Iterator[None]:
    """Within this, a signal ends the run as Ctrl-C does, which removes its temporary files."""
    numbers = [
        getattr(signal, f"SIG{name}") for name in SIGNALS.split() if hasattr(signal, f"SIG{name}")
    ]
    main = threading.current_thread() is threading.main_thread()
    unhandled = [n for n in numbers if main and signal.getsignal(n) == signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def whole_file(path: PathLike | None, inputs: Iterable[Any] = ()) -> Iterator[Path]:
    """Yield a temporary path, which becomes `path` if the block ends without an error.

    With None, or a device or pipe, the finished file is copied to standard output or to that.
    """
    if path is not None:
        check_output(path, inputs)
    try:
        if path is None or is_stream(path):
            with unwinding(), tempfile.TemporaryDirectory() as folder:
                yield Path(folder, "output")
                with Path(folder, "output").open("rb") as done, _opened(path) as out:
                    shutil.copyfileobj(done, out)
            return
        target = Path(path).resolve()
        partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
        with unwinding(), ExitStack() as stack:
            stack.callback(partial.unlink, missing_ok=True)
            partial.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, partial)
            yield partial
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(
            f"{path or 'standard output'}: could not be written ({cause}). Any older file is as it"
            " was. Make room, or write somewhere else."
        ) from error


@contextmanager
def _opened(path: PathLike | None) -> Iterator[IO[bytes]]:
    if path is not None:
        with Path(path).open("ab") as file:
            yield file
    elif hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        held = io.BytesIO()
        yield held
        sys.stdout.write(held.getvalue().decode())


def write_text(text: str, path: PathLike, inputs: Iterable[Any] = ()) -> None:
    with whole_file(path, inputs) as partial:
        partial.write_text(text, encoding="utf-8")
