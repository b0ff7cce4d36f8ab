import { button, grouped, html, keep, svg } from "./dom.js";
import { settings } from "./settings.js";

const MAGNIFIER = "M3 10.5a7.5 7.5 0 1 0 15 0a7.5 7.5 0 1 0-15 0M16 16l5.5 5.5";
const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M6.5 5h3v14h-3zM14.5 5h3v14h-3z",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  in: `${MAGNIFIER}M7.5 10.5h6M10.5 7.5v6`,
  out: `${MAGNIFIER}M7.5 10.5h6`,
};
const SPEEDS = [0.5, 1, 2, 4, 16, 64];
const STEP_MS = 1400;

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg(
    "svg",
    { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

/** @param {keyof typeof ICONS} name @param {string} label @param {string} key @param {() => void} action */
export function iconButton(name, label, key, action) {
  return button(action, { "aria-label": label, title: `${label} (${key})` }, icon(name));
}

/** Play, step and scrub. A position is an index into `steps`. */
export class Transport {
  position = 0;
  #timer = 0;

  /** @param {number[]} steps @param {(glide: boolean) => void} onMove */
  constructor(steps, onMove) {
    this.steps = steps;
    this.last = steps.length - 1;
    this.onMove = onMove;
    this.play = button(() => this.toggle(), {
      class: "primary play",
      title: "Play or pause (Space)",
    });
    this.slider = html("input", { type: "range", min: 0, max: this.last, "aria-label": "Step" });
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber, false));
    this.marks = html("div", { class: "marks", "aria-hidden": "true" });
    this.counter = html("span", { class: "counter" });
    this.counter.style.minWidth = `${7 + 2 * grouped(steps[this.last]).length}ch`;
    const options = SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`));
    const speed = html("select", { "aria-label": "Speed", title: "Speed" }, ...options);
    speed.value = String(settings.speed);
    speed.addEventListener("change", () => (settings.speed = Number(speed.value)));
    this.elements = [
      this.play,
      iconButton("back", "Step back", "←", () => this.seek(this.position - 1)),
      iconButton("forward", "Step forward", "→", () => this.seek(this.position + 1)),
      html("div", { class: "timeline" }, this.slider, this.marks),
      this.counter,
      speed,
    ];
    this.pause();
  }

  get step() {
    return this.steps[this.position];
  }

  /** Marks these steps on the timeline. @param {(number | null)[]} steps */
  mark(steps, faint = false) {
    const places = steps.filter((step) => step !== null).map((step) => this.steps.indexOf(step));
    for (const percent of new Set(places.map((at) => Math.round((400 * at) / this.last) / 4))) {
      this.marks.appendChild(html("i", faint ? { "data-faint": "" } : {})).style.left =
        `${percent}%`;
    }
  }

  /** @param {number} position @param {boolean} glide */
  seek(position, glide = true) {
    this.pause();
    this.#move(position, glide);
  }

  /** Goes to a step, or to the next one that is drawn. @param {number} step */
  seekStep(step) {
    const position = this.steps.findIndex((drawn) => drawn >= step);
    this.seek(position < 0 ? this.last : position, false);
  }

  toggle() {
    if (this.#timer) return this.pause();
    if (this.position === this.last) this.#move(0, false);
    this.play.replaceChildren(icon("pause"), "Pause");
    this.#schedule();
  }

  pause() {
    if (!this.#timer && this.play.firstChild) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.play.replaceChildren(icon("play"), "Play");
  }

  #schedule() {
    this.#timer = setTimeout(() => {
      this.#move(this.position + 1, settings.speed <= 4);
      // The move itself may have paused, to ask a question.
      if (this.#timer && this.position < this.last) this.#schedule();
      else this.pause();
    }, STEP_MS / settings.speed);
  }

  /** @param {number} position @param {boolean} glide */
  #move(position, glide) {
    this.position = Math.max(0, Math.min(this.last, position));
    this.onMove(glide);
    const text = `Step ${grouped(this.steps[this.position])} of ${grouped(this.steps[this.last])}`;
    this.slider.value = String(this.position);
    keep(this.slider, "aria-valuetext", text);
    this.counter.textContent = text;
  }
}
