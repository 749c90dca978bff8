"""Training the tagger of talk: python -m pyfluency.lexicon.derive.tagger"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numba
import numpy as np
import typer
from scipy import sparse
from sklearn.neural_network import MLPClassifier

from pyfluency_kernels.arrays import I32, I64, U8, as_int
from pyfluency_kernels.container import pack, root_index
from pyfluency_kernels.jit import ENTRY_OPTIONS
from pyfluency_kernels.model import Root, Task
from pyfluency_kernels.parts import open_part
from pyfluency_kernels.text import tagger as net
from pyfluency_kernels.text.reading import Batch, read_names
from pyfluency_kernels.text.scratch import READING_BYTES, open_reading, open_vocabulary
from pyfluency_kernels.text.tagger import N_SHAPES, N_UNITS, REACH, WINDOW, Tagger
from pyfluency_kernels.text.talk import CLAUSES, is_filler, line_up
from pyfluency_kernels.text.tokens import Folding, tokenise

from ...core.model_file import make_root
from ...core.options import ScoringOptions
from ..builtin import category_draft
from ..compiler import compile_task
from ..draft import Draft
from ..folding import fold
from ..keys import key_table
from ..language import source_language
from ..letters import letter_draft
from ..talk import TRAINED, source_words
from .classes import word_classes
from .transcripts import CLOSE, OPEN, Speaker, read_talk, read_whole
from .wordnet import WordNet

# Thousands of transcripts
TASKS = {
    "animals": 24, "vegetables": 5, "supermarket": 9, "foods": 2, "fruits": 2, "clothing": 3,
    "tools": 3, "vehicles": 2, "verbs": 4, "letter_f": 8, "letter_a": 11, "letter_s": 10,
    **{f"letter_{letter}": 1.5 for letter in "bcdhilmnoprtw"},
}  # fmt: skip
# The uses in the lines of talk that give a word a class of its own. A noun needs more, lest one
# that is often talked of be taken for talk when it is an intrusion.
FEWEST_USES, FEWEST_OF_A_NOUN, FEWEST_OF_A_THING = 5, 20, 120
CUES = ("animals", "vegetables", "pets", "farm", "zoo", "head", "tongue", "brain", "honey")
EPOCHS, DECAY = 6, 0.965
RETOLD = 0.3  # the share of the transcripts that follow a whole one
# Among WordNet's examples
SENTENCE = r"(?i)(i|we|s?he|they|my|you|it|the|this|there) [a-z' ,]{20,}"


class Classes(NamedTuple):
    """Each word's class and marks, and for each class its part of speech and uses in talk."""

    words: dict[str, int]
    general: I64
    uses: I64


@numba.njit(**ENTRY_OPTIONS)
def write_line(model: U8, batch: Batch, scratch: U8, line: I32) -> int:
    """The network's line for a transcript: shape, class, and a judged name's first byte or -1."""
    task = open_part(model, open_part(model, root_index(model), Root).tasks[0], Task)
    vocabulary, reading = open_vocabulary(model, task, True), open_reading(scratch)
    folding = open_part(model, task.folding, Folding)
    n = tokenise(folding, batch.text, batch.string_starts, True, reading.tokens, reading.folded)
    n_names, speech = read_names(vocabulary, folding, batch, as_int(0), reading, n)
    end = (
        line_up(vocabulary, reading, n_names, as_int(CLAUSES)) + REACH
        if speech and n_names > 0
        else 0
    )
    for i in range(end):
        k = reading.line.name[i]
        judged = k >= 0 and not is_filler(reading.names.meaning[k])
        line[i, 0], line[i, 1] = reading.line.shape[i], reading.line.word[i]
        line[i, 2] = reading.tokens.start[reading.names.first[k]] if judged else -1
    return end


