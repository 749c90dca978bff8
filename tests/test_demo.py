import pandas as pd
import pytest

from pyfluency.cli.demo import demo
from pyfluency.core.errors import InputError


def test_the_demo_ends_with_both_reports(tmp_path, capsys):
    demo(tmp_path)
    out, err = capsys.readouterr()
    assert out == ""
    for name, line in zip(["scores.html", "evaluation.html"], err.splitlines()[-2:], strict=True):
        assert str(tmp_path / name) in line
        assert (tmp_path / name).read_text().rstrip().endswith("</html>")
    risks, page = pd.read_csv(tmp_path / "risks.csv"), (tmp_path / "scores.html").read_text()
    assert risks.risk.between(0, 1).all()
    assert all(name.startswith("simulated") and name in page for name in risks.participant)


def test_the_demo_leaves_a_folder_of_other_files_alone(tmp_path):
    (tmp_path / "cohort.csv").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        demo(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
