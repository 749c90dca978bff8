"""Wrong calls and damaged models get a status, never a crash."""

import faulthandler
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks import fuzz
from benchmarks.specimens import trained
from pyfluency_bindings.library import Library, LibraryError, Model
from pyfluency_kernels import status
from pyfluency_kernels.container import checksum, pack
from pyfluency_kernels.forest import CHILD_SHIFT
from pyfluency_kernels.parts import CHECKSUM_WORD, HEADER_WORDS, PARTS_WORD, VERSION_WORD

WORDS = ["carrot", "potato", "peas", "corn", "onion"]


@pytest.fixture(scope="module")
def library(built):
    return Library(built())


@pytest.fixture
def model(library):
    model = Model(library, trained("linear").file.tobytes())
    model.score("vegetables", WORDS)
    return model


def status_of(library, file):
    try:
        Model(library, bytes(file))
    except LibraryError as error:
        return error.status
    return status.OK


def with_word(model, index, value):
    """A copy with one 64-bit word changed and the checksum mended."""
    altered = model.copy()
    altered.view(np.int64)[index] = value
    altered.view(np.int64)[CHECKSUM_WORD] = checksum(altered)
    return altered


def test_every_function_survives_each_null_pointer(library, model):
    c, ffi = library.c, library.ffi
    person = library.handle("pf_person", c.pf_person_create, c.pf_person_destroy, model.handle, 9)
    handles = {"pf_model *": model.handle, "pf_workspace *": model.work, "pf_person *": person}
    optional = {("pf_score_batch", 6), ("pf_score_batch", 12)}
    optional |= {("pf_score_lists", argument) for argument in (6, 12, 13)}
    functions = [name for name in dir(c) if name.startswith("pf_")]
    assert len(functions) > 30
    for name in functions:
        kind = ffi.typeof(getattr(c, name))
        for null in (i for i, argument in enumerate(kind.args) if argument.kind == "pointer"):
            if (name, null) in optional:
                continue
            arguments = [
                handles.get(t.cname) or ffi.cast(t, spare) if t.kind == "pointer" else 0
                for spare in [ffi.new("int64_t[8]")] for t in kind.args
            ]  # fmt: skip
            arguments[null] = ffi.NULL
            result = getattr(c, name)(*arguments)
            if name.endswith("_message"):
                assert library.text(result) == status.MESSAGES[status.OK]
            elif kind.result.cname == "pf_status":
                assert result == status.NULL_POINTER, (name, null)
            else:
                assert not result or result == -1 or math.isnan(result), (name, null)


def test_a_short_buffer_is_refused_and_left_alone(library, model):
    c, width = library.c, len(model.names(library.c.PF_SCORES))
    out = library.ffi.new("double[]", [7.0] * 2 * width)
    batch = model.work, 0, 0, b"peas", 4, [0, 4], library.ffi.NULL, 1, [0, 1, 1], 2
    person = library.handle("pf_person", c.pf_person_create, c.pf_person_destroy, model.handle, 1)
    assert c.pf_list_score(model.work, out, width - 1) == status.SHORT_BUFFER
    assert c.pf_score_batch(*batch, out, 2 * width - 1, library.ffi.NULL) == status.SHORT_BUFFER
    assert c.pf_predict(person, out, 2) == status.SHORT_BUFFER
    assert c.pf_person_next_visit(person) == status.SHORT_BUFFER
    assert set(out) == {7.0}


@pytest.mark.parametrize(
    ("strings", "lists"),
    [([0, 5], [0, 1]), ([-1, 4], [0, 1]), ([4, 0], [0, 1]), ([0, 4], [0, 2]), ([0, 4], [-1, 1])],
)
def test_offsets_outside_a_batch_are_refused(library, model, strings, lists):
    null, out = library.ffi.NULL, library.ffi.new("double[999]")
    batch = model.work, 0, 0, b"peas", 4, strings, null, 1, lists, 1
    assert library.c.pf_score_batch(*batch, out, 999, null) == status.BAD_ARGUMENT


@pytest.mark.parametrize("index", [-(2**31), -1, 10**6, 2**31 - 1])
def test_an_index_out_of_range_finds_nothing(library, model, index):
    c = library.c
    for names in range(c.PF_LANGUAGES + 2):
        assert not c.pf_name(model.handle, names, 0, index)
    assert c.pf_count(model.handle, c.PF_SCORES, index) == 0
    assert math.isnan(c.pf_word_number(model.work, index, c.PF_WORD_STRING))
    assert not c.pf_word_text(model.work, 0, index % 2**32)
    assert not c.pf_word_subcategory(model.work, 0, index)
    assert c.pf_list_override(model.work, index, c.PF_IS_CORRECT) == status.BAD_ARGUMENT
    assert c.pf_list_begin(model.work, index, 0) == status.UNKNOWN_TASK


