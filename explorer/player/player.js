import { bindings } from "./bindings.js";
import { button, html, keep } from "./dom.js";
import { footer, headline } from "./headline.js";
import { bindKeys } from "./keys.js";
import { NumbersMenu } from "./numbers-menu.js";
import { PaneView } from "./pane.js";
import { Predictor } from "./predict.js";
import { RowCard } from "./row.js";
import { settings } from "./settings.js";
import { Snapshot } from "./snapshot.js";
import { Panel } from "./tabs/panel.js";
import { setPicture } from "./text.js";
import { Transport } from "./transport.js";
import { CameraControls, Presenter } from "./view-controls.js";
import { Violations } from "./violations.js";
/** @import { Scene } from "./scene.js" */
/** @import { Host } from "./types.js" */

/** The element that holds one player after another, and so keeps the focus and the full screen. */
export function playerRoot() {
  return html("div", {
    class: "player",
    tabindex: 0,
    role: "group",
    "aria-label": "Search player",
  });
}

/** Replays a scene inside `root`. It joins the parts, and keeps them all at one step. */
export class Player {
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
    this.predictor = new Predictor(root, this.transport, () => this.#show(true));
    this.panel = scene.details && this.#panel();
    const handlers = {
      onPick: (/** @type {number | null} */ node) => this.#clicked(node),
      onSteer: () => this.camera.refresh(),
      fixing: host.fixing,
    };
    this.panes = scene.panes.map((pane) => new PaneView(scene, pane, handlers));
    const stages = this.panes.map(({ stage }) => stage);
    this.camera = new CameraControls(root, stages, () => this.#show(false));
    this.presenter = new Presenter(root, stages);
    this.numbers = new NumbersMenu(root, scene, host, () => this.transport.step);
    this.#assemble();
    this.transport.seekStep(host.step ?? Infinity);
    const tab = host.tab ?? (scene.details?.code?.opens ? "Code" : null);
    if (tab) this.panel?.chooseNamed(tab);
    const isDirected = typeof host.step === "number" || host.tab;
    this.showNode(host.node ?? (isDirected ? null : scene.opening));
  }

  destroy() {
    this.transport.pause();
    for (const { stage } of this.panes) stage.destroy();
  }

  /** The node that is open, if one was picked. @returns {number | null} */
  get picked() {
    return this.panel?.picked ?? this.#picked;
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

  /** Opens the nodes that show, level by level. @param {number} way */
  browse(way) {
    const snapshot = new Snapshot(this.scene, this.scene.panes[0], this.transport.position);
    const { nodes } = this.scene.tree;
    const shown = [...nodes.keys()]
      .filter((node) => snapshot.state(node))
      .sort((a, b) => nodes[a].level - nodes[b].level || nodes[a].x - nodes[b].x);
    const at = shown.indexOf(this.picked ?? -1);
    this.open(at < 0 ? snapshot.focus : shown[(at + way + shown.length) % shown.length]);
  }

  /** Closes the menu, or else the node, or else presenter mode. */
  close() {
    if (this.numbers.element.open) this.numbers.toggle();
    else if (this.picked !== null) this.#pick(null);
    else if (settings.presenting) this.presenter.toggle();
  }

  export() {
    this.transport.pause();
    // The host's dialog cannot show above a full screen.
    if (settings.presenting) this.presenter.toggle();
    this.host.onExport?.(this.transport.step, this.numbers.hidden);
  }

  /** @returns {Panel} */
  #panel() {
    const { scene, transport } = this;
    const { onWhy, onAsk, fixing, onCounterexample, test } = this.host;
    return new Panel(scene, {
      redraw: () => this.#show(true),
      jump: (step) => transport.seekStep(step),
      openViolation: (stop) => this.violations.open(stop),
      canOpen: (stop) => this.violations.stops.includes(stop),
      askWhy: onWhy && ((node) => onWhy(scene.tree.nodes[node].prefix, transport.step)),
      askForNode: onAsk && ((node) => onAsk(scene.tree.nodes[node].prefix, transport.step)),
      fixing,
      onCounterexample,
      test,
    });
  }

  #controls() {
    const { panel } = this;
    const controls = html(
      "div",
      { class: "controls" },
      ...this.transport.elements,
      this.violations.element,
      this.camera.element,
      this.predictor.element,
      this.numbers.element,
    );
    if (panel) {
      const about = { class: "when-presenting", title: "The next tab (T)" };
      controls.append(button(() => panel.cycle(), about, "Panel"));
    }
    if (this.host.onExport) {
      const about = { class: "export", title: "A link or a file (E)" };
      controls.append(button(() => this.export(), about, "Export"));
    }
    controls.append(this.presenter.element);
    return controls;
  }

  #assemble() {
    const { root, scene, host, card } = this;
    const keys = bindKeys(root, bindings(this));
    const focused = root.matches(":focus-within");
    // Taking the row's card out, even for a moment, would end a drag on it.
    for (const child of [...root.children]) if (child !== card?.element) child.remove();
    if (card && !card.element.parentNode) root.append(card.element);
    const top = host.banner ?? headline(scene, (step) => this.transport.seekStep(step));
    root.prepend(top, this.#controls());
    root.append(html("div", { class: "views" }, ...this.panes.map(({ element }) => element)));
    if (this.panel) root.append(this.panel.element);
    root.append(footer(scene, host, keys.toggle), keys.dialog);
    if (focused && !root.matches(":focus-within")) root.focus({ preventScroll: true });
    root.style.setProperty("--levels", String(scene.tree.levels.length));
    root.dataset.nodes = String(scene.tree.nodes.length);
    root.onclick = ({ detail, target }) => {
      if (!(target instanceof Element)) return;
      if (!this.numbers.element.contains(target)) this.numbers.element.open = false;
      // A clicked button would keep the focus, and Space would press it again rather than play.
      const byMouse = detail > 0;
      if (byMouse && target.closest("button") && !keys.dialog.open) {
        root.focus({ preventScroll: true });
      }
    };
  }

  /** @param {boolean} glide */
  #moved(glide) {
    this.panel?.leaveStep();
    this.predictor.leaveStep();
    this.#picked = null;
    this.#show(glide);
    if (this.predictor.asking) this.transport.pause();
    const { step, position, last } = this.transport;
    this.host.onStep?.(position === last ? null : step);
  }

  /** @param {boolean} glide */
  #show(glide) {
    const { scene, panel, predictor, transport } = this;
    const snapshots = scene.panes.map((pane) => new Snapshot(scene, pane, transport.position));
    predictor.ask(snapshots);
    const picked = this.#picked === null ? null : { node: this.#picked, marks: {}, picked: true };
    snapshots.forEach((snapshot, index) => {
      snapshot.inspect(panel ? panel.inspection(snapshot.focus) : picked);
      const question = predictor.questionOn(snapshot);
      this.panes[index].show(snapshot, glide, question, predictor.feedbackOn(snapshot));
      panel?.show(snapshot, settings.predicting && !snapshot.finished);
    });
    keep(this.root, "data-predicting", predictor.asking);
    keep(this.root, "data-start", transport.position === 0);
    this.camera.refresh();
  }

  /** @param {number | null} node */
  #clicked(node) {
    if (node === null) this.#pick(null);
    else if (this.predictor.asking) this.predictor.guess(node);
    else this.open(node);
  }

  /** @param {number | null} node */
  #pick(node) {
    if (this.panel) return this.panel.pick(node);
    this.#picked = node;
    this.#show(true);
  }
}
