import { html, svg } from "../dom.js";
import { built } from "./shapes.js";
/** @import { Scene } from "../scene.js" */

/** @param {string} text @param {SVGElement} sample */
function entry(text, sample, title = "") {
  const picture = svg("svg", { viewBox: "-6 -6 46 32", "aria-hidden": "true" }, sample);
  return html("span", { title }, picture, text);
}

/** @param {string} text @param {string} mark */
export function edgeEntry(text, mark) {
  return entry(text, svg("path", { class: "edge", "data-mark": mark, d: "M-4 10H38" }));
}

/** @param {Scene} scene */
export function legend(scene) {
  const entries = scene.legend.map(([text, shape]) => entry(text, built(shape), scene.terms[text]));
  const marks = [
    [0, 0, 20],
    [25, 6, 9],
  ].map(([x, y, side]) =>
    svg("rect", { class: "box", x, y, width: side, height: side, rx: side / 3 }),
  );
  const hint = "Point at a small node, or zoom in, to see its numbers";
  const costs = scene.scale !== "probabilities";
  const larger = costs ? "larger is cheaper" : "larger is likelier";
  const sizes = entry(larger, svg("g", { "data-state": "expanded" }, ...marks), hint);
  sizes.className = "sizes";
  const [what, e] = costs ? ["cost", "f"] : ["probability", "e"];
  const meanings = [
    ["g", `: ${what} so far`],
    ["h", ": estimate of the rest"],
    [e, ` = ${scene.formula}`],
  ];
  const numbers = meanings
    .slice(0, scene.panes.some(({ cells }) => cells.some(([key]) => key === "e")) ? 3 : 1)
    .map(([symbol, text]) =>
      html("span", { class: "numbers" }, html("span", {}, html("i", {}, symbol), text)),
    );
  return html("div", { class: "legend" }, ...numbers, sizes, ...entries);
}
