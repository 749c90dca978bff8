// The form that says whose test it is: before a new one starts, or to correct a stored one.
import { $, complain, element, spaced, titleOf } from "./page.js";
import { factsFor, modelFor, models } from "./results.js";

const SAME_DAY_MS = 12 * 3_600_000;
const LASTING = /^(sex|education)$/i;
const form = $("setup").elements;
let others = [], typed = {}, edited = null;

const sameVisit = (a, b) => a.participant === b.participant && a.visit === b.visit;
const chosen = () => ({ participant: form.participant.value.trim().normalize(), visit: Number(form.visit.value), task: form.task.value });
const factsAt = (visit) => Object.assign({}, ...others.filter((other) => sameVisit(other, visit)).map((other) => other.facts));

/** Shows the form: for `test`, or else empty, so that nothing is carried over from the last person. */
export function openDetails(tests, test = null) {
  edited = test;
  others = tests.filter((other) => other !== test);
  typed = test ? { visit: test.visit, facts: { ...test.facts } } : { facts: {} };
  const tasks = new Set([...(models.loaded?.tasks ?? []), ...models.builtin.tasks]), task = test?.task ?? form.task.value;
  const label = (name) => spaced(name) + (modelFor(name).trained ? " (with risk)" : "");
  form.task.replaceChildren(...[...tasks].map((name) => new Option(label(name), name, false, name === task)));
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
  const goesOn = last.every((test) => Date.now() - test.started < SAME_DAY_MS && test.task !== form.task.value);
  if (typed.visit === undefined) form.visit.value = own.length ? latest + !goesOn : 1;
  else if (document.activeElement !== form.visit) form.visit.value = typed.visit;
  const stored = own.map((test) => `visit ${test.visit} ${spaced(test.task)}`).join(", ");
  $("who").textContent = !chosen().participant ? "" : own.length ? `On this device: ${stored}.` : "New to this device.";
  const lasting = own.flatMap((test) => Object.entries(test.facts)).filter(([name, value]) => LASTING.test(name) && value !== null);
  const values = { ...Object.fromEntries(lasting), ...factsAt(chosen()), ...typed.facts };
  $("facts").replaceChildren(...factsFor(form.task.value).map(([name, levels]) => {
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
  const twin = others.find(({ participant: id }) => id !== details.participant && id.toLowerCase() === details.participant.toLowerCase());
  if (twin && !others.some((other) => other.participant === details.participant))
    return void complain(`There is already a participant ${twin.participant}. Type the ID just so, or give another.`);
  if (others.some((other) => titleOf(other) === titleOf(details)))
    return void complain(`There is already a test ${titleOf(details)}. Give another visit, or discard that test.`);
  const shown = [...$("facts").querySelectorAll("input, select")].map((input) => [input.fact, valueOf(input)]);
  const changes = shown.filter(([name, value]) => (before[name] ?? value) !== value)
    .map(([name, value]) => `${name} from ${before[name]} to ${value ?? "blank"}`);
  const question = `${details.participant} has other tests at visit ${details.visit}. Change ${changes.join(", ")} for them too?`;
  if (changes.length && !confirm(question)) return;
  const facts = { ...edited?.facts, ...before, ...Object.fromEntries(shown) };
  for (const other of others) if (sameVisit(other, details)) other.facts = { ...facts };
  return { ...details, facts };
}

form.participant.oninput = form.task.oninput = suggest;
form.visit.oninput = () => ((typed.visit = form.visit.value), suggest());
