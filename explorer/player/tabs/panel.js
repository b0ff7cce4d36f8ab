import { answerTab } from "./answer.js";
import { areaTab } from "./area.js";
import { auditTab, auditedNodeTab } from "./audit.js";
import { button, html, keep } from "../dom.js";
import { nodeTab } from "./node.js";
import { searchTab } from "./search.js";
/** @import { Details, Stop } from "../scene.js" */
/** @import { Fixing, Inspection } from "../types.js" */
/** @import { Snapshot } from "../snapshot.js" */

const SPOILER_FREE = ["Search", "Node"];

/** The side panel. Until a tab is chosen, it shows the search while it runs and then the answer. */
export class Panel {
  /** @type {string | null} */
  #chosen = null;
  /** @type {number | null} */
  #picked = null;
  #shown = "";
  /** The tabs that can be chosen at this step. */
  #open = SPOILER_FREE;

  /**
   * @param {Details} details
   * @param {{onChange: () => void, onJump: (step: number) => void, onStop: (stop: Stop) => void, onWhy?: (node: number) => void, fixing?: Fixing}} handlers
   */
  constructor(details, handlers) {
    this.details = details;
    this.handlers = handlers;
    this.names = [...SPOILER_FREE, ...(details.audit ? ["Audit"] : ["Area", "Answer"])];
    const heuristics = details.lookahead?.heuristics ?? [];
    this.heuristic = Math.max(
      0,
      heuristics.findIndex(([, inUse]) => inUse),
    );
    this.tabs = this.names.map((tab) => button(() => this.choose(tab, null), { role: "tab" }, tab));
    this.body = html("div", { class: "body", role: "tabpanel", tabindex: 0 });
    this.element = html(
      "aside",
      { class: "panel", "data-chosen": "false" },
      html("div", { role: "tablist" }, ...this.tabs),
      this.body,
    );
  }

  get #verdictTab() {
    return this.names[this.names.length - 1];
  }

  /** Each tab in turn, and then none. */
  cycle() {
    this.choose(this.#open[this.#open.indexOf(this.#chosen ?? "") + 1] ?? null, null);
  }

  get picked() {
    return this.#picked;
  }

  /** Opens a node, or with null goes back to following the search. @param {number | null} node */
  pick(node) {
    if (node !== null) this.choose("Node", node);
    else if (this.#chosen === "Node") this.choose(null, null);
  }

  /** A picked node belongs to the step at which it was picked. */
  leaveStep() {
    if (this.#picked !== null) this.#chosen = this.#picked = null;
  }

  /** The node on show, and the edges to mark for it. @param {number} focus @returns {Inspection | null} */
  inspection(focus) {
    if (this.#chosen !== "Node") return null;
    const node = this.#picked ?? focus;
    const { audit, lookahead } = this.details;
    if (audit)
      return { node, marks: Object.fromEntries(audit.nodes[node].path.map((end) => [end, "N"])) };
    return { node, marks: lookahead?.nodes[node].looks[this.heuristic]?.inTree ?? {} };
  }

  /** @param {Snapshot} snapshot @param {boolean} predicting Closes the tabs that show the answer. */
  show(snapshot, predicting) {
    this.#open = predicting ? SPOILER_FREE : this.names;
    if (this.#chosen !== null && !this.#open.includes(this.#chosen)) this.#chosen = null;
    const tab = this.#chosen ?? (snapshot.finished ? this.#verdictTab : "Search");
    this.tabs.forEach((element, index) => {
      keep(element, "aria-selected", this.names[index] === tab);
      element.disabled = !this.#open.includes(this.names[index]);
    });
    keep(this.element, "data-chosen", this.#chosen !== null);
    if (tab === this.#verdictTab && this.#shown === tab) return;
    if (this.#shown !== tab) this.body.scrollTop = 0;
    this.#shown = tab;
    // Replacing the focused button would send the keys back to the page.
    if (this.body.matches(":focus-within"))
      this.tabs[this.names.indexOf(tab)].focus({ preventScroll: true });
    this.body.replaceChildren(...this.#content(tab, snapshot));
  }

  /** @param {string} tab @param {Snapshot} snapshot */
  #content(tab, snapshot) {
    if (tab === "Search") return searchTab(snapshot, (node) => this.pick(node));
    const { area, audit, lookahead } = this.details;
    if (tab === "Area" && area) return areaTab(snapshot, area);
    const onJump = (/** @type {number} */ step) => {
      this.#chosen = null;
      this.handlers.onJump(step);
    };
    if (tab === "Answer")
      return answerTab(snapshot.scene, this.details, onJump, this.handlers.fixing);
    if (tab === "Audit" && audit)
      return auditTab(snapshot.scene, audit, { ...this.handlers, onJump });
    const node = this.#picked ?? snapshot.focus;
    const onChoose = (/** @type {number} */ heuristic) => {
      this.heuristic = heuristic;
      this.handlers.onChange();
    };
    const parts = [
      ...(audit ? auditedNodeTab(audit, node) : []),
      ...(lookahead ? nodeTab(lookahead, node, this.heuristic, onChoose) : []),
    ];
    const { onWhy } = this.handlers;
    if (onWhy && node && snapshot.scene.tree.nodes[node].kind !== "group") {
      const ask = button(() => onWhy(node), { class: "link" }, "Why is it this likely?");
      parts.splice(2, 0, html("p", {}, ask));
    }
    const hint = html("p", { class: "quiet" }, "Click any node in the tree to open it here.");
    return this.#picked === null ? [...parts, hint] : parts;
  }

  /** @param {string | null} tab @param {number | null} node */
  choose(tab, node) {
    [this.#chosen, this.#picked] = [tab, node];
    this.handlers.onChange();
  }
}
