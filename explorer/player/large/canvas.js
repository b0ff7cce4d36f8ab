// The icicle as an image with one row of pixels for each level, which fills in as the search goes.
import { html } from "../dom.js";
import { NONE } from "./ledger.js";
/** @import { Colouring } from "./colourings.js" */
/** @import { Icicle } from "./icicle.js" */

/** A pixel is as opaque as it is covered; but at least this much, so that no branch vanishes. */
const FAINTEST = 0.3;
const OPACITY = { visited: 255, toCome: 48 };
const TO_COME = [138, 143, 152];
/** How many pixels beside the pointer a thin block may be. */
const REACH = 8;

export class IcicleCanvas {
  element = html("canvas", { role: "img", "aria-label": "A map of all visited nodes" });
  #blocks = new Int32Array();
  /** For each pixel: its colour before its block is visited, and after; and the step of that. */
  #before = new Uint32Array();
  #after = new Uint32Array();
  #steps = new Int32Array();
  /** @type {ImageData | null} */
  #image = null;

  /** @param {Icicle} icicle */
  constructor(icicle) {
    this.icicle = icicle;
  }

  /** Does all the work that grows with the search, so that a step need not. @param {Colouring} colouring */
  prepare(colouring) {
    const { element, icicle } = this;
    element.width = Math.max(1, Math.round(element.clientWidth * devicePixelRatio));
    element.height = icicle.rows;
    const { blocks, cover } = icicle.pixels(element.width, colouring.matters);
    const [before, after] = [0, 0].map(() => new Uint8ClampedArray(4 * blocks.length));
    blocks.forEach((block, pixel) => {
      if (block === NONE) return;
      const share = Math.min(1, Math.max(FAINTEST, cover[pixel]));
      before.set([...TO_COME, OPACITY.toCome * share], 4 * pixel);
      after.set([...colouring.of(block), OPACITY.visited * share], 4 * pixel);
    });
    this.#blocks = blocks;
    this.#before = new Uint32Array(before.buffer);
    this.#after = new Uint32Array(after.buffer);
    this.#steps = blocks.map((block) => icicle.firstVisit[block] ?? 0);
    this.#image = new ImageData(element.width, element.height);
  }

  /** @param {number} step */
  paint(step) {
    if (!this.#image) return;
    const pixels = new Uint32Array(this.#image.data.buffer);
    for (let pixel = 0; pixel < pixels.length; pixel++) {
      pixels[pixel] = this.#steps[pixel] <= step ? this.#after[pixel] : this.#before[pixel];
    }
    this.element.getContext("2d")?.putImageData(this.#image, 0, 0);
  }

  /** The block under the pointer or close beside it, or else the nearest one above. @param {MouseEvent} event */
  blockAt({ clientX, clientY }) {
    const { width, height } = this.element;
    const box = this.element.getBoundingClientRect();
    const x = Math.floor(((clientX - box.left) / box.width) * width);
    const level = Math.min(height - 1, Math.floor(((clientY - box.top) / box.height) * height));
    for (let row = level; row > 0; row--) {
      for (let away = 0; away <= REACH * devicePixelRatio; away++) {
        const near = [x - away, x + away].filter((column) => column >= 0 && column < width);
        const block = near.map((at) => this.#blocks[row * width + at]).find((it) => it !== NONE);
        if (block !== undefined) return block;
      }
    }
    return 0;
  }
}
