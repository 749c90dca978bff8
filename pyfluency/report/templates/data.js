
// The report's data: each list with its visit, person and task, and the columns that show them.

const data = JSON.parse(document.getElementById("data").textContent);
const fields = (names, values) => values && Object.fromEntries(names.split(" ").map((name, i) => [name, values[i]]));

for (const task of data.tasks) {
  task.places = new Map(task.measures.map(([name], place) => [name, place]));
  const bilingual = data.tasks.some((other) => other.name === task.name && other.language !== task.language);
  if (bilingual) task.label += ` (${task.language})`;
}
const rows = data.people.flatMap((person) => person.visits.flatMap((visit) => {
  visit.person = person;
  return visit.lists.map((list) => Object.assign(list, {
    person, visit, task: data.tasks[list.task], words: list.words ?? [],
    standing: fields("z percentile expected deviation age sex education", list.standing),
    change: fields("z declined expected lowest first", list.change),
  }));
}));
const lists = rows.filter((row) => !row.task.isTotal);

/** The address holds the view, search and sort. A key stands for an ID, to keep it out of the history. */
const address = () => new URLSearchParams(location.hash.slice(1));
function addressWith(changes) {
  const pairs = Object.entries({ ...Object.fromEntries(address()), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(pairs)}`;
}
function link(changes, attributes, ...text) {
  // The search may have changed since the link was drawn.
  const refresh = (event) => event.currentTarget.setAttribute("href", addressWith(changes));
  return h("a", { href: addressWith(changes), pointerdown: refresh, click: refresh, ...attributes }, text);
}
const placeOf = (visit, task) => ({ person: visit?.person.key, visit: visit?.key, task: task?.name });
const listLink = (list, ...text) => link(placeOf(list.visit, list.task), {}, text);

const score = (list, name) => list.scores[list.task.places.get(name)] ?? null;
const cautionsIn = (bits) => data.cautions.filter(([bit]) => bits & bit);
const cautionWords = (bits) => cautionsIn(bits).map(([, , words]) => capital(words)).join(". ");
const isEmpty = (list) => !list.unscored && score(list, "n_responses") === 0;
const flagOf = (list) =>
  cautionsIn(list.cautions).map(([, code]) => code.replaceAll("_", " ")).join(", ") || (isEmpty(list) ? "no responses" : "");
const visitName = (visit) => visit.label ?? "unnamed";
const titles = new Map(data.tasks.flatMap((task) => task.measures));
const measure = (name, format) => ({ title: titles.get(name), value: (list) => score(list, name), format });

const CORRECT = measure("n_correct"), SWITCHES = measure("n_switches"), REPETITIONS = measure("n_repetitions");
const SIZE = measure("cluster_size", (value) => value.toFixed(2)), ACCURACY = measure("switching_accuracy");
const HEADLINE = [CORRECT, REPETITIONS, measure("n_intrusions"), measure("n_unrecognized"), SWITCHES, SIZE];
const PERCENTILE = { title: "Percentile", value: (list) => list.standing?.percentile ?? null, format: rank };
const CHANGE = { title: "Change z", value: (list) => list.change?.z ?? null, format: signed };
const DECLINE = { title: "Reliable decline", value: (list) => list.change?.declined ?? null, format: (is) => (is ? "yes" : "no") };
const severalRisks = data.model?.tasks.length > 1;
const RISK = { title: severalRisks ? "Visit’s risk" : "Risk", value: (list) => list.visit.risk ?? null, format: percent };
const TASK_RISK = {
  title: "Risk from this task", format: percent,
  value: (list) => (severalRisks ? list.visit.taskRisks?.[data.model.tasks.indexOf(list.task.name)] : null) ?? null,
};
const TASK = { title: "Task", text: true, value: (row) => row.task.label };

/** The columns of a table of lists, without those that none of `own` has. */
function listColumns(own) {
  const some = (column) => own.some((list) => column.value(list) != null);
  const flag = (list) => flagOf(list) && h("span", { class: "flag" }, `⚠\u00a0${flagOf(list)}`);
  // What matters most comes first, where a narrow screen shows it without scrolling.
  return [
    ...[{ title: "Flag", text: true, value: (list) => flagOf(list) || null, cell: flag }].filter(some),
    CORRECT, ...[ACCURACY, PERCENTILE, CHANGE, DECLINE, TASK_RISK, RISK].filter(some), ...HEADLINE.slice(1),
    ...data.kept.map((title, i) => ({ title, text: true, value: (list) => list.kept[i] })),
  ];
}
