"""What a doubtful response may have been meant as."""

from typing import Any, NamedTuple

from ..arrays import I32, U8, as_int
from ..jit import entry, kernel
from ..lexicon import Lexicon, entry_of, sound_alike
from ..model import Task
from ..parts import carve, open_part
from ..words import SOUND_ALIKE, UNRECOGNIZED
from .scratch import STATES_AT, open_reading
from .spelling import LONGEST_SPELLING, Spellings, suggestion
from .tokens import Folding, tokenise


class Table(NamedTuple):
    bounds: I32
    rows: I32


@kernel
def is_doubtful(status: Any, reason: Any, entry: Any) -> Any:
    """Whether a word, or each of several, should have a suggestion."""
    return (status == UNRECOGNIZED) | (reason == SOUND_ALIKE) & (entry < 0)


@kernel
def suggest_entry(model: U8, link: int, response: U8, scratch: U8) -> int:
    """The entry of the task at `link` that sounds or is spelled most like `response`, or -1."""
    if len(response) > 4 * LONGEST_SPELLING:
        return -1
    task = open_part(model, link, Task)
    folded, tokens = open_reading(scratch)[:2]
    table = carve(scratch, STATES_AT, Table, 3 * (LONGEST_SPELLING + 1))
    table.bounds[0], table.bounds[1] = 0, len(response)
    folding = open_part(model, task.folding, Folding)
    n = tokenise(folding, response, table.bounds[:2], False, tokens, folded)
    alike = sound_alike(open_part(model, task.lexicon, Lexicon), tokens.key[0]) if n == 1 else 0
    if alike:
        return entry_of(alike)
    spellings = open_part(model, task.spellings, Spellings)
    return suggestion(spellings, folded[: as_int(tokens.bounds[n])], table.rows)


@entry
def suggest_entries(model: U8, link: int, text: U8, starts: I32, scratch: U8, out: I32) -> None:
    for i in range(len(out)):
        out[i] = suggest_entry(model, link, text[starts[i] : starts[i + 1]], scratch)
