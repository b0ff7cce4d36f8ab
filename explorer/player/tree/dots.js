// The tree as dots and lines on a canvas: for the overview, and for the view from far away.
import { edgeRole } from "./tree.js";
/** @import { Bounds } from "../types.js" */
/** @import { Snapshot } from "../snapshot.js" */

/** In painting order, with the width of a line or the side of a dot. */
const LINES = { unreached: 0.5, plain: 0.8, better: 2, current: 2, answer: 2 };
const DOTS = {
  unreached: 2,
  "ruled-out": 2,
  pruned: 2.5,
  queued: 3,
  expanded: 3.5,
  violation: 5,
  current: 8,
  answer: 8,
};

/**
 * Paints the part `shown` of the tree over the whole canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {Snapshot} snapshot
 * @param {Bounds} shown
 * @param {number} grow The dots' size, as a multiple of the overview's.
 */
export function paintDots(canvas, snapshot, shown, grow) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = canvas.getContext("2d");
  if (!pen || !width) return;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  const toX = (/** @type {number} */ x) => ((x - shown.left) / (shown.right - shown.left)) * width;
  const toY = (/** @type {number} */ y) => ((y - shown.top) / (shown.bottom - shown.top)) * height;
  const style = getComputedStyle(canvas);
  const colour = (/** @type {string} */ role) => style.getPropertyValue(`--dot-${role}`);

  const paths = (/** @type {object} */ sizes) =>
    Object.fromEntries(Object.keys(sizes).map((role) => [role, new Path2D()]));
  const [lines, dots] = [paths(LINES), paths(DOTS)];
  const { nodes } = snapshot.scene.tree;
  // In a crowded tree many nodes share a pixel; painting each of them again would only cost time.
  /** @type {Map<number, string>} */
  const painted = new Map();
  nodes.forEach((node, index) => {
    const state = snapshot.state(index);
    if (!state) return;
    const [x, y, role] = [toX(node.x), toY(node.y), edgeRole(snapshot, index, state)];
    const pixel = Math.round(x) * 4096 + node.level;
    if (painted.get(pixel) === state && role === "plain") return;
    painted.set(pixel, state);
    const kind =
      snapshot.pane.tints[index] === "violation" && state !== "current" ? "violation" : state;
    const side = DOTS[kind] * grow;
    dots[kind].rect(x - side / 2, y - side / 2, side, side);
    if (!node.edge) return;
    lines[role].moveTo(toX(nodes[node.edge.parent].x), toY(nodes[node.edge.parent].y));
    lines[role].lineTo(x, y);
  });
  for (const [role, lineWidth] of Object.entries(LINES)) {
    Object.assign(pen, { lineWidth, strokeStyle: colour(role) }).stroke(lines[role]);
  }
  for (const state of Object.keys(DOTS)) {
    Object.assign(pen, { fillStyle: colour(state) }).fill(dots[state]);
  }
}
