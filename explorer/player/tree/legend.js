import { html, svg } from "../dom.js";
import { built } from "./shapes.js";
/** @import { Scene } from "../scene.js" */

/** @param {string} text @param {SVGElement} sample */
function entry(text, sample) {
  const picture = svg("svg", { viewBox: "-6 -6 46 32", "aria-hidden": "true" }, sample);
  return html("span", {}, picture, text);
}

/** @param {string} text @param {string} mark */
export function edgeEntry(text, mark) {
  return entry(text, svg("path", { class: "edge", "data-mark": mark, d: "M-4 10H38" }));
}

/** @param {Scene} scene */
export function legend(scene) {
  const entries = scene.legend.map(([text, shape]) => entry(text, built(shape)));
  return html("div", { class: "legend" }, ...entries);
}
