import { html } from "../dom.js";
import { paintDots } from "./dots.js";
/** @import { Tree } from "../scene.js" */
/** @import { Bounds } from "../types.js" */
/** @import { Snapshot } from "../snapshot.js" */

/** Painting every node is the one cost of a step that grows with the tree, so it is rationed. */
const REPAINT_MS = 120;

/** The whole tree in small, with a frame round the part that is in view. */
export class Overview {
  #canvas = html("canvas");
  #frame = html("div");
  /** @type {Snapshot | null} */
  #snapshot = null;
  #timer = 0;

  /** @param {Tree} tree @param {(x: number, y: number) => void} onPoint */
  constructor(tree, onPoint) {
    this.whole = {
      left: -tree.width * 0.06,
      right: tree.width * 1.06,
      top: -tree.pitch / 2,
      bottom: tree.height + tree.pitch / 2,
    };
    this.element = html(
      "div",
      { class: "overview", role: "img", "aria-label": "Overview", hidden: "" },
      this.#canvas,
      this.#frame,
    );
    const point = (/** @type {PointerEvent} */ { buttons, offsetX, offsetY }) => {
      if (buttons !== 1) return;
      const { left, right, top, bottom } = this.whole;
      const [across, down] = [
        offsetX / this.#canvas.clientWidth,
        offsetY / this.#canvas.clientHeight,
      ];
      onPoint(left + across * (right - left), top + down * (bottom - top));
    };
    this.#canvas.addEventListener("pointerdown", point);
    this.#canvas.addEventListener("pointermove", point);
  }

  /** @param {Snapshot} snapshot @param {Bounds} view */
  show(snapshot, view) {
    if (this.element.hidden) return;
    const { left, right, top, bottom } = this.whole;
    const margins = [
      (view.top - top) / (bottom - top),
      (right - view.right) / (right - left),
      (bottom - view.bottom) / (bottom - top),
      (view.left - left) / (right - left),
    ];
    this.#frame.style.inset = margins.map((share) => `${Math.max(0, share) * 100}%`).join(" ");
    if (snapshot === this.#snapshot) return;
    this.#snapshot = snapshot;
    this.#timer ||= setTimeout(() => this.repaint(), REPAINT_MS);
  }

  repaint() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#snapshot) paintDots(this.#canvas, this.#snapshot, this.whole, 1);
  }
}
