/** @import { Pane, Scene } from "./scene.js" */
/** @import { Inspection, State } from "./types.js" */

/** How one pane stands at one position of the slider. It looks things up and decides nothing. */
export class Snapshot {
  /** @type {Inspection | null} */
  inspection = null;
  /** @type {Map<number, string>} The choices of a question, each with its key. */
  keys = new Map();
  /** @type {number[]} Predict's choices if all but one are pruned. All show as queued. */
  undecided = [];
  /** @type {Set<number>} Nodes that are drawn because the text names them or a node below. */
  #pointedAt;

  /**
   * @param {Scene} scene
   * @param {Pane} pane
   * @param {number} position
   */
  constructor(scene, pane, position) {
    this.scene = scene;
    this.pane = pane;
    this.position = position;
    this.finished = position >= pane.frames.length - 1;
    this.frame = pane.frames[Math.min(position, pane.frames.length - 1)];
    /** The node that the camera follows. */
    this.focus = this.finished ? pane.answer : (this.frame.current ?? 0);
    this.path = this.pathTo(this.focus);
    this.betterPath = this.pathTo(this.finished ? pane.better : null);
    this.greedyPath = this.pathTo(this.finished ? pane.greedy : null);
    const due = scene.jump === null ? this.finished : scene.steps[position] === scene.jump;
    this.landmarks = due ? pane.landmarks : [];
    const ways = this.landmarks.flatMap(([node]) => [...this.pathTo(node)]);
    /** The paths to the landmarks. A comparison does not mark them, as both searches took them. */
    this.askedPath = new Set(scene.panes.length > 1 ? [] : ways);
    this.#pointedAt = new Set([...this.betterPath, ...this.greedyPath, ...ways]);
  }

  /** Whether the class is to say what comes next, which nothing may then give away. */
  get asking() {
    return this.keys.size > 0;
  }

  /** @param {Inspection | null} inspection */
  inspect(inspection) {
    this.inspection = inspection;
    const marked = Object.keys(inspection?.marks ?? {}).map(Number);
    for (const end of inspection ? [inspection.node, ...marked] : []) this.pointAt(end);
  }

  /** Shows a node, and the way to it, even if the search has not been there. @param {number} end */
  pointAt(end) {
    for (const node of this.pathTo(end)) this.#pointedAt.add(node);
  }

  /** @param {number} node */
  isPointedAt(node) {
    return this.path.has(node) || this.#pointedAt.has(node);
  }

  /** @param {number | null} node */
  pathTo(node) {
    /** @type {Set<number>} */
    const path = new Set();
    for (let at = node; at !== null; at = this.scene.tree.nodes[at].edge?.parent ?? null) {
      path.add(at);
    }
    return path;
  }

  /**
   * @param {number} node
   * @returns {State | null} null for a node that does not show yet
   */
  state(node) {
    if (this.finished && node === this.pane.answer) return "answer";
    if (!this.finished && node === this.frame.current) return "current";
    if (this.undecided.includes(node)) return "queued";
    const taken = this.pane.states[node].findLast(([step]) => step <= this.frame.step);
    if (taken) return taken[1];
    return this.scene.whole || this.isPointedAt(node) ? "unreached" : null;
  }

  /** The texts that a wide node's uncreated children have at this step. @param {number} node */
  group(node) {
    return this.pane.groups[node]?.findLast(([step]) => step <= this.frame.step)?.[1];
  }

  /** The role of the edge that leads to a node, which decides its look. @param {number} node */
  role(node) {
    if (!this.inspection) {
      if (this.path.has(node)) return this.finished ? "answer" : "current";
      if (this.askedPath.has(node)) return "asked";
      if (this.betterPath.has(node)) return "better";
      if (this.greedyPath.has(node)) return "greedy";
    }
    const state = this.state(node);
    return state === "unreached" || state === "ruled-out" ? "unreached" : "plain";
  }

  /** The nodes that the words on screen are about, the most urgent first; each with its tag. */
  spokenOf() {
    const { pane, frame, finished, inspection, asking } = this;
    const plain = (/** @type {number[]} */ nodes) => nodes.map((node) => [node, ""]);
    const marked = Object.entries(inspection?.marks ?? {}).filter(([, mark]) => /[NI]/.test(mark));
    const before = pane.frames[this.position - 1]?.current ?? 0;
    const turned = !pane.sampling && this.position > 1 && !this.path.has(before);
    const doing = turned ? "switched to here" : this.position ? "now visiting" : "start";
    const found = /** @type {[number | null, string][]} */ ([
      ...plain(inspection ? [inspection.node] : []),
      ...this.keys,
      [this.focus, finished ? "answer" : doing],
      ...plain(marked.map(([node]) => Number(node))),
      ...this.landmarks,
      [finished ? pane.better : null, "a better leaf"],
      [finished ? pane.greedy : null, "greedy’s pick"],
      // These nodes are drawn large, which would give away the answer to Predict's question.
      ...(asking || (finished && pane.verdict.missed)
        ? []
        : [...plain(frame.mentioned), [frame.rival, "runner-up"]]),
    ]);
    /** @type {Map<number, string>} */
    const tags = new Map();
    for (const [node, tag] of found) {
      if (node !== null && this.state(node) && !tags.get(node)) tags.set(node, tag);
    }
    return tags;
  }
}
