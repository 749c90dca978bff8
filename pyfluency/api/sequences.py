"""The cleaned sequences and the similarity matrices behind networks and foraging models."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..cohort.sequences import given_model, read_sequences
from ..core.errors import InputError
from ..core.keywords import choose, names_in, typed
from ..core.network_options import SequenceOptions
from ..core.notices import Notice, counted, listed, tell
from ..core.options import Names, ScoringOptions
from ..scoring import similarities as known
from ..scoring.model import Model, model_file
from ..scoring.sequences import read_words

if TYPE_CHECKING:
    import pandas as pd

MAX_WORDS = 10_000


def sequences(data: Any, task: str | None = None, **keywords: Any) -> "pd.DataFrame":
    """The lists as networks and foraging models see them: a row for each word that is kept.

    A list with no such word keeps one row, with its cautions. The keywords are `SequenceOptions`,
    `ReadOptions` and `ScoringOptions`.
    """
    (options,) = typed(sequences, keywords | {"task": task}, SequenceOptions)
    options.refuse_scoring("clusters", "vectors", "properties")
    found, _, notices = read_sequences(data, options, "keep")
    tell(notices)
    return found.table().to_pandas()


def similarities(
    words: Names = None,
    task: str | None = None,
    kind: str = "semantic",
    model: Any = None,
    **keywords: Any,
) -> "pd.DataFrame":
    """A square table of how alike words are, NaN where that is not known.

    Args:
        words: Read as responses are, and labelled as given. By default, all members of the task.
        task: By default animals, or the only one of the model.
        kind: "semantic" (cosine), "phonological", "path" or "relatedness".
        model: A scorer or its file, in place of the keywords.
        keywords: `ScoringOptions`.
    """
    import pandas as pd

    (scoring,), notices = typed(similarities, keywords, ScoringOptions), list[Notice]()
    options = SequenceOptions(scoring=scoring, model=model)
    options.refuse_scoring("clusters", "properties", "time_limit")
    matrix = known.KINDS[choose("kind of similarity", kind, tuple(known.KINDS))]
    if model is None:
        model = Model(model_file(task or "animals", scoring, notices))
    engine = (model := given_model(model)).engine(task)
    if words is None:
        entries = known.members(engine)
        labels = engine.labels.words.take(entries).to_pylist()
    else:
        labels = names_in(words) if isinstance(words, str) else [*map(str, words)]
        if len(labels) > MAX_WORDS:
            raise InputError(f"There are {len(labels):,} words. Give up to {MAX_WORDS:,}.")
        entries = known.entries_of(engine, read_words(model, task, labels))
    if unknown := [label for label, entry in zip(labels, entries) if entry < 0]:
        text = f"The lexicon lacks {counted(len(unknown), 'word')}: {listed(unknown)}."
        notices.append(Notice("not_in_lexicon", text))
    tell(notices)
    return pd.DataFrame(
        matrix(engine.part, entries, entries), pd.Index(labels, name="word"), labels
    )


def flagged(cautions: Iterable[str | None], meanings: dict[str, str], noun: str) -> list[Notice]:
    """How many rows of a result have each of these cautions."""
    tally = Counter(code for codes in cautions if codes for code in codes.split(";"))
    return [
        Notice(code, f"Flagged {counted(tally[code], noun)} as {code}: {words}.")
        for code, words in meanings.items()
        if tally[code]
    ]
