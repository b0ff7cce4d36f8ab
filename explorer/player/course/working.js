// Be the algorithm: the question, what was said of the last answer, and in the end the score.
import { button, download, html } from "../dom.js";
import { rich } from "../text.js";
/** @import { Actions, Reply, Turn, Working } from "./types.js" */

const SEEDS = 100_000;
/** A longer name gets a line of its own, above its boxes. */
const SHORT_NAME = 4;
/** A stray space does not fill a box, as it would be judged as a blank. */
const FILLED = { required: "", pattern: ".*\\S.*", title: "A number, such as 0.25 or 12" };

/** @param {Working["feedback"][number]} line */
function remark([right, text]) {
  const sign =
    right === null ? [] : [html("b", { "data-right": String(right) }, right ? "✓ Right." : "✕")];
  return html("p", {}, ...sign, " ", ...rich(text));
}

/** @param {NonNullable<Reply["graph"]>} graph */
function graphTable({ task, table }) {
  const rows = table.map((cells, row) =>
    html("tr", {}, ...cells.map((cell) => html(row ? "td" : "th", {}, cell))),
  );
  return [html("p", {}, task), html("table", {}, ...rows)];
}

export class WorkingPanel {
  /** @type {Working | null} */
  #working = null;
  #score = html("p", { class: "quiet" });
  #feedback = html("div", { class: "feedback", "aria-live": "polite" });
  #asked = html("div");
  #table = html("div", { class: "graph" });
  element = html("div", {}, this.#feedback, this.#asked);

  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    const another = () => actions.open({ seed: String(Math.floor(Math.random() * SEEDS)) });
    const { student } = actions;
    const again = () => {
      if (student && !confirm("Throw your homework’s answers away, and start again?")) return;
      actions.saved.clear();
      actions.send({});
    };
    // In the middle of homework, it would look like a way to swap the tree that was set.
    this.another = button(another, student ? { title: "For practice" } : {}, "Another tree");
    const ways = html("div", { class: "group" }, this.another, button(again, {}, "Start again"));
    this.extras = [html("div", { class: "extras" }, this.#score, ways), this.#table];
  }

  /** A click on the tree is a choice too. @param {string} prefix */
  pick(prefix) {
    const turn = this.#working?.turn;
    const node = turn?.clickable[prefix];
    if (turn && node) this.#answer({ [turn.key]: node });
  }

  /** @param {Reply} reply */
  show({ working, seed, graph }) {
    if (!working) return;
    const { turn, feedback, points, asked } = working;
    const first = this.#working === null;
    this.#working = working;
    this.#score.textContent = `${graph?.name ?? `Tree ${seed}`}${turn && asked ? ` · ${points} of ${asked} right` : ""}`;
    this.another.hidden = Boolean(graph ?? (this.actions.student && turn));
    this.#table.replaceChildren(...(graph ? graphTable(graph) : []));
    const score = html("h2", {}, `You scored ${points} of ${asked}.`);
    this.#feedback.replaceChildren(...feedback.map(remark));
    if (!turn) this.#feedback.prepend(score);
    if (turn)
      this.#asked.replaceChildren(turn.rows.length ? this.#form(turn) : this.#choices(turn));
    else this.#asked.replaceChildren(this.#ending(working, seed));
    // On a phone, a focused box would cover the tree with the keyboard.
    const typing = matchMedia("(pointer: fine)").matches ? "input, " : "";
    const next = this.#asked.querySelector(`${typing}[tabindex]`);
    if (!first && next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  /** @param {Record<string, string>} answers */
  #answer(answers) {
    // Another tab may be further on, and what was answered there stands.
    const stored = this.actions.saved.read().answers;
    this.actions.send({ answers: { ...this.#working?.answers, ...answers, ...stored } });
  }

  /** @param {Turn} turn */
  #form({ prompt, rows }) {
    const about = { type: "text", inputmode: "decimal", autocomplete: "off", ...FILLED };
    const lines = rows.map(([node, fields]) =>
      html(
        "div",
        { class: "numbers" },
        html("code", node.length > SHORT_NAME ? { class: "long" } : {}, node),
        ...fields.map(([symbol, name]) => {
          const box = html("input", { ...about, name, "aria-label": `${symbol} at ${node}` });
          return html("label", {}, html("i", {}, symbol), box);
        }),
      ),
    );
    const typed = () =>
      Object.fromEntries([...form.querySelectorAll("input")].map((box) => [box.name, box.value]));
    const send = () => this.#answer(typed());
    const form = html(
      "form",
      { "aria-label": "Numbers" },
      html("h2", {}, ...rich(prompt)),
      ...lines,
      html(
        "div",
        { class: "group" },
        html("button", { class: "primary" }, "Check"),
        button(send, { title: "A box that is left blank counts as wrong" }, "Skip the blanks"),
      ),
    );
    this.actions.saved.keepTyped(form);
    form.onsubmit = (event) => {
      event.preventDefault();
      send();
    };
    return form;
  }

  /** @param {Turn} turn */
  #choices({ prompt, key, choices, notes }) {
    const buttons = choices.map(([answer, text]) =>
      button(() => this.#answer({ [key]: answer }), {}, ...rich(text)),
    );
    // The group takes the focus, so that a second Enter does not choose the first node.
    return html(
      "div",
      { role: "group", "aria-label": prompt, tabindex: -1 },
      html("h2", {}, prompt),
      ...notes.map(([name, value]) => html("p", {}, `${name}: `, ...rich(value))),
      html("div", { class: "group" }, ...buttons),
    );
  }

  /** @param {Working} working @param {number} seed */
  #ending({ file }, seed) {
    const { student, watch } = this.actions;
    const name = `answers-${student.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60) || seed}.json`;
    return html(
      "div",
      { role: "group", "aria-label": "Finished", tabindex: -1 },
      html(
        "p",
        {},
        student
          ? "Save your answers, and hand that file in."
          : "The tree now shows the model answer. This was practice: homework has a link of its own.",
      ),
      html(
        "div",
        { class: "group" },
        button(() => download(name, file), student ? { class: "primary" } : {}, "Save my answers"),
        button(watch, student ? {} : { class: "primary" }, "Watch the model answer"),
      ),
    );
  }
}
