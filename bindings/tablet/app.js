// A timed fluency test on libpyfluency. Each event changes `state`, saves it and draws it again.
import { FluencyError, load } from "./pyfluency.js";
import { loadModel, loadState, saveModel, saveState } from "./store.js";

const TEST_MS = 60_000;
const HEADLINE = ["n_correct", "n_repetitions", "n_intrusions", "n_unrecognized", "n_switches", "cluster_size"];
const NORM_FACTS = ["age", "sex", "education"];
const SEXES = new Map([["F", "female"], ["M", "male"]]);

const $ = (id) => document.getElementById(id);
const complain = (message) => ($("problem").textContent = message);
addEventListener("error", (event) => complain(event.message));
addEventListener("unhandledrejection", (event) => complain(event.reason.message));

const library = await load();
const builtin = library.open(await (await fetch("tasks.pfm")).arrayBuffer());
let loaded = null;
let state = loadState();

const modelFor = (task) => (loaded?.tasks.includes(task) ? loaded : builtin);
const current = () => state.tests[state.open];
const elapsed = (test) => Math.max(0, Date.now() - test.started);
const sameVisit = (a, b) => a.participant === b.participant && a.visit === b.visit;
const spaced = (name) => name.replaceAll("_", " ");
const worded = (cautions) => cautions.map((code) => `Take care: ${library.label(code)}.`).join(" ");
const titleOf = (test) => `${test.participant} · visit ${test.visit} · ${spaced(test.task)}`;
const listOf = ({ responses }) => ({
  responses: responses.map((response) => response.word),
  onsets: responses.map(({ onset_ms }) => (onset_ms === null ? null : onset_ms / 1000)),
});

function change(action) {
  complain("");
  action(current());
  saveState(state);
  draw();
}

// ---- Drawing. Whatever a user typed goes into text nodes, never into markup.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function figure(value) {
  const text = Number.isNaN(value) ? "–" : Number.isInteger(value) ? value : value.toFixed(2);
  return element("data", { value }, text);
}

const pair = (name, value) => element("div", {}, element("dt", {}, name), element("dd", {}, figure(value)));

function draw() {
  const test = current();
  $("home").hidden = Boolean(test);
  $("test").hidden = !test;
  $("export").disabled = !state.tests.some((each) => each.over);
  if (!test) return drawHome();
  const model = modelFor(test.task), scores = model.score(test.task, listOf(test));
  $("title").textContent = titleOf(test);
  $("done").disabled = !test.over;
  if ($("response").value !== test.draft.word) $("response").value = test.draft.word;
  $("headline").replaceChildren(...HEADLINE.map((name) => pair(library.label(name), scores.unreadable ? NaN : scores[name])));
  $("cautions").textContent = worded(scores.cautions);
  $("scores").replaceChildren(...Object.entries(scores).map((score) => pair(...score)));
  drawWords(test, model);
  drawCompletions(test, model);
  $("norms").textContent = normsOf(test, model, scores);
  $("risk").replaceChildren(...(test.over && model.trained ? riskOf(test, model) : []));
  tick();
}

function drawHome() {
  const tasks = [...new Set([...(loaded?.tasks ?? []), ...builtin.tasks])];
  const label = (task) => spaced(task) + (modelFor(task).trained ? " (with risk)" : "");
  $("task").replaceChildren(...tasks.map((task) => new Option(label(task), task)));
  $("tests").replaceChildren(...state.tests.map((test, i) => {
    const { n_correct, unreadable, cautions } = modelFor(test.task).score(test.task, listOf(test));
    const count = element("b", {}, unreadable === 0 ? `${n_correct} correct${cautions.length ? " ⚠" : ""}` : spaced(cautions[0]));
    return element("button", { onclick: () => show(i) }, titleOf(test), count);
  }).reverse());
}

