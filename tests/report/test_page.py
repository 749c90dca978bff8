"""The report in a browser."""

import pandas as pd
import pytest

import pyfluency as pf
from tests.report.conftest import rows, visit

SCRIPTS = [
    "<script>window.ran=1</script>",
    "</script><img src=x onerror=window.ran=1>",
    "<!--<script>",
]


@pytest.fixture(scope="module")
def cohort():
    return pf.simulate_cohort(40, seed=0)


def train(cohort, covariates, **scoring):
    options = {"outcome": "group", "positive": "impaired", "method": "linear"}
    return pf.train(cohort, covariates=covariates, **options, **scoring)


@pytest.fixture(scope="module")
def model(cohort):
    return train(cohort, "age,sex")


@pytest.mark.parametrize("text", SCRIPTS)
def test_markup_in_a_response_an_id_or_a_column_name_stays_text(show, cohort, text):
    words = cohort.astype({"visit": str})
    words[text] = (cohort.group == "impaired") * 9 + cohort.education
    first = words.participant == words.participant[0]
    words.loc[first, ["participant", "visit"]] = text, text
    words = words[~first | (cohort.visit == cohort.visit[0])]
    words.loc[0, "response"] = text
    scorer = train(words, [text], preset="snafu")  # The usual rules pass over words in brackets.
    page = show(scorer, words, keep=[text])
    assert rows(page, "#lists")[0]["Participant"] == text and text in rows(page, "#lists")[0]
    page.fill("#review input", "script")
    assert text in [row["Response"] for row in rows(page, "#review")]
    visit(page, text)
    assert page.inner_text("h1").endswith(text)
    assert page.locator(".words b").first.text_content() == text
    assert text in page.locator(".contributors strong").all_text_contents()
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [
        None,
        2,
        0,
    ]


def test_one_participant_opens_on_their_words(show):
    words = ["dog", "cat", "lion", "zebrra", "table", "dogs", "xqzt"]
    onsets = [1, 2, 4.5, None, 20, 31, 40]
    scorer = pf.Scorer("animals")
    page = show(scorer, pd.DataFrame({"id": "007", "word": words, "onset": onsets}))
    assert page.inner_text("h1").endswith("participant 007")
    responses = page.locator("td.response").all_inner_texts()
    assert "zebra (spelling corrected)" in responses[3]
    for response, status in zip(
        responses[4:], ["intrusion", "repetition", "unrecognized"], strict=True
    ):
        assert status in response
    assert page.locator(".band").count() == scorer.score_list(words).n_switches + 1
    assert page.locator("td.seconds").all_inner_texts()[2:5] == ["4.5", "n/a", "20.0"]
    assert "No comparison with norms" in (text := page.inner_text("#person"))
    assert "without a trained model" in text


def test_the_table_has_the_scores_and_risks_and_sorts_and_searches(show, model, cohort):
    page = show(model, cohort)
    scores = model.score(cohort, "counts,clusters,norms").merge(model.predict(cohort))
    for row, (_, expected) in zip(rows(page, "#lists"), scores.iterrows()):
        assert (row["Participant"], row["Visit"]) == (expected.participant, expected.visit)
        assert int(row["Correct words"]) == expected.n_correct
        assert int(row["Switches"]) == expected.n_switches
        assert int(row["Risk"].strip("<>%")) == pytest.approx(100 * expected.risk, abs=1)
        assert int(row["Percentile"].strip("<>")) == pytest.approx(expected.percentile, abs=1)
    for ascending in (True, False):
        page.get_by_role("button", name="Correct words").click()
        counts = [int(row["Correct words"]) for row in rows(page, "#lists")]
        assert counts == scores.n_correct.sort_values(ascending=ascending).tolist()[:25]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(rows(page, "#lists")) == len(scores)

    last = scores.iloc[-1]
    page.fill("#lists input", last.participant)
    assert {row["Participant"] for row in rows(page, "#lists")} == {last.participant}
    visit(page, last.participant)
    assert "Estimated risk" in page.inner_text(".risk")
    page.go_back()
    assert page.input_value("#lists input") == last.participant


def test_a_low_count_is_named_as_what_raises_the_risk(show, model):
    page = show(model, pd.DataFrame({"id": "1", "age": 70, "sex": "F", "word": ["cat", "dog"]}))
    first = page.locator(".contributors li").first.inner_text()
    assert first.startswith("Correct words (below average): ▲ raises the risk")


