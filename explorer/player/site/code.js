// The student's code. Each example keeps their changes to it, so choosing another loses nothing.
import { button, html } from "../dom.js";
import { recall, remember } from "../storage.js";
/** @import { Editor } from "../hosts/editor.js" */
/** @import { Offers } from "./types.js" */

const UNKEPT = "This browser keeps nothing over a reload, so copy your code before you leave.";

export class Code {
  /** @type {Editor | null} */
  #editor = null;
  #menu;
  #examples;
  #reset = button(
    () => this.#editor?.replace(this.#example.code),
    { class: "link", title: "Back to the example as it was. Ctrl+Z undoes this" },
    "Reset",
  );
  #box = html("div", { class: "editor" });
  #fault = html("p", { class: "fault", role: "alert" });

  /** @param {Offers["examples"]} examples @param {string} script @param {() => void} onChange */
  constructor(examples, script, onChange) {
    this.#examples = examples;
    const options = examples.map(({ name, title }) => html("option", { value: name }, title));
    this.#menu = html("select", { "aria-label": "Example" }, ...options);
    this.#menu.selectedIndex = Math.max(
      0,
      options.findIndex(({ value }) => value === recall("example")),
    );
    this.#menu.onchange = () => {
      remember("example", this.#menu.value);
      this.#open();
      onChange();
    };
    const head = html(
      "div",
      { class: "line" },
      html("h2", {}, "Heuristic"),
      this.#reset,
      this.#menu,
    );
    this.element = html("section", { class: "code" }, head, this.#box, this.#fault);
    this.#open();
    this.#load(script, (text) => {
      this.#fault.textContent = remember(`code ${this.#example.name}`, text) ? "" : UNKEPT;
      this.#reset.hidden = text === this.#example.code;
      onChange();
    });
  }

  get text() {
    return this.#editor?.text ?? this.#draft;
  }

  /** @param {number | null} line */
  mark(line) {
    this.#editor?.mark(line);
  }

  get #example() {
    return this.#examples[this.#menu.selectedIndex];
  }

  get #draft() {
    return recall(`code ${this.#example.name}`) ?? this.#example.code;
  }

  #open() {
    this.#reset.hidden = this.#draft === this.#example.code;
    this.#editor?.open(this.#draft);
  }

  /** @param {string} script @param {(text: string) => void} onEdit */
  async #load(script, onEdit) {
    /** @type {typeof import("../hosts/editor.js") | null} */
    const loaded = await import(script).catch(() => null);
    if (!loaded) return this.#fault.append("The editor could not be loaded. Reload the page.");
    this.#editor = new loaded.Editor("Heuristic", onEdit);
    this.#box.append(this.#editor.element);
    this.#open();
  }
}
