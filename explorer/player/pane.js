import { verdictBadge } from "./tabs/verdict.js";
import { grouped, html } from "./dom.js";
import { DASH } from "./large/numbers.js";
import { settings } from "./settings.js";
import { rich } from "./text.js";
import { Stage } from "./tree/stage.js";
/** @import { Pane, Scene } from "./scene.js" */
/** @import { Feedback, Inspection } from "./types.js" */
/** @import { Snapshot } from "./snapshot.js" */

/** @param {number} count @param {string} noun @param {string} meaning */
function tally(count, noun, meaning, verb = "") {
  return html(
    "span",
    { "data-count": noun, title: meaning },
    html("b", {}, grouped(count)),
    ` ${noun}${count === 1 ? "" : "s"}${verb}`,
  );
}

/** @param {Snapshot} snapshot */
function counts({ pane, frame }) {
  const nodes = pane.sampling
    ? tally(frame.nodes, "node", "One per edge in each draw")
    : tally(frame.nodes, "node", "Visited so far", " visited");
  const calls = "Calls to the model, by the search or by its heuristic";
  return [nodes, tally(frame.evaluations, "evaluation", calls)];
}

/** @param {Snapshot} snapshot */
function sentence(snapshot) {
  const { scene, frame, inspection, undecided } = snapshot;
  // Without a side panel, a clicked node is described here.
  if (inspection && !scene.details) return nodeStory(snapshot, inspection.node);
  if (inspection && settings.bare) return nodeInBrief(snapshot, inspection);
  // The clauses after the visit would tell which of the candidates were pruned.
  const clauses = undecided.length ? frame.clauses.slice(0, 1) : frame.clauses;
  return `${clauses.join("; ")}.`;
}

/** The gist of the Node tab, which the bare player lacks. @param {Snapshot} snapshot @param {Inspection} inspection */
function nodeInBrief(snapshot, { node, heuristic }) {
  const { audit, lookahead } = snapshot.scene.details ?? {};
  const audited = audit?.nodes[node];
  if (audited) return `${audited.title}. ${audited.standing} ${audited.text}`;
  const opened = lookahead?.nodes[node];
  const look = opened?.looks[heuristic ?? 0];
  return look ? `${opened.title}: ${look.product}. ${look.cost}` : nodeStory(snapshot, node);
}

/** A node's numbers, and what this search has done with it. @param {Snapshot} snapshot @param {number} node */
export function nodeStory(snapshot, node) {
  const { scene, pane, frame } = snapshot;
  const { mention, kind } = scene.tree.nodes[node];
  const group = snapshot.group(node);
  const numbers = pane.numbers[kind].map(([key, symbol]) => {
    const value = snapshot.value(node, key) || DASH;
    if (kind !== "group") return `${symbol} = ${value}`;
    return scene.scale !== "probabilities"
      ? `the cost ${value}`
      : `the summed probability ${value}`;
  });
  const events = pane.states[node]
    .filter(([step, state]) => step <= frame.step && state !== "unreached")
    .map(([step, state]) => `${state === "expanded" ? "visited" : state} at step ${grouped(step)}`);
  const story = events.length ? `It was ${events.slice(-3).join(", ")}` : "It has not been reached";
  return `${group?.name ?? mention} has ${numbers.join(", ")}. ${story}.`;
}

/** One search on screen: its name and counts, its tree, and the sentence for the step. */
export class PaneView {
  /**
   * @param {Scene} scene
   * @param {Pane} pane
   * @param {ConstructorParameters<typeof Stage>[2]} handlers
   */
  constructor(scene, pane, handlers) {
    this.pane = pane;
    this.stage = new Stage(scene, pane, handlers);
    this.status = html("div", { class: "status" });
    this.sentence = html("p", { class: "sentence", "aria-live": "polite" });
    this.title = html("h2", { title: pane.title }, ...rich(pane.title));
    this.top = html("header");
    this.element = html("section", { class: "pane" }, this.top, this.stage.element, this.sentence);
  }

  /** @param {Snapshot} snapshot @param {boolean} glide */
  showTree(snapshot, glide, onTrellis = false) {
    if (!this.stage.element.parentNode) this.top.after(this.stage.element);
    this.stage.show(snapshot, glide, onTrellis);
  }

  hideTree() {
    this.stage.element.remove();
  }

  /**
   * @param {Snapshot} snapshot
   * @param {HTMLElement | undefined} question Predict's question, which replaces the counts.
   * @param {Feedback | null} feedback
   */
  say(snapshot, question, feedback) {
    if (question || !this.status.parentNode) {
      this.top.replaceChildren(this.title, question ?? this.status);
    }
    this.status.replaceChildren(...counts(snapshot));
    // The lab's verdict stands above the tree, and covers the answer too.
    if (snapshot.finished && !snapshot.scene.details?.audit)
      this.status.prepend(verdictBadge(this.pane.verdict));
    const line = html("span", {}, ...rich(sentence(snapshot)));
    if (feedback) {
      const judged = html("b", { "data-right": String(feedback.right) }, ...rich(feedback.text));
      line.prepend(judged, " ");
    }
    this.sentence.replaceChildren(line);
  }
}
