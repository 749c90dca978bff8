"""The npm package, packed, installed, bundled, and run in a browser."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import pyfluency as pf
from benchmarks.programs import run
from tests.conftest import missing
from tests.hosts.serving import serving

pytestmark = pytest.mark.platforms

TOOLS = Path(__file__).parent / "bundlers/node_modules/.bin"
PROGRAM = """import { load } from "pyfluency";
load(ADDRESS).then(async (library) => {
  const model = library.open(await (await fetch("animals.pfm")).arrayBuffer());
  document.body.textContent = `${model.score("animals", ["cat", "dog", "cat"]).n_correct} correct`;
});
"""
PAGE = '<!doctype html><body><script type="module" src="./main.js"></script>'
COMMANDS = {
    "webpack": ["--mode=production", "--entry=./main.js"],
    "esbuild": ["main.js", "--bundle", "--minify", "--loader:.wasm=file", "--outdir=dist"],
    "vite": ["build"],
}


@pytest.mark.parametrize("bundler", COMMANDS)
def test_a_bundle_scores(bundler, built, browser, tool, tmp_path):
    if not (TOOLS / bundler).exists():
        missing(f"npm install in {TOOLS.parents[1]}")
    (tmp_path / "package.json").write_text("{}")
    archive = run(tool("npm"), "pack", "--silent", built("wasm32-wasi") / "lib", cwd=tmp_path)
    run("npm", "install", "--offline", "--no-audit", archive.strip(), cwd=tmp_path)
    program = PROGRAM.replace("ADDRESS", "wasm" if bundler == "esbuild" else "")
    asset = 'import wasm from "pyfluency/pyfluency.wasm";\n' * (bundler == "esbuild")
    (tmp_path / "main.js").write_text(asset + program)
    (tmp_path / "index.html").write_text(PAGE)
    run(TOOLS / bundler, *COMMANDS[bundler], cwd=tmp_path)
    if bundler != "vite":
        shutil.copy(tmp_path / "index.html", tmp_path / "dist")
    pf.Scorer("animals").save(tmp_path / "dist/animals.pfm")
    with serving(tmp_path / "dist") as server, browser.new_page() as page:
        page.goto(server.address)
        expect(page.locator("body")).to_have_text("2 correct", timeout=30_000)
