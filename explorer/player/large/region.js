// A step that the scene does not lay out, as an ordinary scene of the nodes round it.
import { valueAt } from "../snapshot.js";
import { NONE } from "./ledger.js";
import { RegionNodes } from "./region-nodes.js";
import { MOST_MEETINGS, MOST_MENTIONED, Step } from "./telling.js";
/** @import { Arrow, Frame, Pane, Scene } from "../scene.js" */
/** @import { Inspection } from "../types.js" */
/** @import { Search } from "./search.js" */

/** @typedef {[number, string][]} Worded Nodes, each with its words. */
/** @typedef {{focus: [number, string], highlights: Worded, paths: Worded, tags: Worded, mentioned: Worded}} Emphasis */

/** What is drawn below the node in the middle, and below the node two levels above it. */
const BELOW = { levels: 3, nodes: 14 };
const BESIDE = { levels: 2, nodes: 8 };
const MOST_CHILDREN = 5;
const CHOICES = 4;

export class Region {
  /** @param {Scene} scene @param {Search[]} searches @param {number} step */
  constructor(scene, searches, step) {
    this.base = scene;
    this.step = step;
    this.nodes = new RegionNodes(scene, searches);
    this.sides = searches.map((search) => {
      const told = new Step(search, Math.min(step, search.ledger.last));
      return {
        search,
        frames: this.#frames(told),
        emphasis: this.#emphasis(told),
        arrows: this.#arrows(told),
      };
    });
  }

  /** The node that the first pane keeps in view. */
  get focus() {
    return this.sides[0].emphasis.focus[0];
  }

  /** @param {Inspection | null} open @param {boolean} predicting @returns {Scene} */
  scene(open, predicting) {
    const { base, nodes, step } = this;
    const kept = nodes.withForks(
      base.whole ? base.tree.nodes.keys() : this.#wanted(open, predicting),
    );
    return {
      ...base,
      steps: [step, step + 1],
      trellis: null,
      tree: base.whole ? base.tree : nodes.tree(kept),
      panes: this.sides.map(({ search, frames, emphasis, arrows }) => ({
        ...search.pane,
        ...this.#nodesIn(search, kept),
        frames,
        arrows,
        focus: [[0, emphasis.focus]],
        highlights: [[0, emphasis.highlights.filter(([node]) => kept.has(node))]],
        paths: [[0, emphasis.paths]],
        tags: [[0, emphasis.tags]],
        mentioned: [[0, open?.picked ? [] : emphasis.mentioned]],
      })),
    };
  }

