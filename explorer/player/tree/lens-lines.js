// What goes between and beside the nodes that lens.js has placed: edges, labels and captions.
// The screen and the exported figures both draw from this, so it must not touch the page.
import { unspell } from "../large/prefixes.js";
import { CARD } from "./lens.js";
/** @import { Snapshot } from "../snapshot.js" */
/** @import { Arrangement, Lens, Place } from "./lens.js" */

const [BOW, BARB] = [44, 9];

/** @param {Lens} lens @param {Arrangement} arrangement @param {number} node @param {boolean} isLabelled */
export function edgePath(lens, arrangement, node, isLabelled) {
  const { nodes } = lens.tree;
  const parent = nodes[node].edge?.parent ?? 0;
  const [from, to] = [arrangement.places[parent], arrangement.places[node]];
  const bends = lens.bends(arrangement, node);
  const curves = bends.map(([a, b]) => {
    const [x, y] = [(a.x + b.x) / 2, (a.y + b.y) / 2];
    const handles = lens.sideways ? `${x} ${a.y} ${x} ${b.y}` : `${a.x} ${y} ${b.x} ${y}`;
    return `L${a.x} ${a.y}C${handles} ${b.x} ${b.y}`;
  });
  // A folded edge gets two strokes across it, unless its label says how long it is.
  const isFolded = unspell(nodes[node].prefix).length - unspell(nodes[parent].prefix).length > 1;
  if (isFolded && !isLabelled) {
    const [a, b] = bends[bends.length - 1];
    curves.push(`M${(a.x + b.x) / 2 - 6} ${(a.y + b.y) / 2 + 3}l7-10m-2 14l7-10M${b.x} ${b.y}`);
  }
  return `M${from.x} ${from.y}${curves.join("")}L${to.x} ${to.y}`;
}

/** Whether the edge to a node shows its number. @param {Snapshot} snapshot @param {Arrangement} arrangement @param {number} node */
export function hasLabel({ scene, finished, inspection }, { places }, node) {
  const { edge, kind } = scene.tree.nodes[node];
  // Beside a finished search's leaves, the last edge would be taken for their probability.
  const isResult = finished && !inspection && kind === "leaf";
  return edge !== null && places[node].form === CARD && !isResult;
}

/** The middle of the label on the edge to a node. @param {Lens} lens @param {Arrangement} arrangement @param {number} node @param {string} caption */
export function labelPlace(lens, { places, scale }, node, caption) {
  const { x, y, width, height } = places[node];
  const { edge } = lens.tree.nodes[node];
  return lens.sideways
    ? [x - (width + ((edge?.width ?? 0) + 7) * scale) / 2, y]
    : [x, y - height / 2 - (caption.length > 1 ? 32 : 13) * scale];
}

/** A card gets its words, and any node its key's letter. @param {Map<number, string>} wanted @param {Arrangement} arrangement */
export function captions(wanted, { places }) {
  return [...wanted].filter(
    ([node, words]) => words && (places[node].form === CARD || words.length === 1),
  );
}

/** Older meetings would tangle here, so only this step's show. @param {Lens} lens @param {Arrangement} arrangement @param {Snapshot} snapshot */
export function meetings(lens, { places }, snapshot) {
  return snapshot.arrows().flatMap((index) => {
    const { kind, step, ends } = snapshot.pane.arrows[index];
    const [tail, head] = ends.map((node) => places[node]);
    const isDue = snapshot.inspection || step === snapshot.frame.step;
    if (kind !== "meets" || !isDue || !tail || !head) return [];
    return { ...snapshot.pane.arrows[index], ...bow(tail, head, lens.sideways) };
  });
}

/** It bows out on the side where the nodes' children would be. @param {Place} tail @param {Place} head @param {boolean} sideways */
function bow(tail, head, sideways) {
  const [from, to] = [tail, head].map(({ x, y, width, height }) =>
    sideways ? { x: x + width / 2, y } : { x, y: y + height / 2 },
  );
  const bend = sideways
    ? { x: Math.max(from.x, to.x) + BOW, y: (from.y + to.y) / 2 }
    : { x: (from.x + to.x) / 2, y: Math.max(from.y, to.y) + BOW };
  const angle = Math.atan2(bend.y - to.y, bend.x - to.x);
  const barb = (/** @type {number} */ turn) =>
    `${to.x + BARB * Math.cos(angle + turn)} ${to.y + BARB * Math.sin(angle + turn)}`;
  return {
    line: `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${to.x} ${to.y}`,
    head: `M${barb(-0.4)}L${to.x} ${to.y} ${barb(0.4)}`,
  };
}
