"""The objects of every target keep to its ABI, as LLVM's own tools read them."""

import re

import pytest

from benchmarks.programs import run
from pyfluency_bindings.companions import PACKAGE
from pyfluency_bindings.targets import TARGETS

pytestmark = [pytest.mark.platforms, pytest.mark.parametrize("name", TARGETS)]

API = set(re.findall(r"^PF_API .*?(pf_\w+)\(", (PACKAGE / "c/pyfluency.h").read_text(), re.M))
LIBC = "exp log log1p log2 sqrt pow erfc floor ceil trunc malloc realloc free"
LIBC += " fopen fread ferror fclose memcpy memmove memset strlen strcmp strncmp"
# What each system's own compiler runtime or linker supplies.
RUNTIME = {
    "^arm-": r"__aeabi_\w+|_GLOBAL_OFFSET_TABLE_",
    "windows": r"_+chkstk(_ms)?|_fltused|_wfopen|__imp_MultiByteToWideChar",
    "macos|ios": r"_*bzero|memset_pattern16",
    "wasm": r"__stack_pointer|__indirect_function_table|__memory_base|__multi3",
}
FORMATS = {
    r"x86_64-(linux|android)": "elf64-x86-64",
    r"aarch64-(linux|android)": "elf64-littleaarch64",
    r"arm-": "elf32-littlearm",
    r"x86_64-windows": "COFF-x86-64",
    r"aarch64-windows": "COFF-ARM64",
    r"x86_64-(macos|ios)": "Mach-O 64-bit x86-64",
    r"aarch64-(macos|ios)": "Mach-O arm64",
    r"wasm": "WASM",
}


@pytest.fixture
def read(built, tool, name):
    """What one of LLVM's tools says of the target's archive."""
    archive = built(name) / "lib/libpyfluency.a"
    return lambda program, *options: run(tool(f"llvm-{program}"), *options, archive)


def symbols(read, name, *options):
    listed = read("nm", "--just-symbol-name", *options).split()
    return {each.removeprefix("_" * bool(re.search("macos|ios", name))) for each in listed}


def test_the_objects_are_for_the_targets_processor_and_system(read, name):
    (kind,) = (kind for pattern, kind in FORMATS.items() if re.match(pattern, name))
    assert re.findall(r"^Format: (.*)", read("readobj", "-h"), re.M) == [kind] * 2
    if kind.startswith("Mach-O"):
        system = name.partition("-")[2].replace("-", "")
        assert (
            re.findall(r"Platform: (\w+)", read("readobj", "--macho-version-min")) == [system] * 2
        )
    if kind.startswith("elf"):
        assert (
            re.findall(r"\.note\.GNU-stack.* (X?) +0 +0 +1$", read("readelf", "-SW"), re.M)
            == [""] * 2
        )
    if name.startswith("arm-"):
        in_float_registers = read("readobj", "-A").count("Description: AAPCS VFP")
        assert in_float_registers == 2 * name.endswith("hf")


def test_only_linux_lends_the_platforms_register(read, name):
    code = read("objdump", "-d", "--no-show-raw-insn") if name.startswith("aarch64") else ""
    assert bool(re.search(r"\b[xw]18\b", code)) == name.startswith("aarch64-linux")


def test_the_archive_needs_only_the_c_library(read, name):
    needed = symbols(read, name, "-u") - symbols(read, name, "--defined-only") - set(LIBC.split())
    allowed = "|".join(names for pattern, names in RUNTIME.items() if re.search(pattern, name))
    assert [each for each in needed if not re.fullmatch(allowed, each)] == []


def test_the_api_can_be_looked_up_and_nothing_else(read, built, name):
    if re.search("macos|ios", name):
        visible = re.findall(r"\) external \[no dead strip\] _(\w+)", read("nm", "-m"))
    elif re.search("linux|android", name):
        visible = re.findall(r"GLOBAL +DEFAULT +\d+ (\w+)", read("readelf", "-sW"))
    elif "windows" in name:
        exported = run("llvm-readobj", "--coff-exports", built(name) / "lib/pyfluency.dll")
        visible = re.findall(r"Name: (\w+)", exported)
    else:
        module = f"new WebAssembly.Module(fs.readFileSync('{built(name)}/lib/pyfluency.wasm'))"
        exported = run("node", "-p", f"JSON.stringify(WebAssembly.Module.exports({module}))")
        visible = [*re.findall(r"pf_\w+", exported), "pf_model_open_file"]
    assert set(visible) == API


def test_the_folder_is_whole_and_the_library_small(built, name):
    folder, shared = built(name), TARGETS[name].shared
    runtime = 60_000 * (name == "x86_64-windows-gnu")  # Zig's, which it links whole
    assert not shared or (folder / "lib" / shared).stat().st_size < 250_000 + runtime
    assert "WordNet" in (folder / "licenses/pyfluency/NOTICE").read_text()
    assert (folder / "java/pyfluency_jni.c").exists() != ("ios" in name or "wasm" in name)
