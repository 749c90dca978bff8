"""Every number on a page is the one in the table of the same run."""

import re

import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.archive import score_files
from pyfluency_kernels.declarations import MEASURES
from tests.report.conftest import rows, visit

TASKS = ("animals", "letter_f", "letter_a", "letter_s")
COLUMNS = {measure.label: measure.name for measure in MEASURES} | {
    "Percentile": "percentile",
    "Change z": "change_z",
    "Reliable decline": "reliable_decline",
    "Visit’s risk": "risk",
    "Risk from this task": "task_risk",
}


def agrees(text, value, decimals=None):
    """Whether the text is the value, rounded once."""
    if text == "n/a" or pd.isna(value):
        return text == "n/a" and pd.isna(value)
    value *= 100 if text.endswith("%") else 1
    text = {"yes": "1", "no": "0"}.get(text, text).strip("%").replace("−", "-")
    if text[0] in "<>":
        return value < 1 if text == "<1" else value > 99
    return (
        abs(float(text) - value) <= 0.5 * 10.0 ** -(decimals or len(text.partition(".")[2])) + 1e-12
    )


@pytest.fixture(scope="module")
def run(browser, tmp_path_factory):
    folder, cohort = tmp_path_factory.mktemp("run"), pf.simulate_cohort(60, TASKS, 0, n_visits=2)
    model = pf.train(cohort, outcome="group", positive="impaired", method="linear")
    model = pf.fit_norms(cohort, model)
    cohort = cohort[cohort.participant.isin(cohort.participant.unique()[:6])]
    cohort.to_csv(source := folder / "in.csv", index=False)
    options = {"measures": "all,norms,change", "totals": True, "report": folder / "r.html"}
    score_files(model, source, folder / "out.csv", **options)
    table = pd.read_csv(folder / "out.csv", dtype={"participant": str, "visit": str})
    table = table.merge(model.predict(source).drop(columns="cautions"))
    table["task_risk"] = [row.get(f"risk_{row.task}") for _, row in table.iterrows()]
    table["label"] = [
        f"total of {row.letters}"
        if row.task == "letters"
        else re.sub(r"_(.)", lambda m: f" {m[1].upper()}", row.task)
        for _, row in table.iterrows()
    ]
    page = browser.new_page()
    page.goto((folder / "r.html").as_uri())
    yield page, table.set_index(["participant", "visit", "label"]).sort_index()
    page.close()


def test_the_cohorts_table_and_medians_are_the_csvs(run):
    page, table = run
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    shown = rows(page, "#lists")
    assert len(shown) == len(table) and {"Change z", "Percentile", "Risk from this task"} < {
        *shown[0]
    }
    for row in shown:
        expected = table.loc[row.pop("Participant"), row.pop("Visit"), row.pop("Task")]
        row.pop("Flag", None)
        assert all(agrees(text, expected[COLUMNS[title]]) for title, text in row.items()), row
    for heading, figures in zip(
        page.locator("#cohort h3").all(), page.locator("#cohort .figures").all()
    ):
        own = table[
            table.index.get_level_values("label").str.lower() == heading.inner_text().lower()
        ]
        own = own if len(own) else table.groupby(["participant", "visit"]).first()
        for figure in figures.locator("figure").all():
            median, n = re.search(r"Median (\S+) in (\d+)", figure.inner_text()).groups()
            values = own[COLUMNS[figure.locator("figcaption").inner_text()]].dropna()
            assert agrees(median, values.median()) and int(n) == len(values)


def test_a_participants_page_is_the_csvs(run):
    page, table = run
    who = table.dropna(subset="change_z").index[0][0]
    visit(page, who)
    page.locator("nav").get_by_role("link", name="2").click()
    page.wait_for_selector(".reliable")
    sections = page.locator("section.list").all()
    assert len(sections) == len(table.loc[who, "2"])
    for section in sections:
        label = section.locator("h2").inner_text().partition(",")[0]
        expected = table.loc[who, "2", label[0].lower() + label[1:]]
        tiles = zip(*(section.locator(tag).all_inner_texts() for tag in ("dt", "dd")))
        assert all(agrees(text, expected[COLUMNS[title]]) for title, text in tiles)
        cells = section.locator("details td").all_text_contents()
        assert len(cells) > 150
        assert all(agrees(text, expected[name], 3) for name, text in zip(cells[1::3], cells[2::3]))
        standing, change = re.findall(r"z = (\S+)\)", section.inner_text())
        assert agrees(standing, expected.z_score) and agrees(change, expected.change_z)
    assert agrees(re.search(r"Estimated risk (\S+):", page.inner_text(".risk"))[1], expected.risk)
    page.get_by_role("link", name="All participants").click()


def test_a_value_is_rounded_once(show, shared):
    words = pd.read_csv(shared / "data/ucsd/animals.csv").query("id == 647 and listnum == 4")
    assert pf.score(words).cluster_size.item() == pytest.approx(1.4545, abs=1e-4)
    assert "1.45" in show(pf.Scorer(), words).locator("dd").all_inner_texts()
