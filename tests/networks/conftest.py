import io

import pandas as pd
import pytest

from pyfluency.api.simulate import simulate_cohort
from pyfluency.cli import main


@pytest.fixture(scope="session")
def cohort():
    return simulate_cohort(24, n_visits=2, seed=0)


@pytest.fixture
def run(cohort, tmp_path, monkeypatch, capsys):
    """Run a command beside cohort.csv: the table that it prints, or the message of its refusal."""
    monkeypatch.chdir(tmp_path)
    cohort.to_csv("cohort.csv", index=False)

    def run(command):
        with pytest.raises(SystemExit) as ending:
            main(command.split())
        out, err = capsys.readouterr()
        if ending.value.code:
            return err.rpartition("Error: ")[2]
        return pd.read_csv(io.StringIO(out)) if out else None

    return run
