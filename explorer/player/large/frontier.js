// The head of a search's queue after any step, in the order of core/annotation/frontier.py.
import { DRAW } from "./ledger.js";
import { inOrder } from "./prefixes.js";
/** @import { Pane } from "../scene.js" */
/** @import { Ledger } from "./ledger.js" */

const ROUNDING = 1e-11;

/** Whether one logarithm is larger than another by more than rounding. @param {number} a @param {number} b */
export function exceeds(a, b) {
  return Math.round(a / ROUNDING) > Math.round(b / ROUNDING);
}

/** For sorting: the highest e first, then the deeper node, then the smaller prefix. @param {Ledger} ledger */
export function bestFirst(ledger) {
  const { logE, levels, ruledOut } = ledger;
  return (/** @type {number} */ a, /** @type {number} */ b) =>
    Number(exceeds(logE[b], logE[a])) - Number(exceeds(logE[a], logE[b])) ||
    Number(ruledOut.has(a)) - Number(ruledOut.has(b)) ||
    levels[b] - levels[a] ||
    inOrder(ledger.prefix(a), ledger.prefix(b));
}

/** So many of the queued nodes. @param {Ledger} ledger @param {Pane} pane @param {number} step @param {number} count */
export function firstQueued(ledger, { priority, frontier }, step, count) {
  const { logE, levels } = ledger;
  const isStack = frontier === "stack";
  const best = bestFirst(ledger);
  // Without a priority the method's rule is not known, but the order of its visits is.
  const order = (/** @type {number} */ a, /** @type {number} */ b) =>
    (isStack ? levels[b] - levels[a] : 0) ||
    (priority ? 0 : ledger.turn(a, step) - ledger.turn(b, step)) ||
    best(a, b);
  /** @type {number[]} */
  const first = [];
  ledger.eachQueued(step, (node) => {
    first.splice(first.findLastIndex((other) => order(other, node) < 0) + 1, 0, node);
    first.splice(count);
    const isFull = priority && !isStack && first.length === count;
    return isFull ? logE[first[count - 1]] - ROUNDING : -Infinity;
  });
  return first;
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
