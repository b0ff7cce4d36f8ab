// What is said of a step that the scene does not lay out, in the words of
// explorer/scene/sentences.py. A test holds the two equal.
import { grouped } from "../dom.js";
import { valueAt } from "../snapshot.js";
import { bestFirst, draws, exceeds } from "./frontier.js";
import { DRAW } from "./ledger.js";
import { apart, written } from "./numbers.js";
/** @import { Search } from "./search.js" */

const FRONTIER_SHOWN = 12;
export const MOST_MENTIONED = 3;
export const MOST_MEETINGS = 1;
const MOST_VIAS = 3;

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
    const isLoss = (/** @type {number[]} */ [dropped, kept]) =>
      Number(exceeds(ledger.logG[dropped], ledger.logG[kept]));
    this.merged = ledger.merged(number).sort((a, b) => isLoss(b) - isLoss(a));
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
      prune:
        this.pruned.length ||
        this.merged.length ||
        this.others.some((clause) => clause.startsWith("pruned")),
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
    const { search, current, rival, created, pruned, merged } = this;
    const meeting = search.record.places ? [] : merged.flat();
    const dropped = [...pruned.map((it) => it.node), ...meeting];
    const nodes = new Set([current, rival ?? current, ...created, ...dropped]);
    let fuller = 0;
    const name = (/** @type {number} */ node) => search.mention(node, fuller);
    while (fuller < MOST_VIAS && new Set([...nodes].map(name)).size < nodes.size) fuller++;
    if (this.reason === DRAW) return [this.#draw(name)];
    return [this.#visit(name), ...this.#consequences(name), ...this.others];
  }

  /** @param {(node: number) => string} name */
  #draw(name) {
    const { search, current, number } = this;
    const { phrases } = search.record;
    const times = this.draws?.get(current) ?? 0;
    const fate = [phrases["no leaf"], phrases["new leaf"]][times] ?? `now drawn ${times} times`;
    const end = `${name(current)} (g = ${search.value(current, "g")}), ${fate}`;
    const selected = search.ledger.path(current)[search.ledger.selected[number]];
    if (!selected) return `Draw ${number} ${phrases.drawn} and reached ${end}`;
    if (selected === current) return `Round ${number} selected ${end}`;
    const start = `Round ${number} selected ${name(selected)}`;
    return `${start}, from there ${phrases.drawn}, and reached ${end}`;
  }

  /** @param {number[]} pair @param {(node: number) => string} name */
  #meeting([dropped, kept], name) {
    const { ledger, scale } = this.search;
    const [own, other] = [ledger.logG[dropped], ledger.logG[kept]];
    const ties = !exceeds(own, other) && !exceeds(other, own);
    const [a, b] = ties ? [own, other].map((g) => written(g, scale)) : apart(own, other, scale);
    const meets = `${name(dropped)} (g = ${a}) meets ${name(kept)} (${b})`;
    if (exceeds(own, other)) return `${meets} too late: it is better, but that state is closed`;
    return `${meets} and ${ties ? "is no better" : "loses"}`;
  }

  /** @param {(node: number) => string} name */
  #visit(name) {
    const { search, current, rival, reason } = this;
    const { ledger, wording } = search;
    const again = ledger.again[this.number] ? " again" : "";
    if (current === 0 && ledger.reasons[reason] === "chosen") {
      return `Visited the ${search.record.places ? "start, " : ""}${name(0)}${again || ", the only node so far"}`;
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
      const [own, theirs] = apart(mine, ledger.logE[rival], search.scale);
      return `${start}${why} (${own}, against ${theirs} for ${name(rival)})`;
    }
    const isDeeper = ledger.levels[current] > ledger.levels[rival];
    const wins = isDeeper ? "deeper node" : search.record.phrases.tie;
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
    for (const pair of this.merged.slice(0, MOST_MEETINGS)) yield this.#meeting(pair, name);
    const more = this.merged.length - MOST_MEETINGS;
    if (more > 0) yield `${grouped(more)} more ${more === 1 ? "is" : "are"} merged`;
    if (ledger.deadEnds.has(this.current)) yield "it is a dead end";
  }

  #whyGreedy() {
    const { logG } = this.search.ledger;
    const pruned = this.pruned.map(({ node }) => node);
    const best = Math.max(...pruned.map((node) => logG[node]));
    const isTie = this.created.some((node) => !pruned.includes(node) && !exceeds(logG[node], best));
    return this.search.record.phrases[isTie ? "greedy's tie" : "greedy"];
  }
}

/** @param {Map<number, number>} times */
function mostDrawn(times) {
  const leaves = [...times].sort(([, a], [, b]) => b - a);
  return leaves.slice(0, FRONTIER_SHOWN).map(([leaf]) => leaf);
}
