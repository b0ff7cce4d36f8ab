import { svg } from "../dom.js";

/** An SVG group that holds only the shapes in view, so that a step is quick in a tree of any size. */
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
