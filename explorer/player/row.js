// The row that is being predicted for. If the host listens, its features can be changed.
import { button, html, keep, svg } from "./dom.js";
import { Passages } from "./passages.js";
/** @import { Field, RowCard as Row } from "./scene.js" */

/** One change is sent at a time. If no scene answers it within this time, the next goes anyway. */
const PATIENCE_MS = 2000;

/** @param {Field} field @param {number | null} value */
function written({ values }, value) {
  if (value === null) return "";
  const plain = String(Number(value.toPrecision(6)));
  return values?.[value] ?? (plain.length > 9 ? value.toExponential(2) : plain);
}

/** A value in the form that core/sources/edits.py reads. @param {number | string} value */
function spelt(value) {
  return typeof value === "string" ? `"${value.replace(/[%,]/g, encodeURIComponent)}"` : value;
}

/** It is kept when the scene changes, so that a slider can be dragged while the search follows. */
export class RowCard {
  /** @type {Map<number, number | string>} */
  #edits = new Map();
  /** @type {Map<number, () => void>} By position, what shows a field's value. */
  #shows = new Map();
  #sent = "";
  #waiting = 0;
  #dragging = false;

  /** @param {Row} row @param {((edit: string) => void) | undefined} onEdit */
  constructor(row, onEdit) {
    this.row = row;
    this.onEdit = onEdit;
    this.byPosition = new Map(row.fields.map((field) => [field.position, field]));
    this.fields = html("div", { class: "fields" });
    this.reset = button(
      () => this.#change([]),
      { class: "link", "aria-label": "Undo changes" },
      "Undo",
    );
    this.heading = html("h2", { title: row.title });
    const onType = (/** @type {number} */ position, /** @type {string} */ text) =>
      this.#change([...this.#edits, [position, text]]);
    this.passages = row.reading && new Passages(row.reading, onEdit && onType);
    this.element = html(
      "section",
      { class: "row", "aria-label": "The row", "data-editable": String(Boolean(onEdit)) },
      html("header", {}, this.heading, this.reset),
    );
    if (row.across) this.element.append(this.#image(row.across));
    if (this.passages) this.element.append(this.passages.element);
    this.element.append(this.fields);
    if (row.about && !row.across) this.fields.before(html("p", { class: "quiet" }, row.about));
    for (const position of row.shown) this.#add(position);
    if (onEdit && row.fields.length > row.shown.length) this.element.append(this.#others());
    this.element.addEventListener("pointerdown", () => (this.#dragging = true));
    for (const ending of ["pointerup", "pointercancel"]) {
      this.element.addEventListener(ending, () => (this.#dragging = false));
    }
    this.update(row);
  }

  /** Whether it is the same row, whatever its changes. @param {Row} row */
  isFor(row) {
    const unchanged = (/** @type {Row} */ { reading, ...rest }) =>
      JSON.stringify({ ...rest, edits: 0, texts: reading?.passages.map(({ name }) => name) });
    return unchanged(row) === unchanged(this.row);
  }

  /** A scene has come. Changes made while it was under way are sent next. @param {Row} row */
  update(row) {
    const ahead = this.#waiting && this.#spelt !== this.#sent;
    clearTimeout(this.#waiting);
    this.#waiting = 0;
    if (ahead) return this.#send();
    if (!this.#dragging) this.#edits = new Map(row.edits);
    this.#sent = this.#spelt;
    if (row.reading) this.passages?.show(row.reading);
    this.#refresh();
  }

  get #spelt() {
    return [...this.#edits]
      .sort(([a], [b]) => a - b)
      .map(([position, value]) => `${position}:${spelt(value)}`)
      .join(",");
  }

  /** @param {Field} field */
  #value({ position, value }) {
    const changed = this.#edits.get(position);
    return typeof changed === "number" ? changed : value;
  }

  /** @param {Field} field @param {number} value */
  #set(field, value) {
    const others = [...this.#edits].filter(([position]) => position !== field.position);
    this.#change(value === field.value ? others : [...others, [field.position, value]]);
  }

  /** @param {[number, number | string][]} edits */
  #change(edits) {
    this.#edits = new Map(edits);
    this.#refresh();
    if (!this.#waiting) this.#send();
  }

  #send() {
    this.#waiting = 0;
    if (this.#spelt === this.#sent) return;
    this.#sent = this.#spelt;
    this.#waiting = setTimeout(() => this.#send(), PATIENCE_MS);
    this.onEdit?.(this.#sent);
  }

  #refresh() {
    for (const position of this.#edits.keys()) if (!this.#shows.has(position)) this.#add(position);
    for (const show of this.#shows.values()) show();
    const typed = [...this.#edits.values()].some((value) => typeof value === "string");
    this.heading.textContent = `${typed ? "Typed over " : ""}${this.row.title}`;
    // It keeps its room, or showing it would move a slider from under the pointer.
    this.reset.style.visibility = this.#edits.size ? "" : "hidden";
    this.reset.hidden = !this.onEdit;
  }

  /** @param {number} position */
  #add(position) {
    const field = this.byPosition.get(position);
    if (!field) return;
    const { name, unit, values, low, high, step } = field;
    const label = { "aria-label": name };
    const box = values
      ? html("select", label, ...values.map((text, value) => html("option", { value }, text)))
      : html("input", {
          ...label,
          type: "number",
          step: "any",
          min: -1e15,
          max: 1e15,
          required: "",
          placeholder: "missing",
        });
    const slider = html("input", {
      type: "range",
      min: low,
      max: high,
      step,
      "aria-label": `${name} slider`,
    });
    const text = html("b");
    box.addEventListener(
      "change",
      () => box.reportValidity() && this.#set(field, Number(box.value)),
    );
    slider.addEventListener("input", () => this.#set(field, slider.valueAsNumber));
    const controls = this.onEdit ? (values ? [box] : [slider, box]) : [text];
    const line = html(
      "div",
      {},
      html("span", { title: name }, name),
      ...controls,
      html("i", {}, unit),
    );
    const before = this.#shows.get(position);
    let shown = NaN;
    this.#shows.set(position, () => {
      before?.();
      const value = this.#value(field);
      keep(line, "data-changed", this.#edits.has(position));
      // Writing the same value again would wipe out what is being typed.
      if (value === shown) return;
      shown = value ?? NaN;
      text.textContent = written(field, value) || "missing";
      box.value = values ? String(value) : written(field, value);
      slider.value = String(value);
    });
    // When the focus leaves, an invalid entry gives way to the row's value.
    box.addEventListener("blur", () => {
      shown = NaN;
      this.#refresh();
    });
    this.fields.append(line);
    return box;
  }

  #others() {
    const { fields, across } = this.row;
    const first = html(
      "option",
      { value: "" },
      across ? "Set one pixel…" : "Change another feature…",
    );
    const menu = html("select", { "aria-label": "Another feature" }, first);
    // There may be thousands, and most visitors never open this.
    const fill = () =>
      menu.length > 1 ||
      menu.append(...fields.map(({ name, position }) => html("option", { value: position }, name)));
    menu.addEventListener("pointerdown", fill);
    menu.addEventListener("focus", fill);
    menu.addEventListener("change", () => {
      const { name } = this.byPosition.get(Number(menu.value)) ?? {};
      const there = [...this.fields.querySelectorAll("input, select")].find(
        (box) => box.ariaLabel === name,
      );
      const box = there ?? this.#add(Number(menu.value));
      menu.value = "";
      this.#refresh();
      if (box instanceof HTMLElement) box.focus();
    });
    return menu;
  }

  /** Each feature is a pixel. A stroke that starts on ink erases. @param {number} across */
  #image(across) {
    const { fields, about } = this.row;
    const down = fields.length / across;
    const image = svg("svg", {
      viewBox: `0 0 ${across} ${down}`,
      role: "img",
      "aria-label": about,
    });
    for (const field of fields) {
      const x = field.position % across;
      const y = Math.floor(field.position / across);
      const pixel = image.appendChild(svg("rect", { x, y, width: 1, height: 1 }));
      const ink = () => String((this.#value(field) ?? 0) / field.high);
      this.#shows.set(field.position, () => keep(pixel, "fill-opacity", ink()));
    }
    let erasing = false;
    const paint = (/** @type {PointerEvent} */ { type, buttons, clientX, clientY, pointerId }) => {
      const { left, top, width, height } = image.getBoundingClientRect();
      const x = (clientX - left) / width;
      const y = (clientY - top) / height;
      if (buttons !== 1 || !this.onEdit || Math.min(x, y) < 0 || Math.max(x, y) >= 1) return;
      const field = fields[Math.floor(y * down) * across + Math.floor(x * across)];
      if (type === "pointerdown") {
        image.setPointerCapture(pointerId);
        erasing = (this.#value(field) ?? 0) >= field.high / 2;
      }
      this.#set(field, erasing ? field.low : field.high);
    };
    image.addEventListener("pointerdown", paint);
    image.addEventListener("pointermove", paint);
    const caption = this.onEdit ? `${about} Draw on it, and the search follows.` : about;
    return html("figure", {}, image, html("figcaption", { class: "quiet" }, caption));
  }
}
