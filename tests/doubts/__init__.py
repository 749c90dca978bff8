from pathlib import Path

INPUTS = Path(__file__).parent / "inputs"
STUDY = {"outcome": "group", "positive": "impaired", "method": "linear"}


def codes(table):
    return table["cautions"].astype(object).fillna("").tolist()
