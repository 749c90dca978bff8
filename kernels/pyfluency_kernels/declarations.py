"""Every measure of a list, declared once. Columns, C names and the reference page come from here.

A measure's number is its place in a row of scores. Model files rely on it, so add at the end.
"""

from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    group: int
    definition: str
    source: str
    whole: bool
    label: str


GROUPS: dict[str, int] = {}
GROUP_NOTES: dict[str, str] = {}
MEASURES: list[Measure] = []


def group(name: str, note: str) -> int:
    """Declare measures that are computed together. Returns their bit."""
    GROUP_NOTES[name] = note
    return GROUPS.setdefault(name, 1 << len(GROUPS))


def measure(
    name: str, group: int, definition: str, source: str = "", whole: bool = False, label: str = ""
) -> int:
    """Declare a measure, which is a count if `whole` or named n_... Returns its place.

    `label` is what a clinician reads, if not the name with spaces.
    """
    spelled = name.replace("graph_", "speech graph: ").replace("_", " ").removeprefix("n ")
    whole, label = whole or name.startswith("n_"), label or spelled.capitalize()
    MEASURES.append(Measure(name, group, definition, source, whole, label))
    return len(MEASURES) - 1


def with_log(name: str, definition: str, label: str) -> int:
    """Declare one of Pakhomov's indices, and its logarithm in the next place."""
    place = measure(name, SEMANTIC, definition, "Pakhomov 2012", label=label)
    logarithm = f"Natural logarithm of `{name}`."
    measure(f"log_{name}", SEMANTIC, logarithm, "Pakhomov 2012", label=f"{label} (log)")
    return place


def runs(kind: str, linked: str) -> list[int]:
    """Declare the four measures of one of VFClust's kinds of run."""
    definitions = {
        f"n_{kind}s": f"Maximal runs of two or more words in which all {linked} are linked.",
        f"n_{kind}_switches": f"The number of {kind}s, single words included, minus one.",
        f"{kind}_size": f"Mean words in a {kind}, single words included.",
        f"longest_{kind}": f"Words in the longest {kind}.",
    }
    return [
        measure(name, SIMILARITY, definition, "VFClust", whole=not name.endswith("size"))
        for name, definition in definitions.items()
    ]


def attribute(name: str, definition: str, whole: bool = True) -> int:
    """Declare an attribute of the speech graph."""
    return measure(f"graph_{name}", GRAPH, definition, "Bertola 2014", whole)


COUNTS = group("counts", "Each response has one of four statuses.")
CLUSTERS = group("clusters", "Clusters by subcategory. Repetitions and errors stay in the runs.")
SEMANTIC = group(
    "semantic",
    "WordNet scores, each the best over a word's senses in the category. Under a letter there is "
    "no path similarity, and relatedness comes from [word vectors](letter-fluency.md#meaning).",
)
PROPERTIES = group(
    "properties",
    "A column for each property of words: its mean over the correct responses that have it. "
    "Built-in tasks have `mean_frequency`, in Zipf units (log10 of uses per billion words). "
    "`--properties` adds others.",
)
ICA = group(
    "ica",
    "`ica_01` and so on, in a model that has them: the list's pair proximities projected on "
    "independent components (Clark 2014).",
)
SIMILARITY = group(
    "similarity",
    "Over the correct responses whose similarity is known: the cosine of word vectors in a "
    "category, and `phonological_similarity` under a letter. `--words` marks each switch, in "
    "`drop_switch` and `delta_switch`. Two words are linked from a cosine of 0.19 in the built-in "
    "vectors, from the top tenth of pairs in a user's, and under a letter from 2/7 (A 2/9, F 1/3). "
    "Cliques, which VFClust calls clusters, may overlap.",
)
PHONOLOGY = group(
    "phonology", "For English, from the CMU dictionary's pronunciations, and Spanish, by rule."
)
SHUFFLING = group(
    "shuffling",
    "How much more the correct responses cluster than the same words would in a random order. "
    "Chance is computed exactly, with no sampling. Needs three words.",
)
TIMING = group(
    "timing",
    "Needs onsets; times are in seconds. A measure that an unknown onset would distort is missing, "
    "as is a quarter minute past `--time-limit`. `--words` has `slope_switch`.",
)
REPETITIONS = group("repetitions", "The pattern of the responses whose status is `repetition`.")
GRAPH = group(
    "graph",
    "The speech graph has a node for each different response, errors included, and an edge for "
    "each step to the next. Density, clustering and paths ignore direction and loops. Paths are "
    "missing for a list of over 300 responses with a repetition. With nothing repeated, all of "
    "these depend on length alone.",
)