def test_unreadable_and_empty_lists_are_flagged_and_show_no_false_zero(show, model):
    lists = {"1": "cat dog cow", "2": "perro caballo pajaro conejo", "3": "um"}
    words = pd.DataFrame({"id": "1", "visit": list(lists), "age": 70, "sex": "F"})
    page = show(model, words.assign(word=[text.split() for text in lists.values()]).explode("word"))
    _, unreadable, empty = rows(page, ".change")
    assert "other language" in unreadable["Flag"] and "no responses" in empty["Flag"]
    assert unreadable["Correct words"] == unreadable["Risk"] == "n/a"
    assert (empty["Correct words"], empty["Switches"], empty["Cluster size"]) == ("0", "n/a", "n/a")
    assert page.locator(".change svg").first.locator("circle").count() == 2
    page.locator("nav").get_by_role("link", name="2").click()
    page.get_by_text("This list has no scores").wait_for()
    assert "No risk is given" in page.inner_text("#person")


def test_a_model_that_lacks_a_covariate_says_so(show, model, cohort):
    page = show(model, cohort.drop(columns="age"))
    assert 'no column "age"' in page.inner_text(".warning")
    assert "Risk" not in rows(page, "#lists")[0]


def test_a_reload_after_rescoring_keeps_the_person_the_search_and_the_sort(show):
    words = pd.DataFrame({"id": ["1", "10", "11", "21"], "word": "cat"})
    page = show(pf.Scorer(), words)
    page.fill("#lists input", "1")
    assert [row["Participant"] for row in rows(page, "#lists")] == ["1"]
    page.fill("#lists input", "1*")
    page.get_by_role("button", name="Participant").dblclick()
    visit(page, "11")
    assert show(pf.Scorer(), words[1:]).inner_text("h1").endswith("participant 11")
    page.get_by_role("link", name="All participants").click()
    page.wait_for_selector("#lists")
    assert [row["Participant"] for row in rows(page, "#lists")] == ["21", "11", "10"]
    visit(page, "10")
    assert "does not have" in show(pf.Scorer(), words[2:]).inner_text("#gone")


def test_one_persons_odd_facts_cost_only_their_own_results(show, model, cohort):
    words, odd = cohort.astype({"age": str, "visit": str}), cohort.participant.unique()[:3]
    words.loc[words.participant == odd[0], "age"] = "about 70"
    words.loc[words.participant == odd[1], "sex"] = "9"
    words.loc[(words.participant == odd[2]) & (words.visit == "1"), "visit"] = "home"
    page = show(model, words)
    for row in rows(page, "#lists"):
        assert {row[title] == "n/a" for title in ("Risk", "Percentile")} == {
            row["Participant"] in odd[:2]
        }
    visit(page, odd[0])
    assert "cannot be read" in page.inner_text("#person") and page.locator(".change svg").count()


def test_a_norm_and_a_contributor_say_what_they_used(show, cohort):
    words = cohort.assign(sex=(cohort.group == "impaired") + 1)
    one = words[words.participant == words.participant[0]].assign(sex=2, age=71, education=12)
    scorer = train(words, "sex")
    assert "sex (2)" in show(scorer, one).inner_text(".contributors")
    text = show(scorer, one, female=2, male=1).inner_text("#person")
    assert "sex (female)" in text and "age 71, female, 12 years of education" in text


def test_a_chart_spaces_dates_by_time_and_has_whole_labels(show):
    dates = ["2020-01-15 10:30", "2020-07-15 10:30", "2024-01-15 10:30"]
    page = show(pf.Scorer(), pd.DataFrame({"id": 1, "visit": dates, "word": "cat"}))
    a, b, c = (float(dot.get_attribute("cx")) for dot in page.locator(".change circle").all())
    assert (b - a) / (c - a) == pytest.approx(1 / 8, abs=0.01)
    assert set(dates) < set(page.locator(".change text").all_text_contents())


def test_a_row_opens_on_its_task_and_other_tasks_are_announced(show):
    words = pd.DataFrame(
        {"id": [1, 1, 2], "task": ["animals", "tools", "tools"], "word": ["cat", "saw", "awl"]}
    )
    page = show(pf.Scorer("animals,tools"), words)
    page.locator("#lists tr", has_text="tools").get_by_role("link").first.click()
    assert page.locator(".list h2").first.inner_text() == "Tools"
    assert "Left out 2 lists of other tasks" in show(pf.Scorer(), words).inner_text("#person")
