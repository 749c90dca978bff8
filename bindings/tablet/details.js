// The form that says whose test it is: before a new one starts, or to correct a stored one.
import { $, complain, element, taskOf, titleOf } from "./page.js";
import { factsFor, modelFor, offered } from "./results.js";

const SAME_DAY_MS = 12 * 3_600_000;
const LASTING = /^(sex|education)$/i;
const form = $("setup").elements;
let others = [], typed = {}, edited = null;

const sameVisit = (a, b) => a.participant === b.participant && a.visit === b.visit;
const chosen = () => ({
  participant: form.participant.value.trim().normalize(),
  visit: Number(form.visit.value),
  ...offered().find((each) => keyOf(each) === form.task.value),
});
const keyOf = ({ task, language }) => (language ? `${task} ${language}` : task);
const twinOf = ({ participant }) => others.map((other) => other.participant).find((id) => id !== participant && id.toLowerCase() === participant.toLowerCase());
const factsAt = (visit) => Object.assign({}, ...others.filter((other) => sameVisit(other, visit)).map((other) => other.facts));
const lastingFacts = ({ participant }) => Object.fromEntries(others.filter((other) => other.participant === participant)
  .flatMap((other) => Object.entries(other.facts)).filter(([name, value]) => LASTING.test(name) && value !== null));

/** Shows the form: for `test`, or else empty, so that nothing is carried over from the last person. */
export function openDetails(tests, test = null) {
  edited = test;
  others = tests.filter((other) => other !== test);
  typed = { visit: test?.visit, facts: {} };
  const key = test ? keyOf(test) : form.task.value, label = (each) => taskOf(each) + (modelFor(each).trained ? " (with risk)" : "");
  const choices = new Map(offered().map((each) => [keyOf(each), label(each)]));
  form.task.replaceChildren(...[...choices].map(([value, text]) => new Option(text, value, false, value === key)));
  form.participant.value = test?.participant ?? "";
  $("known").replaceChildren(...[...new Set(others.map((other) => other.participant))].map((id) => new Option(id)));
  $("purpose").textContent = test ? `Correct ${titleOf(test)}` : "New test";
  $("start").textContent = test ? "Save" : "Start 60 seconds";
  $("cancel").hidden = !test;
  suggest();
}

/** Fills what was not typed from this person's own tests. */
function suggest() {
  const own = others.filter((other) => other.participant === chosen().participant);
  const latest = Math.max(...own.map((test) => test.visit)), last = own.filter((test) => test.visit === latest);
  const goesOn = last.every((test) => Date.now() - test.started < SAME_DAY_MS && test.task !== chosen().task);
  if (typed.visit === undefined) form.visit.value = own.length ? latest + !goesOn : 1;
  else if (document.activeElement !== form.visit) form.visit.value = typed.visit;
  const stored = own.map((test) => `visit ${test.visit} ${taskOf(test)}`).join(", ");
  $("who").textContent = !chosen().participant ? "" : own.length ? `On this device: ${stored}.` : twinOf(chosen()) ? `Did you mean ${twinOf(chosen())}?` : "New to this device.";
  // A test that moves to a known person leaves the other person's facts behind.
  const kept = edited && (edited.participant === chosen().participant || !own.length) ? edited.facts : {};
  const values = { ...lastingFacts(chosen()), ...kept, ...factsAt(chosen()), ...typed.facts };
  $("facts").replaceChildren(...factsFor(chosen()).map(([name, levels]) => {
    const input = levels.length
      ? element("select", {}, ...[...new Set(["", ...levels, values[name] ?? ""])].map((level) => new Option(level)))
      : element("input", { type: "number", step: "any" });
    Object.assign(input, { value: values[name] ?? "", fact: name, oninput: () => (typed.facts[name] = valueOf(input)) });
    return element("label", {}, name, input);
  }));
}

const valueOf = (input) => (input.value === "" ? null : input.type === "number" ? input.valueAsNumber : input.value);

/** The form's answers, if they may be stored. All tests of a visit share its facts. */
export function takeDetails() {
  const details = chosen(), before = factsAt(details);
  if (twinOf(details) && !others.some((other) => other.participant === details.participant))
    return void complain(`There is already a participant ${twinOf(details)}. Type the ID just so, or give another.`);
  if (others.some((other) => sameVisit(other, details) && other.task === details.task))
    return void complain(`${details.participant} already has that task at visit ${details.visit}. Give another visit, or discard that test.`);
  const shown = [...$("facts").querySelectorAll("input, select")].map((input) => [input.fact, valueOf(input)]);
  const known = { ...lastingFacts(details), ...before };
  const changes = shown.filter(([name, value]) => (known[name] ?? value) !== value)
    .map(([name, value]) => `${name} from ${known[name]} to ${value ?? "blank"}`);
  if (changes.length && !confirm(`Is this ${details.participant}? For visit ${details.visit}, this changes ${changes.join(", ")}.`)) return;
  const facts = { ...(edited?.participant === details.participant && edited.facts), ...before, ...Object.fromEntries(shown) };
  for (const other of others) if (sameVisit(other, details)) other.facts = { ...facts };
  return { ...details, facts };
}

form.participant.oninput = form.task.oninput = suggest;
form.visit.oninput = () => ((typed.visit = form.visit.value), suggest());
