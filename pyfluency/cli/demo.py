"""`pyfluency demo`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..api.simulate import simulate_cohort
from ..core.errors import InputError

MARKER = "SIMULATED.txt"
NOTICE = "This cohort is simulated. Its scores, risks and accuracy say nothing about real patients."
OUTCOME = "--outcome group --positive impaired --covariates age,sex,education"
STEPS = (
    ("Score each list", "score {0}/cohort.csv -o {0}/scores.csv --words {0}/words.csv"),
    ("Train a model", f"train {{0}}/cohort.csv {OUTCOME} -o {{0}}/model.pfm"),
    ("Predict for other people", "predict {0}/new.csv --model {0}/model.pfm -o {0}/risks.csv"),
    (
        "Write a report of their lists",
        "score {0}/new.csv --model {0}/model.pfm -o {0}/new-scores.csv --report {0}/scores.html",
    ),
    (
        "See whether the model beats the plain count",
        f"evaluate {{0}}/cohort.csv {OUTCOME} --repeats 2 -o {{0}}/evaluation.csv"
        " --report {0}/evaluation.html",
    ),
)
YOUR_TURN = """For your own data, a CSV file with a word per row (id, word) is enough:

    pyfluency score lists.csv --task animals -o scores.csv --report scores.html
    pyfluency evaluate lists.csv --task animals --outcome diagnosis --positive AD --negative control
    pyfluency train lists.csv --task animals --outcome diagnosis --positive AD --negative control \\
        -o model.pfm
    pyfluency predict new.csv --model model.pfm"""


def demo(
    folder: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="Where to put the files.")
    ] = Path("pyfluency-demo"),
) -> None:
    """Simulate a cohort, then score, train, predict, evaluate and write both reports."""
    from . import make_app

    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (folder / MARKER).exists():
            raise InputError(f"{folder}: this folder holds other files. Give another with -o.")
        (folder / MARKER).write_text(NOTICE + "\n")
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Give another folder with -o.") from None
    _say(NOTICE)
    simulate_cohort(120, seed=0).to_csv(folder / "cohort.csv", index=False)
    new = simulate_cohort(12, seed=1)
    new["participant"] = "simulated-" + new["participant"]  # No page may pass for a patient's.
    new.to_csv(folder / "new.csv", index=False)
    for title, command in STEPS:
        arguments = [part.format(folder) for part in command.split()]
        _say(f"\n{title}:\n$ pyfluency {shlex.join(arguments)}")
        make_app(arguments)(arguments, standalone_mode=False)
    _say(f"\n{YOUR_TURN}\n\n{NOTICE}\nOpen its reports in a browser:\n")
    _say(f"    {folder / 'scores.html'}      each person's words, norms, risk and change")
    _say(f"    {folder / 'evaluation.html'}  how well the model does beside the plain count")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
