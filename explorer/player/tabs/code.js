// The heuristic's run at the open node, line by line. explorer/scene/stepping.py records it.
import { button, grouped, html, keep } from "../dom.js";
import { rich } from "../text.js";
import { iconButton } from "../transport.js";
import { counterexampleButton } from "./reason.js";
/** @import { TabMaker } from "./index.js" */
/** @import { AuditedNode, CodeListing, CodeRun, CodeStep } from "../scene.js" */
/** @import { Snapshot } from "../snapshot.js" */

const PARTING = "Go there. The variables that hold a node of the red path are red.";
const NOT_CALLED = "The heuristic is called only at nodes that have edges below them.";
const ASKING = "Running the heuristic at this node…";
const NOT_SAVED =
  "This page has no run at this node. The app has one, and so does report.explain in Python.";

/** @type {TabMaker} */
export const codeTab = ({ tree, details, panes }, actions) => {
  const { redraw, askForNode } = actions;
  const { code, audit } = details ?? {};
  if (!code || !audit) return null;
  /** @type {{node: number, stepper: Stepper | null, parts: Element[]} | null} */
  let open = null;

  /** The same elements from step to step, so that they keep the focus and their scrolling. */
  const opened = (/** @type {number} */ node) => {
    if (open?.node === node) return open;
    const run = code.runs[node];
    const stepper = run ? new Stepper(run, code.listings, redraw) : null;
    const reason = briefReason(
      tree.nodes[node].mention,
      audit.nodes[node],
      panes[0].tints[node] ?? "",
    );
    const { prefix } = tree.nodes[node];
    reason.append(" ", ...counterexampleButton(audit.nodes[node], prefix, actions, "link"));
    open = { node, stepper, parts: [reason, ...(stepper?.elements ?? [withoutRun(node)])] };
    return open;
  };

  /** @param {number} node */
  function withoutRun(node) {
    if (tree.nodes[node].kind !== "inner") return html("p", { class: "quiet" }, NOT_CALLED);
    askForNode?.(node);
    return html("p", { class: "quiet" }, askForNode ? ASKING : NOT_SAVED);
  }

  return {
    name: "Code",
    spoilerFree: true,
    firstNode: code.first,
    content: (/** @type {Snapshot} */ { inspection }) =>
      opened(inspection?.node ?? code.first).parts,
    marks: (node) => opened(node).stepper?.marks(audit.nodes[node].marks) ?? {},
    step: (way) => open?.stepper?.move(way),
  };
};

/**
 * The gist of the Node tab, to read the code against.
 * @param {string} mention
 * @param {AuditedNode} about
 * @param {string} tint
 */
function briefReason(mention, { standing, text, reads }, tint) {
  const isFlawed = tint === "violation" || tint === "unjustified";
  return html(
    "p",
    {},
    html("b", {}, "Node ", ...rich(mention), ". "),
    html("b", { "data-standing": tint }, standing),
    " ",
    ...rich(isFlawed && reads ? reads[1] : text),
  );
}

/** One run: its controls, its source with the current line, and the variables after that line. */
class Stepper {
  #at = 0;
  #back = iconButton("back", "Previous line", "←", () => this.move(-1));
  #forward = iconButton("forward", "Next line", "→", () => this.move(1));
  #counter = html("span", { class: "count" });
  #told = html("p", { class: "told", "aria-live": "polite" });
  #variables = html("ul", { class: "variables", "aria-label": "Variables", tabindex: 0 });
  #source = html("div", { class: "source", role: "group", "aria-label": "Source", tabindex: 0 });
  /** @type {Map<string, HTMLElement>} By the listing's place in the run, and the line's number. */
  #lines = new Map();
  #slider;
  #steps;
  #redraw;

