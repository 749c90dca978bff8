import io

import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.cli import main
from tests.doubts import STUDY


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in a folder of its own. Gives its table, or else raises its error."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        if stop.value.code:
            raise pf.InputError(err)
        return (
            pd.read_csv(io.StringIO(out), dtype={"participant": str, "visit": str}) if out else None
        )

    return command


@pytest.fixture(scope="session")
def cohort():
    return pf.simulate_cohort(80, ["animals", "vegetables"])


@pytest.fixture(scope="session")
def models(cohort, tmp_path_factory):
    """The files of some linear models, by what they read."""
    folder = tmp_path_factory.mktemp("models")
    options = {
        "animals": {"task": "animals"},
        "both": {},
        "history": {"task": "animals", "history": True},
        "mmse": {"task": "animals", "covariates": "SEX,EDUC,MMSE"},
    }
    named = cohort.assign(SEX=1 + (cohort["sex"] == "F")).drop(columns="sex")
    named = named.rename(columns={"education": "EDUC", "mmse": "MMSE"})
    for name, own in options.items():
        pf.train(named, **STUDY, **own).save(folder / f"{name}.pfm")
    return {name: folder / f"{name}.pfm" for name in options}
