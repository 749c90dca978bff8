// A timed fluency test on libpyfluency. Each event changes `state`, saves it and draws it again.
import { TEST_MS, beat, elapsed, isRunning, resume } from "./clock.js";
import { openDetails, takeDetails } from "./details.js";
import { $, complain, element, pair, spaced, titleOf } from "./page.js";
import { library, modelFor, models, normsOf, readsAs, riskOf, scoresOf, worded, wordsOf } from "./results.js";
import { loadModel, loadState, saveModel, saveState } from "./store.js";

const HEADLINE = ["n_correct", "n_repetitions", "n_intrusions", "n_unrecognized", "n_switches", "cluster_size"];
const LONGEST_WORD_MS = 10_000;
// They count if they are said, but are never offered where the patient can see the screen.
const COARSE = /\b(ass|jackass|bitch|cock|tit|booby|kaffir|gypsy|sperm|condom|thong|g string)\b/;

let state = loadState(), correcting = false;
const current = () => state.tests[state.open];

function change(action) {
  complain("");
  action(current());
  saveState(state);
  draw();
}

// ---- Drawing

function draw() {
  const test = current();
  $("test").hidden = !test || correcting;
  $("home").hidden = !$("test").hidden;
  $("stored").hidden = correcting;
  $("export").disabled = !state.tests.some((each) => each.over);
  $("loaded").textContent = models.loaded?.trained ? `Model: ${models.loaded.card.outcome}` : "No trained model";
  if (!test) return drawTests();
  $("title").textContent = titleOf(test);
  $("person").textContent = Object.entries(test.facts).map(([name, value]) => `${name} ${value ?? "not given"}`).join(" · ");
  if ($("response").value !== test.draft.word) $("response").value = test.draft.word;
  drawWords(test);
  drawCompletions(test);
  drawResult(test);
  tick();
  focusEntry();
}

function drawTests() {
  $("tests").replaceChildren(...state.tests.map((test, i) => {
    const { n_correct, unreadable, cautions } = scoresOf(test);
    const count = unreadable === 0 ? `${n_correct} correct${cautions.length ? " ⚠" : ""}` : spaced(cautions[0]);
    return element("button", { onclick: () => show(i) }, titleOf(test), element("b", {}, count));
  }).reverse());
}

/** Once time is up, a result shows only while it is the one that is stored. */
function drawResult(test) {
  const scores = scoresOf(test), pending = test.over && test.draft.word.trim() !== "", final = test.over && !pending;
  const shown = (name) => (pending || scores.unreadable !== 0 ? NaN : scores[name]);
  const late = test.responses.filter((response) => response.late).map((response) => response.word);
  $("headline").replaceChildren(...HEADLINE.map((name) => pair(library.label(name), shown(name))));
  $("scores").replaceChildren(...Object.keys(scores).map((name) => pair(name, shown(name))));
  $("cautions").textContent = pending ? "Add or clear the word in the box to see the result." : worded(scores.cautions) + readsAs(test, scores);
  $("norms").textContent = final && scores.unreadable === 0 ? normsOf(test) : "";
  $("risk").replaceChildren(...(final ? riskOf(test, state.tests) : []));
  $("empty").hidden = !final || test.responses.length > 0 || Boolean(test.not_valid);
  $("late").hidden = !late.length;
  $("late-words").textContent = late.join(", ");
  $("invalid").checked = Boolean(test.not_valid);
  $("interrupted").hidden = test.not_valid !== "interrupted";
  $("done").disabled = $("correct").disabled = !final;
}

