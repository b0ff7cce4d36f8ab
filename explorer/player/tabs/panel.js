import { button, html, keep } from "../dom.js";
import { settings } from "../settings.js";
import { briefParts } from "./brief.js";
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
  #actions;
  /** The nodes with lower indices are the scene's own, and only they have reasons. */
  #laidOut;

  /** @param {Scene} scene @param {Omit<TabActions, "pick" | "openIn">} actions */
  constructor(scene, actions) {
    /** @type {TabActions} */
    const forTabs = {
      ...actions,
      pick: (node) => {
        actions.showTree();
        this.pick(node);
      },
      openIn: (name, node) => this.#keepInView(() => this.#choose(this.#named(name), node)),
      jump: (step) => {
        this.#chosen = null;
        actions.jump(step);
      },
    };
    this.#actions = forTabs;
    this.#laidOut = scene.tree.nodes.length;
    this.#tabs = TABS.flatMap((make) => make(scene, forTabs) ?? []);
    for (const tab of this.#tabs) {
      const choose = () => this.#keepInView(() => this.#turnTo(tab));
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

  /** Moves through the open tab's own steps, if it has any. */
  get stepInTab() {
    return this.#chosen?.step;
  }

  /** @param {string} name */
  chooseNamed(name) {
    this.#turnTo(this.#named(name));
  }

  /** Each tab in turn, and then none. */
  cycle() {
    const next = this.#chosen ? this.#open.indexOf(this.#chosen) + 1 : 0;
    this.#turnTo(this.#open[next]);
  }

  /** Opens a node, or with null goes back to following the search. @param {number | null} node */
  pick(node) {
    const opensNodes = this.#named(settings.nodeTab) ?? this.#tabs.find((tab) => tab.marks);
    if (node !== null) this.#choose(opensNodes, node);
    else if (this.#chosen?.marks) this.#choose(undefined);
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
    const marks = node < this.#laidOut ? this.#chosen.marks(node) : {};
    return { node, marks, heuristic: this.#chosen.heuristic?.(), picked: this.#picked !== null };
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
    keep(this.element, "data-tab", tab.name);
    if (tab.verdict && this.#shown === tab) return;
    if (this.#shown !== tab) this.#body.scrollTop = 0;
    this.#shown = tab;
    const node = snapshot.inspection?.node ?? 0;
    const parts =
      node < this.#laidOut ? tab.content(snapshot) : briefParts(snapshot, node, this.#actions);
    if (parts.length && parts[0] === this.#body.firstChild) return; // the tab updates them itself
    // Replacing the focused button would send the keys back to the page.
    if (this.#body.matches(":focus-within")) this.#buttons.get(tab)?.focus({ preventScroll: true });
    this.#body.replaceChildren(...parts);
  }

  /** On a phone the Code tab shrinks the tree above, which moves the panel. @param {() => void} turn */
  #keepInView(turn) {
    const { element } = this;
    const height = element.parentElement?.offsetHeight;
    turn();
    if (element.parentElement?.offsetHeight !== height) element.scrollIntoView({ block: "end" });
  }

  /** @param {string} name */
  #named(name) {
    return this.#tabs.find((tab) => tab.name === name);
  }

  /** A node stays open from one tab that opens nodes to another. @param {Tab | undefined} tab */
  #turnTo(tab) {
    this.#choose(tab, tab?.marks ? (this.#picked ?? tab.firstNode) : null);
  }

  /** @param {Tab | undefined} tab @param {number | null} node */
  #choose(tab, node = null) {
    if (tab?.marks) settings.nodeTab = tab.name;
    this.#chosen = tab ?? null;
    this.#picked = node;
    this.#actions.redraw();
  }
}
