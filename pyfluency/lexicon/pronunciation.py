"""How words sound, in the languages whose dictionaries say so."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.measures.sounds import MAX_PHONEMES, Sounds

from .language import Language

# ARPABET, with a tapped R and a palatal N. A vowel ends in its stress: 0 (none), 1 or 2.
PHONEMES = """AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH
    UW V W Y Z ZH DX NY"""
_CODES = {phoneme: code for code, phoneme in enumerate(PHONEMES.split())}


def _known(language: Language | None, words: set[str]) -> dict[str, str]:
    if language is None or "phonemes" not in language.table.column_names:
        return {}
    wanted = pc.field("word").isin(pa.array(words, pa.string())) & pc.field("phonemes").is_valid()
    table = language.table.filter(wanted)
    return dict(zip(table["word"].to_pylist(), table["phonemes"].to_pylist()))


def compile_sounds(names: Sequence[tuple[Language | None, str]]) -> Sounds:
    """The phonemes of each name, or none unless all of its words have a pronunciation."""
    split = [(language, name.replace("-", " ").split()) for language, name in names]
    words = {word for _, own in split for word in own}
    known = {language: _known(language, words) for language in {each for each, _ in names}}
    said = [
        " ".join(known[language][word] for word in own).split()[:MAX_PHONEMES]
        if known[language].keys() >= set(own)
        else []
        for language, own in split
    ]
    codes = [_CODES[phoneme.rstrip("012")] for phonemes in said for phoneme in phonemes]
    return Sounds(np.cumsum([0, *map(len, said)], dtype=np.uint32), np.array(codes, np.uint8))
