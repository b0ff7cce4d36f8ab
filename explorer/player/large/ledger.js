// One whole search, as core/annotation/ledger.py has it. Nodes are numbered as they are created.
import { unzlibSync } from "fflate";
/** @import { PackedLedger } from "../scene.js" */
/** @import { Prefix } from "./prefixes.js" */

export const NONE = -1;
export const NEVER = 2 ** 31 - 1;
export const DRAW = 0;
const [UNREACHED, QUEUED, EXPANDED, PRUNED, MERGED] = [0, 1, 2, 3, 4];
const STATES = ["unreached", "queued", "expanded", "pruned", "merged"];
const ARRAYS = { B: Uint8Array, i: Int32Array, d: Float64Array };

/** The reverse of `packed` in core/annotation/packing.py. @param {string} text */
export function unpack(text) {
  const letters = atob(text.slice(1));
  const deflated = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) deflated[at] = letters.charCodeAt(at);
  const { buffer } = unzlibSync(deflated).slice();
  return new ARRAYS[/** @type {keyof typeof ARRAYS} */ (text[0])](buffer);
}

/** How many of these rising numbers are at most `limit`. @param {ArrayLike<number>} numbers @param {number} limit */
export function countUpTo(numbers, limit) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Chains that lead from each owner through its items, the latest first.
 * @param {ArrayLike<number>} owners Each item's.
 * @param {number} count Of the owners.
 */
function chains(owners, count) {
  const latest = new Int32Array(count).fill(NONE);
  const earlier = new Int32Array(owners.length).fill(NONE);
  for (let item = 0; item < owners.length; item++) {
    if (owners[item] === NONE) continue;
    earlier[item] = latest[owners[item]];
    latest[owners[item]] = item;
  }
  return (/** @type {number} */ owner) => {
    const items = [];
    for (let item = latest[owner]; item !== NONE; item = earlier[item]) items.push(item);
    return items.reverse();
  };
}

export class Ledger {
  #changesOf;
  #changedNodes;
  #changedTo;
  #changedBy;
  #whyPruned;
  /** The state of a node that has just been created. */
  #fresh;

  /** @param {PackedLedger} packed @param {boolean} sampling */
  constructor(packed, sampling) {
    // For each node:
    this.parents = unpack(packed.parents);
    this.count = this.parents.length;
    this.values = unpack(packed.values);
    this.visits = unpack(packed.visits);
    this.twins = unpack(packed.twins);
    this.logG = unpack(packed.logG);
    const estimates = Object.entries(packed.estimates);
    this.estimates = new Map(estimates.map(([key, column]) => [key, unpack(column)]));
    /** The h that the search goes by, if it has one. */
    this.logH = this.estimates.get(packed.own ?? "");
    /** The priority, in which an h that is not known counts as 1. */
    this.logE =
      this.logH?.map((h, node) => this.logG[node] + (packed.weight * h || 0)) ?? this.logG;
    this.levels = new Int32Array(this.count);
    for (let node = 1; node < this.count; node++) {
      this.levels[node] = this.levels[this.parents[node]] + 1;
    }
    this.earlyLeaves = new Set(unpack(packed.earlyLeaves));
    this.ruledOut = new Set(unpack(packed.ruledOut));
    this.deadEnds = new Set(unpack(packed.deadEnds));
    const pairs = unpack(packed.meets);
    /** @type {Map<number, number>} For each merged node, the one that it meets. */
    this.meets = new Map();
    for (let at = 0; at < pairs.length; at += 2) this.meets.set(pairs[at], pairs[at + 1]);
    /** All that the search ever creates below a node. */
    this.children = chains(this.parents, this.count);

    // For each step:
    this.current = unpack(packed.current);
    this.whyVisited = unpack(packed.whyVisited);
    this.selected = unpack(packed.selected);
    this.again = unpack(packed.again);
    this.createdBy = unpack(packed.createdBy);
    this.nodesBy = unpack(packed.nodesBy);
    this.evaluationsBy = unpack(packed.evaluationsBy);
    this.frontierSizes = unpack(packed.frontierSizes);
    this.#changedBy = unpack(packed.changedBy);

    // For each change of a node's state:
    this.#changedNodes = unpack(packed.changedNodes);
    this.#changedTo = unpack(packed.changedTo);
    this.#whyPruned = unpack(packed.whyPruned);
    this.#changesOf = chains(this.#changedNodes, this.count);

    this.last = this.current.length - 1;
    this.depth = packed.depth;
    this.weight = packed.weight;
    this.reasons = packed.reasons;
    this.#fresh = sampling ? UNREACHED : QUEUED;
    /** For each node, the step that first visits it, or draws a path through it. */
    this.firstVisit = this.#firstVisits();
  }

