// The steps at which a condition holds. Its names are about the node that a step visits.
import { exceeds } from "../large/frontier.js";
import { Unreadable, or, parse } from "./parser.js";
/** @import { Search } from "../large/search.js" */
/** @import { Term } from "./parser.js" */

/** The usual conditions, each by its name. */
export const READY_MADE = new Map([
  ["turns_back", "the search turns back"],
  ["new_best", "the best leaf changes"],
  ["meets", "two paths meet"],
  ["differ", "the two searches differ"],
  ["only_here", "one visits a node that the other never does"],
]);

const ELSEWHERE = new Map([
  ["h_star", "The lab has it."],
  ["meets", "This search merges no nodes."],
  ["differ", "Compare has it."],
  ["only_here", "Compare has it."],
]);

/** @param {Search} search @returns {Map<string, Term>} */
export function vocabulary(search) {
  const { ledger, other, pane } = search;
  const { current, levels, parents, twins } = ledger;
  const number = (/** @type {string} */ key) => (/** @type {number} */ step) =>
    search.number(search.log(current[step], key));
  /** @type {Map<string, Term>} */
  const names = new Map(["g", "h", "e"].map((key) => [key, number(key)]));
  if (search.scale === "costs") names.set("f", number("e"));
  if (search.logHStar) names.set("h_star", number("h_star"));
  for (const [key, symbol] of pane.cells) {
    if (ledger.estimates.has(key)) names.set(symbol.replace(/\^(\w+)/, "($1)"), number(key));
  }
  names.set("level", (step) => levels[current[step]]);
  names.set("remaining", (step) => ledger.depth - levels[current[step]]);
  names.set("leaf", (step) => Number(ledger.isLeaf(current[step])));
  names.set("step", (step) => step);
  names.set("evaluations", (step) => ledger.evaluationsBy[step]);
  if (!pane.sampling) {
    names.set("queued", (step) => ledger.frontierSizes[step]);
    names.set("turns_back", (step) => Number(parents[current[step]] !== current[step - 1]));
  }
  /** @type {Set<number> | undefined} */
  let records;
  names.set("new_best", (step) => Number((records ??= newBestLeaves(search)).has(step)));
  if (ledger.meets.size) names.set("meets", (step) => Number(ledger.merged(step).length > 0));
  if (other) {
    names.set("differ", (step) => Number(twins[current[step]] !== other.current[step]));
    names.set("only_here", (step) => Number(search.visitsAlone(current[step])));
  }
  return names;
}

/** The steps that create a leaf which is more probable than all before it. @param {Search} search */
function newBestLeaves({ ledger }) {
  const steps = new Set();
  let best = -Infinity;
  for (let step = 1; step <= ledger.last; step++) {
    for (let node = ledger.createdBy[step - 1]; node < ledger.createdBy[step]; node++) {
      if (!ledger.isLeaf(node) || !exceeds(ledger.logG[node], best)) continue;
      best = ledger.logG[node];
      steps.add(step);
    }
  }
  return steps;
}

/**
 * With two searches, it is enough that it holds in one.
 * @param {string} text
 * @param {Search[]} searches
 * @returns {{steps: number[], unknown: number}} And at how many steps a value is missing to tell.
 */
export function matches(text, searches) {
  const vocabularies = searches.map(vocabulary);
  const all = new Set(vocabularies.flatMap((names) => [...names.keys()]));
  const terms = vocabularies.map((names) =>
    parse(text, (name) => {
      if (all.has(name)) return names.get(name) ?? (() => NaN);
      throw new Unreadable(`“${name}” is not known here. ${ELSEWHERE.get(name) ?? ""}`.trim());
    }),
  );
  const lasts = searches.map(({ ledger }) => ledger.last);
  const steps = [];
  let unknown = 0;
  for (let step = 1, end = Math.max(...lasts); step <= end; step++) {
    let holds = 0;
    for (let side = 0; side < terms.length; side++) {
      if (step <= lasts[side]) holds = or(holds, terms[side](step));
    }
    if (holds) steps.push(step);
    if (Number.isNaN(holds)) unknown++;
  }
  return { steps, unknown };
}
