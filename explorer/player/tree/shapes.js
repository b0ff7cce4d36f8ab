// The SVG of a node, an edge's label and an arrow. tree.css gives each state its look.
import { svg, symbolParts } from "../dom.js";
/** @import { Cell, Pane, Tree } from "../types.js" */

/** The signs that tell states apart where colour cannot. */
export const SIGNS = { answer: "★", pruned: "✕", better: "☆", only: "◆", violation: "!" };

/** @param {Cell} cell */
function symbolText(cell) {
  const { letter, sub, sup } = symbolParts(cell.symbol);
  const x = cell.left + 8;
  const text = svg("text", { class: "letter", x: cell.left, y: cell.y }, letter);
  if (sub) {
    text.append(
      svg("tspan", { class: "script", x, dy: 4.5 }, sub),
      svg("tspan", { class: "script raised", x, dy: -9.5 }, sup),
    );
  }
  return text;
}

/** @param {Cell} cell @param {string} value */
function cellShape(cell, value) {
  const group = svg("g", {
    class: "cell",
    "data-key": cell.key,
    "data-in-use": String(cell.inUse),
  });
  if (cell.inUse) {
    const [x, y] = [cell.left - 4, cell.y - cell.height / 2];
    group.append(svg("rect", { x, y, width: cell.right - x + 4, height: cell.height, rx: 4 }));
  }
  group.append(symbolText(cell), svg("text", { class: "value", x: cell.value, y: cell.y }, value));
  return group;
}

/** @param {number} width @param {number} height */
export function boxShapes(width, height) {
  return [
    svg("rect", { class: "ring", x: -4, y: -4, width: width + 8, height: height + 8, rx: 10 }),
    svg("rect", { class: "box", width, height, rx: 7 }),
  ];
}

/** The band behind a node's name that shows its slack. @param {string} tint @param {number} width @param {number} height */
export function tintShape(tint, width, height) {
  return svg("rect", {
    class: `tint ${tint}`,
    x: 2,
    y: 2,
    width: width - 4,
    height: height - 2,
    rx: 5,
  });
}

/** @param {Tree} tree @param {Pane} pane @param {number} index */
export function nodeShape(tree, pane, index) {
  const { prefix, name, level, x, y, width, height } = tree.nodes[index];
  const cells = level === tree.levels.length - 1 ? pane.leafCells : pane.cells;
  const tint = pane.tints[index];
  const middle = tree.header / 2 + 1;
  return svg(
    "g",
    {
      class: "node",
      "data-prefix": prefix,
      "data-index": index,
      transform: `translate(${x - width / 2} ${y - height / 2})`,
    },
    ...boxShapes(width, height),
    ...(tint ? [tintShape(tint, width, tree.header)] : []),
    svg("line", { x1: 5, x2: width - 5, y1: tree.header, y2: tree.header }),
    svg("text", { class: "name", x: width / 2, y: middle }, name),
    svg("text", { class: "sign only", x: 11, y: middle }, SIGNS.only),
    ...(tint === "violation"
      ? [svg("text", { class: "sign violation", x: 11, y: middle }, SIGNS.violation)]
      : []),
    svg("text", { class: "sign state", x: width - 11, y: middle }),
    ...cells.map((cell) => cellShape(cell, pane.values[cell.key][index])),
  );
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
  return svg(
    "g",
    { class: "arrow" },
    svg("path", { d: line }),
    svg("path", { class: "head", d: head }),
  );
}
