// Lays out a few nodes of a large tree. A run of nodes between them is folded into one edge.
import { inOrder, sharedLevels } from "./prefixes.js";
/** @import { Prefix } from "./prefixes.js" */

/** The nodes at which the paths to these part. @param {Prefix[]} prefixes */
export function forks(prefixes) {
  const sorted = prefixes.toSorted(inOrder);
  return sorted.slice(1).map((prefix, at) => prefix.slice(0, sharedLevels(prefix, sorted[at])));
}

/**
 * @param {Map<number, Prefix>} prefixes By index; with the root, and with all their forks.
 * @returns {{levels: number[], places: Map<number, {parent: number, row: number, x: number}>}}
 *   The levels that have a row, and each node's place.
 */
export function outline(prefixes) {
  const sorted = [...prefixes].sort(([, a], [, b]) => inOrder(a, b));
  const levels = [...new Set(sorted.map(([, { length }]) => length))].sort((a, b) => a - b);
  const places = new Map();
  /** @type {Map<number, number[]>} */
  const children = new Map();
  /** @type {[number, Prefix][]} */
  const above = [];
  for (const [node, prefix] of sorted) {
    const isAbove = (/** @type {[number, Prefix]} */ [, other]) =>
      other.length < prefix.length && sharedLevels(other, prefix) === other.length;
    above.length = above.findLastIndex(isAbove) + 1;
    const parent = above.at(-1)?.[0] ?? node;
    children.get(parent)?.push(node);
    children.set(node, []);
    places.set(node, { parent, row: levels.indexOf(prefix.length), x: 0 });
    above.push([node, prefix]);
  }
  let ends = 0;
  for (const [node] of sorted.toReversed()) {
    const xs = (children.get(node) ?? []).map((child) => places.get(child).x);
    places.get(node).x = xs.length ? (xs[0] + xs.at(-1)) / 2 : ends--;
  }
  return { levels, places };
}
