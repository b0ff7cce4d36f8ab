// The scene's shapes as SVG elements. tree.css gives each state its look.
import { keep, svg } from "../dom.js";
import { pictureParts } from "../picture.js";
/** @import { Pane, Scene, Shape, TreeNode } from "../scene.js" */
/** @import { Snapshot } from "../snapshot.js" */

/**
 * @param {Shape} shape
 * @param {(key: string) => string} valueOf The text for an element with a `data-value`.
 * @returns {SVGElement}
 */
export function built({ tag, attributes, children }, valueOf = String) {
  const key = attributes["data-value"];
  const element = svg(/** @type {"g"} */ (tag), attributes);
  if (key) element.append(valueOf(String(key)));
  else element.append(...children.map((it) => (typeof it === "string" ? it : built(it, valueOf))));
  return element;
}

/** A node with its numbers, from its top left corner. @param {Scene} scene @param {Pane} pane @param {number} index */
export function cardShape({ tree, terms }, pane, index) {
  const { prefix, name, detail, marks, kind } = tree.nodes[index];
  /** @type {Record<string, string>} */
  const texts = { name, detail };
  const card = built(pane.shapes[kind], (key) => texts[key] ?? pane.values[key][index]);
  if (tree.picture) card.querySelector(".picture")?.append(...pictureParts(tree.picture, marks));
  for (const cell of card.querySelectorAll(".cell")) {
    cell.append(svg("title", {}, terms[cell.getAttribute("data-key") ?? ""] ?? ""));
  }
  Object.assign(card.dataset, { prefix, index, tint: pane.tints[index] ?? "" });
  return card;
}

/** Gives a node's shape the look of its state. @param {SVGElement} shape @param {number} node @param {Snapshot} snapshot */
export function dress(shape, node, snapshot) {
  keep(shape, "data-state", snapshot.state(node) ?? "unreached");
  for (const flag of Object.keys(snapshot.pane.flags)) {
    keep(shape, `data-${flag}`, snapshot.hasFlag(node, flag));
  }
  keep(shape, "data-inspected", snapshot.inspection?.node === node);
  for (const key of Object.keys(snapshot.pane.noted)) {
    write(shape, `[data-value=${key}]`, snapshot.value(node, key));
  }
  const group = snapshot.group(node);
  if (group) {
    write(shape, ".name", group.name);
    write(shape, "[data-value=g]", group.g);
  }
}

/** @param {SVGElement} shape @param {string} part @param {string} text */
function write(shape, part, text) {
  const element = shape.querySelector(part);
  if (element && element.textContent !== text) element.textContent = text;
}

/** Gives the edge to a node, or that edge's label, the look of its role. @param {SVGElement} shape @param {number} node @param {Snapshot} snapshot */
export function dressEdge(shape, node, snapshot) {
  keep(shape, "data-role", snapshot.role(node));
  keep(shape, "data-mark", snapshot.inspection?.marks[node] ?? "");
  const group = snapshot.group(node);
  if (group) write(shape, "text", group.edge);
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

/**
 * Words above the middle of a node, or a key's letter on its corner.
 * @param {string} text
 * @param {string} transform Leads to the node's top left corner.
 * @param {number} width The node's.
 */
export function captionShape(text, transform, width) {
  if (text.length > 1) {
    return svg("g", { class: "tag", transform }, svg("text", { x: width / 2, y: -13 }, text));
  }
  const disc = svg("circle", { cx: -1, cy: 2, r: 10 });
  return svg("g", { class: "tag key", transform }, disc, svg("text", { x: -1, y: 2 }, text));
}

/** The words below a node in the full drawing. @param {Pane} pane @param {TreeNode} node @param {string} text */
export function tagShape(pane, { prefix, x, y, height }, text) {
  const tag = built(pane.shapes.tag, () => text);
  tag.dataset.of = prefix;
  tag.setAttribute("transform", `translate(${x} ${y + height / 2})`);
  return tag;
}

/** @param {{kind: string, line: string, head: string}} arrow */
export function arrowShape({ kind, line, head }) {
  const parts = [svg("path", { class: "line", d: line }), svg("path", { class: "head", d: head })];
  return svg("g", { class: "arrow", "data-kind": kind }, ...parts);
}
