"""The one check of a model file that every host runs. After it, no kernel can leave the file."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from . import status
from .arrays import U8
from .change import Change, valid_change
from .container import check_frame, root_index
from .forest import Forest, valid_forest
from .growth import check_kinds
from .jit import entry, kernel
from .lexicon import Dictionary, Lexicon, Masks, valid_lexicon
from .measures.sounds import Sounds, valid_sounds
from .measures.switching import Categories
from .model import Root, Task
from .norms import Norms, valid_norms
from .parts import TAGS, defaults, fields, is_part, open_part
from .predict.battery import Battery, classifier_inputs, valid_battery
from .predict.parts import Features, Linear, Member, Predictor
from .predict.validate import valid_features, valid_linear, valid_member, valid_predictor
from .projection import Projection, valid_projection
from .similarity import Properties, Similarity, valid_similarity
from .strings import Strings, count_strings, valid_strings
from .text.clues import MAX_LANGUAGES, Clues
from .text.spelling import Spellings, valid_spellings
from .text.tagger import Tagger, valid_tagger
from .text.tokens import Folding, valid_folding
from .totals import Totals, valid_totals


@kernel
def valid_task(model: U8, task: Task) -> bool:
    if not (
        is_part(model, task.folding, Folding)
        and is_part(model, task.lexicon, Lexicon)
        and is_part(model, task.dictionary, Dictionary)
        and is_part(model, task.spellings, Spellings)
        and is_part(model, task.similarity, Similarity)
        and is_part(model, task.sounds, Sounds)
        and (task.norms == -1 or is_part(model, task.norms, Norms))
        and (task.clues == -1 or is_part(model, task.clues, Clues))
        and (task.tagger == -1 or is_part(model, task.tagger, Tagger))
        and (task.categories == -1 or is_part(model, task.categories, Categories))
        and (task.meaning == -1 or is_part(model, task.meaning, Similarity))
        and (task.masks == -1 or is_part(model, task.masks, Masks))
        and (task.change == -1 or is_part(model, task.change, Change))
        and (task.totals == -1 or is_part(model, task.totals, Totals))
        and is_part(model, task.properties, Properties)
        and is_part(model, task.projection, Projection)
    ):
        return False
    n_entries = len(open_part(model, task.lexicon, Lexicon).same_as)
    properties = open_part(model, task.properties, Properties)
    n_properties = count_strings(model, properties.names)
    n_components = open_part(model, task.projection, Projection).n_components
    return (
        count_strings(model, task.name) == 1
        and task.n_measures > 0
        and 0 <= task.n_languages <= max(0, count_strings(model, task.languages)) <= MAX_LANGUAGES
        and (task.languages == -1 or is_part(model, task.languages, Strings))
        and count_strings(model, task.score_names) == task.n_measures + n_properties + n_components
        and open_part(model, task.spellings, Spellings).n_entries == n_entries
        and (task.masks == -1 or len(open_part(model, task.masks, Masks).bits) == n_entries)
        and len(properties.values) == n_properties * n_entries
    )


@kernel
def valid_root(model: U8, root: Root) -> bool:
    widest = 0
    for link in root.tasks:
        if not is_part(model, link, Task):
            return False
        widest = max(widest, count_strings(model, open_part(model, link, Task).score_names))
    if not is_part(model, root.predictor, Predictor):
        return root.predictor == -1
    predictor = open_part(model, root.predictor, Predictor)
    return predictor.n_tasks == len(root.tasks) and predictor.n_scores == widest


@kernel
def valid_classifier(model: U8, i: int) -> bool:
    return classifier_inputs(model, i) > 0


def _or_else(others: Callable[[U8, int], bool], check: tuple[type, Any]) -> Any:
    kind, valid = check

    @kernel
    def valid_part(model: U8, i: int) -> bool:
        return (
            valid(model, open_part(model, i, kind)) if is_part(model, i, kind) else others(model, i)
        )

    return valid_part


CHECKS = {
    Strings: valid_strings,
    Folding: valid_folding,
    Lexicon: valid_lexicon,
    Dictionary: kernel(lambda model, dictionary: True),
    Clues: kernel(lambda model, clues: len(clues.marks) == len(clues.fingerprints)),
    Tagger: valid_tagger,
    Spellings: valid_spellings,
    Similarity: valid_similarity,
    Sounds: valid_sounds,
    Norms: valid_norms,
    Change: valid_change,
    Totals: valid_totals,
    Masks: kernel(lambda model, masks: True),
    Categories: kernel(lambda model, categories: True),
    Properties: kernel(lambda model, properties: count_strings(model, properties.names) >= 0),
    Projection: valid_projection,
    Task: valid_task,
    Forest: valid_forest,
    Linear: valid_linear,
    Features: valid_features,
    Member: valid_member,
    Predictor: valid_predictor,
    Battery: valid_battery,
    Root: valid_root,
}
valid_part = reduce(_or_else, CHECKS.items(), valid_classifier)
SHAPES = tuple((tag, len(fields(k)) - len(defaults(k)), len(fields(k))) for k, tag in TAGS.items())


@entry
def validate(model: U8) -> int:
    """OK, or what is wrong with the file. `model` must be aligned to eight bytes."""
    code = check_frame(model) or check_kinds(model, SHAPES)
    if code != status.OK:
        return code
    for i in range(root_index(model) + 1):
        if not valid_part(model, i) or is_part(model, i, Root) != (i == root_index(model)):
            return status.MODEL_MALFORMED
    return status.OK
