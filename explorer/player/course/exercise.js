// An exercise: the tree beside a panel. Python asks and judges, and this only shows and sends.
import { button, html } from "../dom.js";
import { Player } from "../player.js";
import { rich, setPicture } from "../text.js";
import { Board } from "./board.js";
import { BreakingPanel } from "./breaking.js";
import { SavedWork } from "./saved.js";
import { SlipGuard } from "./slips.js";
import { WorkingPanel } from "./working.js";
/** @import { Actions, ExerciseHost, Query, Reply, Work } from "./types.js" */

export class Exercise {
  /** @type {Reply | null} */
  #reply = null;
  /** @type {WorkingPanel | BreakingPanel | null} */
  #panel = null;
  /** @type {Player | null} */
  #player = null;
  /** Only the latest request's reply is shown. */
  #requests = 0;
  #head = html("header");
  #fault = html("p", { class: "fault", role: "alert" });
  #side = html("section", { class: "task", "aria-label": "Exercise" }, this.#fault);
  #board = new Board((node) => this.#panel?.pick(node));
  #guard = new SlipGuard(this.#board.element, this.#side);

  /** @param {HTMLElement} root @param {Query} query @param {ExerciseHost} host */
  constructor(root, query, host) {
    this.root = root;
    this.query = query;
    this.host = host;
    this.#assemble();
    this.#open(query);
  }

  destroy() {
    this.#requests += 1;
    this.#player?.destroy();
    this.#board.destroy();
    this.root.classList.remove("exercise");
    this.root.ariaBusy = null;
  }

  #assemble() {
    this.root.classList.add("exercise");
    this.root.replaceChildren(this.#head, this.#board.element, this.#side);
    this.root.onclick = null;
    this.root.onkeydown = (event) => event.stopPropagation(); // or Streamlit's own keys would fire
  }

  /**
   * The reply, or the message of a fault, or null if a later request has taken its place.
   * @param {Query} query @param {Work} work
   */
  async #ask(query, work) {
    const request = ++this.#requests;
    this.root.ariaBusy = "true";
    const reply = await this.host.ask({ ...query, ...work }).catch((error) => `${error.message}`);
    if (request !== this.#requests) return null;
    this.root.ariaBusy = "false";
    this.#fault.replaceChildren(typeof reply === "string" ? reply : "");
    return reply;
  }

  /** Python first says which exercise the link means, and then gets its saved work. @param {Query} query */
  async #open(query) {
    const blank = await this.#ask(query, {});
    if (blank === null) return;
    if (typeof blank === "string") {
      const usual = () => this.#go({ lesson: query.lesson ?? "" });
      const way = button(usual, { class: "link" }, "Open the usual exercise");
      if (!this.#reply) this.#fault.append(" ", way);
      return;
    }
    const saved = new SavedWork(query, blank);
    const { answers, tree } = saved.read();
    const resumed = answers || tree ? await this.#ask(query, { answers, tree }) : blank;
    if (resumed === null) return;
    const reply = typeof resumed === "string" ? blank : resumed;
    if (query !== this.query) this.host.onAddress(query);
    this.query = query;
    /** @type {Actions} */
    const actions = {
      send: (work) => this.#send(query, work, saved),
      open: (changes) => this.#go({ ...query, student: "", ...changes }),
      watch: () => this.#watch(),
      student: query.student ?? "",
      saved,
    };
    this.#panel = reply.working ? new WorkingPanel(actions) : new BreakingPanel(actions);
    this.#side.replaceChildren(this.#panel.element, this.#fault, ...this.#panel.extras);
    this.#writeHead(reply, actions);
    this.#show(reply);
  }

  /** @param {Query} query */
  #go(query) {
    this.#open(Object.fromEntries(Object.entries(query).filter(([, value]) => value)));
  }

  /** Answers are stored once Python has taken them. @param {Query} query @param {Work} work @param {SavedWork} saved */
  async #send(query, work, saved) {
    if (query !== this.query) return; // a box reports its change as its panel is taken away
    const reply = await this.#ask(query, work);
    if (reply === null || typeof reply === "string") return;
    if (work.answers) saved.change({ answers: work.answers });
    this.#show(reply);
  }

  /** @param {Reply} reply */
  #show(reply) {
    if (this.#reply && reply.working) this.#guard.settle();
    this.#reply = reply;
    setPicture(null);
    this.#board.show(reply);
    this.#panel?.show(reply);
  }

  /** @param {Reply} reply @param {Actions} actions */
  #writeHead({ title, method, methods, instructions, working, graph, graphs }, { open, student }) {
    const options = methods.map(([value, text]) => html("option", { value }, text));
    const menu = html("select", { "aria-label": working ? "Method" : "Heuristic" }, ...options);
    menu.value = method;
    menu.onchange = () => open({ method: menu.value });
    const problems = ["", ...graphs].map((value) =>
      html("option", { value }, value || "A random tree"),
    );
    const problem = html("select", { "aria-label": "Problem" }, ...problems);
    problem.value = graph?.name ?? "";
    problem.onchange = () => open({ data: problem.value, method: "", seed: "" });
    const menus = graphs.length ? [problem, menu] : [menu];
    const own = html("span", {}, `${menu.selectedOptions[0].text} · homework for ${student}`);
    const focused = this.#head.querySelector(":focus")?.ariaLabel;
    this.#head.replaceChildren(
      html("div", {}, html("h1", {}, title), ...(student ? [own] : menus)),
      html("p", {}, ...rich(instructions.join(" "))),
    );
    menus.find(({ ariaLabel }) => ariaLabel === focused)?.focus();
  }

  #watch() {
    if (!this.#reply) return;
    const back = () => {
      this.#player?.destroy();
      this.#assemble();
      this.#side.querySelector("button")?.focus();
    };
    const banner = html("p", { class: "headline" }, button(back, {}, "Back to the exercise"));
    this.root.classList.remove("exercise");
    this.#player = new Player(this.root, this.#reply.scene, { step: 1, banner });
    this.root.focus({ preventScroll: true });
  }
}
