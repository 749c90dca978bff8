"""The files of SPSS, Stata, SAS and R."""

import re
import warnings
from dataclasses import replace
from pathlib import Path

from .frames import frame_sheet
from .request import Request
from .sheet import Sheet
from .text import kind_of, opening
from .workbooks import wanted_sheets

_ABSENT = re.compile(r"(?i)(no (response|answer)|not applicable)$")
_READERS = {".zsav": "sav", ".xpt": "xport"}


def dataset(path: Path, request: Request) -> list[Sheet]:
    """A variable reads as its labels, unless it has more values without one."""
    import pyreadstat

    with opening(path, "a statistics package's data"):
        path.stat()
        read = getattr(pyreadstat, f"read_{_READERS.get(kind_of(path), kind_of(path)[1:])}")
        frame, about = read(str(path))
    for name, labels in about.variable_value_labels.items():
        if len(set(frame[name].dropna()) - {*labels, ""}) < len(labels):
            shown = {code: None if _ABSENT.match(text) else text for code, text in labels.items()}
            frame[name] = frame[name].astype(object).replace(shown)
    return [replace(frame_sheet(frame), source=str(path), title=path.stem)]


def r_data(path: Path, request: Request) -> list[Sheet]:
    """Each data frame is a sheet."""
    import pandas as pd
    import rdata

    with opening(path, "R data"), warnings.catch_warnings(action="ignore"):
        found = (rdata.read_rds if kind_of(path) == ".rds" else rdata.read_rda)(path)
    objects = found if isinstance(found, dict) else {path.stem: found}
    frames = {str(name): each for name, each in objects.items() if isinstance(each, pd.DataFrame)}
    return [
        replace(frame_sheet(frames[name]), source=source, title=title, tab=name)
        for name, source, title in wanted_sheets(path, list(frames), request)
    ]
