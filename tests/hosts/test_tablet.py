"""The tablet app, in a real browser."""

import json
import os
import shutil

import pytest
from playwright.sync_api import expect

import pyfluency as pf
from benchmarks.programs import run
from benchmarks.specimens import trained
from tests.formats.test_formats import FOLDERS
from tests.hosts.serving import serving
from tests.hosts.tablet import COMMAND, START, Tablet

SCRIPT = "<script>document.title='x'</script><img src=/stolen>"
VEGETABLES = ["carrot", "potato", "peas", "corn", "onion", "leek", "cabbage", "beet", "kale"]
FACTS = {"age": 71, "sex": "F", "education": 12, "mmse": 27}
KEPT = "navigator.serviceWorker.ready.then(() => true)"


@pytest.fixture(scope="module")
def folder(bindings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tablet")
    path = f"PATH={COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    run(
        "env", path, "sh", bindings / "tablet/assemble.sh", folder, "animals,letter_f", "animals:es"
    )
    return folder


@pytest.fixture
def server(folder, tmp_path):
    with serving(shutil.copytree(folder, tmp_path / "app")) as server:
        yield server


@pytest.fixture
def app(browser, server, tmp_path):
    """The app on a tablet. It may ask for nothing but its own files."""
    expect.set_options(timeout=15_000)
    with browser.new_context(viewport={"width": 1080, "height": 810}, has_touch=True) as context:
        requests = []
        context.on("request", lambda request: requests.append((request.method, request.url)))
        app = Tablet(context.new_page(), tmp_path)
        app.page.goto(server.address)
        yield app
    assert requests
    for method, url in requests:
        assert method == "GET" and url.startswith(server.address) and "stolen" not in url


def assert_exported(app, shown):
    rows = app.command("score", "--measures", "all").to_dict("records")
    for row, expected in zip(rows, shown, strict=True):
        assert {name: row[name] for name in expected} == pytest.approx(expected, 1e-6, nan_ok=True)
    return rows


def records(app):
    return [json.loads(line) for line in app.export().read_text().splitlines()]


def test_whole_tests_export_to_the_same_scores(app):
    app.start("007")
    app.say((1.5, "tiger"), (3, "Lions"), (5, "um"), (7.5, "xat"), (9, "dog"), (11, "table"))
    app.at(14)
    app("#response").fill("polar b")
    app.at(16)
    app("#completions").get_by_text("polar bear", exact=True).tap()
    app.say((20, "dog"), (24, SCRIPT), (33, "shark, whale"), (41, "oops"), (59.5, "émeu"))
    app(".word", "xat").tap()
    app("#correction").fill("cat")
    app("#save").tap()
    app.rule("oops", "Remove")
    shown = [app.finish()]
    assert (shown[0]["n_repetitions"], shown[0]["n_correct"] >= 7) == (1, True)
    expect(app(".word", "polar bear")).to_contain_text("14.0 s")
    expect(app(".word span").nth(8)).to_have_text(SCRIPT)

    app("#done").tap()
    shown.append(app.give(SCRIPT, ["fish", "fun", "France", "I forget so fast"], "letter_f"))
    expect(app("#title")).to_contain_text(SCRIPT)
    expect(app(".word", "I forget")).to_contain_text("aside")
    app("#done").tap()
    shown.append(app.give("silent", []))
    app("#done").tap()
    expect(app("#tests")).to_contain_text(SCRIPT)
    assert app.page.title() == "Verbal fluency test"
    assert app("body img, body script").count() == 0
    rows = assert_exported(app, shown)
    assert [row["participant"].lstrip("'") for row in rows] == ["007", SCRIPT, "silent"]
    assert "Princeton" in app.page.evaluate("fetch('NOTICE.txt').then(file => file.text())")


def test_rulings_and_a_test_that_is_not_valid_reach_the_command_line(app):
    said = ["saola", "dog", "dog", "cat", "cow", "my daughter has a goat", "pig"]
    assert app.give("a", said)["n_correct"] == 4
    for word, button in (
        ("saola", "Correct"),
        ("dog", "Correct"),
        ("cat", "Talk"),
        ("cow", "Intrusion"),
    ):
        app.rule(word, button)
    app.rule("daughter", "Correct")
    expect(app("#explanation")).to_contain_text("several words")
    app("#split").tap()
    app.rule("goat", "Correct")
    shown = [app.finish()]
    assert (shown[0]["n_correct"], shown[0]["n_intrusions"]) == (5, 1)
    app("#done").tap()
    app.give("b", ["dog", "cat"])
    app("#invalid").check()
    expect(app("#headline dd").first).to_have_text("–")
    assert assert_exported(app, [*shown, app.finish()])[1]["cautions"] == "not_valid"


def test_nothing_is_carried_over_to_the_next_person(app):
    app.give("007", ["dog"], visit=3, age=70)
    app("#done").tap()
    app("#start").tap()
    expect(app("#test")).to_be_hidden()
    app.give("008", ["cat"])
    app("#done").tap()
    app.start("007", "letter_f", visit=4)
    app.finish()
    found = [(each["participant"], each["visit"], each.get("age")) for each in records(app)]
    assert found == [("007", 3, 70), ("008", 1, None), ("007", 4, None)]


