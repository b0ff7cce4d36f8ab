/** @import { Size } from "../types.js" */

const MARGIN = 8;

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * Which part of the picture is in view. At zoom 1 that is all of it, unless it is a long trellis.
 * `x` and `y` run from 0 to 1 over the picture, and are the point at the view's centre.
 */
export class Camera {
  x = 0.5;
  y = 0.5;
  zoom = 1;
  /** The view's size. */
  width = 0;
  height = 0;
  following = true;

  /** @param {(zoom: number) => Size} extent The picture's size. @param {() => void} onMove */
  constructor(extent, onMove) {
    this.extent = extent;
    this.onMove = onMove;
  }

  /** The picture's point that is at the view's top left corner. */
  get corner() {
    const { width, height } = this.extent(this.zoom);
    const start = (
      /** @type {number} */ at,
      /** @type {number} */ all,
      /** @type {number} */ view,
    ) => (all <= view ? (all - view) / 2 : clamp(at * all - view / 2, 0, all - view));
    return { x: start(this.x, width, this.width), y: start(this.y, height, this.height) };
  }

  /** Whether some of the picture is out of view. */
  get overflows() {
    const { width, height } = this.extent(1);
    return this.zoom > 1 || width > this.width + 1 || height > this.height + 1;
  }

  /** @param {number} x @param {number} y */
  #setCorner(x, y) {
    const { width, height } = this.extent(this.zoom);
    this.x = (x + this.width / 2) / width;
    this.y = (y + this.height / 2) / height;
  }

  /** Centres a box, unless it is well in view. @param {Size & {x: number, y: number}} box */
  keepInView({ x, y, width, height }) {
    const { corner } = this;
    const start = (
      /** @type {number} */ from,
      /** @type {number} */ view,
      /** @type {number} */ at,
      /** @type {number} */ size,
    ) => (Math.abs(at - from - view / 2) < view / 2 - 1.5 * size - MARGIN ? from : at - view / 2);
    this.#setCorner(start(corner.x, this.width, x, width), start(corner.y, this.height, y, height));
  }

  /** @param {number} dx @param {number} dy In pixels. */
  pan(dx, dy) {
    const { x, y } = this.corner;
    if (this.overflows) this.following = false;
    this.#setCorner(x + dx, y + dy);
    this.onMove();
  }

  /** Zooms about a point of the view. @param {number} factor */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.extent(this.zoom);
    const { corner } = this;
    const zoom = Math.max(1, this.zoom * factor);
    const after = this.extent(zoom);
    if (factor > 1 && after.width === before.width && after.height === before.height) return;
    this.zoom = zoom;
    this.#setCorner(
      ((corner.x + x) / before.width) * after.width - x,
      ((corner.y + y) / before.height) * after.height - y,
    );
    if (zoom === 1) this.following = true;
    this.onMove();
  }

  fit() {
    this.zoom = 1;
    this.following = true;
    this.onMove();
  }
}