N_RESPONSES = measure("n_responses", COUNTS, "Responses, without fillers, talk and blanks.")
N_CORRECT = measure(
    "n_correct", COUNTS, "Different members of the category.", label="Correct words"
)
N_REPETITIONS = measure("n_repetitions", COUNTS, "Members named again, as plurals and aliases too.")
N_INTRUSIONS = measure("n_intrusions", COUNTS, "Real words outside the category.")
N_UNRECOGNIZED = measure("n_unrecognized", COUNTS, "Responses that are no known word.")
UNREADABLE = measure(
    "unreadable",
    COUNTS,
    "1 if the list is in another language, for another task or largely no words. Its other scores "
    "then say nothing of the person. [Cautions](cautions.md) has the rules.",
    whole=True,
)

CLUSTER_SIZE = measure(
    "cluster_size",
    CLUSTERS,
    "Mean size of the maximal runs that share a subcategory, in words minus one. Fluid and static "
    "clusters count all their words.",
    "Troyer 1997; Zemla 2020",
)
N_SWITCHES = measure("n_switches", CLUSTERS, "Clusters minus one.", "Troyer 1997")
GENERALIZED_CLUSTERING = measure(
    "generalized_clustering",
    CLUSTERS,
    "Mean proximity, 1 - distance / `n_responses`, of correct pairs that share a subcategory.",
    "Clark 2014",
    label="How close together related words came",
)
GENERALIZED_SWITCHING = measure(
    "generalized_switching",
    CLUSTERS,
    "Mean proximity of the other correct pairs.",
    "Clark 2014",
    label="How close together unrelated words came",
)

CUMULATIVE_SIMILARITY = with_log(
    "cumulative_similarity",
    "Mean WordNet path similarity of all correct pairs.",
    label="Similarity of all the words",
)
SEQUENTIAL_SIMILARITY = with_log(
    "sequential_similarity",
    "Mean WordNet path similarity of neighbours among correct responses.",
    label="Similarity of each word to the next",
)
CUMULATIVE_RELATEDNESS = with_log(
    "cumulative_relatedness",
    "Mean gloss-vector relatedness of all correct pairs.",
    label="Relatedness of all the words",
)
SEQUENTIAL_RELATEDNESS = with_log(
    "sequential_relatedness",
    "Mean gloss-vector relatedness of neighbours among correct responses.",
    label="Relatedness of each word to the next",
)


NEIGHBOUR_SIMILARITY = measure(
    "neighbour_similarity",
    SIMILARITY,
    "Mean similarity of neighbours.",
    label="Closeness in meaning of each word to the next",
)
PAIR_SIMILARITY = measure(
    "pair_similarity",
    SIMILARITY,
    "Mean similarity of all pairs. Not for letters.",
    "VFClust",
    label="Closeness in meaning of all the words",
)
EXCESS_SIMILARITY = measure(
    "excess_similarity",
    SIMILARITY,
    "`neighbour_similarity` less its mean over every order of the words, `pair_similarity`.",
    label="Closeness in meaning beyond a random order",
)
N_DROP_SWITCHES = measure(
    "n_drop_switches",
    SIMILARITY,
    "Steps whose similarity is below that of both the step before and the step after.",
    "Hills 2012",
)
N_DELTA_SWITCHES = measure(
    "n_delta_switches",
    SIMILARITY,
    "Steps from a fall in similarity of over half the list's standard deviation until such a rise.",
    "forager",
)
N_CHAINS, N_CHAIN_SWITCHES, CHAIN_SIZE, LONGEST_CHAIN = runs("chain", "neighbours")
N_CLIQUES, N_CLIQUE_SWITCHES, CLIQUE_SIZE, LONGEST_CLIQUE = runs("clique", "pairs")

PHONOLOGICAL_SIMILARITY = measure(
    "phonological_similarity",
    PHONOLOGY,
    "Mean over neighbours among correct responses of 1 - edit distance / longer length, in "
    "phonemes without stress.",
    "VFClust",
    label="How alike each word and the next sound",
)

