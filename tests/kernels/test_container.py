from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyfluency_kernels import status
from pyfluency_kernels.arrays import F32, F64, U8
from pyfluency_kernels.container import check_frame, checksum, pack, root_index, unpack
from pyfluency_kernels.jit import kernel
from pyfluency_kernels.parts import (
    HEADER_WORDS,
    Link,
    Links,
    carve,
    is_part,
    open_part,
    part,
    scratch_bytes,
)
from pyfluency_kernels.strings import Strings, count_strings, make_strings, read_strings
from tests.compiled import compiled


@part("test")
class Sample(NamedTuple):
    count: int
    scale: float
    values: F32
    names: Link
    others: Links


class Scratch(NamedTuple):
    flags: U8
    sums: F64


@kernel
def summarise(model, buffer):
    sample = open_part(model, root_index(model), Sample)
    scratch = carve(buffer, 0, Scratch, len(sample.values))
    for i in range(len(sample.values)):
        scratch.flags[i], scratch.sums[i] = 255, sample.values[i] * sample.scale
    linked = is_part(model, sample.others[0], Strings), is_part(model, sample.others[1], Strings)
    size = scratch_bytes(Scratch, len(sample.values))
    return sample.count, count_strings(model, sample.names), linked, size


def sample_file(values=(1.0, 2.0)):
    names = make_strings(["cat", "águila", ""])
    return pack(Sample(7, 2.0, values, names, [names, None]))


@given(st.lists(st.integers(-99, 99), min_size=1, max_size=20))
def test_kernels_view_what_was_packed(values):
    size = scratch_bytes(Scratch, len(values))
    for run in (summarise, compiled(summarise)):
        buffer = np.zeros(size, np.uint8)
        assert run(sample_file(values), buffer) == (7, 3, (True, False), size)
        assert carve(buffer, 0, Scratch, len(values)).sums.tolist() == [2 * v for v in values]


def test_unpacking_gives_the_tree_back_with_shared_parts_shared():
    model = sample_file()
    sample = unpack(model)
    assert read_strings(sample.names) == ["cat", "águila", ""]
    assert sample.others[0] is sample.names and sample.others[1] is None
    assert pack(sample).tobytes() == model.tobytes()


def naive_checksum(data):
    def absorb(state, word):
        mixed = (state ^ word) * 0x9E3779B97F4A7C15 % 2**64
        return mixed ^ mixed >> 32

    lanes = [0x9E3779B97F4A7C15] * 4
    for i, start in enumerate(range(32, len(data), 8)):
        lanes[i % 4] = absorb(lanes[i % 4], int.from_bytes(data[start : start + 8], "little"))
    digest = 0x9E3779B97F4A7C15
    for lane in lanes:
        digest = absorb(digest, lane)
    return digest


@given(st.binary(min_size=192, max_size=192))
def test_checksum_follows_the_specification(data):
    assert int(checksum(np.frombuffer(data, np.uint8).copy())) % 2**64 == naive_checksum(data)


def test_every_changed_byte_and_every_truncation_is_noticed():
    model = sample_file()
    check = compiled(check_frame)
    assert check(model) == status.OK
    for i in range(len(model)):
        altered = model.copy()
        altered[i] ^= 0x10
        assert check(altered) != status.OK
        assert check(model[:i]) in (status.NOT_A_MODEL, status.MODEL_TRUNCATED)


@pytest.mark.parametrize("version, code", [(0, status.MODEL_TOO_OLD), (3, status.MODEL_TOO_NEW)])
def test_too_old_and_too_new_are_told_apart(version, code):
    model = sample_file()
    model.view(np.int64)[1] = version
    assert compiled(check_frame)(model) == code


@part("grow")
class Grown(NamedTuple):
    count: int
    limit: float = 2.5
    names: Link = None
    values: F32 = ()


@kernel
def grown_fields(model):
    grown = open_part(model, root_index(model), Grown)
    return grown.count, grown.limit, grown.names, len(grown.values)


@pytest.mark.parametrize(
    "grown, n_stored, expected",
    [
        (Grown(7), 1, (7, 2.5, -1, 0)),
        (Grown(7, 1.0), 2, (7, 1.0, -1, 0)),
        (Grown(7, names=make_strings("ab")), 3, (7, 2.5, 0, 0)),
        (Grown(7, values=[1, 2]), 4, (7, 2.5, -1, 2)),
    ],
)
def test_unused_last_fields_are_left_out_and_read_as_their_defaults(grown, n_stored, expected):
    model = pack(grown)
    assert model.view(np.int64)[HEADER_WORDS + 2 * root_index(model)] >> 32 == n_stored
    assert grown_fields(model) == compiled(grown_fields)(model) == expected