function drawWords(test, model) {
  const words = model.words(test.task, listOf(test)), bands = [];
  test.responses.forEach(({ word: typed, onset_ms }, i) => {
    const own = words.filter((word) => word.string === i);
    if (!bands.length || own.some((word) => word.switch === 1)) bands.push(element("div", { className: "band" }));
    const said = own.filter((word) => word.status !== "aside");
    const flaw = (said.length ? said : own).find((word) => word.status !== "correct")?.status ?? (own.length ? "" : "not counted");
    const readAs = own.filter((word) => word.word && word.reason).map((word) => `→ ${word.word}`);
    const time = onset_ms === null ? "untimed" : `${(onset_ms / 1000).toFixed(1)} s`;
    const place = words.indexOf(own[0]);
    const shared = own.length && words.slice(place + 1).some((word) => word.switch && word.clusterStart <= place);
    const caption = element("small", {}, [time, flaw, ...readAs, shared && "in the next cluster too"].filter(Boolean).join(" · "));
    const chip = { className: `word ${flaw} ${shared ? "shared" : ""}`, onclick: () => edit(i, own[0]) };
    bands.at(-1).append(element("button", chip, element("span", {}, typed), caption));
  });
  $("words").replaceChildren(...bands);
}

function drawCompletions(test, model) {
  const start = test.draft.word.trim().toLowerCase();
  const matches = start.length < 2 ? [] : model.entries(test.task).filter((word) => word.startsWith(start));
  $("completions").replaceChildren(...matches.sort((a, b) => a.length - b.length).slice(0, 6)
    .map((word) => element("button", { onclick: () => add(word) }, word)));
}

/** Inputs for what the norms and the model ask about. Drawn apart, so that typing keeps its focus. */
function drawFacts(test) {
  const model = modelFor(test.task);
  const names = new Set([...(model.normsSource(test.task) ? NORM_FACTS : []), ...model.covariates]);
  $("facts").replaceChildren(...[...names].map((name) => {
    const levels = name === "sex" && !model.covariates.includes(name) ? [...SEXES.keys()] : model.levels(name);
    const input = levels.length
      ? element("select", {}, ...["", ...levels].map((level) => new Option(level)))
      : element("input", { type: "number", step: "any" });
    input.value = test.facts[name] ?? "";
    input.oninput = () => change((open) => {
      const value = input.value === "" ? null : levels.length ? input.value : input.valueAsNumber;
      for (const other of state.tests) if (sameVisit(other, open)) other.facts[name] = value;
    });
    return element("label", {}, name, input);
  }));
}

function normsOf(test, model, scores) {
  const source = model.normsSource(test.task), { age, sex, education } = test.facts;
  if (!source || !test.over || scores.unreadable !== 0) return "";
  const person = { age, sex: SEXES.get(sex), education, duration: TEST_MS / 1000 };
  const { zScore, percentile } = model.norms(test.task, listOf(test), person);
  if (Number.isNaN(zScore)) return "No z-score: age, sex or education is missing or outside the norms.";
  return `z-score ${zScore.toFixed(2)}, percentile ${percentile.toFixed(1)}. Norms: ${source}.`;
}

/** The risk at this test's visit, from the participant's finished tests up to it. */
function riskOf(test, model) {
  const visits = new Map();
  for (const other of [...state.tests].sort((a, b) => a.visit - b.visit)) {
    const known = other.over && model.tasks.includes(other.task);
    if (!known || other.participant !== test.participant || other.visit > test.visit) continue;
    const visit = visits.get(other.visit) ?? { lists: {}, covariates: {} };
    visit.lists[other.task] = listOf(other);
    for (const name of model.covariates) visit.covariates[name] = other.facts[name] ?? null;
    visits.set(other.visit, visit);
  }
  try {
    const { risk, decision, cautions } = model.predict([...visits.values()]), { outcome, notice } = model.card;
    const percent = element("data", { value: risk }, `${(100 * risk).toFixed(1)}%`);
    return [
      element("strong", {}, "Risk ", percent, `, ${decision}`),
      element("p", { className: "caution" }, worded(cautions)),
      element("p", { className: "note" }, `Outcome: ${outcome}. ${notice}`),
    ];
  } catch (error) {
    if (error instanceof FluencyError) return [`No risk can be given: ${error.message}.`];
    throw error;
  }
}

function tick() {
  const test = current();
  if (!test) return;
  const left = test.over ? 0 : Math.max(0, TEST_MS - elapsed(test));
  $("clock").textContent = left ? `${Math.ceil(left / 1000)} s` : "Time is up";
  $("progress").value = 1 - left / TEST_MS;
  if (!left && !test.over) change(() => (test.over = true));
}