  /** This step's frame, and as much of the next one as Predict needs. @param {Step} step @returns {Frame[]} */
  #frames(step) {
    const { search, number, draws } = step;
    const { ledger, pane } = search;
    const index = (/** @type {number} */ node) => this.nodes.indexOf(ledger.prefix(node));
    const frame = {
      ...(pane.frames.find((laidOut) => laidOut.step === number) ?? {
        step: number,
        current: index(step.current),
        clauses: step.clauses,
        moment: step.moment,
        nodes: ledger.nodesBy[number],
        evaluations: ledger.evaluationsBy[number],
        frontierSize: draws?.size ?? ledger.frontierSizes[number],
        notes: step.notes,
      }),
      frontier: step.frontier.map(index),
      draws: draws ? step.frontier.map((leaf) => draws.get(leaf) ?? 0) : [],
    };
    if (number === ledger.last) return [frame];
    return [frame, { ...frame, step: number + 1, current: index(ledger.current[number + 1]) }];
  }

  /** The view works out their lines. @param {Step} step @returns {Arrow[]} */
  #arrows({ search, number, merged }) {
    return merged.slice(0, MOST_MEETINGS).map((pair) => ({
      kind: "meets",
      step: number,
      until: null,
      ends: pair.map((node) => this.nodes.indexOf(search.ledger.prefix(node))),
      line: "",
      head: "",
      straight: false,
    }));
  }

  /** As explorer/scene/showing.py has it, which has decided the first step and the last. @param {Step} step @returns {Emphasis} */
  #emphasis({ search, number, current, created, pruned, merged, rival }) {
    const { ledger, pane } = search;
    if (number === 0 || number === ledger.last) {
      const now = (/** @type {Pane["tags"]} */ changes) => valueAt(changes, this.step) ?? [];
      return {
        focus: valueAt(pane.focus, this.step) ?? [0, ""],
        highlights: now(pane.highlights),
        paths: now(pane.paths),
        tags: now(pane.tags),
        mentioned: now(pane.mentioned),
      };
    }
    const worded = (/** @type {number} */ node, words = "") =>
      /** @type {[number, string]} */ ([this.nodes.indexOf(ledger.prefix(node)), words]);
    const goesOn = number === 1 || ledger.path(current).includes(ledger.current[number - 1]);
    const named = [created, pruned.map(({ node }) => node)];
    return {
      focus: worded(current, goesOn || pane.sampling ? "now visiting" : "switched to here"),
      highlights: [worded(current, "current")],
      paths: [worded(current, "current")],
      tags: [],
      mentioned: [
        ...merged
          .slice(0, MOST_MEETINGS)
          .flatMap(([dropped, kept]) => [worded(dropped, "merged"), worded(kept, "same state")]),
        ...named.flatMap((nodes) => nodes.slice(0, MOST_MENTIONED).map((node) => worded(node))),
        ...(rival === null ? [] : [worded(rival, "runner-up")]),
      ],
    };
  }

  /** The nodes that the step or the viewer points at, and their neighbours. @param {Inspection | null} open @param {boolean} predicting */
  *#wanted(open, predicting) {
    yield 0;
    if (open) yield* [open.node, ...Object.keys(open.marks).map(Number)];
    for (const { search, frames, emphasis } of this.sides) {
      const { focus, paths, tags, mentioned } = emphasis;
      yield* [focus, ...paths, ...tags, ...(open?.picked ? [] : mentioned)].map(([node]) => node);
      const middle = this.nodes.prefixOf(open?.node ?? focus[0]);
      yield* this.#below(search, middle, BELOW);
      yield* this.#below(search, middle.slice(0, -2), BESIDE);
      const next = frames[1]?.current;
      if (!predicting || !next) continue;
      yield* [next, ...frames[0].frontier.slice(0, CHOICES)];
      // A draw's question is about its first edge.
      if (search.pane.sampling) yield this.nodes.indexOf(this.nodes.prefixOf(next).slice(0, 1));
    }
  }

  /** A node and the nearest below it. @param {Search} search @param {number[]} top @param {typeof BELOW} most */
  #below(search, top, most) {
    const { ledger } = search;
    const found = [ledger.find(top)].filter((node) => node !== NONE);
    for (const node of found) {
      if (ledger.levels[node] === top.length + most.levels) break;
      const likeliest = this.#children(search, node).sort(
        (a, b) => ledger.logE[b] - ledger.logE[a],
      );
      if (found.length <= most.nodes) found.push(...likeliest.slice(0, MOST_CHILDREN));
    }
    return found.map((node) => this.nodes.indexOf(ledger.prefix(node)));
  }

  /** Those that have been created by now. @param {Search} search @param {number} node */
  #children({ ledger }, node) {
    const created = ledger.createdBy[Math.min(this.step, ledger.last)];
    return ledger.children(node).filter((child) => child < created);
  }

  /**
   * What a pane has for each node. Only the `kept` ones get a state, and so only they show.
   * @param {Search} search
   * @param {Set<number>} kept
   * @returns {Pick<Pane, "states" | "values" | "noted" | "tints" | "flags">}
   */
  #nodesIn(search, kept) {
    const { nodes } = this;
    const { ledger, pane } = search;
    const states = Array.from({ length: nodes.count }, (_, index) =>
      kept.has(index) ? (pane.states[index] ?? []) : [],
    );
    const values = structuredClone(pane.values);
    /** @type {Pane["noted"]} */
    const noted = Object.fromEntries([...search.noted.keys()].map((key) => [key, {}]));
    const tints = { ...pane.tints };
    const [more, only] = [{ ...pane.flags.more }, { ...pane.flags.only }];
    for (const index of new Set([...kept, ...nodes.added])) {
      const prefix = nodes.prefixOf(index);
      const node = ledger.find(prefix);
      if (node === NONE) continue;
      const isDrawn = (/** @type {number} */ child) => kept.has(nodes.lookUp(ledger.prefix(child)));
      if (!this.#children(search, node).every(isDrawn)) more[index] = [[0, true]];
      for (const [key, textOf] of search.noted) noted[key][index] = [[0, textOf(node, this.step)]];
      if (index < pane.states.length) continue;
      if (kept.has(index)) states[index] = ledger.states(node);
      for (const key of Object.keys(values)) values[key][index] = search.value(node, key);
      tints[index] = search.tint(node);
      if (search.visitsAlone(node)) only[index] = [[ledger.firstVisit[node], true]];
    }
    return { states, values, noted, tints, flags: { ...pane.flags, more, only } };
  }
}
