import { answerTab } from "./answer-tab.js";
import { button, html, keep } from "./dom.js";
import { nodeTab } from "./node-tab.js";
import { searchTab } from "./search-tab.js";
/** @import { Details, Inspection } from "./types.js" */
/** @import { Snapshot } from "./snapshot.js" */

const TABS = ["Search", "Node", "Answer"];

/** The side panel. Until a tab is chosen, it shows the search while it runs and then the answer. */
export class Panel {
  /** @type {string | null} */
  #chosen = null;
  /** @type {number | null} */
  #picked = null;
  #shown = "";

  /**
   * @param {Details} details
   * @param {{onChange: () => void, onJump: (step: number) => void}} handlers
   */
  constructor(details, handlers) {
    this.details = details;
    this.handlers = handlers;
    const { heuristics } = details.lookahead;
    this.heuristic = Math.max(
      0,
      heuristics.findIndex(({ inUse }) => inUse),
    );
    this.tabs = TABS.map((tab) => button(() => this.#choose(tab, null), { role: "tab" }, tab));
    this.body = html("div", { class: "body", role: "tabpanel" });
    this.element = html(
      "aside",
      { class: "panel" },
      html("div", { role: "tablist" }, ...this.tabs),
      this.body,
    );
  }

  /** Opens a node, or with null goes back to following the search. @param {number | null} node */
  pick(node) {
    if (node !== null) this.#choose("Node", node);
    else if (this.#chosen === "Node") this.#choose(null, null);
  }

  /** A picked node belongs to the step at which it was picked. */
  leaveStep() {
    if (this.#picked !== null) this.#chosen = this.#picked = null;
  }

  /** The node on show, and the edges to mark for it. @param {number} focus @returns {Inspection | null} */
  inspection(focus) {
    if (this.#chosen !== "Node") return null;
    const node = this.#picked ?? focus;
    return { node, marks: this.details.lookahead.nodes[node].looks[this.heuristic]?.inTree ?? {} };
  }

  /** @param {Snapshot} snapshot */
  show(snapshot) {
    const tab = this.#chosen ?? (snapshot.finished ? "Answer" : "Search");
    this.tabs.forEach((element, index) => keep(element, "aria-selected", TABS[index] === tab));
    if (tab === "Answer" && this.#shown === tab) return;
    if (this.#shown !== tab) this.body.scrollTop = 0;
    this.#shown = tab;
    // Replacing the focused button would send the keys back to the page.
    if (this.body.matches(":focus-within"))
      this.tabs[TABS.indexOf(tab)].focus({ preventScroll: true });
    this.body.replaceChildren(...this.#content(tab, snapshot));
  }

  /** @param {string} tab @param {Snapshot} snapshot */
  #content(tab, snapshot) {
    if (tab === "Search") return searchTab(snapshot, (node) => this.pick(node));
    if (tab === "Answer") {
      return answerTab(snapshot.pane.verdict, this.details, (step) => {
        this.#chosen = null;
        this.handlers.onJump(step);
      });
    }
    const node = this.#picked ?? snapshot.focus;
    const { level } = snapshot.scene.tree.nodes[node];
    const parts = nodeTab(this.details.lookahead, node, level, this.heuristic, (heuristic) => {
      this.heuristic = heuristic;
      this.handlers.onChange();
    });
    const hint = html("p", { class: "quiet" }, "Click any node in the tree to open it here.");
    return this.#picked === null ? [...parts, hint] : parts;
  }

  /** @param {string | null} tab @param {number | null} node */
  #choose(tab, node) {
    [this.#chosen, this.#picked] = [tab, node];
    this.handlers.onChange();
  }
}
