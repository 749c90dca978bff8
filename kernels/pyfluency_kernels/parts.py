"""The model file as a tree of parts, and how kernels view a part in place.

A part is a named tuple. Each field is one section of the file: an array, a number or a link to
other parts. In Python a link holds the linked part itself (or None); in a kernel it holds that
part's index (or -1), to be given to `open_part`. docs/model-format.md specifies the bytes.

A part grows by fields at its end, each with a default: a number, None for a link, or NO_ITEMS
for an array. A file that lacks such a field gives the default.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from .arrays import F32, F64, I16, I32, I64, U8, U16, U32, U64
from .internals.linking import OPTIONS

Link: TypeAlias = Annotated[Any, "link"]
Links: TypeAlias = Annotated[Any, "links"]
NO_ITEMS: Any = ()
Part = TypeVar("Part")

ALIGNMENT = 64

# The file opens with 64-bit words: these six, then a directory of two words for each part.
MAGIC_WORD, VERSION_WORD, SIZE_WORD, CHECKSUM_WORD, PARTS_WORD, SECTIONS_WORD = range(6)
HEADER_WORDS = 6
TAG_BITS = 0xFFFFFFFF  # of a part's first word. The rest is its number of sections.


class Field(NamedTuple):
    dtype: Any
    scalar: bool


FIELDS: dict[Any, Field] = {
    U8: Field(np.uint8, False),
    U16: Field(np.uint16, False),
    U32: Field(np.uint32, False),
    U64: Field(np.uint64, False),
    I16: Field(np.int16, False),
    I32: Field(np.int32, False),
    I64: Field(np.int64, False),
    F32: Field(np.float32, False),
    F64: Field(np.float64, False),
    Links: Field(np.int64, False),
    Link: Field(np.int64, True),
    int: Field(np.int64, True),
    float: Field(np.float64, True),
}
TAGS: dict[type, int] = {}
SHARED: set[type] = set()


def part(tag: str, shared: bool = False) -> Callable[[type[Part]], type[Part]]:
    """Declare a named tuple to be the kind of part that the four ASCII letters `tag` mark.

    Equal parts of a `shared` kind are stored once.
    """

    def register(kind: type[Part]) -> type[Part]:
        TAGS[kind] = int.from_bytes(tag.encode("ascii"), "little")
        if shared:
            SHARED.add(kind)
        return kind

    return register


@cache
def annotations(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def fields(kind: type) -> list[Field]:
    return [FIELDS[annotation] for annotation in annotations(kind).values()]


def defaults(kind: Any) -> dict[int, Any]:
    """What is read in place of each field that a file may lack, by the field's number."""
    given = kind._field_defaults.items()
    return {kind._fields.index(name): -1 if value is None else value for name, value in given}


def word_at(buffer: U8, index: int) -> int:
    """The `index`-th little-endian 64-bit word of `buffer`."""
    return int(buffer[8 * index : 8 * index + 8].view(np.int64)[0])


def is_part(model: U8, index: int, kind: type) -> bool:
    """Whether `index` is a part of this kind. Validators ask this of every link."""
    in_range = 0 <= index < word_at(model, PARTS_WORD)
    return in_range and word_at(model, HEADER_WORDS + 2 * index) & TAG_BITS == TAGS[kind]


