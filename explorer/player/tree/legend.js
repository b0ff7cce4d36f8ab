import { html, svg } from "../dom.js";
import { SIGNS, arrowShape, boxShapes, tintShape } from "./shapes.js";
/** @import { Scene } from "../types.js" */

const TINT_NAMES = { violation: "h < h*", exact: "h = h*", near: "h ≤ 2 h*", loose: "h > 2 h*" };

/** @param {string} text @param {SVGElement[]} shapes */
function legendEntry(text, ...shapes) {
  return html(
    "span",
    {},
    svg("svg", { viewBox: "-6 -6 46 32", "aria-hidden": "true" }, ...shapes),
    text,
  );
}

/** @param {string} text @param {Record<string, string>} attributes @param {string} sign */
function nodeEntry(text, attributes, sign = "") {
  const mark = svg("text", { class: "sign", x: 17, y: 10.5 }, sign);
  return legendEntry(text, svg("g", { class: "node", ...attributes }, ...boxShapes(34, 20), mark));
}

/** @param {string} text @param {string} mark */
export function edgeEntry(text, mark) {
  return legendEntry(text, svg("path", { class: "edge", "data-mark": mark, d: "M-4 10H38" }));
}

/** What the shapes mean. It leaves out what this scene never shows. @param {Scene} scene */
export function legend({ panes, costs }) {
  const takes = (/** @type {string} */ state) =>
    panes.some((pane) => pane.states.some((states) => states.some(([, taken]) => taken === state)));
  const inUse = svg(
    "g",
    { class: "cell", "data-in-use": "true" },
    svg("rect", { width: 34, height: 20, rx: 4 }),
  );
  const guided = panes.some((pane) => pane.cells.some((cell) => cell.inUse && cell.key !== "g"));
  const tinted = new Set(Object.values(panes[0].tints));
  const entries = [
    ...Object.entries(TINT_NAMES).map(([tint, text]) => {
      const sign = svg(
        "text",
        { class: "sign", x: 17, y: 10.5 },
        tint === "violation" ? SIGNS.violation : "",
      );
      return (
        tinted.has(tint) &&
        legendEntry(text, svg("g", { class: "node" }, tintShape(tint, 34, 20), sign))
      );
    }),
    nodeEntry("current", { class: "node current" }),
    takes("queued") && nodeEntry("queued", { class: "node queued" }),
    nodeEntry("expanded", { class: "node expanded" }),
    takes("pruned") && nodeEntry("pruned", { class: "node pruned" }, SIGNS.pruned),
    nodeEntry("answer", { class: "node answer" }, SIGNS.answer),
    panes.some((pane) => pane.better !== null) &&
      nodeEntry("better leaf", { "data-better": "true" }, SIGNS.better),
    nodeEntry("not reached", { class: "node unreached" }),
    panes.some((pane) => pane.only.length) &&
      nodeEntry("visited only here", { "data-only": "true" }, SIGNS.only),
    panes.some((pane) => !pane.sampling) &&
      legendEntry("order of visits", arrowShape({ line: "M-4 10H28", head: "M28 6L38 10 28 14" })),
    legendEntry(guided ? "in use" : `in use (${costs ? "h = 0, so f" : "h = 1, so e"} = g)`, inUse),
  ];
  return html("div", { class: "legend" }, ...entries.filter((entry) => entry !== false));
}
