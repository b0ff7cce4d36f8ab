// The scene's shapes as SVG elements. tree.css gives each state its look.
import { svg } from "../dom.js";
/** @import { Pane, Shape, Tree } from "../scene.js" */

/**
 * @param {Shape} shape
 * @param {(key: string) => string} valueOf The text for an element with a `data-value`.
 * @returns {SVGElement}
 */
export function built({ tag, attributes, children }, valueOf = String) {
  const key = attributes["data-value"];
  const parts = children.map((part) => (typeof part === "string" ? part : built(part, valueOf)));
  return svg(/** @type {"g"} */ (tag), attributes, ...(key ? [valueOf(String(key))] : parts));
}

/** @param {Tree} tree @param {Pane} pane @param {number} index */
export function nodeShape(tree, pane, index) {
  const { prefix, name, kind, x, y, width, height } = tree.nodes[index];
  const node = built(pane.shapes[kind], (key) => (key === "name" ? name : pane.values[key][index]));
  Object.assign(node.dataset, { prefix, index, tint: pane.tints[index] ?? "" });
  node.setAttribute("transform", `translate(${x - width / 2} ${y - height / 2})`);
  return node;
}

/** @param {string} text @param {number} x @param {number} y @param {number} width */
export function labelShape(text, x, y, width) {
  return svg(
    "g",
    { class: "label", transform: `translate(${x} ${y})` },
    svg("rect", { x: -width / 2, y: -8.5, width, height: 17, rx: 5 }),
    svg("text", {}, text),
  );
}

/** @param {{line: string, head: string}} arrow */
export function arrowShape({ line, head }) {
  const parts = [svg("path", { class: "line", d: line }), svg("path", { class: "head", d: head })];
  return svg("g", { class: "arrow" }, ...parts);
}
