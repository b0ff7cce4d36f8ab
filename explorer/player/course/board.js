// An exercise's tree, at one step. Every edge must stay readable, so on a phone it scrolls.
import { html } from "../dom.js";
import { Snapshot } from "../snapshot.js";
import { legend } from "../tree/legend.js";
import { Stage } from "../tree/stage.js";
/** @import { Scene } from "../scene.js" */

export class Board {
  /** @type {Stage | null} */
  #stage = null;
  #scroller = html("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Tree" });
  #legend = html("footer");
  element = html("div", { class: "board" }, this.#scroller, this.#legend);

  /** @param {(prefix: string) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
  }

  /** @param {Scene} scene @param {number} step */
  show(scene, step) {
    const [pane] = scene.panes;
    const { nodes, width, height } = scene.tree;
    const onPick = (/** @type {number | null} */ node) =>
      node !== null && this.onPick(nodes[node].prefix);
    const snapshot = new Snapshot(scene, pane, scene.steps.indexOf(step));
    this.destroy();
    this.#stage = new Stage(scene, pane, { onPick, onSteer: () => {} });
    this.element.style.setProperty("--tree-width", `${width}px`);
    this.element.style.setProperty("--tree-height", `${height}px`);
    this.#scroller.replaceChildren(this.#stage.element);
    const more = html("span", { class: "notice" }, "Scroll sideways for the rest of the tree.");
    this.#legend.replaceChildren(more, legend(scene));
    this.#stage.show(snapshot, false);
    const { scrollWidth, clientWidth } = this.#scroller;
    more.hidden = scrollWidth <= clientWidth;
    this.#scroller.scrollLeft = (scrollWidth * nodes[snapshot.focus].x) / width - clientWidth / 2;
  }

  destroy() {
    this.#stage?.destroy();
  }
}
