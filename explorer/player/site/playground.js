// A tree, a method and the student's code on one side, and what came of them on the other.
import { button, html } from "../dom.js";
import { Player, playerRoot } from "../player.js";
import { rich } from "../text.js";
import { Code } from "./code.js";
import { MethodChoice } from "./method-choice.js";
import { PythonError } from "./python.js";
import { TreeChoice } from "./tree-choice.js";
/** @import { Python } from "./python.js" */
/** @import { Offers, Outcome } from "./types.js" */

const INVITATION = "Press Search to watch a search, or Audit to check your heuristic at each node.";
const OUTDATED = "This is from before your last change. Press Search or Audit again.";

export class Playground {
  /** @type {Player | null} */
  #player = null;
  /** What the player's scene was made from. */
  #shown = "";
  /** @type {string | null} The tree that a counter-example has replaced. */
  #before = null;
  #running = false;
  #root = playerRoot();
  #notice = html("p", { class: "outdated" });
  #fault = html("p", { class: "fault", role: "alert" });
  #findings = html("div", { class: "findings", role: "status", "aria-label": "Result" });
  #printed = html("pre", { tabindex: 0, role: "log", "aria-label": "Printed" });
  #actions = [
    button(() => this.#run("search"), { class: "primary", title: "Run the method" }, "Search"),
    button(
      () => this.#run("audit"),
      { class: "primary", title: "Hold h against h*, and against what it read" },
      "Audit",
    ),
  ];
  #stop = button(() => this.python.stop("Stopped."), { hidden: "" }, "Stop");

  /** @param {HTMLElement} main @param {Offers} offers @param {Python} python */
  constructor(main, offers, python) {
    const changed = () => this.#compare();
    this.python = python;
    this.code = new Code(offers.examples, python.asset("editor.js"), changed);
    this.method = new MethodChoice(offers.methods, changed);
    this.trees = new TreeChoice(offers, changed);
    const buttons = html("div", { class: "line" }, ...this.#actions, this.#stop, python.progress);
    const desk = html(
      "div",
      { class: "desk" },
      this.code.element,
      this.method.element,
      html("section", {}, buttons, this.#fault, this.#findings, this.#printed),
      this.trees.element,
    );
    // A visitor who only looks is spared the download.
    desk.addEventListener("focusin", () => python.prepare(), { once: true });
    main.classList.add("playground");
    main.append(desk, html("div", { class: "outcome" }, this.#notice, this.#root));
    const { examples, presets, methods, opening } = offers;
    const usual = {
      tree: presets[0].tree,
      code: examples[0].code,
      kind: methods[0].key,
      values: {},
    };
    if (JSON.stringify(usual) === JSON.stringify(this.#given)) this.#show(opening, usual);
    this.#compare();
  }

  get #given() {
    return { tree: this.trees.tree, code: this.code.text, ...this.method.chosen };
  }

  /** Marks the result as outdated if the code, the method or the tree has changed since. */
  #compare() {
    const current = this.#shown === JSON.stringify(this.#given);
    this.#notice.textContent = current ? "" : this.#shown ? OUTDATED : INVITATION;
    this.#root.hidden = !this.#shown;
    this.#findings.classList.toggle("quiet", !current);
  }

  /** @param {"search" | "audit"} action */
  async #run(action) {
    if (this.#running) return;
    for (const part of [this.#fault, this.#findings, this.#printed]) part.replaceChildren();
    this.code.mark(null);
    if (this.trees.mistyped) return this.trees.mistyped.focus();
    const given = this.#given;
    const onPrint = (/** @type {string} */ text) => this.#printed.append(text);
    this.#setRunning(true);
    try {
      this.#show(await this.python.ask("playground", { action, ...given }, onPrint), given);
    } catch (error) {
      if (!(error instanceof PythonError)) throw error;
      this.#fault.replaceChildren(...withCode(error.message));
      if (given.code === this.code.text) this.code.mark(error.line);
      this.python.prepare(); // in case it had to be ended
    } finally {
      this.#setRunning(false);
      this.#compare();
    }
  }

  /** It uses aria-disabled, because a disabled button would lose the focus. @param {boolean} running */
  #setRunning(running) {
    if (document.activeElement === this.#stop) this.#actions[0].focus();
    this.#running = running;
    this.#stop.hidden = !running;
    for (const action of this.#actions) action.ariaDisabled = String(running);
  }

  /** @param {Outcome} outcome @param {object} given */
  #show({ scene, summary, violations, counterexamples = {}, notes = [] }, given) {
    this.#shown = JSON.stringify(given);
    this.#root.hidden = false;
    this.#player?.destroy();
    const onCounterexample = (/** @type {string} */ prefix) => {
      this.#before ??= this.trees.tree;
      this.#auditOn(counterexamples[prefix]);
    };
    this.#player = new Player(this.#root, scene, { onCounterexample });
    const lines = violations.map(({ prefix, text }) =>
      html("li", { "data-violation": prefix }, ...rich(text)),
    );
    this.#findings.replaceChildren(html("p", {}, ...rich([summary, ...notes].join(" "))));
    if (lines.length) {
      this.#findings.append(html("ul", { "aria-label": "Violations", tabindex: 0 }, ...lines));
    }
    const before = this.#before;
    if (before !== null) {
      const back = () => {
        this.#before = null;
        this.#auditOn(before);
      };
      this.#findings.append(
        html("p", {}, button(back, { class: "link" }, "Back to the tree before")),
      );
    }
  }

  /** @param {string} tree */
  #auditOn(tree) {
    this.trees.open(tree);
    this.#run("audit");
  }
}

/** @param {string} message */
function withCode(message) {
  return message
    .split(/`([^`]+)`/)
    .map((part, place) => (place % 2 ? html("code", {}, part) : part));
}
