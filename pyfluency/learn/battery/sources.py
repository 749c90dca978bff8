"""Named data sources: which features are cognitive tests, which are MRI, and so on."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

import numpy as np

from pyfluency_kernels.arrays import I64

from ...core.errors import InputError
from ...core.notices import listed

Sources: TypeAlias = Mapping[str, Any] | Sequence[str] | str | None
REST = "other"


def _parse(sources: Sources) -> dict[str, list[Any]]:
    if isinstance(sources, Mapping):
        return {name: [v] if isinstance(v, str) else list(v) for name, v in sources.items()}
    parsed: dict[str, list[Any]] = {}
    for text in [sources] if isinstance(sources, str) else sources or ():
        name, _, columns = text.partition("=")
        if not name.strip() or not columns.strip():
            raise InputError(f'The source "{text}" is not NAME=COLUMNS. Write it as mri=eTIV,nWBV.')
        parsed.setdefault(name.strip(), []).extend(c.strip() for c in columns.split(","))
    return parsed


def _matches(column: Any, features: Sequence[str]) -> list[int]:
    """A categorical column's features are named COLUMN=LEVEL, and go where the column goes."""
    if not isinstance(column, str):
        return [int(column)] if 0 <= column < len(features) else []
    return [
        i
        for i, feature in enumerate(features)
        if column in (feature, feature.partition("=")[0]) or fnmatchcase(feature, column)
    ]


def resolve_sources(sources: Sources, features: Sequence[str]) -> dict[str, I64]:
    """Each source's feature numbers. Features that no source names form the source `other`.

    `sources` maps names to columns (numbers, names, or patterns with *), or lists NAME=A,B texts.
    """
    owners: dict[int, str] = {}
    for name, columns in _parse(sources).items():
        for column in columns:
            if not (matches := _matches(column, features)):
                raise InputError(
                    f'The source "{name}" names "{column}", which matches no feature. '
                    f"Use some of: {listed(features)}."
                )
            for i in matches:
                if owners.setdefault(i, name) != name:
                    raise InputError(
                        f'"{features[i]}" is in the sources "{owners[i]}" and "{name}". '
                        "Name it in one."
                    )
    owner = np.array([owners.get(i, REST if owners else "all") for i in range(len(features))])
    return {name: np.flatnonzero(owner == name) for name in dict.fromkeys(owner.tolist())}
