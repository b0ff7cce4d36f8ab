// A crowd of nodes on a canvas, as one element each would make every step slow.
import { MARK } from "./lens.js";
/** @import { Arrangement, Lens, Place } from "./lens.js" */
/** @import { Snapshot } from "../snapshot.js" */

/** Dots of these kinds are painted last, in this order, so that no others cover them. */
const UPPERMOST = ["pruned", "queued", "expanded", "unjustified", "violation"];
const FLAWS = ["unjustified", "violation"];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Snapshot} snapshot
 * @param {number[]} crowd
 * @param {Lens} lens
 * @param {Arrangement} arrangement
 * @param {{x: number, y: number, width: number, height: number}} view
 */
export function paintDots(canvas, snapshot, crowd, lens, arrangement, view) {
  const { places } = arrangement;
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
    const flaw = FLAWS.find((tint) => tint === snapshot.pane.tints[node]);
    const kind = flaw ?? snapshot.state(node);
    if (painted.has(cell(place)) && !flaw) continue;
    painted.add(cell(place));
    if (place.form === MARK) dots[kind ?? ""]?.push(place);
    if (!edge) continue;
    pen.moveTo(places[edge.parent].x, places[edge.parent].y);
    for (const { x, y } of lens.bends(arrangement, node).flat()) pen.lineTo(x, y);
    pen.lineTo(place.x, place.y);
  }
  pen.lineWidth = 1 / devicePixelRatio;
  pen.strokeStyle = style.getPropertyValue("--dot-edge");
  pen.stroke();
  for (const [kind, its] of Object.entries(dots)) {
    pen.fillStyle = style.getPropertyValue(`--dot-${kind}`) || style.getPropertyValue("--dot");
    for (const { x, y, width } of its) {
      const side = Math.max(2, Math.round(width));
      const [left, top] = [Math.round(x - side / 2), Math.round(y - side / 2)];
      pen.fillRect(left, top, side, side);
      if (kind === "unjustified") pen.clearRect(left + 1, top + 1, side - 2, side - 2);
    }
  }
}
