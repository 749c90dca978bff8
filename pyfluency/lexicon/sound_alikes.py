"""Real words that a typist writes for a member because they sound the same: "wale", "flee"."""

import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.lexicon import ALIKE, IN_CELLS, SUGGESTED, entry_of, with_reason
from pyfluency_kernels.words import SOUND_ALIKE

from .draft import Draft
from .pronunciation import word_table

# A common word is more likely to be itself in running text, and an everyday one anywhere.
OBSCURE_ZIPF, COMMON_ZIPF, EVERYDAY_ZIPF = 2.0, 3.7, 4.9


def sound_alikes(draft: Draft, meanings: dict[str, int]) -> dict[str, int]:
    """Their keys and meanings. An obscure word with no pronunciation goes by its spelling."""
    if draft.letter:
        return {}
    table = word_table()
    words, zipf = table["word"].to_pylist(), table["zipf"].fill_null(0).to_numpy()
    roots = pc.index_in(table["root"], table["word"]).to_numpy()
    sounds = pc.replace_substring_regex(table["phonemes"], r"\d", "")
    members = [i for i, word in enumerate(words) if entry_of(meanings.get(word, 0)) >= 0]
    members.sort(key=lambda i: entry_of(meanings[words[i]]))
    spelled = table["word"]
    for letters, like in (("ee|ea", "e"), ("ph", "f"), ("ck", "k"), ("ll", "l"), ("tt", "t")):
        spelled = pc.replace_substring_regex(spelled, letters, like)
    found = {}
    for said, wanted in ((sounds, zipf >= 0), (spelled, zipf < OBSCURE_ZIPF)):
        same = pc.index_in(said, said.take(pa.array(members, pa.int64())), skip_nulls=True)
        for i in pc.indices_nonzero(pc.and_(same.is_valid(), wanted)).to_pylist():
            if words[i] not in meanings and len(words[i]) > 2:
                meaning = with_reason(meanings[words[members[same[i].as_py()]]], SOUND_ALIKE)
                itself = zipf[[i, roots[i]]].max() >= EVERYDAY_ZIPF or draft.inflection == "verb"
                meaning |= SUGGESTED if itself else IN_CELLS if zipf[i] >= COMMON_ZIPF else 0
                found[words[i] + chr(ALIKE)] = meaning
    return found
