import { bindings } from "./bindings.js";
import { Finder } from "./conditions/finder.js";
import { button, html, keep } from "./dom.js";
import { footer, headline } from "./headline.js";
import { bindKeys } from "./keys.js";
import { unspell } from "./large/prefixes.js";
import { Region } from "./large/region.js";
import { searchesOf } from "./large/search.js";
import { NumbersMenu } from "./numbers-menu.js";
import { Predictor } from "./predict.js";
import { RowCard } from "./row.js";
import { settings } from "./settings.js";
import { Snapshot } from "./snapshot.js";
import { Panel } from "./tabs/panel.js";
import { setPicture } from "./text.js";
import { Transport } from "./transport.js";
import { CameraControls, Presenter } from "./view-controls.js";
import { Views } from "./views.js";
import { Violations } from "./violations.js";
/** @import { Prefix } from "./large/prefixes.js" */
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
  /** @type {Region | null} What shows in place of the scene's own tree. */
  #region = null;
  /** @type {Snapshot[]} */
  #snapshots = [];

  /** @param {HTMLElement} root @param {Scene} scene @param {Host} host */
  constructor(root, scene, host) {
    this.root = root;
    this.scene = scene;
    this.host = host;
    setPicture(scene.tree.picture);
    this.card = host.card ?? (scene.row && new RowCard(scene.row, undefined));
    this.searches = searchesOf(scene);
    this.transport = new Transport(scene, (glide) => this.#moved(glide), host.range);
    this.finder = scene.record && new Finder(root, this.searches, this.transport, host);
    this.violations = new Violations(this);
    this.predictor = new Predictor(root, this.transport, () => this.#show(true));
    this.panel = scene.details && this.#panel();
    this.views = new Views(scene, this.searches, {
      onPick: (/** @type {number | null} */ node) => this.#clicked(node),
      onSteer: () => this.camera.refresh(),
      onOpen: (prefix, firstVisit) => {
        if (this.transport.step < firstVisit) this.transport.seekStep(firstVisit);
        this.openRegion(prefix);
      },
      onSwitch: () => this.switchView(),
      onTrellis: () => this.switchTrellis(),
      fixing: host.fixing,
    });
    this.views.onTrellis = host.layout === "trellis" && scene.trellis !== null;
    const isAboutNodes =
      this.views.onTrellis || host.banner || host.tab || host.node || scene.details?.code?.opens;
    this.views.onMap = Boolean(this.views.overview?.first && !isAboutNodes);
    this.camera = new CameraControls(root, this.views, () => this.#show(false));
    this.presenter = new Presenter(root, this.views.stages);
    this.numbers = new NumbersMenu(root, scene, host, () => this.transport.step);
    this.#assemble();
    this.toStart();
  }

  /** Goes to where it opens. */
  toStart() {
    const { host, scene } = this;
    this.transport.seekStep(host.step ?? Infinity);
    const tab = host.tab ?? (scene.details?.code?.opens ? "Code" : null);
    if (tab) this.panel?.chooseNamed(tab);
    const isDirected = typeof host.step === "number" || host.tab;
    this.#pickNamed(host.node ?? (isDirected ? null : scene.opening));
  }

  toEnd() {
    if (this.host.step === null)
      this.toStart(); // the node that it opens on is open again
    else this.toStep(Infinity);
  }

  /** @param {number} step */
  toStep(step) {
    this.transport.seekStep(step);
  }

  /** A clicker's press. @param {number} way */
  page(way) {
    const { host, transport } = this;
    if (host.onPage) host.onPage(way);
    else if (way > 0 ? transport.atEnd : transport.atStart) host.onEdge?.(way);
    else transport.advance(way);
  }

  destroy() {
    this.transport.pause();
    this.views.destroy();
  }

  /** The node that is open, if one was picked. @returns {number | null} */
  get picked() {
    return this.panel?.picked ?? this.#picked;
  }

  get pickedPrefix() {
    const { picked } = this;
    return picked === null ? null : unspell(this.#snapshots[0].scene.tree.nodes[picked].prefix);
  }

  /** @param {string | null | undefined} prefix */
  showNode(prefix) {
    if (prefix) this.views.onMap = false;
    this.#pickNamed(prefix);
  }

  switchView() {
    this.views.onMap = !this.views.onMap;
    this.#show(false);
  }

  switchTrellis() {
    const { views } = this;
    views.onTrellis = views.onMap || !views.onTrellis;
    views.onMap = false;
    this.host.onLayout?.(views.onTrellis ? this.layout : null);
    this.#moved(false);
  }

  get layout() {
    return this.views.onTrellis ? "trellis" : "tree";
  }

  /** @param {string | null | undefined} prefix */
  #pickNamed(prefix) {
    const node = this.scene.tree.nodes.findIndex((drawn) => drawn.prefix === prefix);
    if (node >= 0) this.panel?.pick(node);
  }

  /** @param {number} node */
  open(node) {
    this.transport.pause();
    this.views.onMap = false;
    this.#pick(node);
    const prefix = this.scene.details?.audit?.nodes[node]?.ask ?? null;
    // Asking means searching again, which in a large search waits for the viewer's word.
    if (prefix !== null && !this.scene.partial) this.host.onAsk?.(prefix, this.transport.step);
  }

  /** Opens any node that a search creates, in the tree round it. @param {Prefix} prefix */
  openRegion(prefix) {
    if (this.views.onTrellis) this.switchTrellis();
    this.#region ??= new Region(this.scene, this.searches, this.transport.step);
    this.open(this.#region.nodes.indexOf(prefix));
  }

  /** Opens the nodes that show, level by level. @param {number} way */
  browse(way) {
    const [snapshot] = this.#snapshots;
    const { nodes } = snapshot.scene.tree;
    const shown = [...nodes.keys()]
      .filter((node) => snapshot.state(node))
      .sort((a, b) => nodes[a].level - nodes[b].level || nodes[a].x - nodes[b].x);
    const at = shown.indexOf(this.picked ?? -1);
    this.open(at < 0 ? snapshot.focus : shown[(at + way + shown.length) % shown.length]);
  }

  /** Closes the menu, or else the node, or else presenter mode, or else the region. */
  close() {
    if (this.numbers.element.open) this.numbers.toggle();
    else if (this.finder?.menu.open) this.finder.toggle();
    else if (this.picked !== null) this.#pick(null);
    else if (settings.presenting) this.presenter.toggle();
    else if (this.views.overview?.first && !this.views.onMap) this.switchView();
  }

  export() {
    this.transport.pause();
    const size = this.views.lensSize;
    // The host's dialog cannot show above a full screen.
    if (settings.presenting) this.presenter.toggle();
    const [{ scene, inspection }] = this.#snapshots;
    const open = inspection && this.panel && scene.tree.nodes[inspection.node];
    this.host.onExport?.({
      step: this.transport.step,
      hidden: this.numbers.hidden,
      where: this.finder?.text ?? "",
      layout: this.layout,
      size,
      node: open && open.kind !== "group" ? unspell(open.prefix) : null,
      heuristic: inspection?.heuristic ?? null,
    });
  }

  /** @returns {Panel} */
  #panel() {
    const { scene, transport } = this;
    const { onWhy, onAsk, fixing, onCounterexample, test } = this.host;
    const prefixOf = (/** @type {number} */ node) =>
      this.#snapshots[0].scene.tree.nodes[node].prefix;
    return new Panel(scene, {
      redraw: () => {
        this.#show(true);
        this.host.onPanel?.();
      },
      showTree: () => (this.views.onMap = false),
      jump: (step) => transport.seekStep(step),
      openViolation: (stop) => this.violations.open(stop),
      canOpen: (stop) => this.violations.stops.includes(stop),
      askWhy: onWhy && ((node) => onWhy(prefixOf(node), transport.step)),
      askForNode: onAsk && ((node) => onAsk(prefixOf(node), transport.step)),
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
      this.finder?.element ?? "",
      this.views.button,
      this.views.trellisButton ?? "",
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
    root.append(this.views.element);
    if (this.panel) root.append(this.panel.element);
    root.append(footer(scene, host, keys.toggle), keys.dialog);
    if (focused && !root.matches(":focus-within")) root.focus({ preventScroll: true });
    root.style.setProperty("--levels", String(scene.tree.levels.length));
    root.dataset.nodes = String(scene.tree.nodes.length);
    root.onclick = ({ detail, target }) => {
      if (!(target instanceof Element)) return;
      for (const menu of root.querySelectorAll("details.menu")) {
        if (!menu.contains(target)) menu.removeAttribute("open");
      }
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
    const { step, atEnd } = this.transport;
    const isLaidOut = !this.scene.partial && this.scene.steps[this.transport.position] === step;
    this.#region = isLaidOut ? null : new Region(this.scene, this.searches, step);
    this.#show(glide);
    if (this.predictor.asking) this.transport.pause();
    this.host.onStep?.(atEnd ? null : step);
    this.host.onMove?.(step);
  }

  /** @param {boolean} glide */
  #show(glide) {
    const { panel, predictor, transport, views } = this;
    const region = this.#region;
    const scene = region?.scene(this.#inspection(region.focus), settings.predicting) ?? this.scene;
    const snapshots = scene.panes.map(
      (pane) => new Snapshot(scene, pane, region ? 0 : transport.position),
    );
    this.#snapshots = snapshots;
    predictor.ask(snapshots);
    for (const snapshot of snapshots) snapshot.inspect(this.#inspection(snapshot.focus));
    views.show(snapshots, transport.step, glide, predictor);
    panel?.show(snapshots[0], settings.predicting && !snapshots[0].finished);
    transport.sweeps = views.onMap;
    keep(this.root, "data-predicting", predictor.asking);
    keep(this.root, "data-start", transport.position === 0);
    this.camera.refresh();
  }

  /** @param {number} focus */
  #inspection(focus) {
    if (this.panel) return this.panel.inspection(focus);
    return this.#picked === null ? null : { node: this.#picked, marks: {}, picked: true };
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
