"""The groups of measures beyond Clark's and Pakhomov's, and the scratch that they need."""

from .. import declarations as at
from ..arrays import F64, U8
from ..jit import kernel
from ..lexicon import Lexicon
from ..model import Task
from ..parts import carve, open_part, scratch_bytes
from ..similarity import MAX_DIMENSIONS, Similarity
from ..status import MAX_RESPONSES
from ..words import Correct, Words
from .counts import language_switches
from .graph import GraphScratch, speech_graph
from .neighbours import Sequence, Space, similarity_measures
from .repetitions import repetition_pattern
from .semantic import vector_relatedness
from .shuffling import clustering_over_chance
from .sounds import N_PHONEMES, Sounds, sequential_sound_similarity
from .switches import slope_difference
from .switching import Categories, switching_accuracy
from .timing import pauses, time_course

SEQUENCE_LENGTH = max(MAX_RESPONSES, MAX_DIMENSIONS)
# The groups run one after another, so they share the same bytes.
FURTHER_BYTES = max(
    scratch_bytes(Sequence, SEQUENCE_LENGTH), scratch_bytes(GraphScratch, MAX_RESPONSES)
)


@kernel
def further_measures(
    model: U8,
    task: Task,
    groups: int,
    words: Words,
    n: int,
    correct: Correct,
    m: int,
    scratch: U8,
    scores: F64,
) -> None:
    if groups & (at.SIMILARITY | at.PHONOLOGY):
        sounds = open_part(model, task.sounds, Sounds)
        sequence = carve(scratch, 0, Sequence, SEQUENCE_LENGTH)
        for phoneme in range(N_PHONEMES):
            sequence.phoneme_places[phoneme] = 0
        if groups & at.SIMILARITY:
            similarity = open_part(model, task.similarity, Similarity)
            letter = open_part(model, task.lexicon, Lexicon).letter
            space = Space(similarity, sounds, letter != 0 and similarity.dimensions == 0)
            similarity_measures(space, words, correct, m, sequence, scores)
        if groups & at.PHONOLOGY:
            scores[at.PHONOLOGICAL_SIMILARITY] = sequential_sound_similarity(
                sounds, correct.entries, m, sequence.phoneme_places
            )
    if groups & at.SHUFFLING:
        masks = correct.subcategories
        scores[at.EXCESS_CLUSTERING], scores[at.CLUSTERING_Z] = clustering_over_chance(masks, m)
    if groups & at.TIMING:
        time_course(words, n, task.time_limit, scores)
        pauses(words, n, scores)
        scores[at.N_SLOPE_SWITCHES] = slope_difference(words.onset, n, words.slope_switch)
    if groups & at.REPETITIONS:
        repetition_pattern(words, n, scores)
    if groups & at.LANGUAGES and task.n_languages > 1:
        scores[at.N_LANGUAGE_SWITCHES] = language_switches(words.language, n)
    if groups & at.SWITCHING and task.categories >= 0:
        sides = open_part(model, task.categories, Categories).sides
        scores[at.SWITCHING_ACCURACY] = switching_accuracy(sides, words, n)
    if groups & at.SEMANTIC and task.meaning >= 0:
        vector_relatedness(open_part(model, task.meaning, Similarity), correct.entries, m, scores)
    if groups & at.GRAPH:
        speech_graph(words.first, n, carve(scratch, 0, GraphScratch, n), scores)
