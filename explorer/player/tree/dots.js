// A crowd of nodes on a canvas, as one element each would make every step slow.
import { MARK } from "./lens.js";
/** @import { Place } from "./lens.js" */
/** @import { Snapshot } from "../snapshot.js" */

/** Dots of these kinds are painted last, in this order, so that no others cover them. */
const UPPERMOST = ["pruned", "queued", "expanded", "violation"];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Snapshot} snapshot
 * @param {number[]} crowd
 * @param {Place[]} places
 * @param {{x: number, y: number, width: number, height: number}} view
 */
export function paintDots(canvas, snapshot, crowd, places, view) {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  canvas.width = view.width * devicePixelRatio;
  canvas.height = view.height * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(-view.x, -view.y);
  const style = getComputedStyle(canvas);
  const { nodes } = snapshot.scene.tree;
  const below = Object.keys(snapshot.scene.states).filter((state) => !UPPERMOST.includes(state));
  /** @type {Record<string, Place[]>} */
  const dots = Object.fromEntries([...below, ...UPPERMOST].map((kind) => [kind, []]));
  // Many nodes share a few pixels; painting each of them again would only cost time.
  const painted = new Set();
  const cell = (/** @type {Place} */ { x, y }) => Math.round(x / 3) * 1e6 + Math.round(y / 3);
  pen.beginPath();
  for (const node of crowd) {
    const place = places[node];
    const { edge } = nodes[node];
    const kind = snapshot.pane.tints[node] === "violation" ? "violation" : snapshot.state(node);
    if (painted.has(cell(place)) && kind !== "violation") continue;
    painted.add(cell(place));
    if (place.form === MARK) dots[kind ?? ""]?.push(place);
    if (!edge) continue;
    pen.moveTo(places[edge.parent].x, places[edge.parent].y);
    pen.lineTo(place.x, place.y);
  }
  pen.lineWidth = 1 / devicePixelRatio;
  pen.strokeStyle = style.getPropertyValue("--dot-edge");
  pen.stroke();
  for (const [kind, its] of Object.entries(dots)) {
    pen.fillStyle = style.getPropertyValue(`--dot-${kind}`) || style.getPropertyValue("--dot");
    for (const { x, y, width } of its) {
      const side = Math.max(2, Math.round(width));
      pen.fillRect(Math.round(x - side / 2), Math.round(y - side / 2), side, side);
    }
  }
}