function drawWords(test) {
  const words = wordsOf(test), bands = [];
  test.responses.forEach(({ word: typed, onset_ms, ruling, late }, i) => {
    const own = words.filter((word) => word.string === i);
    if (!bands.length || own.some((word) => word.switch === 1)) bands.push(element("div", { className: "band" }));
    const said = own.filter((word) => word.status !== "aside");
    const flaw = (said.length ? said : own).find((word) => word.status !== "correct")?.status ?? (own.length ? "" : "not counted");
    const readAs = own.filter((word) => word.word && word.reason && !ruling).map((word) => `→ ${word.word}`);
    const time = onset_ms === null ? (late ? "after time" : "untimed") : `${(onset_ms / 1000).toFixed(1)} s`;
    const place = words.indexOf(own[0]);
    const shared = own.length && words.slice(place + 1).some((word) => word.switch && word.clusterStart <= place);
    const notes = [time, flaw, ...readAs, ruling && own.length && "ruled", shared && "in the next cluster too"];
    const chip = { className: `word ${flaw} ${shared ? "shared" : ""}`, onclick: () => edit(i, own) };
    bands.at(-1).append(element("button", chip, element("span", {}, typed), element("small", {}, notes.filter(Boolean).join(" · "))));
  });
  $("words").replaceChildren(...bands);
}

/** A letter gets none: its words are the whole dictionary, obscenities included. */
function drawCompletions(test) {
  const start = test.draft.word.trim().toLowerCase();
  const known = start.length < 2 || test.task.startsWith("letter_") ? [] : modelFor(test).entries(test.task);
  const matches = known.filter((word) => word.startsWith(start) && !COARSE.test(word)).sort((a, b) => a.length - b.length);
  $("completions").replaceChildren(...matches.slice(0, 6).map((word) => element("button", { onclick: () => add(word) }, word)));
}

function focusEntry() {
  if (!$("test").hidden && !$("editor").open) $("response").focus({ preventScroll: true });
}

// ---- Time

function wake(test = current()) {
  if (test && !test.over && !document.hidden && resume(test)) change(() => (test.not_valid ||= "interrupted"));
}

function tick() {
  const test = current();
  if (!test || document.hidden) return;
  if (!isRunning(test)) wake();
  const left = test.over ? 0 : Math.max(0, TEST_MS - elapsed());
  $("clock").textContent = left ? `${Math.ceil(left / 1000)} s` : "Time is up";
  $("progress").value = 1 - left / TEST_MS;
  if (left) beat(test);
  else if (!test.over) change(() => (test.over = true));
}

// ---- Responses

/** A response's onset is its first keystroke. One that is begun after the minute has none. */
function type(test, word) {
  if (test.draft.word.trim()[0] !== word.trim()[0]) test.draft.onset_ms = test.over || elapsed() >= TEST_MS ? null : elapsed();
  test.draft.word = word;
}

function add(word) {
  change((test) => {
    // Once time is up, the box is believed only for one word that was begun near the end.
    const stale = test.over && (test.draft.onset_ms < TEST_MS - LONGEST_WORD_MS || /[,;]/.test(word));
    const onset_ms = stale ? null : test.draft.onset_ms, late = onset_ms === null && { late: true, ruling: "ignored" };
    if (word.trim()) test.responses.push({ word: word.trim(), onset_ms, ...late });
    test.draft = { word: "", onset_ms: null };
  });
}

const settleLate = (ruling) => change((test) => {
  for (const response of test.responses) if (response.late) Object.assign(response, { late: undefined, ruling });
});

/** `own` are the words that the library found in response `i`. */
function edit(i, own) {
  const { word: typed, ruling: before, onset_ms, late } = current().responses[i], [word] = own;
  const notes = [word?.status, word?.reason, word?.suggestion && `perhaps "${word.suggestion}"`, word?.subcategories.join(", ")];
  const text = () => $("correction").value.trim() || typed;
  const put = (...responses) => change((test) => test.responses.splice(i, 1, ...responses));
  const parts = own.length > 1 ? own.map((each) => each.response) : typed.split(/[\s,;]+/).filter(Boolean);
  $("explanation").textContent = notes.filter(Boolean).join(" · ");
  $("correction").value = typed;
  $("split").hidden = parts.length < 2 || before === "ignored";
  $("split").onclick = () => put(...parts.map((part, k) => ({ word: part, onset_ms: k ? null : onset_ms })));
  $("remove").onclick = () => put();
  const rule = (event, ruling) => {
    const ruled = { word: text(), onset_ms, ruling: ruling ?? (late ? before : undefined), late: late && (ruling ?? before) === before || undefined };
    const responses = current().responses.map((response, k) => (k === i ? ruled : response));
    const found = wordsOf({ ...current(), responses }).filter((each) => each.string === i).length;
    if (found === 1 || [undefined, "aside", "ignored"].includes(ruling)) return put(ruled);
    event.preventDefault();
    $("explanation").textContent = found ? "These are several words. Split them, then rule on one." : "This is a hesitation or a small word, and never counts.";
  };
  $("save").onclick = (event) => rule(event, before);
  for (const button of $("rulings").children) button.onclick = (event) => {
    const again = button.value === "correct" && text() === typed && (word?.status === "repetition" || before === "distinct");
    rule(event, again ? "distinct" : button.value || undefined);
  };
  $("editor").showModal();
}