// ---- Events

function show(index) {
  change(() => (state.open = index));
  if (current()) drawFacts(current());
}

/** A response's onset is its first keystroke. One that is begun after the minute is untimed. */
function type(test, word) {
  if (!test.draft.word) {
    const latest = Math.max(0, ...test.responses.map((response) => response.onset_ms));
    test.draft.onset_ms = test.over ? null : Math.max(latest, elapsed(test));
  }
  test.draft.word = word;
}

function add(word) {
  change((test) => {
    if (word.trim()) test.responses.push({ word: word.trim(), onset_ms: test.draft.onset_ms });
    test.draft = { word: "", onset_ms: null };
  });
  $("response").focus();
}

function edit(i, word) {
  const suggestion = word?.suggestion && `perhaps "${word.suggestion}"`;
  const hint = word?.status === "aside" && "to count a word of it, type that word alone";
  const notes = [word?.status, word?.reason, hint, suggestion, word?.subcategories.join(", ")];
  $("explanation").textContent = notes.filter(Boolean).join(" · ");
  $("correction").value = current().responses[i].word;
  // As a bracketed note, it is talk to the command line too.
  const typed = current().responses[i].word, marked = /^\[talk: (.*)\]$/.exec(typed);
  $("talk").textContent = marked ? "Not talk" : "Talk";
  $("talk").hidden = !marked && word?.status === "aside";
  $("talk").onclick = () => change((test) => (test.responses[i].word = marked?.[1] ?? `[talk: ${typed}]`));
  $("remove").onclick = () => change((test) => test.responses.splice(i, 1));
  $("save").onclick = () => change((test) => (test.responses[i].word = $("correction").value.trim() || test.responses[i].word));
  $("editor").showModal();
}

$("setup").onsubmit = (event) => {
  event.preventDefault();
  const form = Object.fromEntries(new FormData(event.target));
  const test = { participant: form.participant.trim(), visit: Number(form.visit), task: form.task };
  if (state.tests.some((other) => titleOf(other) === titleOf(test)))
    return complain(`There is already a test ${titleOf(test)}. Give another visit, or discard that test.`);
  const sibling = state.tests.find((other) => sameVisit(other, test));
  const fresh = { started: Date.now(), facts: { ...sibling?.facts }, responses: [], draft: { word: "", onset_ms: null } };
  show(state.tests.push({ ...test, ...fresh }) - 1);
  $("response").focus();
};

$("response").oninput = (event) => change((test) => type(test, event.target.value));
$("entry").onsubmit = (event) => (event.preventDefault(), add($("response").value));
$("done").onclick = () => (add($("response").value), show(null));
$("discard").onclick = () => confirm("Delete this test for good?") && change(() => {
  state.tests.splice(state.open, 1);
  state.open = null;
});

$("export").onclick = () => {
  const lines = state.tests.filter((test) => test.over).map(({ participant, visit, task, facts, responses }) =>
    `${JSON.stringify({ ...facts, participant, visit, task, responses })}\n`);
  element("a", { href: URL.createObjectURL(new Blob(lines)), download: "fluency.jsonl" }).click();
};

$("model").onchange = async ({ target }) => {
  const bytes = await target.files[0].arrayBuffer();
  target.value = "";
  const model = library.open(bytes);
  const lacking = state.tests.find(({ task }) => !model.tasks.includes(task) && !builtin.tasks.includes(task));
  if (lacking || !model.tasks.length) {
    model.close();
    return complain(lacking ? `This model cannot score ${titleOf(lacking)}.` : "This model reads no word lists.");
  }
  await saveModel(bytes);
  loaded?.close();
  loaded = model;
  show(state.open);
};

// Another tab's changes would otherwise be overwritten.
addEventListener("storage", () => ((state = loadState()), draw(), current() && drawFacts(current())));

try {
  const kept = await loadModel();
  loaded = kept ? library.open(kept) : null;
} finally {
  show(state.open);
  setInterval(tick, 100);
  navigator.serviceWorker?.register("offline.js");
}
