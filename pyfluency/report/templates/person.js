
// One participant: a visit in full, and change over all their visits.

const DECISIONS = {
  positive: "at or above the model's threshold",
  negative: "below the model's threshold",
  uncertain: "too near the model's threshold to call",
};

const visitPhrase = ({ label }) => (/^\d/.test(label) ? `visit ${label}` : label);

function standing(list) {
  const { norms } = list.task;
  if (!list.standing) {
    return note(h("strong", {}, "No comparison with norms. "),
      norms.why ?? `They are for readable lists of ${norms.covers}. This one is outside that, or a value is blank.`);
  }
  const { z, percentile, expected, deviation, age, sex, education } = list.standing, count = score(list, "n_correct");
  const range = [-1, 1].map((side) => Math.max(0, expected + side * 1.645 * deviation));
  const peers = [age != null && `age ${brief(age)}`, ["male", "female"][sex], education != null && `${brief(education)} years of education`];
  const place = percentile < 1 ? "below percentile 1" : percentile > 99 ? "above percentile 99" : `at percentile ${rank(percentile)}`;
  return h("div", { class: "together" },
    h("p", {}, h("strong", {}, `Against norms: ${place} `), `(z = ${signed(z)}). `,
      `Healthy peers give about ${expected.toFixed(0)} correct words; this person gave ${count}.`),
    ruler(count, counted(count, "word"), 10 * Math.ceil(Math.max(count, range[1], 1) / 10), range,
      `9 in 10 healthy people: ${range.map((end) => end.toFixed(0)).join(" to ")}`, String),
    note(peers.some(Boolean) && `Compared as: ${peers.filter(Boolean).join(", ")}. `, `Norms: ${norms.source}, for ${norms.covers}.`));
}

function reliableChange(list) {
  if (!list.change) return list.changeCautions > 0 && note(h("strong", {}, "No test of change. "), `${cautionWords(list.changeCautions)}.`);
  const { z, declined, expected, lowest, first } = list.change, count = score(list, "n_correct");
  return h("div", { class: "together reliable" },
    h("p", {}, h("strong", { class: declined && "flag" }, declined ? "Reliable decline " : "No reliable decline "),
      `(z = ${signed(z)}). Healthy people who first gave ${first} correct words give about ${expected.toFixed(0)} at this point, `,
      `and 1 in 20 gives fewer than ${lowest.toFixed(1)}; this person gave ${count}. `,
      declined === 1 && count >= first && "The count has not fallen: what is missing is the gain that healthy people show."),
    list.changeCautions > 0 && warning("Take care:", `${cautionWords(list.changeCautions)}.`),
    note(`From ${list.task.change}, allowing for practice and for a first count that was high or low by chance.`));
}

function listSection(list) {
  const others = list.task.measures.map(([name, title]) => ({ name, title, value: score(list, name) }));
  const said = cautionWords(list.cautions);
  const headline = [...HEADLINE, ACCURACY].filter((column) => column.value(list) != null || !(list.task.isTotal || column === ACCURACY));
  return h("section", { class: "list" },
    h("h2", {}, capital(list.task.label), list.visit.label != null && `, ${visitPhrase(list.visit)}`),
    data.kept.length > 0 && h("p", {}, data.kept.map((name, i) => [i > 0 && " · ", `${name}: `, shown(list.kept[i])])),
    list.unscored
      ? warning(list.task.isTotal ? "There is no total, as a letter has no scores." : "This list has no scores.", `${said}. Do not take it for impairment.`)
      : [said && warning("Take care:", `${said}.`),
        isEmpty(list) && warning("No responses were recorded.", "This is scored as no correct words."),
        tiles(headline.map((column) => [column.title, shown(column.value(list), column.format)])), standing(list), reliableChange(list)],
    list.unheard > 0 && warning(`Speech gave no words ${list.unheard === 1 ? "once" : `${list.unheard} times`}.`,
      "Each may be a hesitation or a missed answer. Listen to the recording (n_unheard)."),
    list.words.length > 0 && [h("h3", {}, "The words in order"), wordTable(list), wordsLegend(list)],
    !list.unscored && h("details", {}, h("summary", {}, "All measures"), table([
      { title: "Measure", text: true, value: (row) => row.title },
      { title: "Column", text: true, value: (row) => row.name },
      { title: "Value", value: (row) => row.value, format: (value) => String(+value.toFixed(3)) }], others)));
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

function changeSection({ visits, doubt }, current) {
  const own = visits.flatMap((visit) => visit.lists), risks = visits.map((visit) => visit.risk ?? null);
  const tasks = data.tasks.filter((task) => own.some((list) => list.task === task));
  const chart = (task) => {
    const found = visits.map((visit) => visit.lists.find((list) => list.task === task));
    const floors = found.map((list) => list?.change?.lowest ?? null);
    return figure(`Correct words, ${task.label}`,
      trend("Correct words", visits, found.map((list) => (list ? score(list, "n_correct") : null)), { floors }),
      floors.some((floor) => floor != null) && "A count below its orange mark is a reliable decline.");
  };
  const columns = [
    { title: "Visit", text: true, cell: (list) => listLink(list, visitName(list.visit)) },
    ...(tasks.length > 1 ? [TASK] : []), ...listColumns(own),
  ];
  return h("section", { class: "change" }, h("h2", {}, doubt ? "All visits" : "Change over visits"),
    doubt
      ? note(`The visits stand as in the input, and no trend is drawn: ${doubt}`)
      : h("div", { class: "figures wide" }, tasks.map(chart),
        risks.some((risk) => risk != null) && figure("Risk (dashed line: the threshold)",
          trend("Risk", visits, risks, { top: 1, limit: data.model.threshold, format: percent }))),
    table(columns, own, { marked: (list) => list.visit === current }));
}

/** The lists of the task named `first` lead. */
function personPage(person, visit, first) {
  const tab = (other) => link(placeOf(other, { name: first }), { "aria-current": other === visit && "page" }, visitName(other));
  const several = person.visits.length > 1, alone = data.people.length === 1;
  const own = visit.lists.toSorted((a, b) => (b.task.name === first) - (a.task.name === first));
  return [
    alone ? leftOut() : h("p", { class: "no-print" }, link(placeOf(), {}, "← All participants")),
    several && h("nav", { class: "controls visits" }, "Visit", person.visits.map(tab)),
    // A table's header is what every browser repeats on each printed page.
    h("div", { class: "sheets" },
      h("div", { class: "owner note" }, h("div", {}, `Participant ${person.id}`, visit.label != null && `, ${visitPhrase(visit)}`)),
      h("div", { class: "sheet" }, own.map(listSection), riskSection(visit), several && changeSection(person, visit))),
    alone && h("div", { class: "no-print" }, reviewSection()),
  ];
}