EXCESS_CLUSTERING = measure(
    "excess_clustering",
    SHUFFLING,
    "Share of neighbours with a subcategory in common, less its mean over every order.",
    label="Grouping of related words",
)
CLUSTERING_Z = measure(
    "clustering_z",
    SHUFFLING,
    "`excess_clustering` in standard deviations over every order.",
    label="Grouping of related words against chance",
)

FIRST_WORD_LATENCY = measure(
    "first_word_latency", TIMING, "Onset of the first response.", label="Seconds to the first word"
)
AVERAGE_LATENCY = measure(
    "average_latency",
    TIMING,
    "Mean onset of the correct responses.",
    label="Average second at which a correct word came",
)
N_CORRECT_0_15, *_ = (
    measure(
        f"n_correct_{end - 15}_{end}",
        TIMING,
        f"Correct responses from {end - 15} up to and including {end} seconds.",
        label=f"Correct words from {end - 15} to {end} seconds",
    )
    for end in (15, 30, 45, 60)
)
AVERAGE_PAUSE = measure(
    "average_pause",
    TIMING,
    "Mean time from one onset to the next.",
    label="Seconds from word to word",
)
PAUSE_WITHIN_CLUSTERS = measure(
    "pause_within_clusters",
    TIMING,
    "`average_pause` before the responses that continue a cluster.",
    label="Seconds from word to word within a cluster",
)
PAUSE_BETWEEN_CLUSTERS = measure(
    "pause_between_clusters",
    TIMING,
    "`average_pause` before the responses that switch.",
    label="Seconds from word to word at a switch",
)
N_SLOPE_SWITCHES = measure(
    "n_slope_switches",
    TIMING,
    "Responses that come more slowly than the slope of c (1 - exp(-m t)), fitted to the list's "
    "count against time.",
    "forager",
    whole=True,
)

REPETITION_LAG = measure(
    "repetition_lag",
    REPETITIONS,
    "Mean distance, in responses, from a repetition back to that word's latest mention.",
    label="Words between a repetition and its last mention",
)
N_IMMEDIATE_REPETITIONS = measure(
    "n_immediate_repetitions", REPETITIONS, "Repetitions with a lag of 1."
)
N_REPEATED_WORDS = measure("n_repeated_words", REPETITIONS, "Different words that were repeated.")

GRAPH_NODES = attribute("nodes", "Different responses (N).")
GRAPH_REPEATED_EDGES = attribute("repeated_edges", "Steps made before in the same direction (RE).")
GRAPH_PARALLEL_EDGES = attribute("parallel_edges", "Steps made before in either direction (PE).")
GRAPH_LOOPS_1 = attribute("loops_1", "Steps from a response to itself (L1).")
GRAPH_LOOPS_2 = attribute("loops_2", "Pairs of nodes linked in both directions (L2).")
GRAPH_LOOPS_3 = attribute("loops_3", "Different directed loops of three nodes (L3).")
GRAPH_STRONG_COMPONENT = attribute(
    "strong_component", "Nodes in the largest strongly connected component (LSC)."
)
GRAPH_DEGREE = attribute("degree", "Twice the edges over the nodes (ATD).", whole=False)
GRAPH_DENSITY = attribute("density", "Share of the pairs of nodes that are linked.", whole=False)
GRAPH_CLUSTERING = attribute("clustering", "Mean local clustering coefficient (CC).", whole=False)
GRAPH_DIAMETER = attribute("diameter", "The longest of the shortest paths.")
GRAPH_PATH = attribute("path", "Mean shortest path (ASP).", whole=False)

N_ASIDES = measure(
    "n_asides",
    COUNTS,
    "Stretches of [talk](talk.md), the examiner's included. They are no responses.",
    label="Stretches of talk",
)

LANGUAGES = group("languages", "For a task in [several languages](languages.md#two-languages).")
N_LANGUAGE_SWITCHES = measure(
    "n_language_switches",
    LANGUAGES,
    "Responses in another language than the one before. A word that both have is no change.",
    label="Changes of language",
)

SWITCHING = group("switching", "For [category switching](switching.md), as in `fruits/furniture`.")
SWITCHING_ACCURACY = measure(
    "switching_accuracy",
    SWITCHING,
    "Changes of category from one correct word to the next, passing over errors and repetitions.",
    whole=True,
    label="Correct switches of category",
)

N_MEASURES = len(MEASURES)
