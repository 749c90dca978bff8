"""python -m pyfluency.lexicon.derive [FAMILY...]"""

import csv
import sys
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from pyfluency.lexicon.derive.embeddings import Embedder
from pyfluency.lexicon.derive.glosses import GlossSpace
from pyfluency.lexicon.derive.senses import find_senses
from pyfluency.lexicon.derive.tables import derive
from pyfluency.lexicon.derive.wordnet import WordNet
from pyfluency.lexicon.sources import DATA, families, read_family

from ...core.errors import InputError


def main(
    names: Annotated[list[str] | None, typer.Argument(metavar="[FAMILY...]")] = None,
    wordnet: Annotated[Path, typer.Option(help="WordNet 3.0's files")] = Path("/usr/share/wordnet"),
    senses: Annotated[
        bool, typer.Option("--senses", help="Only list each word's senses, as CSV")
    ] = False,
) -> None:
    """Rebuild derived.npz for these lexicon families, or for all."""
    known = sorted(set(families().values()))
    try:
        if unknown := sorted(set(names or ()) - set(known)):
            raise InputError(f'There is no family "{unknown[0]}". Use one of: {", ".join(known)}.')
        (_list_senses if senses else _rebuild)(names or known, WordNet(wordnet))
    except InputError as error:
        typer.echo(error, err=True)
        raise typer.Exit(2) from None


def _rebuild(names: list[str], wordnet: WordNet) -> None:
    glosses, embed = GlossSpace(wordnet), Embedder()
    for name in names:
        tables = derive(read_family(name), wordnet, glosses, embed)
        path = DATA / name / "derived.npz"
        np.savez_compressed(path, allow_pickle=False, **tables)
        size = path.stat().st_size / 1e6
        typer.echo(f"{name}: {len(tables['words'])} entries, {size:.1f} MB", err=True)


def _list_senses(names: list[str], wordnet: WordNet) -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["family", "word", "senses", "definition"])
    for name in names:
        for word, senses in find_senses(read_family(name), wordnet).items():
            cell = ";".join("<" * sense.kind_of + wordnet.name(sense.synset) for sense in senses)
            definition = wordnet.synsets[senses[0].synset].definition if senses else ""
            table.writerow([name, word, cell, definition])


if __name__ == "__main__":
    typer.run(main)
