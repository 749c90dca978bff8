"""How well each built-in language is read: python -m benchmarks.languages [SNAFU_FOLDER]

The lists and speech in ../tests/lexicon/blind were invented without sight of the lexicons.
"""

import csv
import logging
import re
import sys
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

import pyfluency as pf
from pyfluency.lexicon.builtin import named_entries
from pyfluency.lexicon.language import Language, built_in_languages

BLIND = Path(__file__).parents[1] / "tests/lexicon/blind"
SCHEMES = {
    "es": "animals_snafu_mexican_spanish.csv",
    "nl": "Dutch_animals_snafu_scheme.csv",
    "el": "Animals_Scheme_Greek_Karousou_v.01.2.csv",
}
COMMON = """dog,cat,horse,cow,pig,sheep,goat,chicken,duck,goose,rabbit,mouse,rat,donkey,lion,tiger,\
elephant,giraffe,zebra,monkey,gorilla,bear,wolf,fox,deer,squirrel,hippopotamus,rhinoceros,camel,\
kangaroo,leopard,crocodile,snake,turtle,frog,fish,shark,whale,dolphin,eagle,parrot,penguin,bird,\
spider,ant,bee,butterfly,hamster,owl,seal""".split(",")  # noqa: SIM905
MARKED = re.compile(r"\{(\w):([^}]*)\}")


def others() -> list[Language]:
    return [each for each in built_in_languages().values() if not each.is_source]


def translations(language: Language) -> dict[str, str]:
    """The usual name of each entry that has one."""
    return {entry.word: entry.aliases[0] for _, entry in named_entries(language, "animals")}


def share_read(scorer: pf.Scorer, lists: list[list[str]]) -> float:
    """The share of the cells that are read as just one member, mythical ones included."""
    cells = [[cell] for cells in lists for cell in cells]
    words = scorer.words(cells).groupby("participant")["word"]
    return float(((words.size() == 1) & (words.count() == 1)).sum() / len(cells))


def blind_lists(code: str) -> list[list[str]]:
    return [
        line.split(";") for line in (BLIND / f"{code}.lists.txt").read_text("utf-8").splitlines()
    ]


def blind_speech(scorer: pf.Scorer, code: str) -> np.ndarray:
    """For each transcript, the count of correct words less that of the animals offered."""
    rows = [
        line.split("\t") for line in (BLIND / f"{code}.speech.tsv").read_text("utf-8").splitlines()
    ]
    return np.array(
        [scorer.score_list(text).n_correct - len(said.split(";")) for said, text in rows]
    )


def chatty_speech(scorer: pf.Scorer, language: Language) -> np.ndarray:
    """The same for the language's own transcripts, which have far more talk."""
    texts = [line.split("\t")[1] for line in language.lines("talk.tsv") if line[:7] == "animals"]
    return np.array(
        [scorer.score_list(MARKED.sub(r"\2", t)).n_correct - t.count("{c:") for t in texts]
    )


def random_lists(language: Language, count: int = 2000) -> pd.DataFrame:
    """How the default scorer judges lists of five common animals."""
    names, random = [translations(language)[word] for word in COMMON], Random(0)
    return pf.score([random.sample(names, 5) for _ in range(count)], task="animals")


def scheme_words(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if len(row) > 1 and not row[0].startswith("#")]
    return sorted({row[1].strip() for row in rows} - {""})


def main() -> None:
    logging.disable(logging.WARNING)
    print(
        "| language | entries | typed responses read | speech: exact, mean error | chatty speech",
        end="",
    )
    print(" | caught, named | scheme's words read |\n|---" + "|--:" * 6 + "|")
    for language in others():
        scorer, found = pf.Scorer(language=language.code), random_lists(language)
        cells = [
            f"{len(scorer.entries()):,}",
            f"{share_read(scorer, blind_lists(language.code)):.1%}",
        ]
        for errors in blind_speech(scorer, language.code), chatty_speech(scorer, language):
            cells.append(f"{np.mean(errors == 0):.0%}, {np.abs(errors).mean():.2f}")
        caught = found["cautions"].fillna("").str.contains("other_language").mean()
        cells += [
            f"{caught:.1%}, {(found['reads_as'] == language.code).sum() / len(found):.1%}",
            "",
        ]
        if language.code in SCHEMES and sys.argv[1:]:
            words = scheme_words(Path(sys.argv[1], SCHEMES[language.code]))
            cells[-1] = f"{share_read(scorer, [words]):.0%} of {len(words):,}"
        print(f"| {language.name} (`{language.code}`) | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
