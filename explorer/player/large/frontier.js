// The head of a search's queue after any step, in the order of core/annotation/frontier.py.
import { DRAW } from "./ledger.js";
/** @import { Pane } from "../scene.js" */
/** @import { Ledger } from "./ledger.js" */

const ROUNDING = 1e-11;
const BATCH = 256;

/** Whether one logarithm is larger than another by more than rounding. @param {number} a @param {number} b */
export function exceeds(a, b) {
  return Math.round(a / ROUNDING) > Math.round(b / ROUNDING);
}

/** For sorting: the highest e first, then the deeper node, then the smaller prefix. @param {Ledger} ledger */
export function bestFirst({ logE, levels, ruledOut, parents, values, visits }) {
  const isBarred = (/** @type {number} */ node) => Number(!visits[node] && ruledOut.has(node));
  return (/** @type {number} */ a, /** @type {number} */ b) => {
    const found =
      Number(exceeds(logE[b], logE[a])) - Number(exceeds(logE[a], logE[b])) ||
      isBarred(a) - isBarred(b) ||
      levels[b] - levels[a];
    if (found) return found;
    while (parents[a] !== parents[b]) {
      a = parents[a];
      b = parents[b];
    }
    return values[a] - values[b];
  };
}

/**
 * It holds the nodes in batches that leave the queue at about the same time. A step need not look
 * into a batch that has left, or whose best node comes too late, and that is nearly all of them.
 */
export class Queue {
  #ledger;
  #isStack;
  #hasPriority;
  #bestFirst;
  #batches;

  /** @param {Ledger} ledger @param {Pane} pane */
  constructor(ledger, { priority, frontier }) {
    this.#ledger = ledger;
    this.#isStack = frontier === "stack";
    this.#hasPriority = priority !== null;
    this.#bestFirst = bestFirst(ledger);
    const { nodes: all, leaving } = ledger.leavers();
    this.#batches = Array.from({ length: Math.ceil(all.length / BATCH) }, (_, at) => {
      const nodes = all.subarray(at * BATCH, (at + 1) * BATCH);
      const best = nodes.reduce((a, b) => (this.#order(a, 0, b, 0) < 0 ? a : b));
      return { nodes, best, goneAfter: leaving[nodes[nodes.length - 1]] };
    });
  }

  /** So many of the nodes that are queued after a step. @param {number} step @param {number} count */
  first(step, count) {
    /** @type {number[]} */
    const first = [];
    const isTooLate = (/** @type {number} */ node, /** @type {number} */ at) =>
      first.length === count && this.#order(node, at, first[count - 1], step) > 0;
    for (const { nodes, best, goneAfter } of this.#batches) {
      // No node ever ranks higher than it does at the start.
      if (goneAfter <= step || isTooLate(best, 0)) continue;
      for (const node of nodes) {
        if (isTooLate(node, step) || !this.#ledger.isQueued(node, step)) continue;
        const place = first.findLastIndex((other) => this.#order(other, step, node, step) < 0) + 1;
        first.splice(place, 0, node);
        first.splice(count);
      }
    }
    return first;
  }

  /**
   * For sorting two nodes, each as it ranks after some step. Without a priority the method's rule
   * is not known, but the order of its visits is.
   * @param {number} a @param {number} stepOfA @param {number} b @param {number} stepOfB
   */
  #order(a, stepOfA, b, stepOfB) {
    const ledger = this.#ledger;
    return (
      (this.#isStack ? ledger.levels[b] - ledger.levels[a] : 0) ||
      (this.#hasPriority ? 0 : ledger.turn(a, stepOfA) - ledger.turn(b, stepOfB)) ||
      this.#bestFirst(a, b)
    );
  }
}

/** How often each leaf has been drawn after a step. @param {Ledger} ledger @param {number} step */
export function draws(ledger, step) {
  /** @type {Map<number, number>} */
  const times = new Map();
  for (let passed = 1; passed <= step; passed++) {
    const node = ledger.current[passed];
    if (ledger.whyVisited[passed] !== DRAW || !ledger.isLeaf(node)) continue;
    times.set(node, (times.get(node) ?? 0) + 1);
  }
  return times;
}
