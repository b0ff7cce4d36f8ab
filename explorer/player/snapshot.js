/** @import { Pane, Scene } from "./scene.js" */
/** @import { Inspection, State } from "./types.js" */

/** How one pane stands at one position of the slider. It looks things up and decides nothing. */
export class Snapshot {
  /** @type {Inspection | null} */
  inspection = null;
  /** @type {Set<number>} The way down to the open node, which the search may never have taken. */
  #inspectedPath = new Set();
  /** Whether the class is to say what comes next, which nothing may then give away. */
  asking = false;
  /** @type {number[]} The choices where all but one were just pruned; each shows as queued. */
  undecided = [];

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
  }

  /** @param {Inspection | null} inspection */
  inspect(inspection) {
    this.inspection = inspection;
    this.#inspectedPath = this.pathTo(inspection?.node ?? null);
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
    const pointedAt = this.betterPath.has(node) || this.#inspectedPath.has(node);
    return this.scene.whole || pointedAt || this.inspection?.marks[node] ? "unreached" : null;
  }
}
