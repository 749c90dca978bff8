"""Rebuild words.parquet, the common words of other languages. Needs the `lexicon` extra:

python pyfluency/lexicon/data/foreign/rebuild.py
"""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from wordfreq import top_n_list, zipf_frequency

from pyfluency.lexicon.folding import fold
from pyfluency.lexicon.language import english_words

COMMONEST = {"es": 40_000, "fr": 15_000, "de": 15_000, "it": 12_000, "pt": 12_000, "nl": 12_000}


def is_foreign(word: str, language: str) -> bool:
    """Whether it is far commoner there than in English, and no English word in everyday use."""
    english = zipf_frequency(fold(word), "en")
    if fold(word) in english_words() and english >= 3:
        return False
    return word.isalpha() and len(word) > 2 and zipf_frequency(word, language) >= english + 1


def main() -> None:
    words = {
        fold(word)
        for language, count in COMMONEST.items()
        for word in top_n_list(language, count)
        if is_foreign(word, language)
    }
    table, path = pa.table({"word": sorted(words)}), Path(__file__).with_name("words.parquet")
    encoding = {"word": "DELTA_BYTE_ARRAY"}
    pq.write_table(table, path, compression="zstd", use_dictionary=False, column_encoding=encoding)


if __name__ == "__main__":
    main()
