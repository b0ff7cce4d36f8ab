// A crowd of nodes on a canvas, as one element each would make every step slow.
import { MARK } from "./lens.js";
/** @import { Place } from "./lens.js" */
/** @import { Snapshot } from "../snapshot.js" */

const KINDS = ["unreached", "ruled-out", "pruned", "queued", "expanded", "violation"];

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
  [canvas.width, canvas.height] = [view.width * devicePixelRatio, view.height * devicePixelRatio];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(-view.x, -view.y);
  const style = getComputedStyle(canvas);
  const { nodes } = snapshot.scene.tree;
  /** @type {Record<string, Place[]>} */
  const dots = Object.fromEntries(KINDS.map((kind) => [kind, []]));
  // Many nodes share a few pixels; painting each of them again would only cost time.
  const painted = new Set();
  const cell = (/** @type {Place} */ { x, y }) => Math.round(x / 3) * 1e6 + Math.round(y / 3);
  pen.beginPath();
  for (const node of crowd) {
    const [place, { edge }] = [places[node], nodes[node]];
    const kind = snapshot.pane.tints[node] === "violation" ? "violation" : snapshot.state(node);
    if (painted.has(cell(place)) && kind !== "violation") continue;
    painted.add(cell(place));
    if (place.form === MARK) dots[kind ?? ""]?.push(place);
    if (!edge) continue;
    pen.moveTo(places[edge.parent].x, places[edge.parent].y);
    pen.lineTo(place.x, place.y);
  }
  const strokeStyle = style.getPropertyValue("--dot-edge");
  Object.assign(pen, { lineWidth: 1 / devicePixelRatio, strokeStyle }).stroke();
  for (const kind of KINDS) {
    pen.fillStyle = style.getPropertyValue(`--dot-${kind}`);
    for (const { x, y, width } of dots[kind]) {
      const side = Math.max(2, Math.round(width));
      pen.fillRect(Math.round(x - side / 2), Math.round(y - side / 2), side, side);
    }
  }
}
