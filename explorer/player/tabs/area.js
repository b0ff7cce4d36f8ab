// Probability as area: an icicle in which width is g, and the bound that closes on the answer.
import { html, svg } from "../dom.js";
import { valueAt } from "../snapshot.js";
/** @import { TabMaker } from "./index.js" */
/** @import { Area, Scene } from "../scene.js" */
/** @import { Snapshot } from "../snapshot.js" */

const WIDTH = 300;
const ICICLE_HEIGHT = 176;
const CHART_HEIGHT = 84;

/** @type {TabMaker} */
export const areaTab = (scene) => {
  const area = scene.details?.area;
  return area ? { name: "Area", content: (snapshot) => content(scene, snapshot, area) } : null;
};

/** Stripes, so that what is pruned shows without colour. */
function hatching() {
  const attributes = { id: "hatch", width: 6, height: 6, patternUnits: "userSpaceOnUse" };
  return svg(
    "pattern",
    { ...attributes, patternTransform: "rotate(45)" },
    svg("path", { d: "M1 0V6" }),
  );
}

/** It takes the size of its box. Words stand outside it, and so keep theirs. @param {number} height @param {SVGElement[]} parts */
function stretched(height, ...parts) {
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, preserveAspectRatio: "none" }, ...parts);
}

/** @param {number} part @param {number} whole */
function percent(part, whole) {
  return `${(100 * part) / whole}%`;
}

/** @param {Scene} scene @param {Snapshot} snapshot @param {Area} area */
function icicle(scene, { frame, focus }, { blocks }) {
  const { nodes, levels } = scene.tree;
  const row = ICICLE_HEIGHT / levels.length;
  /** @type {Record<string, string>} */
  const paths = { split: "", queued: "", out: "", "ruled-out": "", explored: "", focus: "" };
  /** @type {SVGElement[]} */
  const names = [];
  // Siblings that are ruled out have one block together, which no single name suits.
  const isShared = (/** @type {number} */ node) =>
    blocks.some(
      ([left, share], other) =>
        other !== node &&
        nodes[other].level === nodes[node].level &&
        left === blocks[node][0] &&
        share === blocks[node][1],
    );
  blocks.forEach(([left, share, life], node) => {
    const kind = valueAt(life, frame.step);
    const x = left * WIDTH;
    const y = nodes[node].level * row;
    const width = share * WIDTH;
    if (!kind || kind === "gone" || (width < 0.2 && node !== focus)) return;
    // A node that is not split yet holds all the mass below it.
    const box = `M${x} ${y}h${width}v${kind === "split" ? row : ICICLE_HEIGHT - y}h${-width}z`;
    paths[kind] += box;
    if (node === focus) paths.focus = box;
    const fits = row >= 16 && width > 8.5 * nodes[node].name.length + 2;
    if (fits && !scene.tree.picture && !isShared(node)) {
      names.push(
        svg(
          "text",
          { x: percent(x + width / 2, WIDTH), y: percent(y + row / 2, ICICLE_HEIGHT) },
          nodes[node].name,
        ),
      );
    }
  });
  return svg(
    "svg",
    {
      class: "icicle",
      "data-deep": String(levels.length > 4),
      role: "img",
      "aria-label": "The tree with each node as wide as its probability",
    },
    hatching(),
    stretched(
      ICICLE_HEIGHT,
      ...Object.entries(paths).map(([kind, d]) => svg("path", { "data-kind": kind, d })),
    ),
    ...names,
  );
}

/** It holds the stripes all the same, as the table below uses them. */
function noIcicle() {
  const stripes = svg("svg", { class: "stripes", height: 0 }, hatching());
  return html("p", { class: "quiet" }, "A folded tree has no picture by area.", stripes);
}

/** @param {Area} area @param {number} position */
function boundChart({ frames, answer }, position) {
  const toY = (/** @type {number} */ height) => (1 - height) * CHART_HEIGHT;
  const toX = (/** @type {number} */ at) => (at / Math.max(1, frames.length - 1)) * WIDTH;
  const line = (/** @type {string} */ key, /** @type {1 | 2} */ place) => {
    const points = frames.slice(0, position + 1).flatMap((frame, at) => {
      const [, height] = frame[place];
      return height === null ? [] : [[toX(at), toY(height)]];
    });
    const [cx, cy] = points.at(-1) ?? [];
    if (cx === undefined) return svg("g");
    const d = `M${points[0]}${points.map(([x, y]) => `H${x}V${y}`).join("")}`;
    const end = svg("circle", { cx: percent(cx, WIDTH), cy: percent(cy, CHART_HEIGHT), r: 3.5 });
    return svg("g", { class: key }, stretched(CHART_HEIGHT, svg("path", { d })), end);
  };
  return svg(
    "svg",
    {
      class: "bounds",
      role: "img",
      "aria-label": "The best remaining bound, step by step",
    },
    svg(
      "g",
      { class: "goal" },
      stretched(CHART_HEIGHT, svg("path", { d: `M0 ${toY(answer[1] ?? 0)}H${WIDTH}` })),
    ),
    svg("text", { class: "axis", x: "100%", y: "100%", dy: "0.7em" }, "steps →"),
    line("leaf", 2),
    line("bound", 1),
  );
}

/** @param {SVGElement} sample @param {string} name @param {string} value */
function keyedLine(sample, name, value) {
  const swatch = svg("svg", { viewBox: "0 0 22 14", "aria-hidden": "true" }, sample);
  return html("tr", {}, html("td", {}, swatch, name), html("td", {}, value));
}

/** @param {Scene} scene @param {Snapshot} snapshot @param {Area} area */
function content(scene, snapshot, area) {
  const position = scene.steps.indexOf(snapshot.frame.step);
  if (position < 0)
    return [html("p", { class: "quiet" }, "A step that is folded away has no shares.")];
  const [shares, bound, leaf] = area.frames[position];
  const masses = Object.entries(area.kinds).map(([kind, name], index) =>
    keyedLine(svg("path", { "data-kind": kind, d: "M1 1h20v12H1z" }), name, shares[index]),
  );
  const sample = (/** @type {string} */ kind) =>
    svg("g", { class: kind }, svg("path", { d: "M0 7H22" }));
  /** @type {Element[]} */
  const parts = [area.blocks.length ? icicle(scene, snapshot, area) : noIcicle()];
  // The other numbers on screen are then costs, which these must not be taken for.
  if (scene.scale === "log-costs")
    parts.push(html("p", { class: "quiet" }, "Shares of the probability:"));
  return [
    ...parts,
    html("table", { class: "icicle masses" }, ...masses),
    boundChart(area, position),
    html(
      "table",
      { class: "bounds" },
      keyedLine(sample("bound"), "bound on every leaf", bound[0]),
      keyedLine(sample("leaf"), "best leaf so far", leaf[1] === null ? "none" : leaf[0]),
      keyedLine(sample("goal"), "the answer", area.answer[0]),
    ),
  ];
}
