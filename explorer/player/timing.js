// The player's place for the chart of nodes against time. The page lays its Plotly chart over it.
// The chart is a still picture that lets clicks through, and the cursor is drawn here, beneath it.
import { grouped, html, keep } from "./dom.js";
import { settings } from "./settings.js";

/**
 * @typedef {object} Line A search, as `explorer/charts/progress.py` plots it.
 * @property {string} name
 * @property {number[]} x The times.
 * @property {number[]} y The nodes so far.
 * @property {number[]} customdata The steps. A long search has only some.
 * @property {{color: string, dash: string}} line
 */

/**
 * @typedef {object} Figure
 * @property {Line[]} data
 * @property {object} layout
 * @property {{search: string, unit: string}} layout.meta
 * @property {{l: number, r: number, t: number, b: number}} layout.margin
 * @property {{range: number[]}} layout.xaxis
 * @property {{range: number[]}} layout.yaxis
 */

const ABOUT = "The search’s own time, measured in a run without the drawing";

/**
 * What stands in `to` where `value` stands in the rising list `from`. Between entries it is linear.
 * @param {number[]} from @param {number[]} to @param {number} value
 */
function interpolate(from, to, value) {
  const after = from.findIndex((entry) => entry >= value);
  if (after < 0) return to[to.length - 1];
  if (after === 0) return to[0];
  const share = (value - from[after - 1]) / (from[after] - from[after - 1]);
  return to[after - 1] + share * (to[after] - to[after - 1]);
}

/** A search that has ended stays at its last point. @param {Line} line @param {number} step */
function pointAt(line, step) {
  return {
    time: interpolate(line.customdata, line.x, step),
    nodes: interpolate(line.customdata, line.y, step),
  };
}

export class Timing {
  /** @type {Figure | null} */
  #figure = null;
  /** @type {{line: Line, cursor: HTMLElement, reading: HTMLElement}[]} */
  #searches = [];
  #step = Infinity;
  #plot = html("div", { class: "plot" });
  #readings = html("span", { class: "readings" });
  element = html(
    "section",
    { class: "timing", "aria-label": "Nodes against time" },
    html("header", {}, html("h2", { title: ABOUT }, "Nodes against time"), this.#readings),
    this.#plot,
    html("p", { class: "quiet" }, "Hidden while you predict"),
  );

  /** @param {string} search The name in its chart. @param {(step: number) => void} onSeek */
  constructor(search, onSeek) {
    this.search = search;
    this.element.onclick = (click) => {
      const step = this.#stepAt(click);
      if (step !== null) onSeek(step);
    };
    this.element.onpointermove = (move) => {
      const step = this.#stepAt(move);
      this.element.title = step === null ? "" : `Go to step ${grouped(step)}`;
    };
  }

  /** Whether it would tell how the search goes on, while the viewer is asked just that. */
  get isSecret() {
    return settings.predicting && this.#step !== Infinity;
  }

  get hasChart() {
    return this.#figure !== null;
  }

  /** The chart that is on the page. It may still be the last search's. @param {Figure | null} plotted */
  attach(plotted) {
    const figure = plotted?.layout?.meta?.search === this.search ? plotted : null;
    if (figure === this.#figure) return;
    this.#figure = figure;
    this.#searches = (figure?.data ?? []).map((line) => {
      const cursor = html("div", { class: "cursor" });
      const reading = html("span", { "data-dash": line.line.dash });
      for (const { style } of [cursor, reading]) style.setProperty("--colour", line.line.color);
      return { line, cursor, reading };
    });
    this.#plot.replaceChildren(...this.#searches.map(({ cursor }) => cursor));
    this.#readings.replaceChildren(...this.#searches.map(({ reading }) => reading));
    if (figure) {
      const { t, r, b, l } = figure.layout.margin;
      this.#plot.style.inset = `${t}px ${r}px ${b}px ${l}px`;
    }
    this.show(this.#step);
  }

  /** @param {number} step Infinity is the end. */
  show(step) {
    this.#step = step;
    keep(this.element, "data-secret", this.isSecret);
    if (!this.#figure) return;
    const { xaxis, yaxis, meta } = this.#figure.layout;
    for (const { line, cursor, reading } of this.#searches) {
      const { time, nodes } = pointAt(line, step);
      cursor.style.left = `${(100 * time) / xaxis.range[1]}%`;
      cursor.style.setProperty("--height", `${(100 * nodes) / yaxis.range[1]}%`);
      reading.textContent = `${line.name} ${Number(time.toPrecision(2))} ${meta.unit}`.trim();
    }
  }

  /** The step at the pointer's time; of two searches, in the one whose line is nearer. @param {MouseEvent} event */
  #stepAt({ clientX, clientY }) {
    if (!this.#figure || this.isSecret) return null;
    const { xaxis, yaxis } = this.#figure.layout;
    const box = this.#plot.getBoundingClientRect();
    if (clientY < box.top - 6) return null; // on the heading
    const pointedTime = ((clientX - box.left) / box.width) * xaxis.range[1];
    const candidates = this.#figure.data.map((line) => {
      const step = Math.round(interpolate(line.x, line.customdata, pointedTime));
      const { time, nodes } = pointAt(line, step);
      const x = box.left + (time / xaxis.range[1]) * box.width;
      const y = box.bottom - (nodes / yaxis.range[1]) * box.height;
      return { step, distance: Math.hypot(x - clientX, y - clientY) };
    });
    return candidates.sort((a, b) => a.distance - b.distance)[0].step;
  }
}
