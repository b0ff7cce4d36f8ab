// What is said of a step that the scene does not lay out, in the words of
// explorer/scene/sentences.py. A test holds the two equal.
import { grouped } from "../dom.js";
import { valueAt } from "../snapshot.js";
import { bestFirst, draws, exceeds } from "./frontier.js";
import { DRAW } from "./ledger.js";
import { apart } from "./numbers.js";
/** @import { Search } from "./search.js" */

const FRONTIER_SHOWN = 12;
export const MOST_MENTIONED = 3;

/** "a, b and c", or "a, b and 5 more". @param {string[]} items */
function listed(items) {
  const more = `${grouped(items.length - MOST_MENTIONED + 1)} more`;
  const named =
    items.length > MOST_MENTIONED ? [...items.slice(0, MOST_MENTIONED - 1), more] : items;
  return [named.slice(0, -1).join(", "), named.at(-1)].filter(Boolean).join(" and ");
}

/** One step of one search. Its nodes have the ledger's numbers. */
export class Step {
  /** @param {Search} search @param {number} number */
  constructor(search, number) {
    const { ledger, pane } = search;
    this.search = search;
    this.number = number;
    this.current = ledger.current[number];
    this.reason = ledger.whyVisited[number];
    this.created = ledger.created(number).sort(bestFirst(ledger));
    this.pruned = ledger.pruned(number);
    this.others = search.wording.others[number] ?? [];
    this.draws = pane.sampling ? draws(ledger, number) : null;
    /** The first of the queued nodes; under Monte Carlo, the leaves drawn most often. */
    this.frontier = this.draws ? mostDrawn(this.draws) : search.queue.first(number, FRONTIER_SHOWN);
    const passedOver = pane.priority && number ? search.queue.first(number - 1, 2) : [];
    const rival = passedOver.find((node) => node !== this.current);
    this.rival = rival === undefined || ledger.ruledOut.has(rival) ? null : rival;
  }

  /** The kind of step, for marking its line in the pseudocode. */
  get moment() {
    const { ledger, pane, wording } = this.search;
    if (this.reason === DRAW) return "sample";
    if (wording.completing[this.reason]) return "complete";
    const kinds = {
      again: ledger.again[this.number] && this.current === 0,
      leaf: ledger.isLeaf(this.current),
      prune: this.pruned.length || this.others.some((clause) => clause.startsWith("pruned")),
    };
    const hasLine = (/** @type {string} */ kind) => pane.pseudocode.some(([, its]) => its === kind);
    return Object.entries(kinds).find(([kind, holds]) => holds && hasLine(kind))?.[0] ?? "expand";
  }

  /** @returns {[string, string][]} */
  get notes() {
    return this.search.wording.notes.flatMap(([name, changes]) => {
      const text = valueAt(changes, this.number);
      return text === undefined ? [] : [/** @type {[string, string]} */ ([name, text])];
    });
  }

  get clauses() {
    const { search, current, rival, created, pruned } = this;
    const nodes = new Set([current, rival ?? current, ...created, ...pruned.map((it) => it.node)]);
    const alike = new Set([...nodes].map((node) => search.mention(node))).size < nodes.size;
    const name = (/** @type {number} */ node) => search.mention(node, alike);
    if (this.reason === DRAW) return [this.#draw(name(current))];
    return [this.#visit(name), ...this.#consequences(name), ...this.others];
  }

  /** @param {string} name */
  #draw(name) {
    const times = this.draws?.get(this.current) ?? 0;
    const fates = ["and then fell into what is ruled out", "a new leaf"];
    const g = this.search.value(this.current, "g");
    return (
      `Draw ${this.number} took each edge with its probability and reached ${name} (g = ${g}), ` +
      (fates[times] ?? `now drawn ${times} times`)
    );
  }

  /** @param {(node: number) => string} name */
  #visit(name) {
    const { search, current, rival, reason } = this;
    const { ledger, wording } = search;
    const again = ledger.again[this.number] ? " again" : "";
    if (current === 0 && ledger.reasons[reason] === "chosen") {
      return `Visited the ${name(0)}${again || ", the only node so far"}`;
    }
    const why = wording.visited[reason];
    if (wording.completing[reason]) {
      return `Visited ${name(current)} (g = ${search.value(current, "g")})${why}`;
    }
    const start = `Visited ${name(current)}${again}`;
    const mine = ledger.logE[current];
    const value = search.written(mine);
    if (rival === null || exceeds(ledger.logE[rival], mine)) {
      return `${start} (${ledger.logH ? search.e : "g"} = ${value})${why}`;
    }
    if (exceeds(mine, ledger.logE[rival])) {
      const [own, theirs] = apart(mine, ledger.logE[rival], search.costs);
      return `${start}${why} (${own}, against ${theirs} for ${name(rival)})`;
    }
    const wins = ledger.levels[current] > ledger.levels[rival] ? "deeper node" : "smaller prefix";
    return `${start}${why} (${value}, level with ${name(rival)}: the ${wins} wins)`;
  }

  /** @param {(node: number) => string} name */
  *#consequences(name) {
    const { search, created } = this;
    const { ledger, wording } = search;
    const valued = (/** @type {number} */ node) => {
      if (ledger.ruledOut.has(node)) return `${name(node)} (ruled out)`;
      const estimated = ledger.logH && !wording.exhausted;
      const value = search.written((estimated ? ledger.logE : ledger.logG)[node]);
      return `${name(node)} (${estimated ? search.e : "g"} = ${value})`;
    };
    if (created.length) yield `created ${listed(created.map(valued))}`;
    const pruned = this.pruned.filter(({ node }) => !ledger.ruledOut.has(node));
    for (const reason of new Set(pruned.map((it) => it.reason))) {
      const names = pruned.filter((it) => it.reason === reason).map(({ node }) => name(node));
      const why = ledger.reasons[reason] === "greedy" ? this.#whyGreedy() : wording.pruned[reason];
      yield `pruned ${listed(names)} ${why}`.trimEnd();
    }
  }

  #whyGreedy() {
    const { logG } = this.search.ledger;
    const pruned = this.pruned.map(({ node }) => node);
    const best = Math.max(...pruned.map((node) => logG[node]));
    const isTie = this.created.some((node) => !pruned.includes(node) && !exceeds(logG[node], best));
    return isTie ? "as no likelier, and a tie goes to the smaller prefix" : "as less likely";
  }
}

/** @param {Map<number, number>} times */
function mostDrawn(times) {
  const leaves = [...times].sort(([, a], [, b]) => b - a);
  return leaves.slice(0, FRONTIER_SHOWN).map(([leaf]) => leaf);
}
