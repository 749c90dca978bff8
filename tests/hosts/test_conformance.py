"""Every host gives the JIT's answers."""

import math
from functools import partial
from pathlib import Path

import pytest

from benchmarks.programs import c_program, dotnet_command, run
from benchmarks.specimens import SPECIMENS
from pyfluency.learn.methods import TRAINABLE
from pyfluency_bindings.library import Library, LibraryError
from pyfluency_kernels import status
from tests.conftest import missing
from tests.formats.newer import newer_files
from tests.formats.test_formats import FOLDERS
from tests.hosts import clinic, conformance, protocol

DRIVERS = Path(__file__).parent / "drivers"
EMULATORS = {"aarch64-linux-gnu": "qemu-aarch64", "arm-linux-gnueabihf": "qemu-arm"}
FURTHER = ["r", "dotnet", "x86_64-windows-gnu", *EMULATORS]
HOSTS = [
    "c",
    "cffi",
    "java",
    "wasm",
    *(pytest.param(h, marks=pytest.mark.platforms) for h in FURTHER),
]
SCHEMES = {
    "greek": "Animals_Scheme_Greek_Karousou_v.01.2.csv",
    "dutch": "Dutch_animals_snafu_scheme.csv",
    "spanish": "animals_snafu_mexican_spanish.csv",
}


def saved(sets, folder):
    for name, (scorer, _) in sets.items():
        scorer.save(folder / f"{name}.pfm")
    return {folder / f"{name}.pfm": requests for name, (_, requests) in sets.items()}


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    sets = {method: conformance.trained_model(method) for method in SPECIMENS}
    sets |= {"builtin": conformance.builtin_tasks(), "builtin_limited": conformance.time_limit()}
    sets |= {f"builtin_{code}": conformance.languages(code) for code in ("en,es", "de", "ru")}
    sets |= {"builtin_clinic": clinic.worked_examples(), "builtin_retests": clinic.retests()}
    (folder := tmp_path_factory.mktemp("set") / "modèles-模型").mkdir()  # in no one code page
    return saved(sets, folder)


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    sets = {name: conformance.scheme(shared / "data/snafu" / f) for name, f in SCHEMES.items()}
    sets |= {"ucsd": conformance.ucsd(shared), "letter_p": conformance.letter_p(shared)}
    return saved(sets, tmp_path_factory.mktemp("set"))


@pytest.fixture(scope="module")
def released():
    return {path: requests for folder in FOLDERS for path, requests in conformance.stored(folder)}


def through_driver(command, models):
    words = []
    for path, requests in models.items():
        words += ["open", protocol.text(path)]
        words += [word for request in requests for word in protocol.words_of(request)]
    lines = iter(run(*command, stdin=" ".join(map(str, words))).splitlines())
    for requests in models.values():
        if code := int(next(lines)):
            raise LibraryError(code, "The model did not open.")
        yield from (protocol.read_answer(next(lines)) for _ in requests)


def through_cffi(library, models):
    for path, requests in models.items():
        yield from map(partial(protocol.through_cffi, library.open(path)), requests)


@pytest.fixture(scope="module", params=HOSTS)
def host(request, built, tool, tmp_path_factory):
    compiled = partial(c_program, DRIVERS / "driver.c", folder=tmp_path_factory.mktemp("driver"))
    match request.param:
        case "cffi":
            return partial(through_cffi, Library(built()))
        case "c":
            command = [compiled(built())]
        case "java":
            command = [*request.getfixturevalue("java"), "Driver"]
        case "wasm":
            module = built("wasm32-wasi") / "lib/pyfluency.js"
            command = [tool("node"), DRIVERS / "driver.mjs", module]
        case "r":
            command = [*request.getfixturevalue("rscript"), DRIVERS / "driver.R"]
        case "dotnet":
            tool("dotnet")
            command = dotnet_command(DRIVERS / "Driver.cs", built(), tmp_path_factory.mktemp("net"))
        case "x86_64-windows-gnu" as triple:
            command = [*request.getfixturevalue("wine"), compiled(built(triple), triple=triple)]
        case triple:
            if not (libc := Path("/usr", triple)).exists():
                missing(f"the C library in {libc}")
            command = [tool(EMULATORS[triple]), "-L", libc, compiled(built(triple), triple=triple)]
    return partial(through_driver, command)


def agree(found, expected):
    """Within 1e-6, which leaves counts, statuses and votes equal."""
    if expected is None or isinstance(expected, str):
        return found == expected
    return abs(found - expected) <= 1e-6 or math.isnan(found) and math.isnan(expected)


@pytest.mark.parametrize("name", ["made_up", "real", "released"])
def test_a_host_agrees_with_the_jit(host, name, request):
    models = request.getfixturevalue(name)
    if request.node.callspec.params["host"] == "r":
        # A data frame may have any other columns, so R cannot be given an unknown covariate.
        # It has no function for change.
        unknown = ([{"shoe size": 9}],)
        models = {
            p: [r for r in own if r.arguments != unknown and r.kind != "change"]
            for p, own in models.items()
        }
    asked = [(path.stem, each) for path, requests in models.items() for each in requests]
    for (model, (kind, arguments, expected)), answer in zip(asked, host(models), strict=True):
        differences = [
            (i, *pair) for i, pair in enumerate(zip(answer, expected)) if not agree(*pair)
        ]
        assert not differences, (model, kind, str(arguments)[:500])
        assert len(answer) == len(expected)


def test_a_host_calls_a_file_that_needs_more_too_new(host, tmp_path):
    for name, file in newer_files().items():
        file.tofile(tmp_path / name)
        with pytest.raises(LibraryError) as refusal:
            list(host({tmp_path / name: []}))
        assert refusal.value.status == status.MODEL_TOO_NEW, name


def test_the_set_holds_every_method_with_risks_that_vary(made_up):
    assert set(SPECIMENS) == set(TRAINABLE)
    for path, requests in made_up.items():
        risks = {r.expected[1] for r in requests if r.kind == "predict" and not r.expected[0]}
        assert path.stem.startswith("builtin") or len(risks) > 3, path.stem


def test_the_schemes_are_read_in_either_case_and_in_running_text(real):
    for path, requests in real.items():
        if path.stem in SCHEMES:
            statuses = [value for request in requests[:30] for value in request.expected]
            assert statuses.count("correct") > 400, path.stem
