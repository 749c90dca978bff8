
// Charts, as SVG.

const label = (x, y, text, anchor = "middle", kind = null) =>
  s("text", { x, y, "text-anchor": anchor, class: kind }, text);
const line = (x1, y1, x2, y2, kind = "rule") => s("line", { x1, y1, x2, y2, class: kind });
const largest = (values, least) => values.reduce((a, b) => Math.max(a, b), least);

/** The smallest of 1, 2, 5, 10... times a power of ten that is at least `size`. */
function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return [1, 2, 5, 10].find((factor) => factor * power >= size) * power;
}

/** How many of `values` fall in each bin from 0. A `top` fixes the axis; counts get whole bins. */
function histogram(title, values, noun, { top, isCount, format = brief }) {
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
        s("title", {}, `${centred ? "" : "From "}${format(i * width)}: ${counted(n, noun)}`));
    }),
    [...heights, 0].map((_, i) => i % every === 0 && i < heights.length + !centred &&
      label(40 + (i + centred / 2) * step, 124, format(i * width))));
}

/** A value at each visit, from 0 up. Dates set the spacing, and a visit without a value leaves a gap.
 * `floors` are drawn as short marks, and `limit` as a dashed line. */
function trend(title, visits, values, { top, limit, floors = [], format = brief } = {}) {
  const labels = visits.map(visitName), days = visits.map((visit) => visit.day), span = days.at(-1) - days[0];
  const dated = days.every((day) => day != null) && span > 0;
  const longest = largest(labels.map((text) => text.length), 1), most = top ?? 5 * Math.ceil(largest([...values, ...floors], 5) / 5);
  const share = (i) => (dated ? (days[i] - days[0]) / span : i / (visits.length - 1));
  const x = (i) => 76 + 288 * share(i), y = (value) => 124 - (104 * value) / most;
  const gap = visits.slice(1).reduce((least, _, i) => Math.min(least, x(i + 1) - x(i)), 72);
  // Labels that do not fit side by side stand upright, whole. Only one that would cover another is left out.
  const upright = 7 * longest + 4 > gap, depth = upright ? 6.8 * longest : 10;
  const spaced = (room) => {
    let last = -Infinity;
    return visits.map((_, i) => x(i) - last >= room && (last = x(i)));
  };
  const named = spaced(upright ? 11.5 : 0), numbered = spaced(top ? 30 : 16);
  const name = (i) => (upright
    ? s("text", { transform: `translate(${x(i) + 4} 131) rotate(-90)`, "text-anchor": "end" }, labels[i])
    : label(x(i), 141, labels[i]));
  return s("svg", { viewBox: `0 0 400 ${152 + depth}`, role: "img", "aria-label": `${title} at each visit` },
    [0, most].map((value) => [line(48, y(value), 392, y(value)),
      label(43, y(value) + 4, top ? `${100 * value}%` : String(value), "end")]),
    limit != null && line(48, y(limit), 392, y(limit), "limit"),
    values.map((value, i) => [
      named[i] && name(i), floors[i] != null && line(x(i) - 12, y(floors[i]), x(i) + 12, y(floors[i]), "floor"),
      value == null ? numbered[i] && label(x(i), 110, "n/a") : [
        values[i - 1] != null && line(x(i - 1), y(values[i - 1]), x(i), y(value), "trend"),
        s("circle", { class: "mark", cx: x(i), cy: y(value), r: 3.5 }),
        numbered[i] && label(x(i), y(value) - 8, format(value), "middle", "value")]]),
    label(220, 148 + depth, dated ? "visit, spaced by time" : "visit"));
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
