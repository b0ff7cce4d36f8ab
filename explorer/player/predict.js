// Predict, then reveal: the question before a step, and what to say of a guess.
import { button, html } from "./dom.js";
import { rich } from "./text.js";
/** @import { Snapshot } from "./snapshot.js" */

/** These are letters, because digits already name nodes and answer a lesson's question. */
export const CHOICE_KEYS = ["A", "B", "C", "D"];

export class Question {
  /**
   * The question about the step after `snapshot`, if there is one worth asking.
   * @param {Snapshot} snapshot
   */
  static after(snapshot) {
    const { pane, frame, position, finished } = snapshot;
    const next = finished ? null : pane.frames[position + 1];
    // Nothing is asked about the root (node 0), or where the player skips steps.
    if (!next?.current || next.step !== frame.step + 1) return null;
    return new Question(snapshot, next.current);
  }

  /** @param {Snapshot} snapshot @param {number} right */
  constructor(snapshot, right) {
    const { nodes } = snapshot.scene.tree;
    this.snapshot = snapshot;
    this.right = right;
    const beside = (/** @type {number} */ node) =>
      [...nodes.keys()].filter(
        (other) =>
          nodes[other].kind !== "group" && nodes[other].edge?.parent === nodes[node].edge?.parent,
      );
    // A draw ends far below what shows, so there the choice is its first edge.
    const target = snapshot.pane.sampling ? ([...snapshot.pathTo(right)].at(-2) ?? right) : right;
    const rivals = snapshot.pane.sampling ? [] : snapshot.frame.frontier;
    const unvisited = (/** @type {number} */ node) =>
      !["expanded", "current"].includes(snapshot.state(node) ?? "");
    const others =
      rivals.length > 1
        ? []
        : beside(target).filter((node) => snapshot.pane.sampling || unvisited(node));
    this.choices = [...new Set([target, ...rivals, ...others])]
      .slice(0, CHOICE_KEYS.length)
      .sort((a, b) => nodes[a].x - nodes[b].x);
    snapshot.keys = new Map(this.choices.map((node, place) => [node, CHOICE_KEYS[place]]));
    for (const node of this.choices) snapshot.pointAt(node);
    if (rivals.length === 1) snapshot.undecided = this.choices;
  }

  /** @param {(node: number) => void} onGuess */
  element(onGuess) {
    const { scene, pane } = this.snapshot;
    const text = pane.sampling ? "Which way will the next draw go?" : "Which node comes next?";
    const buttons = this.choices.map((node, place) =>
      button(
        () => onGuess(node),
        { title: `Key ${CHOICE_KEYS[place]}` },
        html("kbd", { "aria-hidden": "true" }, CHOICE_KEYS[place]),
        ...rich(scene.tree.nodes[node].mention),
      ),
    );
    return html(
      "div",
      { class: "question", role: "group", "aria-label": text },
      html("b", {}, text),
      ...buttons,
    );
  }

  /** The step's own sentence goes on to say why the right node was taken. @param {number} node */
  judge(node) {
    const { snapshot } = this;
    const { pane, scene } = snapshot;
    const name = scene.tree.nodes[node].mention;
    const value = (/** @type {string} */ key) =>
      `its ${pane.cells.find(([its]) => its === key)?.[1]} is ${pane.values[key][node]}`;
    if (pane.sampling) {
      const right = snapshot.pathTo(this.right).has(node);
      return {
        right,
        text: `${right ? "✓ Through" : "✕ Not through"} ${name}, by chance: ${value("g")}.`,
      };
    }
    if (node === this.right) return { right: true, text: "✓ Right." };
    const state = snapshot.state(node) ?? "unreached";
    const key = pane.priority && pane.values[pane.priority] ? pane.priority : null;
    const later = pane.states[node].some(([, taken]) => taken === "expanded");
    const whenever = later ? "its turn comes later" : "its turn never comes";
    const why = {
      unreached: "it is not in the queue",
      queued: key ? value(key) : whenever,
      pruned: later ? whenever : "it was pruned",
      expanded: "it has been visited already",
      current: "it has just been visited",
      "ruled-out": "it is ruled out",
      answer: "",
    }[state];
    return { right: false, text: `✕ Not ${name}: ${why}.` };
  }
}
