"""Building libpyfluency: the kernels' machine code, linked with the C API around them."""

import logging
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from .bitcode import portable_bitcode
from .companions import PACKAGE, R_PACKAGE, companions, has_r
from .generated import generated_header
from .targets import TARGETS, Target, machine_code, target_name

SOURCES = PACKAGE / "c"
C_FLAGS = ["-c", "-Os", "-g0", "-std=c11", "-fPIC", "-ffreestanding", "-fvisibility=hidden"]


class BuildError(ValueError):
    """The library cannot be built as asked. The message says how to mend that."""


def build(
    folder: Path, triple: str | None = None, cpu: str | None = None, checked: bool = False
) -> list[Path]:
    """Write the header, libraries and build descriptions under `folder`. Returns their paths.

    A `checked` library is for fuzzing: it traps on any index out of bounds.
    """
    name = target_name(triple)
    if name not in TARGETS:
        raise BuildError(
            f'There is no target "{triple or name}". Use one of: {", ".join(TARGETS)}.'
        )
    target, native = TARGETS[name], name == target_name()
    cpus = ["native"] if native else []
    if name.startswith("x86_64"):
        cpus += ["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"]
    if cpu not in (None, *cpus):
        choices = ", ".join(cpus) or "the default alone"
        raise BuildError(f"--cpu {cpu} does not suit the target {name}, which takes: {choices}.")
    cc, ar = _tools(target, native)

    with tempfile.TemporaryDirectory() as temporary:
        work, staged = Path(temporary), Path(temporary, "staged")
        for place, text in companions(name).items():
            (staged / place).parent.mkdir(parents=True, exist_ok=True)
            (staged / place).write_bytes(text.encode())
        (work / "kernels.o").write_bytes(machine_code(portable_bitcode(checked), target, cpu))
        (work / "generated.h").write_text(generated_header(checked))

        logging.getLogger("pyfluency").info("Linking.")
        compile_api = [*cc, *C_FLAGS, "-I.", str(SOURCES / "pyfluency.c"), "-o"]
        _run([*compile_api, "api.o"], work)
        _run([*ar, "rcs", "staged/lib/libpyfluency.a", "api.o", "kernels.o"], work)
        if has_r(name):
            (staged / R_PACKAGE / "tools").mkdir()
            shutil.copy(staged / "lib/libpyfluency.a", staged / R_PACKAGE / "tools")
        if target.shared:
            _run([*compile_api, "shared.o", "-DPF_SHARED"], work)
            link = [*cc, "-Os", "shared.o", "kernels.o", "-o", f"staged/lib/{target.shared}"]
            _run([*link, *_link_flags(target.shared)], work)
        try:
            shutil.copytree(staged, folder, dirs_exist_ok=True, copy_function=_replace)
        except OSError as error:
            raise BuildError(f"{folder}: cannot write there ({error}).") from None
        return sorted(folder / p.relative_to(staged) for p in staged.rglob("*") if p.is_file())


def _tools(target: Target, native: bool) -> tuple[list[str], list[str]]:
    """The commands of a C compiler and an archiver."""
    if native and sys.platform != "win32" and shutil.which("cc") and shutil.which("ar"):
        return ["cc"], ["ar"]
    if not find_spec("ziglang"):
        raise BuildError("No C compiler for this target. Install one with: pip install ziglang")
    zig = [sys.executable, "-m", "ziglang"]
    archive = "--format=darwin" if "apple" in target.llvm else "--format=gnu"
    return [*zig, "cc", "-target", target.zig], [*zig, "ar", archive]


def _link_flags(shared: str) -> list[str]:
    if shared.endswith(".wasm"):
        # Without the one function that opens files, the module imports nothing.
        api = re.findall(r"^PF_API .*?(pf_\w+)\(", (SOURCES / "pyfluency.h").read_text(), re.M)
        names = [*(name for name in api if name != "pf_model_open_file"), "malloc", "free"]
        return ["-mexec-model=reactor", "-s", *(f"-Wl,--export={name}" for name in names)]
    if shared.endswith(".dylib"):
        return ["-shared", "-s", f"-Wl,-install_name,@rpath/{shared}"]
    if shared.endswith(".dll"):
        return ["-shared", "-s", "-Wl,--out-implib,staged/lib/pyfluency.lib"]
    return ["-shared", "-s", f"-Wl,-soname,{shared}", "-Wl,-z,defs", "-Wl,-z,noexecstack", "-lm"]


def _run(command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise BuildError(f"This command failed: {' '.join(command)}\n{done.stderr}")


def _replace(source: str, destination: str) -> None:
    """Swap a file in whole: a running program may have the old library mapped."""
    Path(shutil.copy(source, f"{destination}.partial")).replace(destination)