def find_classes(talk: list[str], known: dict[str, tuple[str, int]]) -> Classes:
    text = re.sub(r"\{[^}]+\}\S*", " ", " ".join(talk))
    uses = Counter(map(fold, re.findall(r"[\w'’]+", text)))
    known = {word: ("other", 0) for word, n in uses.most_common() if n >= FEWEST_USES} | known
    known |= dict.fromkeys("bcdefghjklmnopqrstuvwxyz", ("letter", 0))
    parts = ["rare", *sorted({name for name, _ in known.values()})]
    rows, words = [(i, 0) for i in range(len(parts))], {}
    for word, (name, marks) in known.items():
        fewest = FEWEST_OF_A_NOUN if name.startswith("n ") else FEWEST_USES
        fewest = FEWEST_OF_A_THING if name.endswith("thing") else fewest
        own = uses[word] >= fewest or word in CUES
        words[word] = marks | (len(rows) if own else parts.index(name))
        if own:
            rows.append((parts.index(name), uses[word]))
    return Classes(words, *np.array(rows).T)


def examples(draft: Draft, blank: Tagger, transcripts: Iterable[str]) -> list[Any]:
    """The windows of shapes and of classes around each judged name, and whether it is talk."""
    model = pack(make_root([compile_task("", draft, ScoringOptions().checked(), (), blank)], {}))
    scratch, line, rows = np.empty(READING_BYTES, np.uint8), np.empty((4000, 3), np.int32), []
    one, running = np.arange(2, dtype=np.int32), np.ones(1, np.uint8)
    for transcript in transcripts:
        marked = np.frombuffer(transcript.encode(), np.uint8)
        marks = (marked == ord(OPEN)).astype(int) - (marked == ord(CLOSE))
        text, offered = marked[marks == 0], marks.cumsum()[marks == 0]
        batch = Batch(
            text, one * len(text), one, np.empty(0), running, running[:0], one[:0], 0.0, 0, False
        )
        judged = np.flatnonzero(line[: write_line(model, batch, scratch, line), 2] >= 0)
        windows = line[judged[:, None] + np.arange(-REACH, REACH + 1)].astype(np.int16)
        rows.append((windows[..., 0], windows[..., 1], offered[line[judged, 2]] == 0))
    return joined(rows)


def joined(parts: Iterable[Iterable[Any]]) -> list[Any]:
    return [np.concatenate(each) for each in zip(*parts)]


def draft_of(task: str) -> Draft:
    own = (source_language(),)
    return letter_draft(task[-1], own) if task.startswith("letter_") else category_draft(task, own)


def prepare(wordnet: Path) -> tuple[Classes, list[Any]]:
    """The words' classes, and the examples of all tasks."""
    database, talk, whole = WordNet(wordnet), read_talk(), read_whole()
    known = word_classes(database, wordnet)
    classes = find_classes(
        [*(line for lines in talk.values() for line in lines), *(text for _, text in whole)], known
    )
    quoted = (s for each in database.synsets.values() for s in re.findall('"([^"]+)"', each.gloss))
    talk["sentence"] = [s + "." for s in quoted if re.fullmatch(SENTENCE, s)]
    everyday = [word for word in known if word.isalpha()][200:9000]
    things = [word for word in everyday if known[word][0].endswith("thing")]
    things += things[:300] + everyday[::20] + [w for w in everyday if known[w][0][:2] == "n "][:400]
    things += [e.word for task in ("animals", "foods") for e in draft_of(task).entries[:150]]
    weights = np.zeros((N_SHAPES + len(classes.general), WINDOW, N_UNITS), np.uint8)
    units, parts = np.zeros(2 * N_UNITS + 1, np.int32), []
    blank = Tagger(*key_table(source_words(classes.words)), weights.reshape(-1), units)
    for task, thousands in TASKS.items():
        draft = draft_of(task)
        members = [e.word for e in draft.entries if not {"proper", "number"} & set(e.marks)]
        names = [e.word.title() for e in draft.entries if {"proper", "number"} & set(e.marks)]
        speaker = Speaker(talk, task, members[:4000], things + names[:100] * 20, Random(task))
        count = int(1000 * thousands)
        odds = [
            1 + 5 * (own == task) + 5 * (own[:-1] == task[:-1] or "letter" not in own + task)
            for own, _ in whole
        ]
        told = speaker.random.choices(whole, odds, k=int(RETOLD * count))
        said = [speaker.transcript() for _ in range(count - len(told))]
        said += [speaker.retold(*each) for each in told]
        parts.append(examples(draft, blank, said))
    return classes, joined(parts)


