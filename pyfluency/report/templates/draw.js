"use strict";
// Elements, numbers and charts. Text only ever enters the page as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}
const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const s = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const refill = (element, ...children) => (element.replaceChildren(), fill(element, {}, children));

const missing = () => h("span", { class: "missing" }, "n/a");
const note = (...text) => h("p", { class: "note" }, text);
const warning = (lead, ...text) => h("p", { class: "verdict warning" }, h("strong", {}, `⚠ ${lead} `), text);
const whole = (value) => value.toLocaleString("en");
const counted = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const brief = (value) => String(+value.toFixed(2));
const rank = (value) => (value < 1 ? "<1" : value > 99 ? ">99" : value.toFixed(0));
const percent = (share) => `${rank(100 * share)}%`;
const shown = (value, format = String) => (value == null ? missing() : format(value));

const tiles = (pairs) =>
  h("dl", { class: "tiles" }, pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));
const figure = (title, chart, caption) =>
  h("figure", {}, h("figcaption", {}, h("strong", {}, title)), chart, caption && h("div", { class: "note" }, caption));
const label = (x, y, text, anchor = "middle", kind = null) =>
  s("text", { x, y, "text-anchor": anchor, class: kind }, text);
const line = (x1, y1, x2, y2, kind = "rule") => s("line", { x1, y1, x2, y2, class: kind });
const largest = (values, least) => values.reduce((a, b) => Math.max(a, b), least);

/** The smallest of 1, 2, 5, 10... times a power of ten that is at least `size`. */
function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return [1, 2, 5, 10].find((factor) => factor * power >= size) * power;
}

/** A column has a `title`, a `value` of a row, and perhaps a `format` or its own `cell`. */
function table(columns, rows, { heading = (column) => column.title, sorted, marked } = {}) {
  const kind = (column) => (column.text ? "text" : null);
  const head = (column) => h("th", { class: kind(column), "aria-sort": sorted?.(column) }, heading(column));
  const cell = (column, row) =>
    h("td", { class: kind(column) }, column.cell ? column.cell(row) : shown(column.value(row), column.format));
  const body = rows.map((row) => h("tr", { class: marked?.(row) && "marked" }, columns.map((c) => cell(c, row))));
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, h("tr", {}, columns.map(head))), h("tbody", {}, body)));
}

/** How many of `values` fall in each bin from 0. A `top` fixes the axis; counts get whole bins. */
function histogram(title, values, { top, isCount, format = brief }) {
  const most = top ?? largest(values, isCount ? 4 : 1);
  const width = isCount ? Math.max(1, roundStep(most / 25)) : roundStep(most / (top ? 10 : 20));
  const heights = Array(top ? Math.round(top / width) : Math.floor(most / width) + 1).fill(0);
  for (const value of values) heights[Math.min(Math.floor(value / width + 1e-9), heights.length - 1)]++;
  const tallest = largest(heights, 1), step = 230 / heights.length, centred = Boolean(isCount) && width === 1;
  const every = Math.max(1, roundStep(heights.length / 6));
  return s("svg", { viewBox: "0 0 280 130", role: "img", "aria-label": `Histogram: ${title}` },
    [0, tallest].map((n) => [line(40, 108 - (98 * n) / tallest, 270, 108 - (98 * n) / tallest),
      label(35, 112 - (98 * n) / tallest, whole(n), "end")]),
    heights.map((n, i) => {
      const height = n && Math.max(1, (98 * n) / tallest);
      return s("rect", { class: "mark", x: 40.5 + i * step, y: 108 - height, width: step - 1, height },
        s("title", {}, `${centred ? "" : "From "}${format(i * width)}: ${counted(n, "list")}`));
    }),
    [...heights, 0].map((_, i) => i % every === 0 && i < heights.length + !centred &&
      label(40 + (i + centred / 2) * step, 124, format(i * width))));
}

