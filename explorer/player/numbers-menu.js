// The menu of the numbers in the tree, with the switches to costs and to bit strings.
import { html, keep } from "./dom.js";
import { settings } from "./settings.js";
import { rich } from "./text.js";
/** @import { Scene } from "./scene.js" */
/** @import { Host } from "./types.js" */

export class NumbersMenu {
  /** Its rules are written here, as a style sheet cannot know every heuristic's key. */
  #sheet = html("style");
  /** @type {Map<string, string>} The symbol of each number that the scene has, by its key. */
  #symbols = new Map();

  /** @param {HTMLElement} root @param {Scene} scene @param {Host} host @param {() => number} step */
  constructor(root, scene, { onCosts, onBits }, step) {
    this.root = root;
    for (const [key, symbol] of scene.panes.flatMap((pane) => pane.cells)) {
      this.#symbols.set(key, symbol);
    }
    this.#symbols.set("edges", "edges");
    const ticks = [...this.#symbols].map(([key, symbol]) =>
      tick(`${symbol}: ${scene.terms[key]}`, !settings.hidden.has(key), () => this.#switch(key)),
    );
    if (onCosts && scene.costs !== null) {
      this.switchScale = () => onCosts(step());
      ticks.push(tick("as −log costs", scene.costs, this.switchScale));
    }
    if (onBits && scene.bits !== null) {
      const text = "name nodes by bit strings, as in the paper";
      ticks.push(tick(text, scene.bits, () => onBits(step())));
    }
    const title = "Which numbers show, and how nodes are named (N)";
    this.element = html(
      "details",
      { class: "menu" },
      html("summary", { title }, "Numbers"),
      html("div", {}, ...ticks),
      this.#sheet,
    );
    this.#apply();
  }

  /** The keys of the scene's numbers that are switched off. */
  get hidden() {
    return [...this.#symbols.keys()].filter((key) => settings.hidden.has(key));
  }

  toggle() {
    this.element.open = !this.element.open;
    const next = this.element.open ? this.element.querySelector("input") : this.root;
    next?.focus({ preventScroll: true });
  }

  /** @param {string} key */
  #switch(key) {
    if (settings.hidden.has(key)) settings.hidden.delete(key);
    else settings.hidden.add(key);
    this.#apply();
  }

  #apply() {
    keep(this.root, "data-hide", [...settings.hidden].join(" "));
    this.#sheet.textContent = [...settings.hidden]
      .map((key) => `.player .cell[data-key="${CSS.escape(key)}"] { display: none; }`)
      .join("");
  }
}

/** @param {string} text @param {boolean} checked @param {() => void} onChange */
function tick(text, checked, onChange) {
  const box = html("input", { type: "checkbox" });
  box.checked = checked;
  box.onchange = onChange;
  return html("label", {}, box, html("span", {}, ...rich(text)));
}