def test_a_test_is_relabelled_and_no_ones_facts_change_unasked(app):
    app.load(trained("linear"))
    app.give("p1", ["dog"], age=70)
    app("#done").tap()
    app.agrees = False
    app.start("p1", "vegetables", age=81)
    assert "age from 70 to 81" in app.questions[0]
    app.start("P1", "vegetables")
    expect(app("#problem")).to_contain_text("already a participant p1")
    app.give("p1", VEGETABLES, "vegetables", age=70)
    app("#correct").tap()
    app.fill(participant="p2", visit=2, age=81)
    app("#start").tap()
    expect(app("#title")).to_have_text("p2 · visit 2 · vegetables")
    assert [(each["participant"], each["age"]) for each in records(app)] == [("p1", 70), ("p2", 81)]


def test_a_test_that_moves_to_a_known_person_takes_their_facts(app):
    for who, facts in ("p1", (80, "F", 8)), ("p2", (62, "M", 20)), ("p1", (81, "F", 8)):
        app.give(who, ["dog"], **dict(zip(FACTS, facts)))
        app("#done").tap()
    app("#tests button").first.tap()
    app("#correct").tap()
    app.fill(participant="p2")
    app("#start").tap()
    expect(app("#person")).to_have_text("age not given · sex M · education 20")
    assert not app.questions


def test_text_left_in_the_box_lets_no_late_word_in(app):
    app.start("a")
    app.at(10)
    app("#response").fill("l")
    app.finish()
    app.say((90, "ion"))
    expect(app("#late")).to_contain_text("lion")
    app.rule("lion", "As scored")
    assert app.finish()["n_correct"] == 0


def test_short_absences_add_up(app, server):
    app.start("p1")
    for seconds in (4, 8):
        app.page.goto(f"{server.address}NOTICE.txt")
        app.at(seconds)
        app.page.goto(server.address)
        expect(app("#clock")).to_have_text(f"{60 - seconds} s")
        expect(app("#invalid")).to_be_checked(checked=seconds > 5)


def test_each_test_is_scored_in_its_language(app):
    shown = [app.give("a", ["el perro", "gatos", "perrito", "oso negro"], "animals es")]
    app("#done").tap()
    shown.append(app.give("b", ["dog", "cat"]))
    assert [row["n_correct"] for row in assert_exported(app, shown)] == [3, 2]


def test_a_word_after_time_counts_only_if_the_examiner_says_so(app):
    app.give("a", ["dog", "cat"])
    app.say((63, "owl"), (64, "rat"))
    expect(app("#late")).to_contain_text("owl, rat")
    assert assert_exported(app, [app.finish()])[0]["n_correct"] == 2
    app("#count-late").tap()
    app.say((70, "cow"))
    app("#leave-late").tap()
    expect(app("#late")).to_be_hidden()
    assert assert_exported(app, [app.finish()])[0]["n_correct"] == 4


def test_no_result_shows_while_a_word_is_in_the_box(app):
    app.start("a", age=70, sex="F", education=12)
    app.say((1, "dog"))
    app.at(59)
    app("#response").fill("eleph")
    app.finish()
    expect(app("#headline dd").first).to_have_text("–")
    expect(app("#norms")).to_be_empty()
    expect(app("#done")).to_be_disabled()
    app("#export").tap()
    expect(app("#problem")).to_contain_text("the word in the box")
    app.say((65, "ant"))
    expect(app(".word").last).to_have_text("elephant59.0 s")
    expect(app("#norms")).to_contain_text("z-score -")
    assert app.finish()["n_correct"] == 2


@pytest.mark.parametrize("fault", ["offline", "hangs", 502])
def test_a_reload_in_mid_test_loses_nothing_whatever_the_server_does(app, server, fault):
    app.start("p1")
    app.say((2, "cow"), (4, "horse"))
    app.at(10)
    app("#response").fill("shee")
    app.page.evaluate(KEPT)
    server.fault = fault
    app.page.context.set_offline(fault == "offline")
    app.page.reload()
    expect(app("#clock")).to_have_text("50 s")
    app.say((12, "p"))
    expect(app(".word")).to_have_text(["cow2.0 s", "horse4.0 s", "sheep10.0 s"])
    assert app.finish()["n_correct"] == 3


def test_a_new_version_replaces_the_kept_one(app, server):
    app.page.evaluate(KEPT)
    for name, old, new in (
        ("index.html", "<h1>", "<h1>New "),
        ("offline.js", "pyfluency-", "pyfluency-2"),
    ):
        path = app.folder / "app" / name
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, (path.stat().st_mtime + 9,) * 2)
    app.page.reload()
    app.page.evaluate("""async () => {
        const changed = new Promise((done) => (navigator.serviceWorker.oncontrollerchange = done));
        await (await navigator.serviceWorker.ready).update();
        if (!(await (await fetch("index.html")).text()).includes("<h1>New")) await changed;
    }""")
    app.page.reload()
    expect(app("h1")).to_have_text("New Verbal fluency")


