// Making the page's elements. Whatever a user typed goes into text nodes, never into markup.

export const $ = (id) => document.getElementById(id);
export const complain = (message) => ($("problem").textContent = message);
export const spaced = (name) => name.replaceAll("_", " ");
export const taskOf = ({ task, language }) => spaced(task) + (language ? ` in ${language}` : "");
export const titleOf = (test) => `${test.participant} · visit ${test.visit} · ${taskOf(test)}`;

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function pair(name, value) {
  const text = Number.isNaN(value) ? "–" : Number.isInteger(value) ? value : value.toFixed(2);
  return element("div", {}, element("dt", {}, name), element("dd", {}, element("data", { value }, text)));
}

addEventListener("error", (event) => complain(event.message));
addEventListener("unhandledrejection", (event) => complain(event.reason.message));
