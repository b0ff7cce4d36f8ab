import { svg } from "../dom.js";

/** A group that holds only the wanted shapes, which keeps a step's cost apart from the tree's size. */
export class Layer {
  element = svg("g");
  /** @type {Map<number, SVGElement>} */
  shapes = new Map();

  /** @param {(key: number) => SVGElement} make */
  constructor(make) {
    this.make = make;
  }

  /** @param {Iterable<number>} keys */
  show(keys) {
    const wanted = new Set(keys);
    for (const [key, shape] of this.shapes) {
      if (wanted.has(key)) continue;
      shape.remove();
      this.shapes.delete(key);
    }
    for (const key of wanted) {
      if (!this.shapes.has(key)) this.shapes.set(key, this.element.appendChild(this.make(key)));
    }
    return this.shapes;
  }
}
