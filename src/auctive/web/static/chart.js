// The AUC estimate and its interval, against the number of labels.

import { fill, number } from "./dom.js";

const HEIGHT = 220;
const MARGIN = { left: 36, right: 16, top: 10, bottom: 42 };

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

/** Round steps that cover `low` to `high`, about `n` of them. */
function ticks(low, high, n) {
  const power = 10 ** Math.floor(Math.log10((high - low) / n));
  const step = [1, 2, 5, 10].map((m) => m * power).find((size) => (high - low) / size <= n);
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, i) => +((first + i) * step).toFixed(6));
}

export function chart(points, width) {
  const [first, last] = [points[0], points.at(-1)];
  const xs = ticks(Math.max(0, Math.min(first.labelled, last.labelled - 10)), Math.max(10, last.labelled), width < 500 ? 4 : 8);
  const ys = ticks(Math.min(0.9, ...points.map(({ low }) => low)), 1, 5);
  const scale = (steps, from, to) => (value) => from + ((value - steps[0]) / (steps.at(-1) - steps[0])) * (to - from);
  const x = scale(xs, MARGIN.left, width - MARGIN.right);
  const y = scale(ys, HEIGHT - MARGIN.bottom, MARGIN.top);
  const trace = (name) => points.map((point) => `${x(point.labelled)},${y(point[name])}`);
  const told = (p) => `${number(p.labelled)} labels: AUC ${p.auc.toFixed(2)} (${p.low.toFixed(2)} to ${p.high.toFixed(2)})`;
  const text = (left, top, anchor, words) => svg("text", { x: left, y: top, "text-anchor": anchor }, words);
  return svg("svg", { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": `Estimated AUC by labels. At ${told(last)}` },
    ys.map((value) => [
      svg("line", { class: "grid", x1: MARGIN.left, x2: width - MARGIN.right, y1: y(value), y2: y(value) }),
      text(MARGIN.left - 6, y(value) + 4, "end", value.toFixed(2)),
    ]),
    xs.map((value) => text(x(value), HEIGHT - MARGIN.bottom + 18, "middle", number(value))),
    text((width + MARGIN.left) / 2, HEIGHT - 4, "middle", `Labels. The band is the ${Math.round(last.level * 100)}% interval.`),
    svg("polygon", { class: "band", points: [...trace("high"), ...trace("low").reverse()].join(" ") }),
    svg("line", { class: "whisker", x1: x(last.labelled), x2: x(last.labelled), y1: y(last.low), y2: y(last.high) }),
    svg("polyline", { class: "curve", points: trace("auc").join(" ") }),
    points.map((p) => svg("circle", { cx: x(p.labelled), cy: y(p.auc), r: 3.5 }, svg("title", {}, told(p)))));
}