/** A value at each visit, from 0 up. A visit without one leaves a gap. */
function trend(title, labels, values, { top, limit, format = brief } = {}) {
  const most = top ?? 5 * Math.ceil(largest(values, 5) / 5);
  const x = (i) => 48 + (344 * (i + 0.5)) / values.length, y = (value) => 124 - (104 * value) / most;
  const room = Math.min(10, largest(labels.map((text) => text.length), 2));
  const every = Math.ceil((values.length * (room + 1) * 7) / 344), roomy = values.length <= (top ? 8 : 14);
  return s("svg", { viewBox: "0 0 400 162", role: "img", "aria-label": `${title} at each visit` },
    [0, most].map((value) => [line(48, y(value), 392, y(value)),
      label(43, y(value) + 4, top ? `${100 * value}%` : String(value), "end")]),
    limit != null && line(48, y(limit), 392, y(limit), "limit"),
    values.map((value, i) => [
      i % every === 0 && label(x(i), 141, labels[i].length > 10 ? `${labels[i].slice(0, 9)}…` : labels[i]),
      value == null ? values.length <= 14 && label(x(i), 110, "n/a") : [
        values[i - 1] != null && line(x(i - 1), y(values[i - 1]), x(i), y(value), "trend"),
        s("circle", { class: "mark", cx: x(i), cy: y(value), r: 3.5 }),
        roomy && label(x(i), y(value) - 8, format(value), "middle", "value")]]),
    label(220, 158, "visit"));
}

/** One value on a ruler from 0 to `most`, with a shaded and named stretch. */
function ruler(value, text, most, [low, high], stretch, format) {
  const x = (at) => 16 + (508 * Math.min(Math.max(at, 0), most)) / most;
  return s("svg", { class: "scale", viewBox: "0 0 540 62", role: "img", "aria-label": `${text}; ${stretch}` },
    s("rect", { class: "range", x: x(low), y: 24, width: x(high) - x(low), height: 16 }),
    line(x(0), 32, x(most), 32), [low, high].map((end) => line(x(end), 22, x(end), 42, "trend")),
    [0, most].map((end) => label(x(end), 56, format(end))),
    label(Math.min(Math.max(x((low + high) / 2), 140), 390), 56, stretch),
    s("path", { class: "value", d: `M${x(value)} 33l-7 -15h14z` }), label(x(value), 13, text, "middle", "value"));
}

// Each list, with the way back to its visit and person, and its scores by name.
for (const task of data.tasks) task.places = new Map(task.measures.map(([name], place) => [name, place]));
const lists = data.people.flatMap((person, p) => person.visits.flatMap((visit, v) => {
  visit.link = `#${p + 1}/${v + 1}`;
  return visit.lists.map((list) => Object.assign(list, { person, visit, task: data.tasks[list.task] }));
}));
const score = (list, name) => list.scores[list.task.places.get(name)] ?? null;
const cautionsOf = (list) => data.cautions.filter(([bit]) => list.cautions & bit);
const flagOf = (list) =>
  cautionsOf(list).map(([, code]) => code.replaceAll("_", " ")).join(", ") || (list.words.length ? "" : "no responses");
const visitName = (visit) => visit.label ?? "unnamed";
const measure = (name, format) => ({
  title: data.tasks[0].measures[data.tasks[0].places.get(name)][1], value: (list) => score(list, name), format,
});

const CORRECT = measure("n_correct"), SWITCHES = measure("n_switches");
const REPETITIONS = measure("n_repetitions"), INTRUSIONS = measure("n_intrusions");
const SIZE = measure("cluster_size", (value) => value.toFixed(2));
const HEADLINE = [CORRECT, REPETITIONS, INTRUSIONS, measure("n_unrecognized"), SWITCHES, SIZE];
const PERCENTILE = { title: "Percentile", value: (list) => list.standing?.[1] ?? null, format: rank };
const RISK = { title: data.tasks.length > 1 ? "Visit’s risk" : "Risk", value: (list) => list.visit.risk ?? null, format: percent };

/** The columns of a table of lists, without those that none of `rows` has. */
function listColumns(rows) {
  const some = (column) => rows.some((list) => column.value(list) != null);
  const flag = (list) => flagOf(list) && h("span", { class: "flag" }, `⚠\u00a0${flagOf(list)}`);
  // What matters most comes first, where a narrow screen shows it without scrolling.
  return [
    ...[{ title: "Flag", text: true, value: (list) => flagOf(list) || null, cell: flag }].filter(some),
    CORRECT, ...[PERCENTILE, RISK].filter(some), ...HEADLINE.slice(1),
    ...data.kept.map((title, i) => ({ title, text: true, value: (list) => list.kept[i] })),
  ];
}
