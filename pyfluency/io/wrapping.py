"""Line breaks that only wrap a long line, and part no responses."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import matches
from .request import Request, Tasks
from .texts import lists_of_texts

_BREAK = re.compile(r"(\w+)[ \t]*\r?\n[ \t]*(?=([a-z]\w*))")


def unwrapped(texts: pa.Array, request: Request, found: Tasks = ()) -> pa.Array:
    """Mend the breaks in long lines that fall within a bracket, a name or talk."""
    if matches(texts, "\xa0").any():
        texts = pc.replace_substring(texts, "\xa0", " ")
    wrapped = matches(texts, r"(?s)([,;.] \pL.*|(\pL+ ){3}\pL*)\pL[ \t]*\r?\n\s*[a-z]")
    if not wrapped.any():
        return texts
    originals = texts.filter(wrapped).to_pylist()
    pairs = [*{pair for text in originals for pair in _BREAK.findall(text)}]
    said = lists_of_texts(pa.array([t for a, b in pairs for t in (a, f"{a} {b}")], pa.string()))
    ends, names = np.zeros((2, len(pairs)), bool)
    for task in request.built_in(found):
        correct, _, responses = request.count(said, task)
        ends |= correct[::2] > 0
        names |= (correct[1::2] == 1) & (responses[1::2] == 1)
    kinds = dict(zip(pairs, zip(ends, names)))

    def mended(found: re.Match[str]) -> str:
        end, name = kinds[found[1], found[2]]
        before = found.string[: found.start()]
        noted = re.search(r"[(\[][^)\]]*$", before)
        talk = re.search(r"\w +$", before)
        return f"{found[1]} " if noted or (not end and (name or talk)) else found[0]

    mends = pa.array([_BREAK.sub(mended, text) for text in originals], texts.type)
    return pc.replace_with_mask(texts, wrapped, mends)