class Features:
    """A row of weights is the sum of a few features' weights, so that like rows learn together."""

    def __init__(self, classes: Classes) -> None:
        shapes, general = np.arange(N_SHAPES), classes.general
        before = shapes // net.N_KINDS % net.N_BREAKS
        kinds = shapes - before * net.N_KINDS
        self.of_shapes = np.column_stack([shapes, N_SHAPES + kinds, 2 * N_SHAPES + before])
        self.of_classes = 3 * N_SHAPES + np.column_stack([range(len(general)), general])
        self.width = 3 * N_SHAPES + len(general)

    def matrix(self, shapes: Any, words: Any) -> sparse.csr_array:
        columns = np.dstack([self.of_shapes[shapes], self.of_classes[words]])
        columns = (columns + self.width * np.arange(WINDOW)[:, None]).reshape(len(shapes), -1)
        starts = np.arange(len(shapes) + 1) * columns.shape[1]
        ones = np.ones(columns.size, np.float32)
        return sparse.csr_array((ones, columns.ravel(), starts), (len(shapes), self.width * WINDOW))

    def rows(self, weights: Any) -> Any:
        weights = weights.reshape(WINDOW, self.width, N_UNITS).swapaxes(0, 1)
        return np.concatenate([weights[self.of_shapes].sum(1), weights[self.of_classes].sum(1)])


def fit(shapes: Any, words: Any, talk: Any, classes: Classes) -> list[Any]:
    """The weights of the rows and of the output, then their biases: the means of the last epoch.

    The rarer a word is in the talk, the more often it is seen only by its part of speech.
    """
    features, random = Features(classes), np.random.default_rng(0)
    network = MLPClassifier([N_UNITS], learning_rate_init=4e-3, batch_size=1024, random_state=0)
    hidden = np.maximum(0.03, 5 / (5 + classes.uses))
    for _ in range(EPOCHS):
        steps = []
        for rows in np.array_split(random.permutation(len(talk)), len(talk) // 50_000):
            own = words[rows]
            own = np.where(random.random(own.shape) < hidden[own], classes.general[own], own)
            network.partial_fit(features.matrix(shapes[rows], own), talk[rows], classes=[0, 1])
            steps.append([each.copy() for each in (*network.coefs_, *network.intercepts_)])
            for weights in network.coefs_:
                weights *= DECAY
    first, *others = (np.mean(each, axis=0) for each in zip(*steps))
    return [features.rows(first), *others]


def in_integers(rows: Any, output: Any, biases: Any, bias: Any) -> tuple[U8, I32]:
    """A `Tagger`'s weights, which are 128 too high, and its units."""
    scales = 127 / np.abs(rows).max((0, 1)).clip(0.1)
    output = np.r_[output[:, 0] / scales, bias]
    units = np.r_[biases * scales - 2 * WINDOW * 128, output * 2**10 / np.abs(output[:-1]).max()]
    return np.rint(rows * scales + 128).astype(np.uint8), np.rint(units).astype(np.int32)


def main(wordnet: Path = Path("/usr/share/wordnet")) -> None:
    """Rebuild tagger.npz from the lines of talk."""
    classes, data = prepare(wordnet)
    weights, units = in_integers(*fit(data[0], data[1], data[2], classes))
    words = np.frombuffer(" ".join(classes.words).encode(), np.uint8)
    marks = np.array([*classes.words.values()], np.uint32)
    np.savez_compressed(
        source_language().folder / TRAINED, words=words, classes=marks, weights=weights, units=units
    )


if __name__ == "__main__":
    typer.run(main)
