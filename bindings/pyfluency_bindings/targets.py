"""The systems that the library builds for, and machine code for each."""

import hashlib
import logging
import platform
import re
import sys
from pathlib import Path
from typing import NamedTuple

import llvmlite.binding as llvm

from pyfluency_kernels.cache import fetch, store
from pyfluency_kernels.internals.linking import hint


class Target(NamedTuple):
    """`shared` is the shared library's file name, or None where only an archive is built."""

    llvm: str
    zig: str
    shared: str | None
    cpu: str = "generic"
    features: str = ""


X86 = "x86-64-v2"  # every x86-64 processor since about 2010
TARGETS = {
    "x86_64-linux-gnu": Target(
        "x86_64-unknown-linux-gnu", "x86_64-linux-gnu.2.17", "libpyfluency.so", X86
    ),
    "aarch64-linux-gnu": Target(
        "aarch64-unknown-linux-gnu", "aarch64-linux-gnu.2.17", "libpyfluency.so"
    ),
    "arm-linux-gnueabihf": Target(
        "thumbv7-unknown-linux-gnueabihf",  # Thumb-2, as Debian builds, is a fifth smaller.
        "arm-linux-gnueabihf.2.17",
        "libpyfluency.so",
        features="+vfp3d16,-d32,-neon",
    ),
    "x86_64-linux-musl": Target(
        "x86_64-unknown-linux-musl", "x86_64-linux-musl", "libpyfluency.so", X86
    ),
    "aarch64-linux-musl": Target(
        "aarch64-unknown-linux-musl", "aarch64-linux-musl", "libpyfluency.so"
    ),
    "x86_64-windows-gnu": Target(
        "x86_64-pc-windows-gnu", "x86_64-windows-gnu", "pyfluency.dll", X86
    ),
    "aarch64-windows-gnu": Target("aarch64-pc-windows-gnu", "aarch64-windows-gnu", "pyfluency.dll"),
    "x86_64-macos": Target(
        "x86_64-apple-macosx11.0", "x86_64-macos.11.0", "libpyfluency.dylib", X86
    ),
    "aarch64-macos": Target("arm64-apple-macosx11.0", "aarch64-macos.11.0", "libpyfluency.dylib"),
    "wasm32-wasi": Target(
        "wasm32-unknown-wasi", "wasm32-wasi", "pyfluency.wasm", features="+simd128,+bulk-memory"
    ),
    # Only with the vendor's field does LLVM see Android, and leave its register x18 alone.
    "aarch64-android": Target("aarch64-unknown-linux-android24", "aarch64-linux-android.24", None),
    "arm-android": Target(
        "armv7-unknown-linux-android24", "arm-linux-androideabi.24", None, features="+neon"
    ),
    "x86_64-android": Target(
        "x86_64-unknown-linux-android24", "x86_64-linux-android.24", None, X86
    ),
    "aarch64-ios": Target("arm64-apple-ios14.0", "aarch64-ios.14.0", None),
    "aarch64-ios-simulator": Target(
        "arm64-apple-ios14.0-simulator", "aarch64-ios.14.0-simulator", None
    ),
    "x86_64-ios-simulator": Target(
        "x86_64-apple-ios14.0-simulator", "x86_64-ios.14.0-simulator", None, X86
    ),
}
# Kernels that run once for a model or a visit, and are better small than fast.
SELDOM = re.compile(r"valid|growth|label|covariate|suggest|_kernel_(find|count|score_group)")
# From the most telling word of a triple to the least.
SYSTEMS = {
    "sim": "ios-simulator",
    "ios": "ios",
    "android": "android",
    "musl": "linux-musl",
    "eabihf": "linux-gnueabihf",
    "linux": "linux-gnu",
    "wasi": "wasi",
    "darwin": "macos",
    "macos": "macos",
    "win": "windows-gnu",
    "mingw": "windows-gnu",
}
PROCESSORS = {"arm64": "aarch64", "amd64": "x86_64"}
PROCESSORS |= dict.fromkeys(["armv7", "armv7a", "armv7l", "thumbv7neon"], "arm")
# Names that leave out what their processor implies.
SHORT = {"arm-linux-gnu": "arm-linux-gnueabihf", "x86_64-ios": "x86_64-ios-simulator"}


def target_name(triple: str | None = None) -> str:
    """Our name for a triple as LLVM, Zig or Rust spells it; by default, for this machine."""
    processor, _, rest = (triple or f"{platform.machine()}-{sys.platform}").lower().partition("-")
    system = next((name for word, name in SYSTEMS.items() if word in rest), rest)
    name = f"{PROCESSORS.get(processor, processor)}-{system}"
    return name if rest.endswith("gnueabi") else SHORT.get(name, name)


def machine_code(bitcode: bytes, target: Target, cpu: str | None = None) -> bytes:
    """An object file. It takes seconds to make, so it is kept."""
    if cpu == "native":
        features = llvm.get_host_cpu_features().flatten()
        target = target._replace(cpu=llvm.get_host_cpu_name(), features=features)
    elif cpu:
        target = target._replace(cpu=cpu)
    digest = hashlib.sha256(bitcode + repr(target).encode() + Path(__file__).read_bytes())
    name = f"library-{digest.hexdigest()[:32]}.o"
    if (stored := fetch(name)) is not None:
        return stored.tobytes()
    logging.getLogger("pyfluency").info("Optimising for %s, once.", target.llvm)
    store(name, code := _compile(bitcode, target))
    return code


def _compile(bitcode: bytes, target: Target) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(target.llvm).create_target_machine(
        cpu=target.cpu,
        features=target.features,
        opt=3,
        codemodel="default",
        reloc="static" if "wasm" in target.llvm else "pic",
    )
    module = llvm.parse_bitcode(bitcode)
    module.triple, module.data_layout = target.llvm, str(machine.target_data)
    for function in module.functions:
        if SELDOM.search(function.name):
            hint(function, "minsize")
            hint(function, "optsize")
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_unrolling = (
        False  # Lists are short, so it would add a tenth in size for 2% in speed.
    )
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))
