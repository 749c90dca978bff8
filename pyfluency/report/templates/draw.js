"use strict";
// Elements and numbers. Text only ever enters the page as text nodes, never as markup.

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
const signed = (value) => value.toFixed(2).replace("-", "−");
const rank = (value) => (value < 1 ? "<1" : value > 99 ? ">99" : value.toFixed(0));
const percent = (share) => `${rank(100 * share)}%`;
const shown = (value, format = String) => (value == null ? missing() : format(value));

const tiles = (pairs) =>
  h("dl", { class: "tiles" }, pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));
const figure = (title, chart, caption) =>
  h("figure", {}, h("figcaption", {}, h("strong", {}, title)), chart, caption && h("div", { class: "note" }, caption));
