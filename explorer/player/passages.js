// A row's texts, with the words that mattered marked. If the host listens, another can be typed.
import { button, grouped, html } from "./dom.js";
/** @import { Passage, Reading, Stretch } from "./scene.js" */

/** @param {Stretch} stretch */
function marked({ text, side, why }) {
  return side ? html("mark", { "data-side": side, title: why ?? "" }, text) : text;
}

/** @param {Passage} passage */
function textOf({ stretches }) {
  return stretches.map(({ text }) => text).join("");
}

/** One text: as it was read, or in a box while another is typed. */
class PassageView {
  /**
   * @param {Passage} passage
   * @param {Reading} reading
   * @param {((text: string) => void) | undefined} onType
   */
  constructor(passage, { passages, longest }, onType) {
    this.passage = passage;
    this.onType = onType;
    const { name } = passage;
    this.heading = passages.length > 1 ? [html("b", {}, `${name}: `)] : [];
    this.words = html("span");
    this.opener = button(
      () => this.#open(),
      { class: "link", "aria-label": `Type another ${name}` },
      "Type another",
    );
    this.opener.hidden = !onType;
    this.shown = html(
      "div",
      { class: "read" },
      html("p", { dir: "auto" }, ...this.heading, this.words),
      this.opener,
    );
    this.box = html("textarea", { "aria-label": name, rows: 2, dir: "auto", enterkeyhint: "go" });
    this.longest = longest;
    this.form = html(
      "div",
      { class: "typing", hidden: "" },
      this.box,
      button(() => this.#submit(), { class: "primary", title: "Enter" }, "Search"),
      button(() => this.#close(), { title: "Esc" }, "Cancel"),
    );
    this.element = html("div", { class: "passage" }, this.shown, this.form);
    // The player would take the focus back after a click, and letters for its shortcuts.
    this.element.addEventListener("click", (event) => event.stopPropagation());
    this.form.addEventListener("keydown", (event) => this.#pressed(event));
    this.box.addEventListener("input", () => this.box.setCustomValidity(""));
  }

  /** @param {Passage} passage */
  show(passage) {
    this.passage = passage;
    const empty = textOf(passage) ? [] : [html("i", { class: "quiet" }, "No text")];
    const rest = passage.cut ? [html("i", { class: "quiet" }, "… (it goes on)")] : [];
    this.words.replaceChildren(...passage.stretches.map(marked), ...empty, ...rest);
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    event.stopPropagation();
    if (event.isComposing) return;
    if (event.key === "Escape") this.#close();
    if (event.key !== "Enter" || event.shiftKey || event.target !== this.box) return;
    event.preventDefault();
    this.#submit();
  }

  #open() {
    this.shown.hidden = true;
    this.form.hidden = false;
    // A text that was cut starts empty, or its beginning would be submitted as the whole.
    this.box.value = this.passage.cut ? "" : textOf(this.passage);
    this.box.setCustomValidity("");
    this.box.focus();
    this.box.select();
  }

  #close() {
    this.shown.hidden = false;
    this.form.hidden = true;
    this.opener.focus({ preventScroll: true });
  }

  #submit() {
    const characters = [...this.box.value.replace(/\p{Cs}/gu, "").trim()];
    const count = characters.length;
    const text = characters.join("");
    const tooLong = `This has ${grouped(count)} characters, and the most is ${grouped(this.longest)}.`;
    this.box.setCustomValidity(count > this.longest ? tooLong : "");
    if (!this.box.reportValidity()) return;
    this.#close();
    if (text === textOf(this.passage)) return;
    this.show({ ...this.passage, stretches: [{ text }], cut: false });
    this.onType?.(text);
  }
}

/** All of a row's texts. It is kept when the scene changes, so that no typing is lost. */
export class Passages {
  /**
   * @param {Reading} reading
   * @param {((position: number, text: string) => void) | undefined} onType
   */
  constructor(reading, onType) {
    this.key = html("p", { class: "key", role: "status" });
    this.views = reading.passages.map((passage) => {
      const typed = (/** @type {string} */ text) => {
        this.key.textContent = "Searching…";
        onType?.(passage.position, text);
      };
      return new PassageView(passage, reading, onType && typed);
    });
    const elements = this.views.map(({ element }) => element);
    this.element = html("div", { class: "passages" }, ...elements, this.key);
  }

  /** @param {Reading} reading */
  show({ passages, answer, effect }) {
    passages.forEach((passage, at) => this.views[at].show(passage));
    const sides = [
      marked({ text: "for", side: "for" }),
      marked({ text: "against", side: "against" }),
    ];
    const any = passages.some(({ stretches }) => stretches.length > 1);
    const start = any
      ? ["Marked: words ", sides[0], " and ", sides[1]]
      : ["No words stand out for"];
    this.key.replaceChildren(...start, ` ${answer}. ${effect}`);
  }
}
