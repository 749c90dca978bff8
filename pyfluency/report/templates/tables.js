
// Tables, plain and to browse.

const PAGE_ROWS = 25, PRINTED_ROWS = 1000;
const collator = new Intl.Collator("en", { numeric: true });

/** A column has a `title`, a `value` of a row, and perhaps a `format` or its own `cell`. */
function table(columns, rows, { heading = (column) => column.title, sorted, marked } = {}) {
  const kind = (column) => (column.text ? `text${column.title === "Visit" ? " unbroken" : ""}` : null);
  const head = (column) => h("th", { class: kind(column), "aria-sort": sorted?.(column) }, heading(column));
  const cell = (column, row) =>
    h("td", { class: kind(column) }, column.cell ? column.cell(row) : shown(column.value(row), column.format));
  const body = rows.map((row) => h("tr", { class: marked?.(row) && "marked" }, columns.map((c) => cell(c, row))));
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, columns.map(head))), h("tbody", {}, body)));
}

/** A table that sorts, searches and draws one page of its rows at a time.
 * `searched` gives a row's texts. A search that is a row's whole first text finds only such rows. */
function browser(id, columns, rows, noun, prompt, searched) {
  const saved = (name) => address().get(`${id}-${name}`);
  let found = rows, start = 0, direction = saved("down") ? -1 : 1;
  let by = columns.find((column) => column.value && column.title === saved("sort"));
  const body = h("div"), count = h("span", { role: "status" }), printed = h("p", { class: "note only-print" });
  const turn = (text, step) => h("button", { click: () => ((start += step), draw()) }, text);
  const previous = turn("Previous", -PAGE_ROWS), next = turn("Next", PAGE_ROWS);
  const search = h("input", { type: "search", placeholder: prompt, "aria-label": prompt, input: () => choose() });
  search.value = data.people.find((person) => person.key === saved("of"))?.id ?? saved("search") ?? "";

  function compare(one, other) {
    const a = by.value(one), b = by.value(other);
    if (a == null || b == null) return (a == null) - (b == null); // Missing is last either way.
    return direction * (Number.isFinite(a - b) ? a - b : collator.compare(a, b));
  }
  function choose() {
    const query = search.value.trim().toLowerCase(), part = query.replace(/^\*|\*$/g, "").replaceAll("_", " ");
    const exact = rows.filter((row) => searched(row)[0].toLowerCase() === query.replace(/^"(.*)"$/, "$1"));
    found = exact.length ? exact : rows.filter((row) => searched(row).some((text) => text != null && String(text).toLowerCase().replaceAll("_", " ").includes(part)));
    if (by) found.sort(compare);
    const whose = data.people.find((person) => person.id.toLowerCase() === query)?.key;
    const state = { of: whose, search: !whose && search.value, sort: by?.title, down: direction < 0 && 1 };
    history.replaceState(null, "", addressWith(Object.fromEntries(Object.entries(state).map(([k, v]) => [`${id}-${k}`, v]))));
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
  choose();
  return h("div", { id }, h("div", { class: "controls" }, search, count, previous, next), printed, body);
}
