"""How a kernel becomes a function that c/pyfluency.c can call: on pointers and lengths."""

from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, get_type_hints

from numba import types
from numba.extending import intrinsic

from pyfluency_kernels.arrays import U8
from pyfluency_kernels.container import root_index
from pyfluency_kernels.jit import kernel
from pyfluency_kernels.model import Root
from pyfluency_kernels.parts import emit_array, open_part

Bytes: TypeAlias = Annotated[Any, types.CPointer(types.uint8)]
Ints: TypeAlias = Annotated[Any, types.CPointer(types.int32)]
Longs: TypeAlias = Annotated[Any, types.CPointer(types.int64)]
Doubles: TypeAlias = Annotated[Any, types.CPointer(types.float64)]

EXPORTS: dict[Callable[..., Any], Any] = {}


def export(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile `function` into the library, with the C signature that its annotations give."""
    numbers = {int: types.int64, float: types.float64}
    hints = get_type_hints(function, include_extras=True).values()
    *arguments, result = (numbers.get(hint) or hint.__metadata__[0] for hint in hints)
    EXPORTS[function] = result(*arguments)
    return function


@intrinsic
def array_at(typing: Any, pointer: Any, length: Any) -> Any:
    result = types.Array(pointer.dtype, 1, "C")

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return emit_array(context, builder, result, *args)

    return result(pointer, types.int64), emit


@kernel
def open_root(model: U8) -> Root:
    return open_part(model, root_index(model), Root)