def test_an_interrupted_test_is_not_valid_until_the_examiner_says_so(app, server):
    app.start("p1")
    app.say((2, "cow"), (4, "horse"))
    app.page.goto(f"{server.address}NOTICE.txt")
    app.at(300)
    app.page.goto(server.address)
    expect(app("#interrupted")).to_be_visible()
    assert assert_exported(app, [app.finish()])[0]["cautions"] == "not_valid"
    app("#invalid").uncheck()
    assert app.finish()["n_correct"] == 2


def test_setting_the_devices_clock_moves_no_timer(app):
    app.start("p1")
    app.at(10)
    app.page.clock.set_system_time(START - 3600)
    app.say((20, "cow"))
    expect(app("#clock")).to_have_text("40 s")
    app.page.clock.set_system_time(START + 3600)
    app.say((30, "pig"))
    expect(app(".word")).to_have_text(["cow20.0 s", "pig30.0 s"])
    assert app.finish()["n_correct"] == 2


def test_a_loaded_model_gives_the_risk_and_norms_of_the_command_line(app):
    (app.folder / "bad.pfm").write_bytes(b"not a model at all")
    expect(app("#home")).to_be_visible()
    app("#model").set_input_files(app.folder / "bad.pfm")
    expect(app("#problem")).to_contain_text("not a pyfluency model")
    path = app.load(trained("linear"))
    app.give("p1", VEGETABLES, "vegetables", **FACTS)
    app("#done").tap()
    app.give("p1", VEGETABLES[:6], "vegetables")
    expect(app("#risk")).to_contain_text("Risk not calculatedCause: age: a covariate is missing")
    expect(app("#risk")).to_contain_text("says nothing of how high or low")
    app("#correct").tap()
    app.fill(age=72, mmse=27)
    app("#start").tap()
    app.page.reload()

    risk = float(app("#risk data").get_attribute("value"))
    assert risk == pytest.approx(app.command("predict", "--model", path)["risk"][1])
    expect(app("#risk")).to_contain_text(f"threshold of {trained('linear').card['threshold']:.1%}")
    z_score = app.command("score", "--measures", "norms")["z_score"][1]
    expect(app("#norms")).to_contain_text(f"z-score {z_score:.2f}")


def test_an_unreadable_list_shows_its_caution_and_no_count(app):
    scores = app.give("p1", ["perro", "gato", "caballo", "cat", "vaca"])
    expect(app("#cautions")).to_contain_text("not the lexicon's. It reads as Spanish.")
    expect(app("#headline dd")).to_have_text(["–"] * 6)
    assert all(value != value for value in scores.values())


def test_the_box_keeps_the_focus(app):
    app.start("p1")
    app.say((1, "dog"), (2, "xat"))
    for i, button in enumerate(["Save", "Cancel", "Intrusion", "Remove"]):
        app.rule("xat", button)
        expect(app("#response")).to_be_focused()
        app.say((3 + i, ["cow", "pig", "hen", "owl"][i]))
    app("#title").tap()
    app.say((9, "rat"))
    assert app.finish()["n_correct"] == 6


def test_a_double_tap_on_done_opens_no_one(app):
    app.give("p1", ["dog"])
    app("#done").tap(trial=True)
    test = "() => (done.click(), document.elementFromPoint(...center(tests.firstChild)).id)"
    center = "(e) => ((r) => [r.x + r.width / 2, r.y + r.height / 2])(e.getBoundingClientRect())"
    assert app.page.evaluate(f"((center) => ({test})())({center})") == "home"
    app("#tests button").tap()
    expect(app("#title")).to_contain_text("p1")


def test_an_untrained_model_replaces_a_trained_one_only_if_asked(app):
    app.load(trained("linear"))
    expect(app("#loaded")).to_contain_text("Model: ")
    app.agrees = False
    with app.page.expect_event("dialog"):
        app.load(pf.Scorer("vegetables"))
    app.page.reload()
    expect(app("#loaded")).to_contain_text("Model: ")
    assert "not trained" in app.questions[0]
    app.agrees = True
    app.load(pf.Scorer("vegetables"))
    expect(app("#loaded")).to_have_text("No trained model")


def test_completions_offer_nothing_coarse(app):
    app.start("p1")
    app("#response").fill("bit")
    expect(app("#completions button")).to_have_text(["bittern"])
    app("#discard").tap()
    app.start("p1", "letter_f")
    app("#response").fill("fu")
    expect(app("#completions button")).to_have_count(0)


@pytest.mark.parametrize("released", FOLDERS, ids=lambda folder: folder.name)
def test_what_the_released_app_stored_opens_whole(app, released):
    stored = released / "tablet.json"
    expect(app("#home")).to_be_visible()
    app.page.evaluate("text => localStorage.setItem('pyfluency', text)", stored.read_text())
    app.page.reload()
    expect(app("#tests b")).to_have_text(["2 correct", "4 correct"])
    expected = map(json.loads, stored.with_suffix(".jsonl").read_text().splitlines())
    assert records(app) == list(expected)
