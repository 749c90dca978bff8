"""Real words that a typist writes for a member because they sound the same: "wale", "flee"."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.lexicon import ALIKE, IN_CELLS, SUGGESTED, entry_of, with_reason
from pyfluency_kernels.words import SOUND_ALIKE

from .dictionary import frequencies
from .draft import Draft
from .language import Language

# A common word is more likely to be itself in running text, and an everyday one anywhere.
OBSCURE_ZIPF, USED_ZIPF, COMMON_ZIPF, EVERYDAY_ZIPF = 2.0, 3.3, 3.7, 4.9


def _doubted(meaning: int, zipf: float, everyday: bool) -> int:
    alike = with_reason(meaning, SOUND_ALIKE)
    if everyday:
        return alike | SUGGESTED
    return alike | IN_CELLS if zipf >= COMMON_ZIPF else alike


def respelled(draft: Draft, forms: Iterable[tuple[str, int]]) -> dict[str, int]:
    """The keys of names' other spellings. A word in real use stays itself, and is a sound-alike."""
    found, zipfs = dict[str, int](), frequencies(draft.languages)
    for form, meaning in forms:
        key = draft.script.fold(form)
        if (zipf := zipfs.get(key, 0)) >= USED_ZIPF:
            key, meaning = key + chr(ALIKE), _doubted(meaning, zipf, zipf >= EVERYDAY_ZIPF)
        found.setdefault(key, meaning)
    return found


def sound_alikes(draft: Draft, language: Language, meanings: dict[str, int]) -> dict[str, int]:
    """Their keys and meanings. An obscure word with no pronunciation goes by its spelling."""
    table = language.table
    if draft.letter or "alike" not in language.settings:
        return {}
    words, zipf = table["word"].to_pylist(), table["zipf"].fill_null(0).to_numpy()
    roots = pc.index_in(table["root"], table["word"]).to_numpy()
    sounds = pc.replace_substring_regex(table["phonemes"], r"\d", "")
    members = [i for i, word in enumerate(words) if entry_of(meanings.get(word, 0)) >= 0]
    members.sort(key=lambda i: entry_of(meanings[words[i]]))
    spelled = table["word"]
    for letters, like in language.settings["alike"]:
        spelled = pc.replace_substring_regex(spelled, letters, like)
    found = {}
    for said, wanted in ((sounds, zipf >= 0), (spelled, zipf < OBSCURE_ZIPF)):
        same = pc.index_in(said, said.take(pa.array(members, pa.int64())), skip_nulls=True)
        for i in pc.indices_nonzero(pc.and_(same.is_valid(), wanted)).to_pylist():
            if words[i] not in meanings and len(words[i]) > 2:
                meaning = meanings[words[members[same[i].as_py()]]]
                itself = zipf[[i, roots[i]]].max() >= EVERYDAY_ZIPF or draft.inflection == "verb"
                found[words[i] + chr(ALIKE)] = _doubted(meaning, zipf[i], itself)
    return found