  /**
   * The nodes that are ever queued, in the order in which they leave the queue for good.
   * @returns {{nodes: Int32Array, leaving: Int32Array}} And for each node, the step of that.
   */
  leavers() {
    const changes = new Int32Array(this.count).fill(this.#fresh === QUEUED ? NEVER : NONE);
    this.#changedNodes.forEach((node, change) => {
      if (this.#changedTo[change] === QUEUED) changes[node] = NEVER;
      else if (changes[node] === NEVER) changes[node] = change;
    });
    const nodes = new Int32Array(this.count);
    const leaving = new Int32Array(this.count).fill(NEVER);
    let [count, step] = [0, 0];
    this.#changedNodes.forEach((node, change) => {
      while (this.#changedBy[step] <= change) step++;
      if (changes[node] !== change) return;
      nodes[count++] = node;
      leaving[node] = step;
    });
    changes.forEach((change, node) => {
      if (change === NEVER) nodes[count++] = node;
    });
    return { nodes: nodes.subarray(0, count), leaving };
  }

  #firstVisits() {
    const first = new Int32Array(this.count).fill(NEVER);
    for (let step = 1; step <= this.last; step++) {
      let node = this.current[step];
      while (node !== NONE && first[node] === NEVER) {
        first[node] = step;
        node = this.whyVisited[step] === DRAW ? this.parents[node] : NONE;
      }
    }
    return first;
  }

  /** @param {number} node */
  isLeaf(node) {
    return this.levels[node] === this.depth || this.earlyLeaves.has(node);
  }

  /** From the root down to a node. @param {number} node */
  path(node) {
    const path = [];
    for (let at = node; at !== NONE; at = this.parents[at]) path.push(at);
    return path.reverse();
  }

  /** @param {number} node @returns {Prefix} */
  prefix(node) {
    const [, ...belowRoot] = this.path(node);
    return belowRoot.map((at) => this.values[at]);
  }

  /** A node's number, or NONE if the search never creates it. @param {Prefix} prefix */
  find(prefix) {
    let node = 0;
    for (const value of prefix) {
      node = this.children(node).find((child) => this.values[child] === value) ?? NONE;
      if (node === NONE) break;
    }
    return node;
  }

  /** @param {number} step */
  created(step) {
    const first = step ? this.createdBy[step - 1] : 0;
    return Array.from({ length: this.createdBy[step] - first }, (_, at) => first + at);
  }

  /** The nodes that a step prunes, each with the place of its reason. @param {number} step */
  pruned(step) {
    return this.#changesTo(PRUNED, step).map((change) => ({
      node: this.#changedNodes[change],
      reason: this.#whyPruned[change],
    }));
  }

  /** The nodes that a step merges, each with the one that it meets. @param {number} step */
  merged(step) {
    const nodes = this.#changesTo(MERGED, step).map((change) => this.#changedNodes[change]);
    return nodes.map((node) => [node, this.meets.get(node) ?? NONE]);
  }

  /** @param {number} state @param {number} step */
  #changesTo(state, step) {
    const found = [];
    for (let change = this.#changedBy[step - 1] ?? 0; change < this.#changedBy[step]; change++) {
      if (this.#changedTo[change] === state) found.push(change);
    }
    return found;
  }

  /** After a step. @param {number} node @param {number} step */
  isQueued(node, step) {
    if (node >= this.createdBy[step]) return false;
    const latest = this.#changesOf(node).findLast((change) => change < this.#changedBy[step]);
    return (latest === undefined ? this.#fresh : this.#changedTo[latest]) === QUEUED;
  }

  /** The step of a node's next visit after this one. @param {number} node @param {number} step */
  turn(node, step) {
    if (this.firstVisit[node] > step) return this.firstVisit[node];
    const visit = this.#changesOf(node).find(
      (change) => change >= this.#changedBy[step] && this.#changedTo[change] === EXPANDED,
    );
    return visit === undefined ? NEVER : countUpTo(this.#changedBy, visit);
  }

  /**
   * The timeline of a node's states. As in `Story.drawn`, it stays visited or pruned when the
   * search starts again.
   * @param {number} node
   * @returns {[number, string][]}
   */
  states(node) {
    const states = [[countUpTo(this.createdBy, node), this.#fresh]];
    let before = this.#fresh;
    let visited = false;
    for (const change of this.#changesOf(node)) {
      const step = countUpTo(this.#changedBy, change);
      const state = this.#changedTo[change];
      visited ||= before === EXPANDED;
      if (state !== UNREACHED) states.push([step, state]);
      else if (before === QUEUED) states.push([step, visited ? EXPANDED : PRUNED]);
      before = state;
    }
    const barred = this.ruledOut.has(node);
    return states.map(([step, state]) => [
      step,
      barred && state !== EXPANDED ? "ruled-out" : STATES[state],
    ]);
  }
}
