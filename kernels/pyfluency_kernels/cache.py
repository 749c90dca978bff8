"""The folder of what is slow to make: machine code, compiled lexicons and the C library's objects.

Anything in it may be deleted or damaged, and is then made again.
"""

import getpass
import os
import re
import shutil
import stat
import tempfile
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from .arrays import U8

UNUSED_DAYS = 30
_OURS = re.compile(r"(kernels|lexicons|library)-[0-9a-f]{16}[\w.-]*")


def cache_folder() -> Path:
    """It is read even if it cannot be written, as in an image that was filled beforehand."""
    return Path(os.environ.get("PYFLUENCY_CACHE_DIR") or user_cache_path("pyfluency"))


@cache
def writable_folder() -> Path:
    """The cache, or else a folder of this user's among the temporary files."""
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = _private_folder()
    _prune(folder)
    return folder


def _private_folder() -> Path:
    """What it holds is run, so it must not be a folder that another user could have filled."""
    user = os.getuid() if hasattr(os, "getuid") else getpass.getuser()
    folder = Path(tempfile.gettempdir(), f"pyfluency-{user}")
    with suppress(OSError):
        folder.mkdir(0o700, exist_ok=True)
        found = folder.lstat()
        if isinstance(user, str) or (found.st_uid, found.st_mode) == (user, stat.S_IFDIR | 0o700):
            return folder
    return Path(tempfile.mkdtemp(prefix="pyfluency-"))


def _prune(folder: Path) -> None:
    """Other installations may share the folder, so only what has long been unused goes."""
    for path in folder.iterdir():
        with suppress(OSError):
            if (
                _OURS.fullmatch(path.name)
                and path.stat().st_mtime < time.time() - UNUSED_DAYS * 86400
            ):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def fetch(name: str) -> U8 | None:
    """What was stored under a name such as `kernels-DIGEST/file`, if it is still whole."""
    found = _read(cache_folder(), name)
    if (folder := writable_folder()) != cache_folder() and found is None:
        return _read(folder, name)
    return found


def _read(folder: Path, name: str) -> U8 | None:
    with suppress(OSError):
        data = np.fromfile(folder / name, np.uint8)
        if data[-4:].tobytes() == _check(name, data[:-4]):
            with suppress(OSError):
                os.utime(folder / Path(name).parts[0])
            return data[:-4]
    return None


def store(name: str, data: Any) -> None:
    """Whole or not at all, whatever other processes do. A full disk costs only time."""
    path = writable_folder() / name
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            with Path(folder, "new").open("wb") as file:
                file.writelines([data, _check(name, data)])
            Path(folder, "new").replace(path)


def _check(name: str, data: Any) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(4, "little")
