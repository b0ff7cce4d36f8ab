import { settings } from "../settings.js";
/** @import { Tree } from "../scene.js" */
/** @import { Bounds } from "../types.js" */

/** The smallest text that is still readable, and the largest scale: at a desk, and in a hall. */
const DESK = { readable: 12.2, largest: 1.7 };
const HALL = { readable: 18.2, largest: 2.6 };
const LEVELS_IN_VIEW = 4;
const MARGIN = 12;
const GLIDE_MS = 260;

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** Which part of the tree is in view: `x` and `y` are the point at the centre. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  following = true;
  /** What the user's zooming has multiplied the follow scale by. */
  #zoom = 1;
  #glide = 0;

  /** @param {Tree} tree @param {() => void} onMove */
  constructor(tree, onMove) {
    this.tree = tree;
    this.onMove = onMove;
  }

  get #limits() {
    return settings.presenting ? HALL : DESK;
  }

  /** @returns {Bounds} */
  get bounds() {
    const [across, down] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return {
      left: this.x - across,
      right: this.x + across,
      top: this.y - down,
      bottom: this.y + down,
    };
  }

  /** The scale at which the whole tree is in view. @param {number} width */
  fitScale(width = this.width) {
    const [across, down] = [width - 2 * MARGIN, this.height - 2 * MARGIN];
    return clamp(
      Math.min(across / this.tree.width, down / this.tree.height),
      1e-4,
      this.#limits.largest,
    );
  }

  /** @param {number} width */
  fitsReadably(width = this.width) {
    return this.fitScale(width) * this.tree.font >= this.#limits.readable;
  }

  /** Whole levels fill the height: as many as fit at a size that suits the screen. */
  #followScale() {
    if (this.fitsReadably()) return this.fitScale() * this.#zoom;
    const levels = Math.max(LEVELS_IN_VIEW, Math.round(this.height / this.tree.pitch / 1.35));
    // A tree that is only too wide gains more from showing its breadth than from larger text.
    const scale =
      this.height / ((levels + (levels >= this.tree.levels.length ? 0.6 : 0)) * this.tree.pitch);
    return clamp(scale, this.#limits.readable / this.tree.font, this.#limits.largest) * this.#zoom;
  }

  /**
   * @param {Bounds[]} wanted The first that fits is kept in view; the last is the node itself.
   * @param {number} centre The x to be near.
   * @param {number} deepest The lowest level that should show.
   * @param {boolean} glide
   */
  follow(wanted, centre, deepest, glide) {
    const { tree } = this;
    const scale = this.#followScale();
    const [across, down] = [(this.width / 2 - MARGIN) / scale, this.height / 2 / scale];
    const node = wanted[wanted.length - 1];

    // Staying put while that shows enough is calmer than centring on every step.
    let x = Math.abs(this.x - centre) < across / 3 && glide ? this.x : centre;
    const { left, right } = wanted.find((part) => part.right - part.left <= 2 * across) ?? node;
    x = clamp(x, right - across, left + across);
    x = tree.width <= 2 * across + 1 ? tree.width / 2 : clamp(x, across, tree.width - across);

    // Whole levels are centred, with the labels of the edges that lead to the first of them.
    const gap = tree.pitch - tree.nodes[0].height;
    const levels = Math.max(1, Math.floor((2 * down + 0.4 * gap) / tree.pitch));
    const highest = Math.min(Math.round(node.top / tree.pitch), tree.levels.length - levels);
    const first = Math.max(0, Math.min(deepest + 1 - levels, highest));
    const y =
      tree.height <= 2 * down ? tree.height / 2 : (first + levels / 2) * tree.pitch - 0.76 * gap;
    this.#moveTo(x, y, scale, glide);
  }

  resume() {
    this.following = true;
    this.#zoom = 1;
  }

  fit() {
    this.following = false;
    this.#moveTo(this.tree.width / 2, this.tree.height / 2, this.fitScale(), false);
  }

  /** @param {number} x @param {number} y */
  centre(x, y) {
    this.following = false;
    this.#moveTo(clamp(x, 0, this.tree.width), clamp(y, 0, this.tree.height), this.scale, false);
  }

  /**
   * Zooms about a point, in pixels from the centre.
   * @param {number} factor
   * @param {number} dx
   * @param {number} dy
   */
  zoom(factor, dx = 0, dy = 0) {
    const scale = clamp(this.scale * factor, this.fitScale() / 2, 4);
    const shift = 1 / this.scale - 1 / scale;
    this.#zoom *= scale / this.scale;
    this.#moveTo(this.x + dx * shift, this.y + dy * shift, scale, false);
  }

  stop() {
    cancelAnimationFrame(this.#glide);
  }

  /** @param {number} x @param {number} y @param {number} scale @param {boolean} glide */
  #moveTo(x, y, scale, glide) {
    this.stop();
    const from = { x: this.x, y: this.y, time: performance.now() };
    const distance = Math.hypot(x - from.x, y - from.y) * scale;
    // Gliding over several screens would be a blur.
    const near = distance > 0.5 && distance < 1.5 * this.width && scale === this.scale;
    const animate = glide && near && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.scale = scale;
    const advance = () => {
      const share = animate ? Math.min(1, (performance.now() - from.time) / GLIDE_MS) : 1;
      const eased = 1 - (1 - share) ** 3;
      this.x = from.x + (x - from.x) * eased;
      this.y = from.y + (y - from.y) * eased;
      this.onMove();
      if (share < 1) this.#glide = requestAnimationFrame(advance);
    };
    advance();
  }
}
