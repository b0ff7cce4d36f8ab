import { button, grouped, html, keep } from "./dom.js";
import { rich, setPicture } from "./text.js";
import { bindKeys } from "./keys.js";
import { legend } from "./tree/legend.js";
import { PaneView } from "./pane.js";
import { Panel } from "./tabs/panel.js";
import { CHOICE_KEYS, Question } from "./predict.js";
import { RowCard } from "./row.js";
import { settings } from "./settings.js";
import { Snapshot } from "./snapshot.js";
import { Transport } from "./transport.js";
import { CameraControls, Presenter, numberSymbols, numbersMenu } from "./view-controls.js";
import { Violations } from "./violations.js";
/** @import { Binding } from "./keys.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Feedback, Host } from "./types.js" */

/** The element that holds one player after another, and so keeps the focus and the full screen. */
export function playerRoot() {
  return html("div", {
    class: "player",
    tabindex: 0,
    role: "group",
    "aria-label": "Search player",
  });
}

/** Replays a scene inside `root`. */
export class Player {
  /** @type {Question | null} */
  #question = null;
  /** @type {Feedback | null} */
  #feedback = null;
  /** @type {number | null} The node that was clicked, where there is no panel to hold it. */
  #picked = null;

  /** @param {HTMLElement} root @param {Scene} scene @param {Host} host */
  constructor(root, scene, host) {
    this.root = root;
    this.scene = scene;
    this.host = host;
    setPicture(scene.tree.picture);
    this.card = host.card ?? (scene.row && new RowCard(scene.row, undefined));
    this.transport = new Transport(scene.steps, (glide) => this.#moved(glide));
    this.violations = new Violations(this);
    this.panel =
      scene.details &&
      new Panel(scene.details, {
        onChange: () => this.#show(true),
        onJump: (step) => this.transport.seekStep(step),
        onStop: (stop) => this.violations.open(stop),
        onWhy:
          host.onWhy &&
          ((node) => host.onWhy?.(scene.tree.nodes[node].prefix, this.transport.step)),
        fixing: host.fixing,
      });
    const handlers = {
      onPick: (/** @type {number | null} */ node) => this.#clicked(node),
      onSteer: () => this.camera.refresh(),
      fixing: host.fixing,
    };
    this.panes = scene.panes.map((pane) => new PaneView(scene, pane, handlers));
    const stages = this.panes.map(({ stage }) => stage);
    this.camera = new CameraControls(root, stages, () => this.#show(false));
    this.presenter = new Presenter(root, stages);
    this.predict = button(
      () => this.#togglePredicting(),
      { title: "Ask which node comes next (P)" },
      "Predict",
    );
    this.switchScale =
      host.onCosts && scene.costs !== null ? () => host.onCosts?.(this.transport.step) : undefined;
    const switchNames =
      host.onBits && scene.bits !== null ? () => host.onBits?.(this.transport.step) : undefined;
    this.numbers = numbersMenu(root, scene, this.switchScale, switchNames);
    this.#assemble();
    this.transport.seekStep(host.step ?? Infinity);
    if (host.tab) this.panel?.choose(host.tab, null);
    this.showNode(host.node ?? (typeof host.step === "number" ? null : scene.opening));
  }

  destroy() {
    this.transport.pause();
    for (const { stage } of this.panes) stage.destroy();
  }

  /** @param {string | null | undefined} prefix */
  showNode(prefix) {
    const node = this.scene.tree.nodes.findIndex((drawn) => drawn.prefix === prefix);
    if (node >= 0) this.panel?.pick(node);
  }

  /** @param {number} node */
  open(node) {
    this.transport.pause();
    this.#pick(node);
    const prefix = this.scene.details?.audit?.nodes[node].ask ?? null;
    if (prefix !== null) this.host.onAsk?.(prefix, this.transport.step);
  }

  /** @param {number | null} node */
  #pick(node) {
    if (this.panel) return this.panel.pick(node);
    this.#picked = node;
    this.#show(true);
  }

  #assemble() {
    const { root, scene, host, panel, numbers } = this;
    const keys = bindKeys(root, this.#bindings());
    const controls = html(
      "div",
      { class: "controls" },
      ...this.transport.elements,
      this.violations.element,
      this.camera.element,
      this.predict,
      numbers,
      ...(panel
        ? [
            button(
              () => panel.cycle(),
              { class: "when-presenting", title: "The next tab (T)" },
              "Panel",
            ),
          ]
        : []),
      ...(host.onExport
        ? [
            button(
              () => this.#export(),
              { class: "export", title: "A link or a file (E)" },
              "Export",
            ),
          ]
        : []),
      this.presenter.element,
    );
    const beyond = !host.banner && (host.step ?? 0) > this.transport.steps[this.transport.last];
    const notice = `${beyond ? `There is no step ${host.step}, so this opened at the end. ` : ""}${scene.notice}`;
    const keysLink = button(
      keys.toggle,
      { class: "link list-keys", title: "The keys (?)" },
      "Keys",
    );
    const focused = root.matches(":focus-within");
    // Taking the row's card out, even for a moment, would end a drag on it.
    for (const child of [...root.children]) if (child !== this.card?.element) child.remove();
    if (this.card && !this.card.element.parentNode) root.append(this.card.element);
    root.prepend(host.banner ?? this.#headline(), controls);
    root.append(
      html("div", { class: "views" }, ...this.panes.map(({ element }) => element)),
      ...(panel ? [panel.element] : []),
      html(
        "footer",
        {},
        legend(scene),
        html("span", { class: "notice" }, ...rich(notice)),
        keysLink,
      ),
      keys.dialog,
    );
    if (focused && !root.matches(":focus-within")) root.focus({ preventScroll: true });
    root.style.setProperty("--levels", String(scene.tree.levels.length));
    root.dataset.nodes = String(scene.tree.nodes.length);
    root.onclick = ({ detail, target }) => {
      if (!(target instanceof Element)) return;
      if (!numbers.contains(target)) numbers.open = false;
      // A clicked button would keep the focus, and Space would press it again rather than play.
      if (detail > 0 && target.closest("button") && !keys.dialog.open)
        root.focus({ preventScroll: true });
    };
  }

  #headline() {
    const { headline, badge, jump } = this.scene;
    const question = `${this.scene.question} ${this.scene.given}`.trim();
    const line = html("p", { class: "headline" }, html("span", {}, ...rich(headline)), " ");
    if (badge) {
      line.prepend(
        html("span", { class: "badge", "data-optimal": String(badge[0]) }, badge[1]),
        " ",
      );
    }
    if (question) line.prepend(html("b", { class: "asked" }, question), " ");
    if (jump !== null) {
      line.append(
        button(
          () => this.transport.seekStep(jump),
          { class: "link" },
          `Go to step ${grouped(jump)}`,
        ),
      );
    }
    return line;
  }

  /** @returns {(Binding | false)[]} */
  #bindings() {
    const { transport, panel, host, switchScale } = this;
    const step = (/** @type {number} */ way) => transport.seek(transport.position + way);
    const page = host.onPage ?? step;
    const digits = Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((digit) => [digit, () => host.onDigit?.(digit - 1)]),
    );
    const letters = Object.fromEntries(
      CHOICE_KEYS.map((key, place) => [
        key.toLowerCase(),
        () => this.#guess(this.#question?.choices[place]),
      ]),
    );
    return [
      { label: "Space", about: "play or pause", keys: { " ": () => transport.toggle() } },
      {
        label: "← →",
        about: "a step back or forward",
        keys: { arrowleft: () => step(-1), arrowright: () => step(1) },
      },
      {
        label: "PageUp PageDown",
        about: host.onPage ? "back or on through the lesson" : "the same, from a clicker",
        keys: { pageup: () => page(-1), pagedown: () => page(1) },
      },
      {
        label: "Home End",
        about: "the first or the last step",
        keys: { home: () => transport.seek(0), end: () => transport.seek(transport.last) },
      },
      {
        label: "↑ ↓",
        about: "open the previous or the next node",
        keys: { arrowup: () => this.#browse(-1), arrowdown: () => this.#browse(1) },
      },
      panel !== null && {
        label: "T",
        about: "the side panel’s next tab",
        keys: { t: () => panel.cycle() },
      },
      { label: "Esc", about: "close the node or the menu", keys: { escape: () => this.#close() } },
      { label: "P", about: "predict each step", keys: { p: () => this.#togglePredicting() } },
      { label: "A to D", about: "the node that you predict", keys: letters },
      host.onDigit !== undefined && {
        label: "1 to 6",
        about: "choose in the lesson",
        keys: digits,
      },
      this.violations.stops.length > 0 && {
        label: "V",
        about: "the next violation",
        keys: { v: () => this.violations.next() },
      },
      ...this.camera.bindings,
      { label: "N", about: "which numbers show", keys: { n: () => this.#toggleNumbers() } },
      switchScale !== undefined && {
        label: "L",
        about: "−log costs, or probabilities",
        keys: { l: switchScale },
      },
      host.onExport !== undefined && {
        label: "E",
        about: "export",
        keys: { e: () => this.#export() },
      },
      { label: "F", about: "presenter mode", keys: { f: () => this.presenter.toggle() } },
    ];
  }

  /** @param {boolean} glide */
  #moved(glide) {
    this.panel?.leaveStep();
    this.#feedback = this.#picked = null;
    this.#show(glide);
    if (this.#question) this.transport.pause();
    const { step, position, last } = this.transport;
    this.host.onStep?.(position === last ? null : step);
  }

  /** @param {boolean} glide */
  #show(glide) {
    const { scene, panel, transport } = this;
    const snapshots = scene.panes.map((pane) => new Snapshot(scene, pane, transport.position));
    const asked = settings.predicting ? snapshots.findLast(({ finished }) => !finished) : undefined;
    this.#question = asked ? Question.after(asked) : null;
    snapshots.forEach((snapshot, index) => {
      const picked = this.#picked === null ? null : { node: this.#picked, marks: {} };
      snapshot.inspect(panel ? panel.inspection(snapshot.focus) : picked);
      const question = snapshot.asking
        ? this.#question?.element((node) => this.#guess(node))
        : undefined;
      const feedback = this.#feedback?.pane === snapshot.pane ? this.#feedback : null;
      this.panes[index].show(snapshot, glide, question, feedback);
      panel?.show(snapshot, settings.predicting && !snapshot.finished);
    });
    keep(this.root, "data-predicting", this.#question !== null);
    keep(this.root, "data-start", transport.position === 0);
    keep(this.predict, "aria-pressed", settings.predicting);
    this.camera.refresh();
  }

  /** @param {number | null} node */
  #clicked(node) {
    if (node === null) this.#pick(null);
    else if (this.#question) this.#guess(node);
    else this.open(node);
  }

  /** @param {number | undefined} node */
  #guess(node) {
    const question = this.#question;
    if (!question || node === undefined) return;
    this.transport.seek(this.transport.position + 1);
    this.#feedback = { pane: question.snapshot.pane, ...question.judge(node) };
    this.#show(true);
    this.root.focus({ preventScroll: true });
  }

  #togglePredicting() {
    const { transport } = this;
    settings.predicting = !settings.predicting;
    const nothingToAsk = transport.position === 0 || transport.position === transport.last;
    transport.seek(settings.predicting && nothingToAsk ? 1 : transport.position, false);
  }

  /** Opens the nodes that show, level by level. @param {number} way */
  #browse(way) {
    const snapshot = new Snapshot(this.scene, this.scene.panes[0], this.transport.position);
    const { nodes } = this.scene.tree;
    const shown = [...nodes.keys()]
      .filter((node) => snapshot.state(node))
      .sort((a, b) => nodes[a].level - nodes[b].level || nodes[a].x - nodes[b].x);
    const at = shown.indexOf(this.panel?.picked ?? this.#picked ?? -1);
    this.open(at < 0 ? snapshot.focus : shown[(at + way + shown.length) % shown.length]);
  }

  #toggleNumbers() {
    this.numbers.open = !this.numbers.open;
    (this.numbers.open ? this.numbers.querySelector("input") : this.root)?.focus({
      preventScroll: true,
    });
  }

  #close() {
    if (this.numbers.open) this.#toggleNumbers();
    else if ((this.panel?.picked ?? this.#picked) !== null) this.#pick(null);
    else if (settings.presenting) this.presenter.toggle();
  }

  #export() {
    this.transport.pause();
    // The host's dialog cannot show above a full screen.
    if (settings.presenting) this.presenter.toggle();
    const hidden = [...numberSymbols(this.scene).keys()].filter((key) => settings.hidden.has(key));
    this.host.onExport?.(this.transport.step, hidden);
  }
}
