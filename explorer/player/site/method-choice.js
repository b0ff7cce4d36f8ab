// The playground's method, with a box for each of its parameters. Python checks what is typed.
import { html } from "../dom.js";
import { recall, remember } from "../storage.js";
/** @import { Kind } from "./types.js" */

export class MethodChoice {
  #menu = html("select", { "aria-label": "Method" });
  #parameters = html("div", { class: "line parameters" });
  /** @type {Map<string, HTMLInputElement>} By label. */
  #boxes = new Map();
  #kinds;

  /** @param {Kind[]} kinds @param {() => void} onChange */
  constructor(kinds, onChange) {
    this.#kinds = kinds;
    const group = (/** @type {string} */ label, /** @type {boolean} */ own) => {
      const listed = kinds.filter(({ usesCode }) => usesCode === own);
      const options = listed.map(({ key, title }) => html("option", { value: key }, title));
      return html("optgroup", { label }, ...options);
    };
    this.#menu.append(group("With your code", true), group("Built in, to compare with", false));
    this.#menu.value = (kinds.find(({ key }) => key === recall("method")) ?? kinds[0]).key;
    this.#menu.onchange = () => {
      remember("method", this.#menu.value);
      this.#show();
      onChange();
    };
    this.#parameters.oninput = onChange;
    const head = html("div", { class: "line" }, html("h2", {}, "Method"), this.#menu);
    this.element = html("section", {}, head, this.#parameters);
    this.#show();
  }

  get chosen() {
    const typed = [...this.#boxes].map(([label, { value }]) => [label, value.replace(",", ".")]);
    return { kind: this.#menu.value, values: Object.fromEntries(typed) };
  }

  #show() {
    const { parameters = [] } = this.#kinds.find(({ key }) => key === this.#menu.value) ?? {};
    this.#boxes.clear();
    this.#parameters.replaceChildren(
      ...parameters.map(({ label, help, default: usual }) => {
        const value = recall(`parameter ${label}`) ?? usual;
        const box = html("input", { type: "text", inputmode: "decimal", value });
        box.oninput = () => remember(`parameter ${label}`, box.value);
        this.#boxes.set(label, box);
        return html("label", { title: help }, `${label} `, box);
      }),
    );
  }
}
