"""The files beside the libraries in a build folder: descriptions, bindings and notices."""

import json
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from pyfluency_kernels import __version__
from pyfluency_kernels.licences import notices
from pyfluency_kernels.predict.labels import BLANKS

from .targets import TARGETS

PACKAGE = Path(__file__).parent
DESCRIPTIONS = {
    "pyfluency.h": "include",
    "module.modulemap": "include",
    "pyfluency.pc": "lib/pkgconfig",
    "pyfluencyConfig.cmake": "lib/cmake/pyfluency",
    "pyfluencyConfigVersion.cmake": "lib/cmake/pyfluency",
}
R_PACKAGE = "r/pyfluency"
# The parts of a C runtime that Zig links into a target's shared library.
RUNTIMES = {"wasm": ["wasi/LICENSE-MIT", "musl/COPYRIGHT"], "windows": ["mingw/COPYING"]}


def companions(target: str) -> dict[str, str]:
    """Each file's place in the folder, and its text."""
    sources = {f"{place}/{name}": PACKAGE / "c" / name for name, place in DESCRIPTIONS.items()}
    noticed = ["licenses/pyfluency"]
    if target.startswith("wasm"):
        sources |= _folder("javascript", "lib")
        noticed.append("lib")
    else:
        sources |= _folder("dotnet", "dotnet")
        if "ios" not in target:
            sources |= _folder("java", "java")
    if has_r(target):
        sources |= _folder("r", R_PACKAGE) | {
            f"{R_PACKAGE}/src/pyfluency.h": PACKAGE / "c/pyfluency.h"
        }
        noticed.append(f"{R_PACKAGE}/inst")
    texts = {place: _filled(path, target) for place, path in sources.items()}
    texts |= {f"{folder}/NOTICE": _notice(target) for folder in noticed}
    licence = distribution("pyfluency").read_text("licenses/LICENSE") or ""
    return texts | {f"{folder}/LICENSE": licence for folder in noticed if "inst" not in folder}


def has_r(target: str) -> bool:
    return not target.startswith("wasm") and TARGETS[target].shared is not None


def _folder(name: str, place: str) -> dict[str, Path]:
    paths = (path for path in (PACKAGE / name).rglob("*") if path.is_file())
    return {f"{place}/{path.relative_to(PACKAGE / name).as_posix()}": path for path in paths}


def _filled(path: Path, target: str) -> str:
    values = dict(zip(["MAJOR", "MINOR", "PATCH"], __version__.split(".")))
    values |= {"VERSION": __version__, "TARGET": target, "SHARED": TARGETS[target].shared or ""}
    values["BLANKS"] = ", ".join(json.dumps(each) for each in BLANKS if each.isascii())
    text = path.read_text(encoding="utf-8")
    for name, value in values.items():
        text = text.replace(f"@{name}@", value)
    return text


def _notice(target: str) -> str:
    texts = [notices()]
    for name in [name for word, names in RUNTIMES.items() if word in target for name in names]:
        text = (files("ziglang") / "lib/libc" / name).read_text(encoding="utf-8")
        texts.append(f"==== The C runtime in the library: {name}\n\n{text}")
    return "\n".join(texts)
