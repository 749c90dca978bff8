"""What `pyfluency build` writes."""

import ctypes
import json
import re
import shutil
import sys

import pytest

import pyfluency as pf
from benchmarks.programs import run
from pyfluency.cli.build import build as build_command
from pyfluency_bindings import exports
from pyfluency_bindings.companions import PACKAGE
from pyfluency_bindings.library import Library
from pyfluency_bindings.targets import target_name
from pyfluency_kernels import __version__, status
from pyfluency_kernels.container import FORMAT_VERSION
from pyfluency_kernels.licences import notices
from pyfluency_kernels.predict import visit
from pyfluency_kernels.predict.visit import DECISIONS
from pyfluency_kernels.verdicts import DISTINCT, IGNORED, IS_ASIDE, NO_ASIDE
from pyfluency_kernels.words import STATUSES

HEADER = (PACKAGE / "c/pyfluency.h").read_text()
ALLOWED = {"exp", "log", "log1p", "log2", "sqrt", "pow", "erfc", "memcpy", "memmove", "memset"}


def constants(text):
    return {name: int(value) for name, value in re.findall(r"\bPF_(\w+) = (\d+)", text)}


def enum(name):
    return constants(re.search(rf"enum {name} {{.*?}}", HEADER, re.S)[0])


def test_the_headers_numbers_are_the_kernels():
    codes = {n: v for n, v in vars(status).items() if n.isupper() and isinstance(v, int)}
    assert enum("pf_status") == {n: v for n, v in codes.items() if not n.startswith("MAX_")}
    assert set(enum("pf_status").values()) == set(status.MESSAGES)
    for name, value in (enum("pf_names") | enum("pf_word_field")).items():
        in_c_alone = name in ("GROUPS", "SCORE_GROUPS", "WORD_OFFSET")
        assert in_c_alone or getattr(exports, name.removeprefix("WORD_")) == value
    verdicts = {f"IS_{name.upper()}": 1 + i for i, name in enumerate(STATUSES[:3])}
    assert enum("pf_verdict") == {
        "NO_VERDICT": 0,
        "IS_ASIDE": IS_ASIDE,
        "IS_NO_ASIDE": NO_ASIDE,
        **verdicts,
        "IS_DISTINCT": DISTINCT,
        "IS_IGNORED": IGNORED,
    }
    for name in ["RISK", "DECISION", "TASK_RISKS", *map(str.upper, DECISIONS)]:
        assert constants(HEADER)[name] == getattr(visit, name)


@pytest.mark.parametrize(
    "file",
    ["java/org/pyfluency/Native.java", "javascript/pyfluency.js", "dotnet/Native.cs", "r/R/*.R"],
)
def test_a_bindings_numbers_are_the_headers(file):
    own = constants("".join(path.read_text() for path in PACKAGE.glob(file)))
    assert len(own) > 20
    assert own.items() <= constants(HEADER).items()


def test_the_shared_library_is_small_and_needs_only_libc_and_libm(built, tool):
    library = built() / "lib/libpyfluency.so"
    needed = re.findall(r"NEEDED.*\[(\w+)", run(tool("readelf"), "-d", library))
    exported = run(tool("nm"), "-Dj", "--defined-only", library).split()
    assert set(needed) == {"libc", "libm"}
    assert set(exported) == set(re.findall(r"^PF_API .*?(pf_\w+)\(", HEADER, re.M))
    assert library.stat().st_size < 250_000
    c = Library(built())
    assert (c.text(c.c.pf_version()), c.c.pf_format_version()) == (__version__, FORMAT_VERSION)


def test_the_kernels_call_only_libm_and_mem_and_keep_no_state(built, tool, tmp_path):
    run(tool("ar"), "x", built() / "lib/libpyfluency.a", cwd=tmp_path)
    imported = set(run(tool("nm"), "-uj", tmp_path / "kernels.o").split())
    assert {"exp"} <= imported <= ALLOWED
    for name in ("kernels.o", "api.o"):
        sizes = dict(re.findall(r"^(\S+) +(\d+)", run(tool("size"), "-A", tmp_path / name), re.M))
        assert sizes.get(".data", "0") == sizes.get(".bss", "0") == "0"


def test_an_animals_model_with_a_forest_is_under_ten_megabytes(forest_file):
    assert forest_file.stat().st_size < 10_000_000


