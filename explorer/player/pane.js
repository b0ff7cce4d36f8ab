import { verdictBadge } from "./answer-tab.js";
import { grouped, html, rich } from "./dom.js";
import { Stage } from "./stage.js";
/** @import { Pane, Tree } from "./types.js" */
/** @import { Snapshot } from "./snapshot.js" */

/** @param {number} count @param {string} noun */
function tally(count, noun) {
  return html(
    "span",
    { "data-count": noun },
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
    const title = html("h2", { title: pane.title }, ...rich(pane.title));
    const top = html("header", {}, title, this.status);
    this.element = html("section", { class: "pane" }, top, this.stage.element, this.sentence);
  }

  /** @param {Snapshot} snapshot @param {boolean} glide */
  show(snapshot, glide) {
    const { frame, finished } = snapshot;
    this.stage.show(snapshot, glide);
    this.status.replaceChildren(
      ...(finished ? [verdictBadge(this.pane.verdict)] : []),
      tally(frame.nodes, "node"),
      tally(frame.evaluations, "evaluation"),
    );
    this.sentence.replaceChildren(
      html("span", {}, ...rich(frame.sentence.replaceAll(" = ", "\u00a0=\u00a0"))),
    );
  }
}
