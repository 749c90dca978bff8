"""The cache of machine code: kept, mended, pruned, and found without a home to write in."""

import os
import subprocess
import sys
import time

import pytest

# A small kernel, so that a cold cache costs a second.
PROGRAM = """
import numpy as np
from pyfluency_kernels.container import checksum
print(checksum(np.arange(128, dtype=np.uint8)))
"""


def run(cache, program=PROGRAM, **more):
    own = {"PYFLUENCY_CACHE_DIR": str(cache), **more}
    return subprocess.run(
        [sys.executable, "-c", program], env=os.environ | own, capture_output=True, text=True
    )


def compiles(cache, **more):
    done = run(cache, **more)
    assert done.returncode == 0 and done.stdout.strip().lstrip("-").isdecimal()
    return "Compiling" in done.stderr


def test_a_damaged_file_is_made_again_and_old_folders_go(tmp_path):
    old, recent, foreign = (
        tmp_path / n for n in ("kernels-" + "a" * 16, "kernels-" + "b" * 16, "notes")
    )
    for folder, days in (old, 40), (recent, 5), (foreign, 400):
        folder.mkdir()
        os.utime(folder, (time.time() - days * 86400,) * 2)
    assert compiles(tmp_path)
    assert [folder.exists() for folder in (old, recent, foreign)] == [False, True, True]
    (file,) = tmp_path.glob("kernels-*/checksum-*")
    data = bytearray(file.read_bytes())
    data[len(data) // 3] ^= 0xFF
    file.write_bytes(data)
    assert compiles(tmp_path) and not compiles(tmp_path)


def test_without_a_home_only_the_first_process_compiles(tmp_path):
    (tmp_path / "file").touch()
    runs = [compiles(tmp_path / "file/cache", TMPDIR=str(tmp_path)) for _ in range(2)]
    assert runs == [True, False]


def test_a_temporary_folder_that_others_can_write_is_not_used(tmp_path, monkeypatch):
    from pyfluency_kernels import cache

    monkeypatch.setattr(cache.tempfile, "tempdir", str(tmp_path))
    (own := cache._private_folder()).chmod(0o777)
    assert cache._private_folder() != own


@pytest.mark.parametrize("version", ["0.64.0", "0.69.0"])
def test_another_numba_is_refused_by_name(tmp_path, version):
    done = run(tmp_path, f"import numba; numba.__version__ = '{version}'\n{PROGRAM}")
    assert f"this is {version}. Run: pip install" in done.stderr


def test_fitting_code_compiles_again_when_a_kernel_changes(tmp_path, monkeypatch):
    from pyfluency_kernels import jit

    digest, digests = jit.source_digest.__wrapped__, set()
    for of_kernels in "old", "new":
        monkeypatch.setattr(jit, "source_digest", of_kernels.__str__)
        digests.add(digest(tmp_path))
    assert len(digests) == 2
