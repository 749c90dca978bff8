"""Small pickles of a model, for sending to workers that run the same installation."""

import zlib

import numpy as np

from pyfluency_kernels.arrays import U8
from pyfluency_kernels.container import pack, unpack
from pyfluency_kernels.licences import notices
from pyfluency_kernels.model import Root, Task
from pyfluency_kernels.strings import read_strings

from ..core.errors import InputError
from ..core.model_file import read_card
from ..core.options import FILES, ScoringOptions
from ..lexicon.language import languages_in
from ..lexicon.tasks import load_task

OWN_NOTICES = np.zeros(1, np.uint8)  # stands for those of this installation
BULKY = (
    "folding",
    "dictionary",
    "lexicon",
    "spellings",
    "similarity",
    "properties",
    "clues",
    "tagger",
    "meaning",
    "masks",
)


def _built_in(task: Task, root: Root) -> Task | None:
    options = {k: v for k, v in read_card(root).get("scoring", {}).items() if k not in FILES}
    if options.get("language") and not languages_in(options["language"], folders=False):
        return None
    try:
        return load_task(read_strings(task.name)[0], ScoringOptions(**options).checked(), [])
    except InputError:
        return None


def shrunk(root: Root) -> bytes:
    """The file with a task's name in place of each part that a worker has in its built-in task."""
    tasks = []
    for task in root.tasks:
        own = _built_in(task, root)
        parts = {f: (getattr(task, f), getattr(own, f)) for f in (BULKY if own else ())}
        same = [f for f, (a, b) in parts.items() if a and b and np.array_equal(pack(a), pack(b))]
        tasks.append(task._replace(**dict.fromkeys(same, task.name)))
    credits = OWN_NOTICES if root.notices.tobytes() == notices().encode() else root.notices
    return zlib.compress(pack(root._replace(tasks=tasks, notices=credits)).data)


def restored(rest: bytes) -> U8:
    root, tasks = unpack(np.frombuffer(zlib.decompress(rest), np.uint8)), []
    for task in root.tasks:
        own = _built_in(task, root)
        tasks.append(
            task._replace(**{f: getattr(own, f) for f in BULKY if getattr(task, f) is task.name})
        )
    if np.array_equal(root.notices, OWN_NOTICES):
        root = root._replace(notices=np.frombuffer(notices().encode(), np.uint8))
    return pack(root._replace(tasks=tasks))
