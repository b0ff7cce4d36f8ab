// An exercise's tree, at one step.
import { html } from "../dom.js";
import { Snapshot } from "../snapshot.js";
import { clamp } from "../tree/camera.js";
import { legend } from "../tree/legend.js";
import { Stage } from "../tree/stage.js";
import { turned } from "./turned.js";
/** @import { Reply } from "./types.js" */

/** A tree keeps all its numbers down to this scale, with this margin in pixels round it. */
const LEAST_SCALE = 0.76;
const MARGIN = 20;

export class Board {
  /** @type {Stage | null} */
  #stage = null;
  /** @type {Reply | null} */
  #reply = null;
  #turned = false;
  #scroller = html("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Tree" });
  #legend = html("footer");
  element = html("div", { class: "board" }, this.#scroller, this.#legend);
  #observer = new ResizeObserver(() =>
    requestAnimationFrame(() => this.#needsTurning !== this.#turned && this.#draw()),
  );

  /** @param {(prefix: string) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
    this.#observer.observe(this.#scroller);
  }

  /** @param {Reply} reply */
  show(reply) {
    this.#reply = reply;
    this.#draw();
  }

  destroy() {
    this.#observer.disconnect();
    this.#stage?.destroy();
  }

  /**
   * A student who works a search by hand must see every edge, so a tree that is too wide is turned
   * on its side. The other exercise has its edges in boxes, so there the stage may shrink nodes.
   */
  get #needsTurning() {
    const { working, scene, graph } = this.#reply ?? {};
    if (graph) return false; // its tree is no narrower that way, so the view follows the search
    return Boolean(working && scene && roomFor(scene.tree.width) > this.#scroller.clientWidth);
  }

  #draw() {
    if (!this.#reply) return;
    const { step, working, scene: upright } = this.#reply;
    this.#turned = this.#needsTurning;
    const scene = this.#turned ? turned(upright) : upright;
    const [pane] = scene.panes;
    const { nodes, width, height } = scene.tree;
    const onPick = (/** @type {number | null} */ node) =>
      node !== null && this.onPick(nodes[node].prefix);
    this.#stage?.destroy();
    this.#stage = new Stage(scene, pane, { onPick, onSteer: () => {} });
    this.#stage.element.style.minWidth = `${working ? roomFor(width) : 0}px`;
    // The tree gets the height that goes with the width there is, up to its natural size.
    const scale = working
      ? clamp(this.#scroller.clientWidth / (width + MARGIN), LEAST_SCALE, 1)
      : 1;
    this.#stage.element.style.minHeight = `${scale * height + MARGIN}px`;
    this.#scroller.replaceChildren(this.#stage.element);
    this.#legend.replaceChildren(legend(scene));
    this.#stage.show(new Snapshot(scene, pane, scene.steps.indexOf(step)), false);
    if (this.#reply.graph) requestAnimationFrame(() => this.#follow());
  }

  /** Scrolls the current node near the top, as the new nodes are below it. */
  #follow() {
    const node = this.#scroller.querySelector('[data-state="current"], [data-state="answer"]');
    if (!node) return;
    const [box, view] = [node, this.#scroller].map((it) => it.getBoundingClientRect());
    const across = box.left + box.width / 2 - (view.left + view.width / 2);
    this.#scroller.scrollBy(across, box.top - view.top - MARGIN);
  }
}

/** @param {number} size */
function roomFor(size) {
  return LEAST_SCALE * size + MARGIN;
}