def test_norms_are_never_those_of_an_earlier_list(library, model):
    assert model.norms(70, "female", 12)[0] < 0
    library.check(library.c.pf_list_begin(model.work, 0, 0))
    with pytest.raises(LibraryError) as refusal:
        model.norms(70, "female", 12)
    assert refusal.value.status == status.NO_LIST


def test_measures_can_be_chosen(model):
    everything = model.score("vegetables", WORDS)
    model.set_measures("counts,semantic")
    chosen = model.score("vegetables", WORDS)
    assert chosen["sequential_similarity"] == everything["sequential_similarity"]
    assert math.isnan(chosen["cluster_size"]) and everything["cluster_size"] > 0
    with pytest.raises(LibraryError):
        model.set_measures("counts,cluster")


def test_threads_can_share_a_model(library, model):
    c = library.c

    def counts(n):
        work = library.handle(
            "pf_workspace", c.pf_workspace_create, c.pf_workspace_destroy, model.handle
        )
        out, null = library.ffi.new("double[]", 2000 * 99), library.ffi.NULL
        batch = b"peascornleekkale", 16, [0, 4, 8, 12, 16], null, 4
        for _ in range(300):
            library.check(c.pf_score_batch(work, 0, 0, *batch, [0, n], 1, out, len(out), null))
            yield out[model.names(c.PF_SCORES).index("n_correct")]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(set, map(counts, [1, 2, 3, 4]))) == [{1}, {2}, {3}, {4}]


def test_damaged_files_are_told_apart(library, tmp_path):
    file = trained("raw").file
    flipped = file.copy()
    flipped[-100] ^= 1
    second_section = HEADER_WORDS + 2 * file.view(np.int64)[PARTS_WORD] + 2
    overlapping = with_word(file, second_section, file.view(np.int64)[second_section - 2])
    assert status_of(library, file) == status.OK
    assert status_of(library, b"") == status_of(library, b"a,b\n" * 99) == status.NOT_A_MODEL
    for size in (8, 63, 64, len(file) // 2, len(file) - 1):
        assert status_of(library, file[:size]) == status.MODEL_TRUNCATED
    assert status_of(library, with_word(file, VERSION_WORD, 99)) == status.MODEL_TOO_NEW
    assert status_of(library, with_word(file, VERSION_WORD, 0)) == status.MODEL_TOO_OLD
    assert status_of(library, flipped) == status.MODEL_CHECKSUM
    assert status_of(library, overlapping) == status.MODEL_MALFORMED
    for path in (tmp_path, tmp_path / "absent"):
        opened = library.c.pf_model_open_file(bytes(path), library.ffi.new("pf_model **"))
        assert opened == status.CANNOT_READ


@pytest.mark.parametrize("fault", ["cycle", "outside"])
def test_a_forest_with_a_wrong_child_is_refused(library, fault):
    root = trained("raw").parts
    first, *others = root.predictor.members
    nodes = first.learner.nodes.copy()
    child = 0 if fault == "cycle" else len(nodes)
    nodes[0] = int(nodes[0]) % 2**CHILD_SHIFT + (child << CHILD_SHIFT)
    forest = first.learner._replace(nodes=nodes)
    predictor = root.predictor._replace(members=[first._replace(learner=forest), *others])
    assert status_of(library, pack(root._replace(predictor=predictor))) == status.MODEL_MALFORMED


@pytest.fixture(scope="module")
def harness(built, tmp_path_factory):
    return fuzz.harness(built(), tmp_path_factory.mktemp("fuzz"))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    ("name", "refusal"), [("model", status.MODEL_MALFORMED), ("text", status.LIST_TOO_LONG)]
)
def test_a_short_fuzz_against_guard_pages_finds_nothing(harness, name, refusal):
    statuses, _, failures = fuzz.fuzz(harness, name, range(3000))
    assert not failures
    assert statuses[status.OK] > 500 and statuses[refusal] > 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(("index", "noticed"), [(7, False), (8, True)])
def test_the_fuzzer_notices_a_read_past_the_end(harness, monkeypatch, index, noticed):
    def read(random):
        faulthandler.disable()  # in the child, which is meant to die
        return 0 * fuzz.FFI().cast("int64_t *", getattr(harness, "__wrap_malloc")(64))[index]

    monkeypatch.setitem(fuzz.FUZZERS, "read", lambda c: read)
    failures = fuzz.fuzz(harness, "read", range(1, 2)).failures
    assert failures == ["read case 1: Segmentation fault"] * noticed
