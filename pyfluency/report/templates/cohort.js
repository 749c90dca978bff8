
// Everyone: distributions, and a table of the lists.

const RISK_AXIS = { top: 1, format: (share) => `${Math.round(100 * share)}%` };

const leftOut = () => data.leftOut.map(([words, tasks]) => warning(words, `This report does not have: ${tasks}.`));

function distribution(own, column, options, noun = "list") {
  const values = own.map(column.value).filter((value) => value != null).sort((a, b) => a - b);
  if (!values.length) return null;
  const median = (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
  return figure(column.title, histogram(column.title, values, noun, options),
    `Median ${(column.format ?? brief)(median)} in ${counted(values.length, noun)}`);
}

function distributions(task) {
  const own = rows.filter((list) => list.task === task && !list.unscored), noun = task.isTotal ? "total" : "list";
  const chart = (column, options) => distribution(own, column, options, noun);
  return own.length > 0 && [
    data.tasks.length > 1 && h("h3", {}, capital(task.label)),
    h("div", { class: "figures" },
      [CORRECT, ACCURACY, REPETITIONS, SWITCHES].map((column) => chart(column, { isCount: true })), chart(SIZE, {}),
      chart(PERCENTILE, { top: 100 }), chart(severalRisks ? TASK_RISK : RISK, RISK_AXIS)),
  ];
}

function visitRisks() {
  const visits = data.people.flatMap((person) => person.visits).map((visit) => ({ visit }));
  const chart = severalRisks && distribution(visits, RISK, RISK_AXIS, "visit");
  return chart && [h("h3", {}, "All tasks together"), h("div", { class: "figures" }, chart)];
}

function cohortPage() {
  const columns = [
    { title: "Participant", text: true, value: (list) => list.person.id, cell: (list) => listLink(list, list.person.id) },
    ...(lists.some((list) => list.visit.label != null) ? [{ title: "Visit", text: true, value: (list) => list.visit.label }] : []),
    ...(data.tasks.length > 1 ? [TASK] : []), ...listColumns(rows),
  ];
  const counts = {
    Participants: data.people, Lists: lists,
    "Lists with no scores": lists.filter((list) => list.unscored), "Lists with no responses": lists.filter(isEmpty),
  };
  return [
    tiles(Object.entries(counts).map(([name, own]) => [name, whole(own.length)])), leftOut(),
    data.cautions.map(([bit, code, words]) => {
      const n = lists.filter((list) => list.cautions & bit).length;
      return n > 0 && warning(`${counted(n, "list")} flagged “${code.replaceAll("_", " ")}”.`, `${capital(words)}.`);
    }),
    data.model?.problem && warning("No risks are given.", data.model.problem),
    h("h2", {}, "Distributions"),
    note("The height of a bar is its number of lists. A person counts once for each visit."),
    data.tasks.map(distributions), visitRisks(), data.model && !data.model.problem && modelNote(),
    h("h2", {}, "Lists"),
    h("p", { class: "note no-print" }, "Select a participant to see their words, or a heading to sort by it. ",
      "A whole ID finds that participant alone; add * to find all that contain it."),
    note("An intrusion is a real word that does not fit the task. Switches are moves between clusters of related words.",
      rows.some((list) => list.standing) && " The percentile places the number of correct words among healthy peers.",
      rows.some((list) => list.change) && " Change z places it among healthy people who began with the same number."),
    browser("lists", columns, rows, "row", "Search by participant, visit or flag",
      (list) => [list.person.id, list.visit.label, data.tasks.length > 1 ? list.task.label : null, flagOf(list), ...list.kept]),
    reviewSection(),
  ];
}
