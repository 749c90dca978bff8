"""Other languages' words for columns and tasks. They lie in those languages' folders."""

from functools import cache
from pathlib import Path

LANGUAGES = Path(__file__).parents[1] / "lexicon/data/languages"


@cache
def translations() -> dict[str, str]:
    """What each word of any language's headings.txt stands for."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(LANGUAGES.glob("*/headings.txt")))
    lines = (line.split(":") for text in texts for line in text.splitlines() if line[0] != "#")
    return {word.strip().casefold(): own for own, words in lines for word in words.split(",")}