def open_part(model: U8, index: int, kind: type[Part]) -> Part:
    """View a part in place. A number with no whole section reads as its default, or zero."""
    first = word_at(model, HEADER_WORDS + 2 * index + 1)
    table = HEADER_WORDS + 2 * (word_at(model, PARTS_WORD) + first)
    values = []
    for i, (dtype, scalar) in enumerate(fields(kind)):
        stored = i < word_at(model, HEADER_WORDS + 2 * index) >> 32
        start, size = (word_at(model, table + 2 * i + k) if stored else 0 for k in (0, 1))
        array = np.frombuffer(model, dtype, size // np.dtype(dtype).itemsize, start)
        absent = defaults(kind).get(i, 0)
        values.append(dtype([*array[:1], absent][0]).item() if scalar else array)
    return kind(*values)


def scratch_bytes(kind: type, length: int) -> int:
    """The bytes that `carve` takes for a named tuple of arrays, each `length` long."""
    return _row_bytes(kind) * ((length + 7) // 8 * 8)


def carve(buffer: U8, start: int, kind: type[Part], length: int) -> Part:
    """Lay a named tuple of arrays, each `length` long, over an 8-aligned `buffer[start:]`."""
    arrays = []
    for dtype, _ in fields(kind):
        arrays.append(np.frombuffer(buffer, dtype, length, start))
        start += np.dtype(dtype).itemsize * ((length + 7) // 8 * 8)
    return kind(*arrays)


def advance(arrays: Any, count: int) -> Any:
    """The same named tuple of arrays without the first `count` items of each."""
    return type(arrays)(*(array[count:] for array in arrays))


def _row_bytes(kind: type) -> int:
    return sum(np.dtype(dtype).itemsize for dtype, _ in fields(kind))


# What follows gives the functions above to compiled code. It emits the views directly, since a
# slice and a cast for each field would take Numba seconds to compile.


def _tuple_type(kind: type) -> Any:
    members = [
        numba.from_dtype(dtype) if scalar else types.Array(numba.from_dtype(dtype), 1, "C")
        for dtype, scalar in fields(kind)
    ]
    return types.BaseTuple.from_types(members, kind)


def emit_array(context: Any, builder: Any, array_type: Any, pointer: Any, length: Any) -> Any:
    """The IR of a one-dimensional array over memory that the caller owns."""
    array = context.make_array(array_type)(context, builder)
    itemsize = length.type(array_type.dtype.bitwidth // 8)
    context.populate_array(
        array,
        data=builder.bitcast(pointer, array.data.type),
        shape=[length],
        strides=[itemsize],
        itemsize=itemsize,
        meminfo=None,
    )
    return array._getvalue()


def _emit_data(context: Any, builder: Any, array_type: Any, array: Any) -> Any:
    return context.make_array(array_type)(context, builder, array).data


def _emit_word(builder: Any, data: Any, index: Any) -> Any:
    words = builder.bitcast(data, index.type.as_pointer())
    return builder.load(builder.gep(words, [index]), align=1)


@intrinsic
def _word_at(typing: Any, buffer: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _emit_word(builder, _emit_data(context, builder, buffer, args[0]), args[1])

    return types.int64(buffer, types.int64), emit


@intrinsic
def _open_part(typing: Any, model: Any, index: Any, kind: Any) -> Any:
    result = _tuple_type(kind.instance_class)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        data, number = _emit_data(context, builder, model, args[0]), args[1].type

        def directory(row: Any, column: int) -> Any:
            at = builder.add(builder.add(row, row), number(HEADER_WORDS + column))
            return _emit_word(builder, data, at)

        first = builder.add(_emit_word(builder, data, number(PARTS_WORD)), directory(args[1], 1))
        values, optional = [], defaults(kind.instance_class)
        for i, member in enumerate(result):
            stored = ir.IntType(1)(1)
            if i in optional:
                count = builder.lshr(directory(args[1], 0), number(32))
                stored = builder.icmp_signed("<", number(i), count)
            row = builder.select(stored, builder.add(first, number(i)), number(0))
            start, size = (builder.select(stored, directory(row, k), number(0)) for k in (0, 1))
            if isinstance(member, types.Array):
                length = builder.udiv(size, number(member.dtype.bitwidth // 8))
                pointer = builder.gep(data, [start])
                values.append(emit_array(context, builder, member, pointer, length))
            else:
                whole = builder.icmp_signed(">=", size, number(8))
                at = builder.gep(data, [builder.select(whole, start, number(0))])
                absent = context.get_constant(member, optional.get(i, 0))
                found = builder.bitcast(_emit_word(builder, at, number(0)), absent.type)
                values.append(builder.select(whole, found, absent))
        return context.make_tuple(builder, result, values)

    return result(model, types.int64, kind), emit


@intrinsic
def _carve(typing: Any, buffer: Any, start: Any, kind: Any, length: Any) -> Any:
    result = _tuple_type(kind.instance_class)

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        data, at, count = _emit_data(context, builder, buffer, args[0]), args[1], args[3]
        padded = builder.and_(builder.add(count, count.type(7)), count.type(-8))
        arrays = []
        for member in result:
            arrays.append(emit_array(context, builder, member, builder.gep(data, [at]), count))
            at = builder.add(at, builder.mul(padded, count.type(member.dtype.bitwidth // 8)))
        return context.make_tuple(builder, result, arrays)

    return result(buffer, types.int64, kind, types.int64), emit


_compiled = {"jit_options": {"forceinline": True, **OPTIONS}, "strict": False}
overload(word_at, **_compiled)(lambda buffer, index: lambda buffer, index: _word_at(buffer, index))


@overload(open_part, **_compiled)
def _compile_open_part(model: Any, index: Any, kind: Any) -> Any:
    return lambda model, index, kind: _open_part(model, index, kind)


@overload(carve, **_compiled)
def _compile_carve(buffer: Any, start: Any, kind: Any, length: Any) -> Any:
    return lambda buffer, start, kind, length: _carve(buffer, start, kind, length)


@overload(scratch_bytes, **_compiled)
def _compile_scratch_bytes(kind: Any, length: Any) -> Any:
    row = _row_bytes(kind.instance_class)
    return lambda kind, length: row * ((length + 7) // 8 * 8)


@overload(is_part, **_compiled)
def _compile_is_part(model: Any, index: Any, kind: Any) -> Any:
    expected = TAGS[kind.instance_class]
    return lambda model, index, kind: (
        0 <= index < _word_at(model, PARTS_WORD)
        and _word_at(model, HEADER_WORDS + 2 * index) & TAG_BITS == expected
    )


@intrinsic
def _advance(typing: Any, arrays: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        views = []
        for i, member in enumerate(arrays):
            array = context.make_array(member)(context, builder, builder.extract_value(args[0], i))
            pointer, length = builder.gep(array.data, [args[1]]), builder.sub(array.nitems, args[1])
            views.append(emit_array(context, builder, member, pointer, length))
        return context.make_tuple(builder, arrays, views)

    return arrays(arrays, types.int64), emit


overload(advance, **_compiled)(lambda arrays, count: lambda arrays, count: _advance(arrays, count))
