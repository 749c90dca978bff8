"""Runs benchmarks, each in a process of its own, and prints their results as Markdown."""

import argparse
import os
import platform
import subprocess
import sys
import time
from importlib.metadata import version

from llvmlite.binding import get_host_cpu_name

# Each section's module and arguments.
SECTIONS: dict[str, list[object]] = {
    "targets": [],
    "interfaces": [],
    "hosts": [],
    "measures": [],
    "forest": ["scikit-learn", "onnxruntime", "onedal"],
    "archive": [],
    "ica": [],
    "evaluate": [],
    "battery": ["speed"],
}
DEFAULT = ["targets", "interfaces", "hosts", "measures", "forest"]
SIZED = ("targets", "interfaces", "hosts", "archive")


def hardware() -> str:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    libraries = (f"{name} {version(name)}" for name in ("numba", "numpy", "pandas", "pyarrow"))
    return (
        f"{platform.system()} on {os.cpu_count()} {platform.machine()} cores"
        f" ({get_host_cpu_name()}), {memory:.0f} GB, load {os.getloadavg()[0]:.1f} at the start."
        f" Python {platform.python_version()}, {', '.join(libraries)}."
    )


def run(section: str, lists: int | None) -> bool:
    """Print a section's results, and say whether it ran to its end."""
    size = ["--lists", lists] if lists and section in SIZED else []
    command = [sys.executable, "-m", f"benchmarks.{section}", *map(str, SECTIONS[section] + size)]
    start, done = time.perf_counter(), subprocess.run(command, capture_output=True, text=True)
    text = done.stdout.strip("\n")
    print(f"\n## {section.capitalize()}\n")
    print(text if "|---|" in text else f"```text\n{text}\n```", flush=True)
    ending = f"failed:\n{done.stderr}" if done.returncode else "done"
    print(f"{section}, {time.perf_counter() - start:.0f} s: {ending}", file=sys.stderr)
    return not done.returncode


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    known = f"any of {', '.join(SECTIONS)}, or all; by default {', '.join(DEFAULT)}"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=known)
    parser.add_argument("--lists", type=int, help=f"the largest size for {', '.join(SIZED)}")
    parser.add_argument("--study", metavar="FILE", help="real lists, with the columns of UCSD's")
    options = parser.parse_args()
    sections = list(SECTIONS) if options.sections == ["all"] else options.sections or DEFAULT
    if not set(sections) <= set(SECTIONS):
        parser.error(f"a section is {known}")
    if options.study:
        os.environ["BENCHMARK_STUDY"] = options.study
    print(hardware())
    failed = [section for section in sections if not run(section, options.lists)]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