$("response").oninput = (event) => change((test) => type(test, event.target.value));
$("entry").onsubmit = (event) => (event.preventDefault(), add($("response").value));
$("count-late").onclick = () => settleLate(undefined);
$("leave-late").onclick = () => settleLate("ignored");
$("editor").onclose = focusEntry;
addEventListener("click", focusEntry);

// ---- Tests

function show(index, details = false) {
  correcting = details;
  state.open = index;
  openDetails(state.tests, current());
  change(() => {});
}

$("setup").onsubmit = (event) => {
  event.preventDefault();
  const details = takeDetails();
  if (!details) return;
  if (correcting && details.task !== current().task)
    for (const response of current().responses) if (!["aside", "ignored"].includes(response.ruling)) delete response.ruling;
  if (correcting) Object.assign(current(), details);
  else state.tests.push({ ...details, started: Date.now(), responses: [], draft: { word: "", onset_ms: null } });
  show(state.open ?? state.tests.length - 1);
};

$("correct").onclick = () => show(state.open, true);
$("cancel").onclick = () => show(state.open);
$("invalid").onchange = (event) => change((test) => (test.not_valid = event.target.checked || undefined));
$("done").onclick = () => show(null);
$("discard").onclick = () => confirm(`Delete ${titleOf(current())} for good?`) && (state.tests.splice(state.open, 1), show(null));

$("export").onclick = () => {
  if (current()?.draft.word.trim()) return complain("Add or clear the word in the box first.");
  const lines = state.tests.filter((test) => test.over).map(({ participant, visit, task, language, not_valid, facts, responses }) => {
    const said = responses.map(({ word, onset_ms, ruling }) => ({ word, onset_ms, ruling }));
    return `${JSON.stringify({ ...facts, participant, visit, task, language, not_valid, responses: said })}\n`;
  });
  element("a", { href: URL.createObjectURL(new Blob(lines)), download: "fluency.jsonl" }).click();
};

$("model").onchange = async ({ target }) => {
  const bytes = await target.files[0].arrayBuffer();
  target.value = "";
  const model = library.open(bytes), old = models.loaded;
  const lacking = state.tests.find((test) => !modelFor(test, model));
  const effect = model.trained ? "Every stored test will show the new model's risk." : "The new one is not trained, and gives no risks.";
  if (lacking) complain(`This model cannot score ${titleOf(lacking)}.`);
  else if (!model.tasks.length) complain("This model reads no word lists.");
  else if (!old?.trained || confirm(`Replace the trained model? ${effect}`)) {
    await saveModel(bytes);
    models.loaded = model;
    show(state.open);
  }
  (models.loaded === model ? old : model)?.close();
};

// Another tab's changes would otherwise be overwritten.
addEventListener("storage", ({ key }) => {
  if (key !== "pyfluency") return;
  state = loadState();
  correcting = false;
  $("editor").close();
  openDetails(state.tests, current());
  draw();
});
document.addEventListener("visibilitychange", () => wake());

try {
  const kept = await loadModel();
  models.loaded = kept ? library.open(kept) : null;
} finally {
  show(state.open);
  setInterval(tick, 100);
  navigator.serviceWorker?.register("offline.js");
}
