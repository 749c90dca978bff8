"""The tablet app, in a real browser."""

import io
import os
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.programs import run
from benchmarks.specimens import trained

SCRIPT = "<script>document.title='x'</script><img src=/stolen>"
COMMAND = Path(sys.executable).with_name("pyfluency")
START = 1_800_000_000


@pytest.fixture(scope="module")
def address(bindings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tablet")
    path = f"PATH={COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    run("env", path, "sh", bindings / "tablet/assemble.sh", folder, "animals,letter_f")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def page(browser, address):
    """The app on a tablet. It may ask for nothing but its own files."""
    expect.set_options(timeout=30_000)
    with browser.new_context(viewport={"width": 1080, "height": 810}, has_touch=True) as context:
        requests = []
        context.on("request", lambda request: requests.append((request.method, request.url)))
        page = context.new_page()
        at(page, 0)
        page.goto(address)
        yield page
    assert requests
    for method, url in requests:
        assert method == "GET" and url.startswith(address) and "stolen" not in url


def at(page, seconds):
    page.clock.set_fixed_time(START + seconds)


def start(page, participant, task, visit=1):
    page.get_by_label("Participant").fill(participant)
    page.get_by_label("Visit").fill(str(visit))
    page.locator("#task").select_option(task)
    page.get_by_text("Start 60 seconds").tap()


def say(page, responses):
    for seconds, word in responses:
        at(page, seconds)
        page.locator("#response").fill(word)
        page.keyboard.press("Enter")


def finish(page, seconds):
    """Let the minute run out, and read the scores."""
    at(page, seconds)
    expect(page.locator("#clock")).to_have_text("Time is up")
    read = "rows => rows.map(row => [row.firstChild.textContent, row.querySelector('data').value])"
    return {name: float(value) for name, value in page.locator("#scores div").evaluate_all(read)}


def exported(page, folder):
    with page.expect_download() as download:
        page.locator("#export").tap()
    download.value.save_as(folder / "export.jsonl")
    return folder / "export.jsonl"


def table(*arguments):
    return pd.read_csv(io.StringIO(run(COMMAND, *arguments)), dtype={"participant": str})


def test_whole_tests_export_to_the_same_scores(page, tmp_path):
    start(page, "007", "animals")
    say(page, [(1.5, "tiger"), (3, "Lions"), (5, "um"), (7.5, "xat"), (9, "dog"), (11, "table")])
    at(page, 14)
    page.locator("#response").fill("polar b")
    at(page, 16)
    page.locator("#completions").get_by_text("polar bear", exact=True).tap()
    say(page, [(20, "dog"), (24, SCRIPT), (33, "shark, whale"), (41, "oops"), (59.5, "émeu")])
    page.locator(".word", has_text="xat").tap()
    page.locator("#correction").fill("cat")
    page.locator("#save").tap()
    page.locator(".word", has_text="oops").tap()
    page.locator("#remove").tap()
    finish(page, 61)
    say(page, [(63, "owl")])
    shown = [finish(page, 64)]
    assert (shown[0]["n_repetitions"], shown[0]["n_correct"] >= 8) == (1, True)
    expect(page.locator(".word", has_text="polar bear")).to_contain_text("14.0 s")
    expect(page.locator(".word span").nth(8)).to_have_text(SCRIPT)

    page.locator("#done").tap()
    start(page, SCRIPT, "letter_f")
    expect(page.locator("#title")).to_contain_text(SCRIPT)
    say(page, [(66, "fish"), (70, "fun"), (75, "France"), (80, "I forget so fast"), (85, "fine")])
    expect(page.locator(".word", has_text="I forget")).to_contain_text("aside")
    page.locator(".word", has_text="fine").tap()
    page.locator("#talk").tap()
    expect(page.locator(".word.aside")).to_have_count(2)
    shown.append(finish(page, 125))
    page.locator("#done").tap()
    start(page, "silent", "animals")
    shown.append(finish(page, 190))
    page.locator("#done").tap()
    expect(page.locator("#tests")).to_contain_text(SCRIPT)
    assert page.title() == "Verbal fluency test"
    assert page.locator("body img, body script").count() == 0

    scores = table("score", exported(page, tmp_path), "--measures", "all")
    assert scores["participant"].str.lstrip("'").tolist() == ["007", SCRIPT, "silent"]
    for row, expected in zip(scores.to_dict("records"), shown):
        assert {name: row[name] for name in expected} == pytest.approx(expected, 1e-6, nan_ok=True)


def test_a_reload_in_mid_test_loses_nothing_even_offline(page):
    start(page, "p1", "animals")
    say(page, [(2, "cow"), (4, "horse")])
    at(page, 10)
    page.locator("#response").fill("shee")
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.context.set_offline(True)
    at(page, 15)
    page.reload()
    expect(page.locator("#clock")).to_have_text("45 s")
    expect(page.locator("#response")).to_have_value("shee")
    page.locator("#completions").get_by_text("sheep", exact=True).tap()
    expect(page.locator(".word")).to_have_text(["cow2.0 s", "horse4.0 s", "sheep10.0 s"])
    expect(page.locator("#headline dd").first).to_have_text("3")


def test_a_loaded_model_gives_the_risk_and_norms_of_the_command_line(page, tmp_path):
    (tmp_path / "bad.pfm").write_bytes(b"not a model at all")
    trained("linear").save(tmp_path / "m.pfm")
    expect(page.locator("#home")).to_be_visible()
    page.locator("#model").set_input_files(tmp_path / "bad.pfm")
    expect(page.locator("#problem")).to_contain_text("not a pyfluency model")
    page.locator("#model").set_input_files(tmp_path / "m.pfm")
    words = ["carrot", "potato", "peas", "corn", "onion", "leek", "cabbage", "beet", "kale"]
    for visit, count in (1, 9), (2, 6):
        if visit > 1:
            page.locator("#done").tap()
        at(page, 100 * visit)
        start(page, "p1", "vegetables", visit)
        say(page, [(100 * visit + 4 * i + 1, word) for i, word in enumerate(words[:count])])
        expect(page.locator("#risk")).to_be_empty()
        finish(page, 100 * visit + 61)
        expect(page.locator("#risk")).to_contain_text(
            "No risk can be given: age: a covariate is missing"
        )
        for name, value in {"age": 70 + visit, "education": 12, "mmse": 27}.items():
            page.locator("#facts").get_by_label(name).fill(str(value))
        page.locator("#facts select").select_option("F")
    page.reload()

    risk = float(page.locator("#risk data").get_attribute("value"))
    path = exported(page, tmp_path)
    assert risk == pytest.approx(table("predict", path, "--model", tmp_path / "m.pfm")["risk"][1])
    z_score = table("score", path, "--measures", "norms")["z_score"][1]
    expect(page.locator("#norms")).to_contain_text(f"z-score {z_score:.2f}")
