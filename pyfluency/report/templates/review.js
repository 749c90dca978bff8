
// The responses to review, a reviewer's rulings on them, and the overrides file that holds those.

const USUAL_CAUSES = { intrusion: "a real word that does not fit the task", unrecognized: "no known word" };
const OVERRIDE_FIELDS = "participant visit task position response word status";
const VERDICTS = { "": "no ruling", correct: "correct", repetition: "repetition", intrusion: "intrusion", aside: "talk", ignore: "ignore" };

const plain = (response) => response.toLowerCase().trim().split(/\s+/).join(" ").replace(/^'+|,+$/g, "");
const subject = ({ participant, visit, task, position, response }) =>
  JSON.stringify([participant, visit, task, position, plain(response)].map((part) => String(part ?? "")));
// Those that the lists were scored with are kept, so that each round's file holds all before it.
const rulings = new Map(data.rulings.map((row) => fields(OVERRIDE_FIELDS, row)).map((row) => [subject(row), row]));
const tally = h("span", { role: "status", class: "note" });
let unsaved = false;
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

const showTally = () => refill(tally, counted(rulings.size, "ruling"), unsaved && ", not yet downloaded");

/** The controls for one row of the overrides file. */
function rulingOn(about, suggestion) {
  // An earlier ruling that leaves a key blank covers this one too, and is edited in its place.
  const wider = [{}, { task: null }, { visit: null }, { visit: null, task: null }].map((blank) => ({ ...about, ...blank }));
  about = wider.find((each) => rulings.has(subject(each))) ?? about;
  const earlier = rulings.get(subject(about));
  function rule() {
    const ruling = { ...about, word: word.value.trim(), status: status.value };
    ruling.word || ruling.status ? rulings.set(subject(about), ruling) : rulings.delete(subject(about));
    unsaved = true;
    showTally();
  }
  const status = h("select", { "aria-label": `Ruling on ${about.response}`, change: rule },
    Object.entries(VERDICTS).map(([value, text]) => h("option", { value, selected: value === earlier?.status }, text)));
  const word = h("input", {
    "aria-label": `Word meant by ${about.response}`, placeholder: suggestion ? `${suggestion}?` : "word meant", value: earlier?.word, input: rule,
  });
  return h("span", { class: "ruling" }, status, word);
}

function download() {
  // An apostrophe keeps a spreadsheet from running a cell. `as_scored` marks the positions as today's.
  const cell = (value) => `"${String(value ?? "").replace(/^(?=\s*[=+@-])(?![+-][\d.,]*$)/, "'").replaceAll('"', '""')}"`;
  const names = [...OVERRIDE_FIELDS.split(" "), "as_scored"];
  const lines = [names, ...[...rulings.values()].map((row) => names.map((name) => cell(row[name])))];
  const file = new Blob(["\ufeff", ...lines.map((cells) => `${cells.join(",")}\n`)], { type: "text/csv" });
  h("a", { href: URL.createObjectURL(file), download: "overrides.csv" }).click();
  unsaved = false;
  showTally();
}

/** Each response that earned no credit or was changed, and every place where it stands. */
function toReview() {
  const found = new Map();
  for (const list of lists) {
    list.words.forEach((code, place) => {
      const token = list.task.tokens[code];
      if (token.status !== "intrusion" && token.status !== "unrecognized" && !isChanged(token)) return;
      const key = `${list.task.label}\n${plain(token.response)}`;
      if (!found.has(key)) found.set(key, { token, task: list.task, statuses: new Set(), places: [] });
      found.get(key).statuses.add(token.status);
      found.get(key).places.push({ list, place, token });
    });
  }
  const order = ["unrecognized", "intrusion", "repetition", "correct", "aside", "ignore"];
  const urgency = (row) => order.indexOf(row.token.status) + order.length * row.places.every(({ list }) => list.unscored);
  return [...found.values()].sort((a, b) => urgency(a) - urgency(b) || b.places.length - a.places.length);
}

/** Opens on every place, each with a ruling of its own. */
function placesOf({ places }) {
  const where = ({ list, place }) => [
    listLink(list, list.person.id, list.person.visits.length > 1 && `\u00a0(${visitName(list.visit)})`),
    `, word\u00a0${positionOf(list, place)}`, list.unscored === 1 && h("span", { class: "flag" }, " unreadable list"),
  ];
  const item = (each) => h("li", {}, where(each), rulingOn({
    participant: each.list.person.id, visit: each.list.visit.label, task: each.list.task.name,
    position: positionOf(each.list, each.place), response: each.token.response,
  }, each.token.suggestion));
  const all = h("ul");
  return h("details", { toggle: () => refill(all, places.map(item)) },
    h("summary", {}, where(places[0]), places.length > 1 && ` and ${whole(places.length - 1)} more`), all);
}

let review;
function reviewSection() {
  if (review) return review;
  const found = toReview(), unreadable = lists.filter((list) => list.unscored && list.words.length);
  const columns = [
    { title: "Response", text: true, value: (row) => row.token.response }, ...(data.tasks.length > 1 ? [TASK] : []),
    { title: "Scored as", text: true, value: (row) => [...row.statuses].join(", ") },
    { title: "Why", text: true, value: ({ token }) => explanation(token) || USUAL_CAUSES[token.status] },
    { title: "Times", value: (row) => row.places.length, format: whole },
    { title: "Where", text: true, cell: placesOf },
    { title: "Ruling for all", text: true, cell: ({ token, task }) => rulingOn({ task: task.name, response: token.response }, token.suggestion) },
  ];
  showTally();
  return (review = [
    h("h2", {}, "Responses to review"),
    unreadable.length > 0 && warning(`${counted(unreadable.length, "list")} could not be scored:`, unreadable.map((list, i) => [
      i > 0 && "; ", listLink(list, list.person.id, list.visit.label != null && `\u00a0(${list.visit.label})`), ` ${flagOf(list)}`])),
    found.length ? [
      note("Responses that were unknown, outside the task, or not taken as typed. Choose a ruling, or type the word that was meant. ",
        "Open “Where” to rule on one place alone. The numbers here change only when you score again with --overrides overrides.csv."),
      h("div", { class: "controls" }, h("button", { click: download }, "Download overrides"), tally),
      browser("review", columns, found, "response", "Search responses", ({ token, statuses }) => [token.response, token.word, ...statuses, token.reason]),
    ] : h("p", {}, "None: every response was a known word that fits the task."),
  ]);
}
