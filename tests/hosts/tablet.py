"""An examiner's hands on the tablet app, with time under the test's control."""

import io
import sys
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from benchmarks.programs import run

COMMAND = Path(sys.executable).with_name("pyfluency")
START = 1_800_000_000


class Tablet:
    def __init__(self, page, folder):
        self.page, self.folder, self.now, self.questions, self.agrees = page, folder, 0, [], True
        page.clock.install(time=START - 1)
        page.clock.pause_at(START)
        page.on("dialog", self.answer)

    def answer(self, dialog):
        self.questions.append(dialog.message)
        dialog.accept() if self.agrees else dialog.dismiss()

    def __call__(self, selector, text=None):
        return self.page.locator(selector, has_text=text)

    def at(self, seconds):
        """Let time pass until this far into the latest test."""
        self.page.clock.fast_forward(round(1000 * (seconds - self.now)))
        self.now = seconds

    def fill(self, **fields):
        for name, value in fields.items():
            field = self(f"#setup label:text-matches('^{name}', 'i') > *")
            chosen = field.evaluate("field => field.tagName") == "SELECT"
            field.select_option(value) if chosen else field.fill(str(value))

    def start(self, participant, task="animals", **fields):
        self.fill(participant=participant, task=task, **fields)
        self("#start").tap()
        self.now = 0

    def say(self, *responses):
        """Keys go wherever the focus is."""
        for seconds, word in responses:
            self.at(seconds)
            self.page.keyboard.insert_text(word)
            self.page.keyboard.press("Enter")

    def rule(self, word, button):
        self(".word", word).last.tap()
        self("#editor").get_by_role("button", name=button, exact=True).tap()

    def finish(self):
        """Let the minute run out, and read the scores."""
        self.at(max(self.now, 61))
        expect(self("#clock")).to_have_text("Time is up")
        read = (
            "rows => rows.map(row => [row.firstChild.textContent, row.querySelector('data').value])"
        )
        return {name: float(value) for name, value in self("#scores div").evaluate_all(read)}

    def give(self, participant, words, task="animals", **fields):
        self.start(participant, task, **fields)
        self.say(*((4 * i + 1, word) for i, word in enumerate(words)))
        return self.finish()

    def load(self, scorer):
        scorer.save(self.folder / "m.pfm")
        expect(self("#loaded")).not_to_be_empty()
        self("#model").set_input_files(self.folder / "m.pfm")
        if scorer.parts.predictor:
            expect(self("#loaded")).to_contain_text("Model: ")
        return self.folder / "m.pfm"

    def export(self):
        with self.page.expect_download() as download:
            self("#export").tap()
        download.value.save_as(self.folder / "export.jsonl")
        return self.folder / "export.jsonl"

    def command(self, name, *options):
        """The command line's table for the export."""
        output = run(COMMAND, name, self.export(), *options)
        return pd.read_csv(io.StringIO(output), dtype={"participant": str})
