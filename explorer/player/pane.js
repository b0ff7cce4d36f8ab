import { verdictBadge } from "./tabs/answer.js";
import { grouped, html, rich } from "./dom.js";
import { Stage } from "./tree/stage.js";
/** @import { Pane, Tree } from "./scene.js" */
/** @import { Feedback } from "./types.js" */
/** @import { Snapshot } from "./snapshot.js" */

/** @param {number} count @param {string} noun @param {string} meaning */
function tally(count, noun, meaning) {
  return html(
    "span",
    { "data-count": noun, title: meaning },
    html("b", {}, grouped(count)),
    ` ${noun}${count === 1 ? "" : "s"}`,
  );
}

/** One search on screen: its name and counts, its tree, and the sentence for the step. */
export class PaneView {
  /**
   * @param {Tree} tree
   * @param {Pane} pane
   * @param {ConstructorParameters<typeof Stage>[2]} handlers
   */
  constructor(tree, pane, handlers) {
    this.pane = pane;
    this.stage = new Stage(tree, pane, handlers);
    this.status = html("div", { class: "status" });
    this.sentence = html("p", { class: "sentence", "aria-live": "polite" });
    this.title = html("h2", { title: pane.title }, ...rich(pane.title));
    this.top = html("header");
    this.element = html("section", { class: "pane" }, this.top, this.stage.element, this.sentence);
  }

  /**
   * @param {Snapshot} snapshot
   * @param {boolean} glide
   * @param {HTMLElement | undefined} question Stands in for the counts.
   * @param {Feedback | null} feedback
   */
  show(snapshot, glide, question, feedback) {
    const { frame, finished } = snapshot;
    this.stage.show(snapshot, glide);
    if (question || !this.status.parentNode)
      this.top.replaceChildren(this.title, question ?? this.status);
    this.status.replaceChildren(
      ...(finished ? [verdictBadge(this.pane.verdict)] : []),
      tally(
        frame.nodes,
        "node",
        this.pane.sampling ? "One per label in each draw" : "Visited so far",
      ),
      tally(
        frame.evaluations,
        "evaluation",
        "Calls to a label’s model, by the search or by its heuristic",
      ),
    );
    const judged = feedback
      ? [html("b", { "data-right": String(feedback.right) }, ...rich(feedback.text)), " "]
      : [];
    // The clauses after the visit would tell which of the candidates were pruned.
    const told = `${frame.clauses.slice(0, snapshot.undecided.length ? 1 : undefined).join("; ")}.`;
    this.sentence.replaceChildren(html("span", {}, ...judged, ...rich(told)));
  }
}
