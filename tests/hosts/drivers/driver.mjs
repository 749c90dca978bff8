// Answers the requests of ../protocol.py: node driver.mjs PATH/pyfluency.js
import assert from "node:assert";
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";

const { load, FluencyError } = await import(process.argv[2]);
const library = await load();
const input = readFileSync(0, "utf8").trim().split(/\s+/).values();
const VERDICTS = [null, "correct", "repetition", "intrusion", null, "distinct", "ignored", "aside", "no_aside"];
let model;

const number = () => Number(input.next().value);
const repeat = (read) => Array.from({ length: number() }, read);
const person = () => ({ age: number(), sex: ["male", "female", "unknown"][number()], education: number() });

function text() {
  const bytes = Buffer.from(input.next().value.slice(1), "hex");
  return isUtf8(bytes) ? bytes.toString() : bytes;
}

function list() {
  const task = text(), transcript = number() === 1, valid = number() === 1;
  const rows = repeat(() => [text(), number(), VERDICTS[number()]]);
  const [responses, onsets, verdicts] = [0, 1, 2].map((i) => rows.map((row) => row[i]));
  const rulings = repeat(() => ({ string: number(), offset: number(), size: number(), verdict: VERDICTS[number()] }));
  return [task, { responses, onsets, transcript, valid, rulings, verdicts: verdicts.some(Boolean) ? verdicts : undefined }];
}

function predict(explain) {
  const visits = repeat(() => ({
    lists: Object.fromEntries(repeat(list)),
    covariates: Object.fromEntries(repeat(() => [text(), number() ? text() : number()])),
  }));
  const { risk, decision, cautions, taskRisks, contributions } = model.predict(visits, { explain });
  const vote = ["negative", "positive", "uncertain"].indexOf(decision);
  return [risk, vote, cautions.join(";"), ...Object.values(taskRisks), ...Object.values(contributions)];
}

const requests = {
  open() {
    model?.close();
    model?.close();
    if (model) assert.throws(() => model.card, /closed/);
    model = library.open(readFileSync(text()));
    return [];
  },
  score() {
    const said = list(), scores = model.score(...said);
    return Object.values(scores).concat(scores.cautions.join(";"), model.words(...said).flatMap((w) => [
      w.word, w.status, w.reason, w.suggestion, w.language, w.subcategories.join("; "),
      w.onset, w.switch, w.dropSwitch, w.deltaSwitch, w.slopeSwitch, w.clusterStart,
    ]));
  },
  norms: () => Object.values(model.norms(...list(), { ...person(), duration: number() })),
  change: () => Object.values(model.change(...list(), { firstCount: number(), nEarlier: number(), days: number() })),
  total() {
    const letters = Object.fromEntries(repeat(list)), who = person(), { n_correct, n_repetitions } = model.total(letters);
    return [n_correct, n_repetitions, ...Object.values(model.totalNorms(letters, who))];
  },
  batch: () => model.scoreBatch(text(), repeat(() => list()[1])).flatMap((row, k, rows) => [...row, rows.cautions[k].join(";")]),
  risk: () => predict(false),
  predict: () => predict(true),
};

const show = (value) => (typeof value === "string" ? `x${Buffer.from(value).toString("hex")}` : value ?? "-");
for (const kind of input) {
  try {
    console.log([0, ...requests[kind]().map(show)].join(" "));
  } catch (error) {
    if (!(error instanceof FluencyError)) throw error;
    console.log(String(error.status));
  }
}
