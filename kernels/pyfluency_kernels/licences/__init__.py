"""The notices that must go wherever the lexicons' data go."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def notices() -> str:
    texts = [(FOLDER / "NOTICE").read_text(encoding="utf-8")]
    for path in sorted(FOLDER.glob("LICENSE.*")):
        texts.append(f"==== {path.name}\n\n{path.read_text(encoding='utf-8')}")
    return "\n".join(texts)
