import { button, html, keep } from "../dom.js";
import { TABS } from "./index.js";
/** @import { Tab, TabActions } from "./index.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Snapshot } from "../snapshot.js" */
/** @import { Inspection } from "../types.js" */

/** The side panel. Until a tab is chosen, it shows the search while it runs and then the answer. */
export class Panel {
  /** @type {Tab | null} */
  #chosen = null;
  /** @type {Tab | null} */
  #shown = null;
  /** @type {number | null} */
  #picked = null;
  /** @type {Tab[]} The tabs that can be chosen at this step. */
  #open = [];
  /** @type {Map<Tab, HTMLButtonElement>} */
  #buttons = new Map();
  #body = html("div", { class: "body", role: "tabpanel", tabindex: 0 });
  #tabs;
  #redraw;

  /** @param {Scene} scene @param {Omit<TabActions, "pick">} actions */
  constructor(scene, actions) {
    /** @type {TabActions} */
    const forTabs = {
      ...actions,
      pick: (node) => this.pick(node),
      jump: (step) => {
        this.#chosen = null;
        actions.jump(step);
      },
    };
    this.#redraw = actions.redraw;
    this.#tabs = TABS.flatMap((make) => make(scene, forTabs) ?? []);
    for (const tab of this.#tabs) {
      const choose = () => this.#choose(tab);
      this.#buttons.set(tab, button(choose, { role: "tab" }, tab.name));
    }
    this.element = html(
      "aside",
      { class: "panel", "data-chosen": "false" },
      html("div", { role: "tablist" }, ...this.#buttons.values()),
      this.#body,
    );
  }

  get picked() {
    return this.#picked;
  }

  /** @param {string} name */
  chooseNamed(name) {
    this.#choose(this.#tabs.find((tab) => tab.name === name));
  }

  /** Each tab in turn, and then none. */
  cycle() {
    const next = this.#chosen ? this.#open.indexOf(this.#chosen) + 1 : 0;
    this.#choose(this.#open[next]);
  }

  /** Opens a node, or with null goes back to following the search. @param {number | null} node */
  pick(node) {
    const opensNodes = this.#tabs.find((tab) => tab.marks);
    if (node !== null) this.#choose(opensNodes, node);
    else if (this.#chosen === opensNodes) this.#choose(undefined);
  }

  /** A picked node belongs to the step at which it was picked. */
  leaveStep() {
    if (this.#picked === null) return;
    this.#chosen = null;
    this.#picked = null;
  }

  /** The node on show, and the edges to mark for it. @param {number} focus @returns {Inspection | null} */
  inspection(focus) {
    if (!this.#chosen?.marks) return null;
    const node = this.#picked ?? focus;
    return { node, marks: this.#chosen.marks(node), picked: this.#picked !== null };
  }

  /** @param {Snapshot} snapshot @param {boolean} predicting Closes the tabs that show the answer. */
  show(snapshot, predicting) {
    this.#open = this.#tabs.filter((tab) => tab.spoilerFree || !predicting);
    if (this.#chosen && !this.#open.includes(this.#chosen)) this.#chosen = null;
    const verdict = snapshot.finished ? this.#tabs.find((tab) => tab.verdict) : undefined;
    const tab = this.#chosen ?? verdict ?? this.#tabs[0];
    for (const [its, element] of this.#buttons) {
      keep(element, "aria-selected", its === tab);
      element.disabled = !this.#open.includes(its);
    }
    keep(this.element, "data-chosen", this.#chosen !== null);
    if (tab.verdict && this.#shown === tab) return;
    if (this.#shown !== tab) this.#body.scrollTop = 0;
    this.#shown = tab;
    // Replacing the focused button would send the keys back to the page.
    if (this.#body.matches(":focus-within")) this.#buttons.get(tab)?.focus({ preventScroll: true });
    this.#body.replaceChildren(...tab.content(snapshot));
  }

  /** @param {Tab | undefined} tab @param {number | null} node */
  #choose(tab, node = null) {
    this.#chosen = tab ?? null;
    this.#picked = node;
    this.#redraw();
  }
}
