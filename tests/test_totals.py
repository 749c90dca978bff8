"""Totals of letters, and published norms chosen by name."""

import numpy as np
import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.archive import score_files
from tests.clinic import lists_of_counts, stable_people


def letters(visits, **facts):
    """From each participant's letters and counts, such as {"1": {"f": 10}}."""
    rows = [(who, f"letter_{k}", n) for who, own in visits.items() for k, n in own.items()]
    return lists_of_counts(pd.DataFrame(rows, columns=["id", "task", "count"]).assign(**facts))


def totals(data, **options):
    return (
        pf.score(data, totals=True, **options).query("task == 'letters'").set_index("participant")
    )


def test_a_total_follows_its_letters_and_sums_only_counts():
    found = pf.score(letters({"1": {"f": 10, "a": 8, "s": 0}, "2": {"s": 3, "f": 4}}), totals=True)
    assert found.task.str[-2:].tolist() == ["_f", "_a", "_s", "rs", "_s", "_f", "rs"]
    whole, partial = found.iloc[3], found.iloc[6]
    assert (whole.letters, whole.n_correct, whole.unreadable) == ("F+A+S", 18, 0)
    assert np.isnan(whole.cluster_size) and pd.isna(whole.cautions)
    assert np.isnan(partial.n_correct) and partial.cautions == "not_given"


def test_alternate_forms_each_have_their_total():
    forms = {
        "1": dict.fromkeys("fas", 5),
        "2": dict.fromkeys("cfl", 6),
        "3": dict.fromkeys("fl", 7),
    }
    found = totals(letters(forms))
    assert found.letters.tolist() == ["F+A+S", "C+F+L", "F+L"]
    assert found.n_correct.fillna(-1).tolist() == [15, 18, -1]


def test_a_total_keeps_the_facts_that_its_letters_share(tmp_path):
    words = letters({"1": dict.fromkeys("fas", 5)}, site="A")
    words.assign(rater=words.task.str[-1]).to_csv(tmp_path / "in.csv", index=False)
    scorer, out = pf.Scorer("letter_f,letter_a,letter_s"), tmp_path / "out.csv"
    assert score_files(scorer, tmp_path / "in.csv", out, totals=True, keep="site,rater").lists == 3
    total = pd.read_csv(out).iloc[-1]
    assert (total.site, total.n_correct) == ("A", 15) and pd.isna(total.rater)


def test_f_and_l_have_the_norms_of_the_uniform_data_set():
    words = letters({"1": {"f": 12, "l": 11}}, age=70, sex="F", education=16)
    expected = 21.226 - 0.095 * 70 + 1.122 + 0.861 * 16
    assert totals(words, measures="norms").z_score.item() == pytest.approx(
        (23 - expected) / 8.170303
    )


@pytest.mark.parametrize(("name", "tasks"), [("Animals", ["animals"]), ("FAS", "fas")])
def test_each_of_tombaughs_percentiles_and_means_is_reproduced(shared, name, tasks):
    table = pd.read_csv(
        shared / f"data/norms/Tombaugh1999_Canada_{name}.csv", header=None, index_col=0
    )
    rows, expected = [], []
    for _, cell in table.dropna(axis=1).items():
        for label in cell.index[cell.index.str.contains("%")]:
            count, end = int(cell[label]), len(expected) % 2
            age, years = (int(cell.iloc[k].split("-")[end]) for k in (0, 1))
            for task, share in zip(tasks, np.array_split(range(count), len(tasks))):
                task = task if len(task) > 1 else f"letter_{task}"
                rows.append((len(expected), age, years, task, len(share)))
            expected.append(((count - float(cell["Mean"])) / float(cell["SD"]), int(label[:2])))
    words = lists_of_counts(pd.DataFrame(rows, columns=["id", "age", "education", "task", "count"]))
    found = pf.score(words, norms="Tombaugh", totals=name == "FAS").dropna(subset="z_score")
    assert found[["z_score", "percentile"]].to_numpy() == pytest.approx(np.array(expected))


def test_own_norms_and_change_cover_the_total():
    visits = pd.concat([stable_people(30, 2, 0, f"letter_{k}", 12) for k in "fas"])
    words = lists_of_counts(visits)
    found = pf.fit_norms(words, adjust="none").score(words, "counts,norms,change", totals=True)
    found = found.query("task == 'letters'")
    assert found.z_score.mean() == pytest.approx(0, abs=1e-9)
    assert found.change_z.notna().tolist() == (found.visit == "2").tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"totals": True}, "two or more letter"), ({"norms": "tombaugh"}, "have none for vegetables")],
)
def test_an_option_with_nothing_to_act_on_is_refused(options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.score([["leek"]], task="vegetables", **options)


def test_a_wide_file_has_each_visits_own_form():
    said = {"F": ["fig, fan"] * 2, "A": ["ant", None], "S": ["sun", None], "C": [None, "cat"]}
    found = totals(pd.DataFrame({"id": [1, 2], **said, "L": ["log", "leg, lip"]}))
    assert found.letters.tolist() == ["F+A+S", "C+F+L"] and found.n_correct.tolist() == [4, 5]


@pytest.mark.parametrize("note", ["same as before", "see above", "alternate form", "sheet lost"])
def test_a_note_in_place_of_a_letter_gives_no_plain_total(note):
    said = pd.DataFrame({"id": 1, "letter": [*"FAS"], "word": ["fig", note, note]})
    assert {"note", "not_given"} & set(totals(said).cautions.item().split(";"))
