// The nodes of a region. The scene's own keep their indices, so all that it says of them holds.
import { NONE } from "./ledger.js";
import { marksOf, mention, nameOf, spelt } from "./names.js";
import { forks, outline } from "./outline.js";
import { spell, unspell } from "./prefixes.js";
/** @import { Scene, Tree, TreeEdge, TreeNode } from "../scene.js" */
/** @import { Prefix } from "./prefixes.js" */
/** @import { Search } from "./search.js" */

const LETTER_PX = 7.8;
/** Of the answer's g. At or below it, a node has the least size. */
const SMALLEST_SHARE = 0.05;

export class RegionNodes {
  /** @type {TreeNode[]} */
  #nodes;
  /** @type {number[]} */
  #logG;
  /** @type {Map<string, number>} */
  #indices;
  /** @type {number[]} The indices of the nodes that the scene does not have. */
  added = [];

  /** @param {Scene} scene @param {Search[]} searches */
  constructor({ tree }, searches) {
    this.base = tree;
    this.searches = searches;
    this.record = searches[0].record;
    this.#nodes = [...tree.nodes];
    this.#logG = this.record.logG.map(Number);
    this.#indices = new Map(tree.nodes.map(({ prefix }, index) => [prefix, index]));
  }

  get count() {
    return this.#nodes.length;
  }

  /** @param {number} index */
  prefixOf(index) {
    return unspell(this.#nodes[index].prefix);
  }

  /** NONE for a node that has no index yet. @param {Prefix} prefix */
  lookUp(prefix) {
    return this.#indices.get(spell(prefix)) ?? NONE;
  }

  /** It is one of the scene's nodes, or one that a search creates. @param {Prefix} prefix */
  indexOf(prefix) {
    if (this.lookUp(prefix) === NONE) this.#add(prefix);
    return this.lookUp(prefix);
  }

  /** These nodes, and those at which the paths to them part. @param {Iterable<number>} indices */
  withForks(indices) {
    const kept = new Set(indices);
    const prefixes = [...kept].map((index) => this.prefixOf(index));
    for (const fork of forks(prefixes)) kept.add(this.indexOf(fork));
    return kept;
  }

  /** The `kept` nodes in their places. The others hang from the root, unseen. @param {Set<number>} kept @returns {Tree} */
  tree(kept) {
    const { levels, places } = outline(new Map([...kept].map((at) => [at, this.prefixOf(at)])));
    const { x } = places.get(0) ?? { x: 0 };
    const unseen = { parent: 0, path: "", label: "", x: 0, y: 0, width: 0 };
    const nodes = this.#nodes.map((node, index) => {
      const place = places.get(index);
      if (!place) return { ...node, level: 0, x, edge: unseen };
      const edge = index ? this.#edge(place.parent, index) : null;
      return { ...node, level: place.row, x: place.x, edge };
    });
    return {
      ...this.base,
      width: Infinity, // it has no full drawing
      levels: levels.map((level) => [this.record.levels[level], 0]),
      shortNames: levels.map((level) => this.record.shortNames[level]),
      nodes,
    };
  }

  /** @param {number} parent @param {number} index @returns {TreeEdge} */
  #edge(parent, index) {
    const edges = this.prefixOf(index).length - this.prefixOf(parent).length;
    let label = this.searches[0].written(Math.min(0, this.#logG[index] - this.#logG[parent]));
    if (edges > 1) label += ` over ${edges} edges`;
    return { parent, path: "", label, x: 0, y: 0, width: LETTER_PX * label.length + 2 };
  }

  /** @param {Prefix} prefix */
  #add(prefix) {
    const { record, searches, base } = this;
    const { ledger, pane } = searches.find((it) => it.ledger.find(prefix) !== NONE) ?? searches[0];
    const node = ledger.find(prefix);
    const isLeaf = ledger.isLeaf(node);
    const naming = isLeaf ? record.leaf : record.inner;
    const answer = pane.answer ?? 0;
    const alike = isLeaf ? base.nodes.find(({ kind }) => kind === "leaf") : undefined;
    const least = Math.max(this.#logG[answer], -1e6) + Math.log(SMALLEST_SHARE);
    this.added.push(this.count);
    this.#indices.set(spell(prefix), this.count);
    this.#logG.push(ledger.logG[node]);
    this.#nodes.push({
      ...(alike ?? base.nodes[0]), // for its kind, its width and its height
      prefix: spell(prefix),
      name: nameOf(record, prefix, isLeaf),
      detail: spelt(naming.detail, prefix),
      marks: marksOf(record, prefix),
      mention: mention(record, prefix, isLeaf),
      size: Math.max(0, 1 - ledger.logG[node] / least),
    });
  }
}
