"""The example programs, and the snippets of the docs."""

import re
import shutil
import sys

import pandas as pd
import pytest

import pyfluency as pf
from benchmarks.programs import c_program, dotnet_command, run
from pyfluency.api.simulate import simulate_cohort
from pyfluency.cli import demo, make_app
from pyfluency_bindings.library import Library, Responses

SAID = ["tiger", "Lions", "um", "cat", "dog", "wolf"]
ONSETS = [1.5, 3, 5, 7.5, 9, 21.5]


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


SPOKEN = ["um, a tiger and a polar", "bear. Did I say tiger? A saola."]
COVARIATES = {"age": 74, "sex": "F", "education": 12}


@pytest.fixture(scope="module")
def demo_folder(tmp_path_factory):
    """Where the demo's own command has trained its model."""
    (folder := tmp_path_factory.mktemp("demo") / "pyfluency-demo").mkdir()
    simulate_cohort(120, seed=0).to_csv(folder / "cohort.csv", index=False)
    arguments = dict(demo.STEPS)["Train a model"].format(folder).split()
    make_app(arguments)(arguments, standalone_mode=False)
    return folder.parent


@pytest.fixture(scope="module")
def printed(built, demo_folder):
    """What each snippet must print: the tiger, the polar bear, and the saola by a ruling."""
    model = Library(built()).open(demo_folder / "pyfluency-demo/model.pfm")
    said = Responses(SPOKEN, [1.5, 6], transcript=True)
    assert model.score("animals", said)["n_correct"] == 2
    said = said._replace(rulings=[(model.words()[-1], "correct")])
    return pytest.approx([3, model.predict({"animals": said, **COVARIATES})["risk"]], abs=1e-5)


def snippet(bindings, language):
    pages = "".join(path.read_text() for path in (bindings.parent / "docs").glob("*.md"))
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", pages, re.M | re.S)
    return code


def numbers(output):
    return [float(number) for number in re.findall(r"\d[\d.e-]*", output)]


def test_the_docs_c(built, bindings, demo_folder, printed, tmp_path):
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdio", "string", "pyfluency"))
    (tmp_path / "docs.c").write_text(f"{headers}int main(void) {{\n{snippet(bindings, 'c')}}}")
    assert (
        numbers(run(c_program(tmp_path / "docs.c", built(), tmp_path), cwd=demo_folder)) == printed
    )


def test_the_docs_java(java, bindings, demo_folder, printed, tmp_path):
    imports = "import java.nio.file.*; import java.util.*; import org.pyfluency.*;"
    main = "class Docs { public static void main(String[] arguments) throws Exception {"
    (tmp_path / "Docs.java").write_text(f"{imports} {main} {snippet(bindings, 'java')} }} }}")
    assert numbers(run(*java, tmp_path / "Docs.java", cwd=demo_folder)) == printed


def test_the_docs_javascript(built, bindings, demo_folder, printed, tool, tmp_path):
    shutil.copytree(built("wasm32-wasi") / "lib", tmp_path / "node_modules/pyfluency")
    (tmp_path / "docs.mjs").write_text(snippet(bindings, "js"))
    assert numbers(run(tool("node"), tmp_path / "docs.mjs", cwd=demo_folder)) == printed


@pytest.mark.platforms
def test_the_docs_c_sharp(built, bindings, demo_folder, printed, tool, tmp_path):
    tool("dotnet")
    (tmp_path / "Docs.cs").write_text(snippet(bindings, "csharp"))
    command = dotnet_command(tmp_path / "Docs.cs", built(), tmp_path)
    assert numbers(run(*command, cwd=demo_folder)) == printed


@pytest.mark.platforms
def test_the_docs_r(rscript, bindings, demo_folder, printed, tmp_path):
    (tmp_path / "docs.R").write_text(snippet(bindings, "r"))
    assert numbers(run(*rscript, tmp_path / "docs.R", cwd=demo_folder)) == printed
