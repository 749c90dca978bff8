"""The report in a browser."""

import pandas as pd
import pytest

import pyfluency as pf

SCRIPTS = [
    "<script>window.ran=1</script>",
    "</script><img src=x onerror=window.ran=1>",
    "<!--<script>",
]


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and fails the test if it asks for anything or meets an error."""
    page, report, trouble = browser.new_page(), tmp_path / "report.html", []
    page.on("request", lambda r: r.url.startswith(report.as_uri()) or trouble.append(r.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))

    def show(scorer, data, **options):
        scorer.report(data, report, **options)
        page.goto(report.as_uri())
        return page

    yield show
    page.close()
    assert trouble == []


@pytest.fixture(scope="module")
def cohort():
    return pf.simulate_cohort(40, seed=0)


def train(cohort, covariates, **scoring):
    options = {"outcome": "group", "positive": "impaired", "method": "linear"}
    return pf.train(cohort, covariates=covariates, **options, **scoring)


@pytest.fixture(scope="module")
def model(cohort):
    return train(cohort, "age,sex")


def rows(page, within):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    head, *body = page.eval_on_selector_all(f"{within} tr", cells)
    return [dict(zip(head, row)) for row in body]


def visit(page, name):
    page.locator("#lists").get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_selector("#person .list")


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
