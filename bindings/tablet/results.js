// The models, and what they say of a stored test.
import { TEST_MS } from "./clock.js";
import { element } from "./page.js";
import { FluencyError, load } from "./pyfluency.js";

const DEFAULT_LANGUAGE = "en";
const NORM_FACTS = ["age", "sex", "education"];
const SEXES = { f: "female", female: "female", m: "male", male: "male" };

export const library = await load();
const files = (await (await fetch("models.txt")).text()).trim().split(/\s+/);
const opened = async (file) => library.open(await (await fetch(file)).arrayBuffer());
export const models = { builtin: await Promise.all(files.map(opened)), loaded: null };

/** A test's `language` is undefined for the default. */
const languageOf = (model, task) => (model.languages(task).join() === DEFAULT_LANGUAGE ? undefined : model.languages(task).join() || undefined);
const scores = (model, { task, language }) => model?.tasks.includes(task) && languageOf(model, task) === language;
export const modelFor = (test, loaded = models.loaded) => [loaded, ...models.builtin].find((model) => scores(model, test));
export const offered = () => [models.loaded, ...models.builtin].flatMap((model) =>
  model?.tasks.map((task) => ({ task, language: languageOf(model, task) })) ?? []);
export const worded = (cautions) => cautions.map((code) => `Take care: ${library.label(code)}.`).join(" ");

const listOf = ({ responses, not_valid }) => ({
  responses: responses.map((response) => response.word),
  onsets: responses.map(({ onset_ms }) => (onset_ms === null ? null : onset_ms / 1000)),
  verdicts: responses.map((response) => response.ruling),
  valid: !not_valid,
});
export const scoresOf = (test) => modelFor(test).score(test.task, listOf(test));
export const wordsOf = (test) => modelFor(test).words(test.task, { ...listOf(test), valid: true });

export function readsAs(test, { cautions }) {
  const code = cautions.includes("other_language") && wordsOf(test).find((word) => word.language)?.language;
  return code ? ` It reads as ${new Intl.DisplayNames("en", { type: "language" }).of(code)}.` : "";
}

/** The norms read a covariate of the same name, in any letter case. */
const normFacts = (model) => NORM_FACTS.map((fact) => model.covariates.find((name) => name.toLowerCase() === fact) ?? fact);

/** What the norms and the model ask about a person, each with its levels. */
export function factsFor(test) {
  const model = modelFor(test), names = new Set([...(model.normsSource(test.task) ? normFacts(model) : []), ...model.covariates]);
  return [...names].map((name) => [name, name === "sex" && !model.covariates.includes(name) ? ["F", "M"] : model.levels(name)]);
}

export function normsOf(test) {
  const model = modelFor(test), source = model.normsSource(test.task);
  if (!source) return "";
  const [age, sex, education] = normFacts(model).map((name) => test.facts[name]);
  const person = { age, sex: SEXES[String(sex).toLowerCase()], education, duration: TEST_MS / 1000 };
  const { zScore, percentile } = model.norms(test.task, listOf(test), person);
  if (Number.isNaN(zScore)) return "No z-score: age, sex or education is missing or outside the norms.";
  return `z-score ${zScore.toFixed(2)}, percentile ${percentile.toFixed(1)}. Norms: ${source}.`;
}

/** The risk at this test's visit, from the participant's finished tests up to it. */
export function riskOf(test, tests) {
  const model = modelFor(test), visits = new Map();
  if (!model.trained) return [];
  for (const other of [...tests].sort((a, b) => a.visit - b.visit)) {
    const known = other.over && scores(model, other);
    if (!known || other.participant !== test.participant || other.visit > test.visit) continue;
    const visit = visits.get(other.visit) ?? { lists: {}, covariates: {} };
    visit.lists[other.task] = listOf(other);
    for (const name of model.covariates) visit.covariates[name] ??= other.facts[name] ?? null;
    visits.set(other.visit, visit);
  }
  const percent = (value) => `${(100 * value).toFixed(1)}%`;
  const note = (text) => element("p", { className: "note" }, text);
  try {
    const { risk, decision, cautions, taskRisks } = model.predict([...visits.values()]);
    const { outcome, notice, threshold } = model.card, used = model.tasks.filter((task) => !Number.isNaN(taskRisks[task]));
    const side = { negative: "below", positive: "at or above", uncertain: "too near" }[decision];
    return [
      element("strong", {}, "Risk ", element("data", { value: risk }, percent(risk)), `, ${decision}`),
      element("p", {}, `This is ${side} the model's threshold of ${percent(threshold)}.`),
      element("p", { className: "caution" }, worded(cautions)),
      note(`From ${used.join(", ")}. Outcome: ${outcome}. ${notice}`),
    ];
  } catch (error) {
    if (!(error instanceof FluencyError)) throw error;
    return [
      element("strong", {}, "Risk not calculated"),
      element("p", { className: "caution" }, `Cause: ${error.message}.`),
      note("This says nothing of how high or low the person's risk is."),
    ];
  }
}
