// Predict, then reveal: the question before a step, and what to say of a guess.
import { button, html, keep } from "./dom.js";
import { settings } from "./settings.js";
import { rich } from "./text.js";
/** @import { Snapshot } from "./snapshot.js" */
/** @import { Transport } from "./transport.js" */
/** @import { Feedback } from "./types.js" */

/** These are letters, because digits already name nodes and answer a lesson's question. */
export const CHOICE_KEYS = ["A", "B", "C", "D"];

/** The Predict button, and while that is on, the question before each step. */
export class Predictor {
  /** @type {Question | null} */
  #question = null;
  /** @type {Feedback | null} */
  #feedback = null;
  element = button(() => this.toggle(), { title: "Ask which node comes next (P)" }, "Predict");

  /** @param {HTMLElement} root @param {Transport} transport @param {() => void} redraw */
  constructor(root, transport, redraw) {
    this.root = root;
    this.transport = transport;
    this.redraw = redraw;
  }

  get asking() {
    return this.#question !== null;
  }

  toggle() {
    const { transport } = this;
    settings.predicting = !settings.predicting;
    const nothingToAsk = transport.position === 0 || transport.position === transport.last;
    transport.seekStep(settings.predicting && nothingToAsk ? 1 : transport.step);
  }

  /** Puts its question to the last of these panes that is still searching. @param {Snapshot[]} snapshots */
  ask(snapshots) {
    const asked = snapshots.findLast(({ finished }) => !finished);
    this.#question = settings.predicting && asked ? Question.after(asked) : null;
    keep(this.element, "aria-pressed", settings.predicting);
  }

  /** @param {Snapshot} snapshot */
  questionOn(snapshot) {
    return snapshot.asking ? this.#question?.element((node) => this.guess(node)) : undefined;
  }

  /** @param {Snapshot} snapshot */
  feedbackOn(snapshot) {
    return this.#feedback?.side === snapshot.side ? this.#feedback : null;
  }

  leaveStep() {
    this.#feedback = null;
  }

  /** Guesses one of the choices. @param {number} place */
  choose(place) {
    const node = this.#question?.choices[place];
    if (node !== undefined) this.guess(node);
  }

  /** @param {number} node */
  guess(node) {
    const question = this.#question;
    if (!question) return;
    this.transport.advance(1);
    this.#feedback = { side: question.snapshot.side, ...question.judge(node) };
    this.redraw();
    this.root.focus({ preventScroll: true });
  }
}

class Question {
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
    const { sampling } = snapshot.pane;
    // A draw ends far below what shows, so there the choice is its first edge.
    const target = sampling ? (snapshot.pathTo(right).at(-2) ?? right) : right;
    const rivals = sampling ? [] : snapshot.frame.frontier;
    const others = rivals.length > 1 ? [] : this.#openSiblings(target);
    this.choices = [...new Set([target, ...rivals, ...others])]
      .slice(0, CHOICE_KEYS.length)
      .sort((a, b) => nodes[a].x - nodes[b].x);
    snapshot.keys = new Map(this.choices.map((node, place) => [node, CHOICE_KEYS[place]]));
    for (const node of this.choices) snapshot.pointAt(node);
    if (rivals.length === 1) snapshot.undecided = this.choices;
  }

  /** The nodes beside this one that the search could take instead. @param {number} node */
  #openSiblings(node) {
    const { snapshot } = this;
    const { nodes } = snapshot.scene.tree;
    const parent = nodes[node].edge?.parent;
    const siblings = [...nodes.keys()].filter(
      (other) =>
        nodes[other].kind !== "group" && nodes[other].level && nodes[other].edge?.parent === parent,
    );
    if (snapshot.pane.sampling) return siblings;
    return siblings.filter(
      (other) => !["expanded", "current"].includes(snapshot.state(other) ?? ""),
    );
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
      const right = snapshot.pathTo(this.right).includes(node);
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
    /** @type {Record<string, string>} */
    const reasons = {
      unreached: "it is not in the queue",
      queued: key ? value(key) : whenever,
      pruned: later ? whenever : "it was pruned",
      merged: "it was merged into another node",
      expanded: "it has been visited already",
      current: "it has just been visited",
    };
    const why = reasons[state] ?? `it is ${scene.states[state].words}`;
    return { right: false, text: `✕ Not ${name}: ${why}.` };
  }
}
