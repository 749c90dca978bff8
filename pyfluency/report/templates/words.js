
// A list's words in order, with their clusters and times.

const MARKS = { correct: "●", repetition: "↺", intrusion: "✕", unrecognized: "?", ignore: "–", aside: "…" };

/** Whether a response was taken for something other than what was typed. */
const isChanged = (token) => Boolean(token.reason);

const positionOf = (list, place) => list.positions?.[place] ?? place + 1;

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
      h("td", { class: "position" }, positionOf(list, place)),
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
