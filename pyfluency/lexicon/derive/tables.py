"""The arrays of a family's derived.npz, as docs/lexicon-files.md describes them."""

import numpy as np
from numpy.typing import NDArray
from wordfreq import zipf_frequency

from pyfluency.lexicon.derive.blend import blend, shared_subcategories
from pyfluency.lexicon.derive.embeddings import Embedder
from pyfluency.lexicon.derive.glosses import GlossSpace
from pyfluency.lexicon.derive.senses import Sense, find_senses, path_nodes
from pyfluency.lexicon.derive.wordnet import WordNet
from pyfluency.lexicon.sources import Entry, Family


def derive(
    family: Family, wordnet: WordNet, glosses: GlossSpace, embed: Embedder
) -> dict[str, NDArray]:
    entries = sorted(family.entries, key=lambda entry: (-_commonness(entry.word), entry.word))
    words = [entry.word for entry in entries]
    zipf = np.array([zipf_frequency(word, "en") or np.nan for word in words], np.float32)
    found = find_senses(family, wordnet)
    senses = [found[word] for word in words]
    relatedness = glosses.relatedness(words, senses)
    prefix = "to " if family.settings["inflection"] == "verb" else ""
    names = embed([prefix + word for word in words])
    descriptions = embed([prefix + _describe(e, found[e.word], wordnet) for e in entries])
    views = {
        "subcategories": shared_subcategories(entries),
        "name": _cosines(names),
        "description": _cosines(descriptions),
        "relatedness": relatedness,
    }
    lower = np.tril_indices(len(words))
    return {
        "words": np.array(words),
        "path": path_nodes(senses, wordnet)[lower],
        "relatedness": np.nan_to_num(1 + np.rint(254 * relatedness[lower])).astype(np.uint8),
        "vectors": blend(views, np.array([_commonness(word) for word in words])),
        "zipf": zipf,
    }


def _commonness(word: str) -> float:
    """For ranking. wordfreq rates a phrase as its rarest word, which flatters "house finch"."""
    return max(zipf_frequency(word, "en") - 2 * (word.count(" ") + word.count("-")), 0)


def _describe(entry: Entry, senses: list[Sense], wordnet: WordNet) -> str:
    """A word with enough context to settle its sense: "crane (bird, wader): large wading..."."""
    text = f"{entry.word} ({', '.join(entry.subcategories)})"
    return f"{text}: {wordnet.synsets[senses[0].synset].definition}" if senses else text


def _cosines(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units @ units.T
