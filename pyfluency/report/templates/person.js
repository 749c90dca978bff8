
// One participant: a visit in full, and change over all their visits.

const MARKS = { correct: "●", repetition: "↺", intrusion: "✕", unrecognized: "?", ignore: "–", aside: "…" };
const DECISIONS = {
  positive: "at or above the model's threshold",
  negative: "below the model's threshold",
  uncertain: "too near the model's threshold to call",
};

const visitPhrase = ({ label }) => (/^\d/.test(label) ? `visit ${label}` : label);

/** Whether a response was taken for something other than what was typed. */
const isChanged = (token) => Boolean(token.reason);

function explanation(token) {
  const taken = token.reason && token.word && token.word !== token.response.toLowerCase();
  return [
    taken ? `→ ${token.word} (${token.reason})` : token.reason && `(${token.reason})`,
    token.reason && token.repeats && `repeats “${token.repeats}”`,
    token.suggestion && `perhaps “${token.suggestion}”`,
  ].filter(Boolean).join(" ");
}

/** Overlapping bands go side by side: each in the first lane that is free. */
function lanesOf(bands) {
  const lanes = [];
  for (const band of bands) {
    const lane = lanes.find((lane) => lane.at(-1)[1] < band[0]);
    lane ? lane.push(band) : lanes.push([band]);
  }
  return lanes;
}

function laneCell(lane, place) {
  const band = lane.find(([first, last]) => first <= place && place <= last);
  if (!band) return h("td", { class: "lane" });
  const [first, last, name] = band;
  return first === place &&
    h("td", { class: `lane band${first === last ? " lone" : ""}`, rowspan: last - first + 1 }, name || "single");
}

function wordTable(list) {
  const { onsets } = list, lanes = lanesOf(list.bands);
  const span = onsets && 20 * Math.ceil(largest(onsets, 60) / 20);
  const across = (seconds) => `${(100 * Math.max(seconds, 0)) / span}%`;
  const timing = (token, place) => {
    const onset = onsets[place], before = place ? onsets[place - 1] : 0;
    return [
      h("td", { class: "seconds" }, shown(onset, (value) => value.toFixed(1))),
      h("td", { class: "time", "aria-hidden": true }, onset != null && [
        before != null && h("i", { class: "pause", style: `left:${across(before)};width:${across(onset - before)}` }),
        h("span", { style: `left:${across(onset)}` }, MARKS[token.status])]),
      h("td", { class: "end" }),
    ];
  };
  const row = (code, place) => {
    const token = list.task.tokens[code], wrong = token.status !== "correct";
    return h("tr", { class: token.status === "aside" ? "aside" : wrong && "error" },
      h("td", { class: "position" }, place + 1),
      h("td", { class: "response" }, h("b", {}, token.response), " ",
        wrong && h("span", { class: "flag" }, `${MARKS[token.status]}\u00a0${token.status} `),
        h("span", { class: "note" }, explanation(token))),
      lanes.map((lane) => laneCell(lane, place)), onsets && timing(token, place));
  };
  const ticks = [0, 1, 2, 3, 4].map((i) => h("span", { style: `left:${25 * i}%` }, `${(span * i) / 4}\u00a0s`));
  return h("div", { class: "scroll" }, h("table", { class: onsets ? "words" : "words untimed" },
    h("thead", {}, h("tr", {}, h("th", { class: "position" }, "#"), h("th", { class: "response" }, "Response"),
      lanes.length > 0 && h("th", { colspan: lanes.length }, "Clusters"),
      onsets && [h("th", { class: "seconds", style: "padding-right:1.1rem" }, "Time"), h("th", { class: "time" }, ticks), h("td")])),
    h("tbody", {}, list.words.map(row))));
}

function wordsLegend(list) {
  return note(
    "A band is a cluster: a run of words with something in common, or a single word. A switch is a move from one band to the next. ",
    list.task.overlap
      ? "A word may belong to two clusters. Cluster size is the average number of words in a band after its first. "
      : "Cluster size is the average number of known words in a band. ",
    list.onsets && "On the timeline, the line before each mark is the time since the word before. ",
    "An intrusion is a real word that does not fit the task. Repetitions, intrusions and unrecognized responses earn no credit. ",
    list.words.some((code) => list.task.tokens[code].status === "aside") && "An aside is talk, and is not scored.");
}

function standing(list) {
  const { norms } = list.task;
  if (!list.standing) {
    return note(h("strong", {}, "No comparison with norms. "),
      norms.why ?? `They are for readable lists of ${norms.covers}. This one is outside that, or a value is blank.`);
  }
  const [z, percentile] = list.standing, count = score(list, "n_correct"), expected = count - z * norms.deviation;
  const range = [-1, 1].map((side) => Math.max(0, expected + side * 1.645 * norms.deviation));
  const place = percentile < 1 ? "below percentile 1" : percentile > 99 ? "above percentile 99" : `at percentile ${rank(percentile)}`;
  return h("div", { class: "together" },
    h("p", {}, h("strong", {}, `Against norms: ${place} `), `(z = ${z.toFixed(2).replace("-", "−")}). `,
      `Healthy peers give about ${expected.toFixed(0)} correct words; this person gave ${count}.`),
    ruler(count, counted(count, "word"), 10 * Math.ceil(Math.max(count, range[1], 1) / 10), range,
      `9 in 10 healthy people: ${range.map((end) => end.toFixed(0)).join(" to ")}`, String),
    note(`Norms: ${norms.source}, for ${norms.covers}.`));
}

