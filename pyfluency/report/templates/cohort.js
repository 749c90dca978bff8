
// Everyone: distributions, a table of the lists, and the responses to review.

const PAGE_ROWS = 25, PRINTED_ROWS = 1000;
const USUAL_CAUSES = { intrusion: "a real word that does not fit the task", unrecognized: "no known word" };
const collator = new Intl.Collator("en", { numeric: true });

/** A table that sorts, searches and draws one page of its rows at a time. */
function browser(id, columns, rows, noun, prompt, searched) {
  let found = rows, by = null, direction = 1, start = 0;
  const body = h("div"), count = h("span", { role: "status" }), printed = h("p", { class: "note only-print" });
  const turn = (text, step) => h("button", { click: () => ((start += step), draw()) }, text);
  const previous = turn("Previous", -PAGE_ROWS), next = turn("Next", PAGE_ROWS);
  const search = h("input", { type: "search", placeholder: prompt, "aria-label": prompt, input: () => choose() });

  function compare(one, other) {
    const a = by.value(one), b = by.value(other);
    if (a == null || b == null) return (a == null) - (b == null); // Missing is last either way.
    return direction * (Number.isFinite(a - b) ? a - b : collator.compare(a, b));
  }
  function choose() {
    const query = search.value.trim().toLowerCase();
    found = rows.filter((row) => searched(row).some((text) => text?.toLowerCase().includes(query)));
    if (by) found.sort(compare);
    start = 0;
    draw();
  }
  function sortBy(column) {
    [by, direction] = [column, by === column ? -direction : 1];
    choose();
    body.querySelector("[aria-sort] button").focus();
  }
  function draw(from = start, size = PAGE_ROWS) {
    const page = found.slice(from, from + size);
    refill(body, table(columns, page, {
      heading: (column) => (column.value ? h("button", { click: () => sortBy(column) }, column.title) : column.title),
      sorted: (column) => column === by && (direction > 0 ? "ascending" : "descending"),
    }));
    const range = page.length ? `${whole(from + 1)} to ${whole(from + page.length)} of ` : "";
    count.textContent = range + counted(found.length, noun);
    printed.textContent = count.textContent + (search.value && ` that match “${search.value}”`);
    previous.disabled = !start;
    next.disabled = start + PAGE_ROWS >= found.length;
  }
  addEventListener("beforeprint", () => draw(0, PRINTED_ROWS));
  addEventListener("afterprint", () => draw());
  draw();
  return h("div", { id }, h("div", { class: "controls" }, search, count, previous, next), printed, body);
}

function distributions(task) {
  const own = lists.filter((list) => list.task === task && !list.unscored);
  const chart = (column, options) => {
    const values = own.map(column.value).filter((value) => value != null).sort((a, b) => a - b);
    if (!values.length) return null;
    const median = (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
    return figure(column.title, histogram(column.title, values, options),
      `Median ${(column.format ?? brief)(median)} in ${counted(values.length, "list")}`);
  };
  return [
    data.tasks.length > 1 && h("h3", {}, capital(task.label)),
    h("div", { class: "figures" },
      [CORRECT, REPETITIONS, SWITCHES].map((column) => chart(column, { isCount: true })), chart(SIZE, {}),
      chart(PERCENTILE, { top: 100 }), chart(RISK, { top: 1, format: (share) => `${Math.round(100 * share)}%` })),
  ];
}

/** Each response that earned no credit or was changed, and the readable lists that have it. */
function toReview() {
  const rows = new Map();
  for (const list of lists.filter((list) => !list.unscored)) {
    for (const code of list.words) {
      const token = list.task.tokens[code];
      if (token.status !== "intrusion" && token.status !== "unrecognized" && !isChanged(token)) continue;
      if (!rows.has(token)) rows.set(token, { token, task: list.task, lists: new Set() });
      rows.get(token).lists.add(list);
    }
  }
  const order = ["unrecognized", "intrusion", "repetition", "correct"];
  const urgency = (row) => order.indexOf(row.token.status);
  return [...rows.values()].sort((a, b) => urgency(a) - urgency(b) || b.lists.size - a.lists.size);
}

function reviewSection(taskColumn) {
  const rows = toReview();
  const where = ({ lists }) => [
    [...lists].slice(0, 3).map(({ person, visit }, i) => [i > 0 && ", ",
      h("a", { href: visit.link }, person.id, person.visits.length > 1 && `\u00a0(${visitName(visit)})`)]),
    lists.size > 3 && "…",
  ];
  const columns = [
    { title: "Response", text: true, value: (row) => row.token.response }, ...taskColumn,
    { title: "Scored as", text: true, value: (row) => row.token.status },
    { title: "Why", text: true, value: ({ token }) => explanation(token) || USUAL_CAUSES[token.status] },
    { title: "Lists", value: (row) => row.lists.size, format: whole },
    { title: "Participant (visit)", text: true, cell: where },
  ];
  return [
    h("h2", {}, "Responses to review"),
    rows.length ? [
      note("Responses in readable lists that were unknown, outside the task, or not taken as typed. To rule otherwise, edit the table that --words writes and give it back with --overrides."),
      browser("review", columns, rows, "response", "Search responses", ({ token }) => [token.response, token.word, token.status, token.reason]),
    ] : h("p", {}, "None: every response in a readable list was a known word that fits the task."),
  ];
}

function cohortPage() {
  const unscored = lists.filter((list) => list.unscored).length;
  const taskColumn = data.tasks.length > 1 ? [{ title: "Task", text: true, value: (row) => row.task.label }] : [];
  const columns = [
    { title: "Participant", text: true, value: (list) => list.person.id, cell: (list) => h("a", { href: list.visit.link }, list.person.id) },
    ...(lists.some((list) => list.visit.label != null) ? [{ title: "Visit", text: true, value: (list) => list.visit.label }] : []),
    ...taskColumn, ...listColumns(lists),
  ];
  return [
    tiles([["Participants", data.people.length], ["Lists", lists.length], ["Lists with no scores", unscored],
      ["Lists with no responses", lists.filter((list) => !list.unscored && !list.words.length).length]].map(([name, n]) => [name, whole(n)])),
    data.cautions.map(([bit, code, words]) => {
      const n = lists.filter((list) => list.cautions & bit).length;
      return n > 0 && warning(`${counted(n, "list")} flagged “${code.replaceAll("_", " ")}”.`, `${capital(words)}.`);
    }),
    data.model?.problem && warning("No risks are given.", data.model.problem),
    h("h2", {}, "Distributions"),
    note("The height of a bar is its number of lists. A person counts once for each visit."),
    data.tasks.map(distributions), data.model && !data.model.problem && modelNote(),
    h("h2", {}, "Lists"),
    h("p", { class: "note no-print" }, "Select a participant to see their words, or a heading to sort by it."),
    note("An intrusion is a real word that does not fit the task. Switches are moves between clusters of related words.",
      lists.some((list) => list.standing) && " The percentile places the number of correct words among healthy peers."),
    browser("lists", columns, lists, "list", "Search by participant, visit or flag",
      (list) => [list.person.id, list.visit.label, data.tasks.length > 1 ? list.task.label : null, flagOf(list), ...list.kept]),
    reviewSection(taskColumn),
  ];
}
