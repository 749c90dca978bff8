"""Rebuild the word vectors of English letter tasks: python -m pyfluency.lexicon.derive.vectors"""

from string import ascii_lowercase

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..language import source_language
from ..letters import VECTORS
from .embeddings import Embedder

WIDTH = 64
RAREST_ZIPF = 2.0


def shortened(vectors: NDArray[np.float32], zipf: NDArray) -> NDArray[np.int8]:
    """The directions that best keep the cosines of one letter's words, above all the common."""
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    axes = np.linalg.svd(units * 2 ** (zipf / 2)[:, None], full_matrices=False)[2][:WIDTH]
    axes *= np.sign(axes[range(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    short = units @ axes.T
    return np.rint(127 * short / np.abs(short).max(axis=1, keepdims=True)).astype(np.int8)


def main() -> None:
    """An inflected form has its root's vector, so only roots and common words get their own."""
    language, embed, arrays = source_language(), Embedder(), dict[str, NDArray]()
    zipf, is_root = pc.field("zipf"), pc.field("word") == pc.field("root")
    used = (pc.field("kind") != "proper") & ((is_root & (zipf >= RAREST_ZIPF)) | (zipf >= 3))
    table = language.table.filter(used)
    for letter in ascii_lowercase:
        own = table.filter(pc.starts_with(table["word"], letter))
        words = own["word"].to_pylist()
        arrays[f"{letter}_words"] = np.frombuffer(" ".join(words).encode(), np.uint8)
        arrays[letter] = shortened(embed(words), own["zipf"].to_numpy())
    np.savez_compressed(language.folder / VECTORS, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