function listSection(list) {
  const others = list.task.measures.map(([name, title]) => ({ name, title, value: score(list, name) }));
  const said = cautionsOf(list).map(([, , words]) => capital(words)).join(". ");
  return h("section", { class: "list" },
    h("h2", {}, capital(list.task.label), list.visit.label != null && `, ${visitPhrase(list.visit)}`),
    data.kept.length > 0 && h("p", {}, data.kept.map((name, i) => [i > 0 && " · ", `${name}: `, shown(list.kept[i])])),
    list.unscored
      ? warning("This list has no scores.", `${said}. Do not take it for impairment.`)
      : [said && warning("Take care:", `${said}.`),
        !list.words.length && warning("No responses were recorded.", "This is scored as no correct words."),
        tiles(HEADLINE.map((column) => [column.title, shown(column.value(list), column.format)])), standing(list)],
    list.words.length > 0 && [h("h3", {}, "The words in order"), wordTable(list), wordsLegend(list)],
    !list.unscored && h("details", {}, h("summary", {}, "All measures"), table([
      { title: "Measure", text: true, value: (row) => row.title },
      { title: "Column", text: true, value: (row) => row.name },
      { title: "Value", value: (row) => row.value }], others)));
}

function modelNote() {
  const { outcome, people, prevalence } = data.model;
  return note(outcome && `The risk is the model's estimate of the chance of this outcome: ${outcome}. `,
    people && `It was trained on ${counted(people, "participant")}, and ${percent(prevalence)} of their visits had the outcome. `,
    "It holds only for people like them and is not a diagnosis. For anyone who was in the training data, it is too sure.");
}

function riskSection(visit) {
  const { model } = data, title = h("h2", {}, "Risk", visit.label != null && ` at ${visitPhrase(visit)}`);
  if (!model) return note(h("strong", {}, "No risk is given, "), "because these lists were scored without a trained model.");
  if (visit.risk == null) {
    // The problem may name another participant, who has no place on this one's page.
    const problem = data.people.length > 1 ? "The model could not be run on this input. The page of all participants says why." : model.problem;
    return [title, warning("No risk is given.", visit.reason ? `${capital(visit.reason)}.` : problem)];
  }
  const strength = (size) => (Math.abs(size) >= 1 ? " strongly" : Math.abs(size) < 0.3 ? " slightly" : "");
  const contributor = ([name, standing, size]) =>
    h("li", {}, h("strong", {}, name), standing && ` (${standing})`, `: ${size > 0 ? "▲ raises" : "▼ lowers"} the risk${strength(size)}`);
  return h("section", { class: "risk together" }, title,
    h("p", {}, h("strong", {}, `Estimated risk ${percent(visit.risk)}`), `: ${DECISIONS[visit.decision]} (${percent(model.threshold)}).`),
    ruler(visit.risk, percent(visit.risk), 1, [model.threshold, 1], `model says positive from ${percent(model.threshold)}`, (end) => `${100 * end}%`),
    visit.reason && warning("Take care:", `${visit.reason}.`),
    visit.contributors.length > 0 && [h("p", {}, "What weighed most, against the average of the people the model was trained on:"),
      h("ul", { class: "contributors" }, visit.contributors.map(contributor))],
    modelNote());
}

function changeSection({ visits, ordered }, current) {
  const own = visits.flatMap((visit) => visit.lists), labels = visits.map(visitName);
  const tasks = data.tasks.filter((task) => own.some((list) => list.task === task));
  const counts = (task) => visits.map((visit) => {
    const list = visit.lists.find((list) => list.task === task);
    return list ? score(list, "n_correct") : null;
  });
  const risks = visits.map((visit) => visit.risk ?? null);
  const columns = [
    { title: "Visit", text: true, cell: ({ visit }) => h("a", { href: visit.link }, visitName(visit)) },
    ...(tasks.length > 1 ? [{ title: "Task", text: true, value: (list) => list.task.label }] : []),
    ...listColumns(own),
  ];
  return h("section", { class: "change" }, h("h2", {}, ordered ? "Change over visits" : "All visits"),
    ordered
      ? h("div", { class: "figures wide" },
        tasks.map((task) => figure(`Correct words, ${task.label}`, trend("Correct words", labels, counts(task)))),
        risks.some((risk) => risk != null) && figure("Risk (dashed line: the threshold)",
          trend("Risk", labels, risks, { top: 1, limit: data.model.threshold, format: percent })))
      : note("The visits' names do not settle their order in time, so they stand as in the input and no trend is drawn."),
    table(columns, own, { marked: (list) => list.visit === current }));
}

function personPage(person, visit) {
  const tab = (other) => h("a", { href: other.link, "aria-current": other === visit && "page" }, visitName(other));
  const several = person.visits.length > 1;
  const owner = () => h("p", { class: "note only-print owner" }, `Participant ${person.id}`);
  return [
    data.people.length > 1 && h("p", { class: "no-print" }, h("a", { href: "#all" }, "← All participants")),
    several && h("nav", { class: "controls visits" }, "Visit", person.visits.map(tab)),
    visit.lists.map((list, i) => [i > 0 && owner(), listSection(list)]),
    data.model && owner(), riskSection(visit), several && [owner(), changeSection(person, visit)],
  ];
}
