"""generated.h: what c/pyfluency.c needs to know of the kernels, written from their source."""

import json
from collections.abc import Iterable
from typing import Any

from numba import types

from pyfluency_kernels import __version__, status
from pyfluency_kernels.cautions import BAD_COVARIATE, CAUTIONS, NOT_VALID
from pyfluency_kernels.container import FORMAT_VERSION, pack
from pyfluency_kernels.declarations import GROUPS, MEASURES, N_CORRECT
from pyfluency_kernels.predict.labels import case_folding
from pyfluency_kernels.predict.visit import DECISIONS
from pyfluency_kernels.words import REASONS, STATUSES

from .bitcode import SYMBOL
from .exporting import EXPORTS

# Numba returns a result through a pointer, and an exception through another. Only a build with
# bounds checks can raise one.
WRAPPER = """int32_t {symbol}({result} *, void **, {parameters});
static inline {result} {name}({parameters}) {{
    {result} result;
    void *exception;
    if ({symbol}(&result, &exception, {arguments}) && CHECKED) __builtin_trap();
    return result;
}}"""


def _c_type(kind: Any) -> str:
    if str(kind).endswith("*"):
        return "const void *"
    return "double" if kind == types.float64 else f"{kind}_t"


def _array(kind: str, name: str, values: Iterable[Any]) -> str:
    items = ", ".join("0" if value is None else json.dumps(value) for value in values)
    return f"static const {kind} {name}[] = {{{items}}};"


def generated_header(checked: bool) -> str:
    constants = {
        "CHECKED": int(checked),
        "BAD_COVARIATE": BAD_COVARIATE,
        "N_CORRECT": N_CORRECT,
        "NOT_VALID": NOT_VALID,
        "VERSION": __version__,
        "FORMAT_VERSION": FORMAT_VERSION,
        "EVERY_GROUP": sum(GROUPS.values()),
        "MAX_STRINGS": 4 * status.MAX_RESPONSES,  # blanks and fillers take strings too
        "MAX_RESPONSE_BYTES": status.MAX_RESPONSE_BYTES,
        "MAX_LIST_BYTES": status.MAX_LIST_BYTES,
    }
    labels = [(m.name, m.label) for m in MEASURES if m.name != "unreadable"]
    labels += [(each.code, each.words) for each in CAUTIONS]
    messages = map(status.MESSAGES.get, range(max(status.MESSAGES) + 1))
    lines = [
        *(f"#define {name} {json.dumps(value)}" for name, value in constants.items()),
        _array("char *const", "MESSAGES", messages),
        _array("char *const", "STATUSES", STATUSES),
        _array("char *const", "REASONS", REASONS),
        _array("char *const", "DECISIONS", DECISIONS),
        _array("char *const", "CAUTIONS", (each.code for each in CAUTIONS)),
        _array("char *const", "LABELS", (text for pair in labels for text in pair)),
        _array("char *const", "GROUPS", GROUPS),
        _array("int64_t", "CASE_FOLDING", pack(case_folding()).view("<i8").tolist()),
    ]
    for function, signature in EXPORTS.items():
        parameters = {f"a{i}": _c_type(kind) for i, kind in enumerate(signature.args)}
        wrapper = WRAPPER.format(
            name=function.__name__,
            symbol=SYMBOL.format(function.__name__),
            result=_c_type(signature.return_type),
            parameters=", ".join(f"{kind} {name}" for name, kind in parameters.items()),
            arguments=", ".join(parameters),
        )
        lines.append(wrapper)
    return "\n".join(lines) + "\n"
