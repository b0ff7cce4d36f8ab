// The names of a tree's levels: in a column beside the tree, or in a row above a sideways tree.
import { html, keep } from "../dom.js";
import { labelName, withValue } from "../fixing.js";
/** @import { Tree } from "../scene.js" */
/** @import { Fixing, LevelPlace } from "../types.js" */

/** The room that an upright and a slanted name take along the tree, in units of the font's size. */
const LINE = 1.05;
const SLANTED_LINE = 1.4;
/** A short name of up to this many letters is never slanted. */
const FEW_LETTERS = 5;
const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

export class LevelNames {
  #form = "full";
  #font = 15;
  #slants = false;
  /** @type {Map<string, number>} */
  #widths = new Map();

  /** @param {Tree} tree @param {Fixing} [fixing] */
  constructor({ levels, shortNames }, fixing) {
    this.whole = levels.map(([label]) => withValue(label, fixing));
    this.short = shortNames;
    this.names = levels.map(([label]) => labelName(label, fixing));
    // The Answer tab offers the same buttons to the keyboard, and here there may be hundreds.
    for (const name of this.names) if (name.matches("button")) name.tabIndex = -1;
    this.element = html("div", { class: "levels" }, ...this.names);
  }

  /**
   * Measures the names, and decides whether to slant them. Both change the room left to the tree.
   * @param {string} form The stage's: "full", "sideways" or "down".
   */
  prepare(form) {
    const { fontSize, fontFamily } = getComputedStyle(this.element);
    this.#form = form;
    this.#font = parseFloat(fontSize);
    ruler.font = `600 ${fontSize} ${fontFamily}`;
    const texts = [...this.whole, ...this.short];
    this.#widths = new Map(texts.map((text) => [text, ruler.measureText(text).width + 6]));
    this.element.style.setProperty("--longest", `${Math.max(...this.#widths.values())}px`);
    const room = this.element.clientWidth;
    this.#slants =
      form === "sideways" &&
      this.short.some((text) => text.length > FEW_LETTERS) &&
      this.short.reduce((sum, text) => sum + this.#width(text), 0) > 0.7 * room &&
      this.short.length * SLANTED_LINE * this.#font < room;
    keep(this.element, "data-slants", this.#slants);
  }

  /**
   * Where names would collide, the known labels and then the roomiest levels keep theirs.
   * @param {LevelPlace[]} places
   * @param {number} length The view's size along the tree.
   */
  show(places, length) {
    /** @type {[number, number][]} The centre and half the size of each name that is shown. */
    const taken = [];
    const known = (/** @type {number} */ at) => Number(this.names[at].ariaPressed === "true");
    const byClaim = (/** @type {number} */ a, /** @type {number} */ b) =>
      known(b) - known(a) || places[b].size - places[a].size;
    for (const level of [...places.keys()].sort(byClaim)) {
      const { centre, size } = places[level];
      const name = this.names[level];
      const { text, room, style } = this.#fitted(level, size);
      const half = room / 2;
      name.hidden =
        Math.abs(centre - length / 2) + half > length / 2 + 2 ||
        taken.some(([at, reach]) => Math.abs(at - centre) < reach + half - 1);
      if (name.hidden) continue;
      taken.push([centre, half]);
      if (name.textContent !== text) name.textContent = text;
      keep(name, "data-style", style);
      name.style.cssText = `--centre: ${centre}px; --room: ${room}px`;
    }
  }

  /** @param {string} text */
  #width(text) {
    return this.#widths.get(text) ?? 0;
  }

  /** How to write the name of a level that has this size. @param {number} level @param {number} size */
  #fitted(level, size) {
    const whole = this.whole[level];
    const short = this.short[level];
    const font = this.#font;
    if (this.#form !== "sideways") {
      const wraps = this.#form === "full" || size > 4 * font;
      const text = this.#form === "full" ? whole : short;
      return { text, room: LINE * font, style: wraps ? "wrapped" : "line" };
    }
    const fits = this.#width(whole) <= size;
    if (!fits && this.#slants) return { text: whole, room: SLANTED_LINE * font, style: "slanted" };
    // In a roomy level, the start of a long name says more than its short form.
    const text = fits || size >= 130 ? whole : short;
    return { text, room: Math.min(this.#width(text), Math.max(size, 3 * font)), style: "line" };
  }
}