  /** @param {CodeRun} run @param {CodeListing[]} listings @param {() => void} redraw */
  constructor(run, listings, redraw) {
    this.#steps = run.steps;
    this.#redraw = redraw;
    const range = { type: "range", min: 0, max: run.steps.length - 1 };
    this.#slider = html("input", { ...range, "aria-label": "Place in the run" });
    this.#slider.addEventListener("input", () => this.move(this.#slider.valueAsNumber - this.#at));
    run.listings.forEach(([index, notRun], place) => this.#list(listings[index], notRun, place));

    /** @type {Element[]} */
    this.elements = run.note ? [html("p", { class: "quiet" }, run.note)] : [];
    if (!run.steps.length) {
      this.elements.push(html("p", {}, "It read nothing of the tree here."));
      return;
    }
    const timeline = html("div", { class: "timeline" }, this.#slider);
    if (run.parting) {
      const [step, sentence] = run.parting;
      const go = button(
        () => this.move(step - this.#at),
        { class: "link", title: PARTING },
        `step ${step + 1}`,
      );
      this.elements.push(html("p", { class: "parting" }, ...rich(sentence), " ", go, "."));
      const mark = html("i");
      mark.style.left = `${(100 * step) / range.max}%`;
      timeline.append(html("div", { class: "marks" }, mark));
    }
    const controls = [this.#back, this.#forward, timeline, this.#counter];
    this.elements.push(html("div", { class: "stepping" }, ...controls));
    if (run.listings.length) this.elements.push(this.#source);
    this.elements.push(this.#told);
    if (run.steps.some(({ variables }) => variables.length)) this.elements.push(this.#variables);
    this.#show();
    requestAnimationFrame(() => this.#scrollToLine()); // it has no size until it is on the page
  }

  /** @param {number} way How many steps on, or back if it is negative. */
  move(way) {
    if (!this.#steps.length) return;
    this.#at = Math.max(0, Math.min(this.#steps.length - 1, this.#at + way));
    this.#show();
    this.#scrollToLine();
    this.#redraw();
  }

  /**
   * An edge's mark is c if the current step read it, n if an earlier one did, and - if a later one
   * will. The way to what was overlooked keeps its o.
   * @param {AuditedNode["marks"]} ofReason
   */
  marks(ofReason) {
    /** @type {Record<string, string>} */
    const marks = {};
    this.#steps.forEach(({ edges }, at) => {
      for (const node of edges) marks[node] ??= at < this.#at ? "n" : "-";
    });
    for (const [node, mark] of Object.entries(ofReason)) {
      if (mark.toLowerCase() === "o") marks[node] = "o";
    }
    for (const node of this.#steps[this.#at]?.edges ?? []) marks[node] = "c";
    return marks;
  }

  /** @param {CodeListing} listing @param {number[]} notRun @param {number} place */
  #list({ file, lines }, notRun, place) {
    const rows = lines.map(([number, text]) => {
      const ran = !notRun.includes(number);
      const row = html(
        "li",
        { "data-line": number, "data-ran": String(ran) },
        html("span", { class: "number" }, String(number)),
        html("span", { class: "text" }, text),
        html("span", { class: "beside" }, !ran && !notRun.includes(number - 1) ? "not run" : ""),
      );
      // A line that is too long goes on below its own indentation.
      row.style.setProperty("--indent", `${text.length - text.trimStart().length + 2}ch`);
      this.#lines.set(String([place, number]), row);
      return row;
    });
    const files = this.#source.querySelectorAll(".file");
    const isFormula = this.#steps.some(({ value }) => value);
    if (!isFormula && files[files.length - 1]?.textContent !== file) {
      this.#source.append(html("p", { class: "file" }, file));
    }
    this.#source.append(html("ol", {}, ...rows));
  }

  #show() {
    const steps = this.#steps;
    const step = steps[this.#at];
    const count = `${grouped(this.#at + 1)} of ${grouped(steps.length)}`;
    this.#slider.value = String(this.#at);
    keep(this.#slider, "aria-valuetext", count);
    this.#counter.textContent = count;
    keep(this.#back, "aria-disabled", this.#at === 0);
    keep(this.#forward, "aria-disabled", this.#at === steps.length - 1);
    this.#source.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#lineOf(step)?.setAttribute("aria-current", "step");
    // A formula's terms keep their values beside them, once they are worked out.
    steps.forEach((term, at) => {
      const beside = term.value && this.#lineOf(term)?.querySelector(".beside");
      if (beside) beside.textContent = at <= this.#at ? term.value : "";
    });
    this.#told.replaceChildren(html("b", {}, step.place), " ", ...rich(step.text));
    this.#variables.replaceChildren(...step.variables.map(variableItem));
  }

  /** @param {CodeStep} step */
  #lineOf({ line }) {
    return this.#lines.get(String(line));
  }

  #scrollToLine() {
    // The variables keep the most room that they have needed, so that the source seldom moves.
    this.#variables.style.setProperty("--needed", `${this.#variables.offsetHeight}px`);
    reveal(this.#source, this.#lineOf(this.#steps[this.#at]));
    reveal(this.#variables, this.#variables.querySelector('[data-changed="true"]'));
  }
}

/** @param {CodeStep["variables"][number]} variable */
function variableItem([name, value, node, changed, onRedPath]) {
  const shown = html(changed ? "mark" : "span", {}, value);
  const named = html("span", { class: "variable" }, name);
  const parts = [named, " = ", shown, ...(node ? [" ", ...rich(node)] : [])];
  const title = onRedPath ? "It holds a node of the red path" : "";
  return html(
    "li",
    { "data-changed": String(changed), "data-red": String(onRedPath), title },
    ...parts,
  );
}

/**
 * Scrolls a list until an item shows. `scrollIntoView` would move the whole page too.
 * @param {Element} list
 * @param {Element | null | undefined} item
 */
function reveal(list, item) {
  if (!item) return;
  const outer = list.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  list.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}
