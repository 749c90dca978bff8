import subprocess
from functools import cache
from pathlib import Path

import pytest

import pyfluency as pf
from benchmarks.programs import java_command, r_command, run
from benchmarks.specimens import cohort
from pyfluency_bindings.build import build

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def bindings():
    return HERE.parents[1] / "bindings"


@pytest.fixture(scope="session")
def built(tmp_path_factory, tool):
    """The folder of the library for a target, by default this machine."""
    tool("cc")

    @cache
    def folder(triple=None):
        build(path := tmp_path_factory.mktemp("library"), triple)
        return path

    return folder


@pytest.fixture(scope="session")
def java(built, bindings, tool, tmp_path_factory):
    tool("cmake"), tool("javac")
    sources = [HERE / "drivers/Driver.java", bindings / "java/Example.java"]
    return [*java_command(sources, built(), tmp_path_factory.mktemp("java")), "-Xcheck:jni"]


@pytest.fixture(scope="session")
def rscript(built, tool, tmp_path_factory):
    tool("Rscript")
    return r_command(built(), tmp_path_factory.mktemp("r"))


@pytest.fixture(scope="session")
def wine(tool, tmp_path_factory):
    prefix = f"WINEPREFIX={tmp_path_factory.mktemp('wine')}"
    settings = [
        "env",
        prefix,
        "WINEDEBUG=-all",
        "WINEDLLOVERRIDES=mscoree,mshtml=",
        "LC_ALL=C.UTF-8",
    ]
    # Wine's services outlive a program, and would hold its output open until they end.
    for start in ([tool("wineserver"), "--persistent"], [tool("wine"), "wineboot"]):
        subprocess.run([*settings, *start], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    yield [*settings, "wine"]
    run(*settings, "wineserver", "--kill")


@pytest.fixture(scope="session")
def forest_file(tmp_path_factory):
    """An animals model with Clark's forest, at its default size."""
    path = tmp_path_factory.mktemp("model") / "clark.pfm"
    pf.train(cohort(("animals",)), outcome="group", positive="impaired", method="clark").save(path)
    return path