@pytest.mark.parametrize(
    ("triple", "name"),
    [
        ("aarch64-unknown-linux-gnu", "aarch64-linux-gnu"),
        ("aarch64-linux-android", "aarch64-android"),
        ("arm64-apple-ios", "aarch64-ios"),
        ("aarch64-apple-ios-sim", "aarch64-ios-simulator"),
        ("aarch64-apple-darwin", "aarch64-macos"),
        ("x86_64-pc-windows-gnu", "x86_64-windows-gnu"),
        ("wasm32-wasip1", "wasm32-wasi"),
        ("armv7-linux-androideabi", "arm-android"),
        ("armv7-unknown-linux-gnueabihf", "arm-linux-gnueabihf"),
        ("armv7l-linux", "arm-linux-gnueabihf"),
        ("x86_64-apple-ios", "x86_64-ios-simulator"),
        ("arm64-win32", "aarch64-windows-gnu"),
    ],
)
def test_triples_are_understood_as_other_tools_spell_them(triple, name):
    assert target_name(triple) == name


def test_an_unknown_target_or_processor_is_refused(tmp_path):
    with pytest.raises(pf.InputError, match='no target "sparc-sun".*wasm32-wasi'):
        build_command(tmp_path, "sparc-sun")
    with pytest.raises(pf.InputError, match="--cpu native does not suit"):
        build_command(tmp_path, "wasm32-wasi", "native")
    assert not list(tmp_path.iterdir())


def test_a_build_and_its_packages_carry_the_notices(built):
    native, wasm = built(), built("wasm32-wasi")
    for folder in [native / "licenses/pyfluency", native / "r/pyfluency/inst", wasm / "lib"]:
        assert notices() in (folder / "NOTICE").read_text()
    assert "Apache License" in (wasm / "lib/LICENSE").read_text()
    assert {"LICENSE", "NOTICE"} <= set(
        json.loads((wasm / "lib/package.json").read_text())["files"]
    )
    assert not {"LICENSE", "NOTICE"} & {path.name for path in native.iterdir()}


def test_a_model_file_carries_the_notices(built, forest_file):
    text = Library(built()).open(forest_file).notices()
    for holder in ["Princeton", "Carnegie Mellon", "Kevin Atkinson", "CC BY-SA 4.0"]:
        assert holder in text
    assert text.count("Permission to use") >= 2 and "Redistribution and use" in text
    assert text in run(sys.executable, "-m", "pyfluency", "info", forest_file, "--notices")


@pytest.mark.parametrize(("asked", "found"), [("0.1", True), ("99", False), ("0.0...<0.1", False)])
def test_cmake_checks_the_version(built, tool, tmp_path, asked, found):
    lines = ["cmake_minimum_required(VERSION 3.19)", "project(p NONE)"]
    lines += [f"find_package(pyfluency {asked} QUIET)", 'message(STATUS "${pyfluency_FOUND}!")']
    (tmp_path / "CMakeLists.txt").write_text("\n".join(lines))
    output = run(tool("cmake"), ".", f"-DCMAKE_PREFIX_PATH={built()}", cwd=tmp_path)
    assert f"-- {int(found)}!" in output


def test_the_header_has_the_version(built):
    macros = "PF_VERSION PF_VERSION_MAJOR PF_VERSION_MINOR PF_VERSION_PATCH"
    source = f'#include "pyfluency.h"\n{macros}'
    expanded = run("cc", "-E", "-P", f"-I{built()}/include", "-", stdin=source).split()[-4:]
    assert expanded == [f'"{__version__}"', *__version__.split(".")]


def test_a_host_can_look_up_every_function_of_the_archive(built, tool, tmp_path):
    """By the recipe that the docs give for Android."""
    page = (PACKAGE.parents[1] / "docs/platforms.md").read_text()
    flags = re.search(r"-clang (-shared.*?)```", page, re.S)[1].replace("\\", "").split()
    shutil.copytree(built() / "lib", tmp_path / "android/lib")
    run("cc", *flags, cwd=tmp_path)
    library = ctypes.CDLL(tmp_path / "libpyfluency.so")
    assert all(
        hasattr(library, name) for name in re.findall(r"^PF_API .*?(pf_\w+)\(", HEADER, re.M)
    )
    segments = re.findall(r"LOAD.* (0x\w+)$", run(tool("readelf"), "-lW", library._name), re.M)
    assert set(segments) == {"0x4000"}
