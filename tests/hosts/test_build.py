"""What `pyfluency build` writes, and the examples that use it."""

import os
import re
import shutil
import sys

import llvmlite.binding as llvm
import pandas as pd
import pytest

import pyfluency as pf
from benchmarks.programs import c_program, run
from pyfluency.cli.build import build as build_command
from pyfluency_bindings import exports
from pyfluency_bindings.build import PACKAGE
from pyfluency_bindings.library import Library
from pyfluency_bindings.targets import TARGETS, target_name
from pyfluency_kernels import __version__, status
from pyfluency_kernels.container import FORMAT_VERSION
from pyfluency_kernels.predict import visit
from pyfluency_kernels.predict.visit import DECISIONS
from pyfluency_kernels.text.talk import DISTINCT, IGNORED, IS_ASIDE, NO_ASIDE
from pyfluency_kernels.words import STATUSES

HEADER = (PACKAGE / "c/pyfluency.h").read_text()
ALLOWED = {"exp", "log", "log1p", "log2", "sqrt", "pow", "erfc", "memcpy", "memmove", "memset"}
SAID = ["tiger", "Lions", "um", "cat", "dog", "wolf"]
ONSETS = [1.5, 3, 5, 7.5, 9, 21.5]


def constants(text):
    return {name: int(value) for name, value in re.findall(r"\bPF_(\w+) = (\d+)", text)}


def enum(name):
    return constants(re.search(rf"enum {name} {{.*?}}", HEADER, re.S)[0])


def test_the_headers_numbers_are_the_kernels():
    codes = {n: v for n, v in vars(status).items() if n.isupper() and isinstance(v, int)}
    assert enum("pf_status") == {n: v for n, v in codes.items() if not n.startswith("MAX_")}
    assert set(enum("pf_status").values()) == set(status.MESSAGES)
    for name, value in (enum("pf_names") | enum("pf_word_field")).items():
        assert getattr(exports, name.removeprefix("WORD_")) == value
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


@pytest.mark.parametrize("file", ["java/org/pyfluency/Native.java", "javascript/pyfluency.js"])
def test_a_bindings_numbers_are_the_headers(file):
    own = constants((PACKAGE / file).read_text())
    assert len(own) > 20
    assert own.items() <= constants(HEADER).items()


def test_the_shared_library_is_small_and_needs_only_libc_and_libm(built, tool):
    library = built() / "lib/libpyfluency.so"
    needed = re.findall(r"NEEDED.*\[(\w+)", run(tool("readelf"), "-d", library))
    exported = run(tool("nm"), "-Dj", "--defined-only", library).split()
    assert set(needed) == {"libc", "libm"}
    assert set(exported) == set(re.findall(r"^PF_API .*?(pf_\w+)\(", HEADER, re.M))
    assert library.stat().st_size < 400_000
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


# The other targets take a minute more, mostly for Zig to build its Windows runtime.
@pytest.mark.parametrize(
    "triple", TARGETS if os.environ.get("ALL_TARGETS") else ["aarch64-android", "aarch64-ios"]
)
def test_a_target_builds(built, triple):
    folder, shared = built(triple), TARGETS[triple].shared
    archive = (folder / "lib/libpyfluency.a").read_bytes()
    assert archive.startswith(b"!<arch>") and b"pf_list_score" in archive
    assert b"pf_kernel_score_lists" in archive
    assert not shared or b"pf_list_score" in (folder / "lib" / shared).read_bytes()
    assert (folder / "include/module.modulemap").exists()
    assert (folder / "java/pyfluency_jni.c").exists() != ("ios" in triple or "wasm" in triple)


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
    ],
)
def test_triples_are_understood_as_other_tools_spell_them(triple, name):
    assert target_name(triple) == name


@pytest.mark.parametrize("name", [name for name in TARGETS if name.startswith("aarch64")])
def test_the_platforms_own_register_is_left_alone(name):
    """More values are live here than there are registers. Only Linux lends x18."""
    loads = [f"%v{i} = load volatile i64, ptr %p" for i in range(40)]
    stores = [f"store volatile i64 %v{i}, ptr %p" for i in range(40)]
    source = "\n".join(["define void @f(ptr %p) {", *loads, *stores, "ret void", "}"])
    llvm.initialize_all_targets(), llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TARGETS[name].llvm).create_target_machine()
    assert ("x18" in machine.emit_assembly(llvm.parse_assembly(source))) == ("linux" in name)


def test_an_unknown_target_or_processor_is_refused(tmp_path):
    with pytest.raises(pf.InputError, match='no target "sparc-sun".*wasm32-wasi'):
        build_command(tmp_path, "sparc-sun")
    with pytest.raises(pf.InputError, match="--cpu native does not suit"):
        build_command(tmp_path, "wasm32-wasi", "native")
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def risk(forest_file):
    table = pd.DataFrame({"participant": "p", "response": SAID, "onset": ONSETS})
    return pf.load(forest_file).predict(table)["risk"][0]


def check_example(output, risk):
    assert re.search(r"^n_correct 5(\.0)?$", output, re.M)
    assert "Lions: correct" in output
    assert float(re.search(r"^risk (.*)", output, re.M)[1]) == pytest.approx(risk, abs=1e-4)


def test_the_c_example_builds_with_cmake(built, bindings, forest_file, risk, tool, tmp_path):
    run(tool("cmake"), "-S", bindings / "c", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={built()}")
    run("cmake", "--build", tmp_path)
    check_example(run(tmp_path / "example", forest_file), risk)


def test_the_c_example_links_statically_with_pkg_config(
    built, bindings, forest_file, risk, tool, tmp_path
):
    description = built() / "lib/pkgconfig/pyfluency.pc"
    flags = run(tool("pkg-config"), "--static", "--cflags", "--libs", description).split()
    run("cc", "-static", bindings / "c/example.c", *flags, "-o", tmp_path / "example")
    check_example(run(tmp_path / "example", forest_file), risk)


def test_valgrind_is_clean_on_the_c_example(built, bindings, forest_file, risk, tool, tmp_path):
    strict = ["--error-exitcode=1", "--leak-check=full", "--errors-for-leak-kinds=all"]
    program = c_program(bindings / "c/example.c", built(), tmp_path)
    check_example(run(tool("valgrind"), *strict, program, forest_file), risk)


def test_the_java_example(java, forest_file, risk):
    output = run(*java, "Example", forest_file)
    check_example(output, risk)
    assert "n_repetitions 0.0\nn_repetitions 1.0\n" in output


def test_the_javascript_example(built, bindings, forest_file, risk, tool, tmp_path):
    shutil.copytree(built("wasm32-wasi") / "lib", tmp_path / "node_modules/pyfluency")
    output = run(
        tool("node"), shutil.copy(bindings / "javascript/example.mjs", tmp_path), forest_file
    )
    check_example(output, risk)
    assert "n_repetitions 0\nn_repetitions 1\n" in output


def test_the_cffi_example_imports_no_numba(built, bindings, forest_file):
    blocked = "import runpy, sys; sys.modules['numba'] = sys.modules['numpy'] = None; "
    program = f"{blocked}runpy.run_path('{bindings}/python/example.py')"
    output = run(sys.executable, "-c", program, built(), forest_file)
    assert f"cluster_size {pf.Scorer().score_list(SAID).cluster_size:.4g}" in output
    assert "lion correct" in output
