// The menu that goes to the next step where a condition holds.
import { button, grouped, html, keep } from "../dom.js";
import { countUpTo } from "../large/ledger.js";
import { settings } from "../settings.js";
import { READY_MADE, matches, vocabulary } from "./matches.js";
import { Unreadable } from "./parser.js";
/** @import { Search } from "../large/search.js" */
/** @import { Transport } from "../transport.js" */
/** @import { Host } from "../types.js" */

const ABOUT =
  "The names are about the node that a step visits, and its numbers are probabilities. " +
  "Compare and join them as in Python.";

/** @param {{steps: number[], unknown: number}} found */
function summary({ steps, unknown }) {
  const count = (/** @type {number} */ n) => `${grouped(n)} step${n === 1 ? "" : "s"}`;
  const holds = steps.length
    ? `It holds at ${count(steps.length)}. The timeline has a mark there, and Play stops.`
    : "It holds at no step.";
  if (!unknown) return holds;
  const known = steps.length ? holds : "It is not known to hold at any step.";
  return `${known} At ${count(unknown)}, a value that it needs was not computed.`;
}

export class Finder {
  /** The condition whose matches are marked. */
  text = "";
  /** @type {number[]} */
  #steps = [];
  #unknown = 0;
  #result = html("p", { role: "status" });
  #next = button(() => this.go(1), { hidden: "", class: "next-match" });

  /** @param {HTMLElement} root @param {Search[]} searches @param {Transport} transport @param {Host} host */
  constructor(root, searches, transport, host) {
    this.root = root;
    this.searches = searches;
    this.transport = transport;
    this.host = host;
    const names = [...new Set(searches.flatMap((search) => [...vocabulary(search).keys()]))];
    const placeholder = `level > 2 and ${names.includes("h_star") ? "h < h_star" : "g < 0.1"}`;
    const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
    this.input = html("input", { type: "text", placeholder, ...plain });
    this.input.addEventListener(
      "keydown",
      ({ key }) => key === "Enter" && this.#ask(this.input.value),
    );
    const usual = [...READY_MADE]
      .filter(([name]) => names.includes(name))
      .map(([name, words]) => button(() => this.#ask(name), { class: "link" }, words));
    this.menu = html(
      "details",
      { class: "menu finder" },
      html("summary", { title: "The next step where a condition holds (/)" }, "Go to…"),
      html(
        "div",
        {},
        html("b", {}, "Go to the next step where…"),
        ...usual,
        html("label", {}, "this holds:", this.input),
        html(
          "span",
          { class: "group" },
          button(() => this.#ask(this.input.value), { class: "primary" }, "Go"),
          button(() => this.#ask(""), {}, "Clear"),
        ),
        this.#result,
        html("p", { class: "quiet" }, `${names.join(", ")}. ${ABOUT}`),
      ),
    );
    this.menu.ontoggle = () => this.menu.open && this.input.scrollIntoView({ block: "nearest" });
    this.element = html("span", { class: "group" }, this.#next, this.menu);
    // As a debugger's breakpoint does, the condition outlasts a change of search.
    const given = host.where ?? (host.banner ? "" : settings.where);
    if (given && !this.#set(given)) this.menu.open = given !== settings.where;
  }

  toggle() {
    this.menu.open = !this.menu.open;
    (this.menu.open ? this.input : this.root).focus({ preventScroll: true });
  }

  /** To the next match or the previous one. After the last comes the first. @param {number} way */
  go(way) {
    const steps = this.#steps;
    if (!steps.length) return;
    const { step } = this.transport;
    const place = way > 0 ? countUpTo(steps, step) : countUpTo(steps, step - 1) - 1;
    this.transport.seekStep(steps[(place + steps.length) % steps.length]);
  }

  /** @param {string} text */
  #ask(text) {
    if (!this.#set(text.trim())) return;
    if (!this.text) this.host.onWhere?.(null);
    this.go(1);
    // It stays open while it has something to say that the timeline does not show.
    if (this.#steps.length && !this.#unknown) this.toggle();
  }

  /** Whether it could be read. If not, the menu says why. @param {string} text */
  #set(text) {
    this.input.value = text;
    try {
      const found = text ? matches(text, this.searches) : { steps: [], unknown: 0 };
      this.#steps = found.steps;
      this.#unknown = found.unknown;
      this.#result.textContent = text && summary(found);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.#result.textContent = error.message;
      keep(this.input, "aria-invalid", true);
      return false;
    }
    this.text = settings.where = text;
    if (text) this.host.onWhere?.(text);
    keep(this.input, "aria-invalid", false);
    keep(this.menu, "data-set", Boolean(text));
    this.#next.hidden = !this.#steps.length;
    this.#next.textContent = `Next match (${grouped(this.#steps.length)})`;
    this.#next.title = `The next step where ${READY_MADE.get(text) ?? text} (.)`;
    this.transport.stopAt(this.#steps);
    return true;
  }
}
