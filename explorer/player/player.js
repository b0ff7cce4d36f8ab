import { button, grouped, html, keep, rich } from "./dom.js";
import { legend } from "./legend.js";
import { PaneView } from "./pane.js";
import { Panel } from "./panel.js";
import { Snapshot } from "./snapshot.js";
import { Transport, iconButton } from "./transport.js";
/** @import { Host, Scene, Stop } from "./types.js" */

const ZOOM_STEP = 1.25;

/** Replays a scene inside `root`. */
export class Player {
  /**
   * @param {HTMLElement} root
   * @param {Scene} scene
   * @param {Host} host
   */
  constructor(root, scene, host) {
    this.host = host;
    this.root = root;
    this.scene = scene;
    this.transport = new Transport(scene.steps, (glide) => {
      this.panel?.leaveStep();
      this.#show(glide);
    });
    const onJump = (/** @type {number} */ to) => this.transport.seekStep(to);
    const onStop = (/** @type {Stop} */ stop) => this.#stopAt(stop);
    this.panel =
      scene.details &&
      new Panel(scene.details, { onChange: () => this.#show(true), onJump, onStop });
    this.transport.mark(scene.details?.audit?.stops.map(({ step }) => step) ?? []);
    const handlers = {
      onPick: (/** @type {number | null} */ node) => {
        if (node === null) this.panel?.pick(null);
        else this.#open(node);
      },
      onSteer: () => this.#showFollowing(),
    };
    this.panes = scene.panes.map((pane) => new PaneView(scene.tree, pane, handlers));
    this.followButton = button(
      () => this.#toggleFollowing(),
      { title: "Follow the search (C)" },
      "Follow",
    );

    const views = this.panes.map(({ element }) => element);
    root.replaceChildren(
      this.#headline(),
      html(
        "div",
        { class: "controls" },
        ...this.transport.elements,
        ...this.#auditButtons(),
        ...this.#cameraButtons(),
      ),
      html(
        "div",
        { class: this.panel ? "views with-panel" : "views" },
        ...views,
        ...(this.panel ? [this.panel.element] : []),
      ),
      html("footer", {}, legend(scene), html("span", { class: "notice" }, ...rich(scene.notice))),
    );
    root.dataset.nodes = String(scene.tree.nodes.length);
    // A clicked button would keep the focus, and Space would press it again rather than play.
    root.onclick = ({ detail, target }) => {
      const clicked = detail > 0 && target instanceof Element && target.closest("button");
      if (clicked) root.focus({ preventScroll: true });
    };
    root.onkeydown = (event) => this.#press(event);
    this.transport.seekStep(host.step ?? Infinity);
    this.showNode(host.node);
  }

  /** @param {string | null | undefined} prefix */
  showNode(prefix) {
    const node = this.scene.tree.nodes.findIndex((drawn) => drawn.prefix === prefix);
    if (node >= 0) this.panel?.pick(node);
  }

  /** @param {number} node */
  #open(node) {
    if (!this.panel) return;
    this.transport.pause();
    this.panel.pick(node);
    const prefix = this.scene.details?.audit?.nodes[node].ask ?? null;
    if (prefix !== null) this.host.onAsk?.(prefix, this.transport.step);
  }

  /** Opens a violation, at the step that queued it. @param {Stop} stop */
  #stopAt({ node, prefix, step }) {
    if (node === null) return this.host.onAsk?.(prefix, this.transport.step);
    if (step !== null) this.transport.seekStep(step);
    this.#open(node);
  }

  #nextViolation() {
    const stops = this.scene.details?.audit?.stops ?? [];
    const open = stops.findIndex(({ node }) => node !== null && node === this.panel?.picked);
    const ahead = stops.findIndex(({ step }) => step !== null && step > this.transport.step);
    if (stops.length)
      this.#stopAt(stops[open < 0 ? Math.max(0, ahead) : (open + 1) % stops.length]);
  }

  #auditButtons() {
    const audit = this.scene.details?.audit;
    if (!audit?.stops.length) return [];
    const [{ lostAt }, { culprit }] = [this.scene.panes[0].verdict, audit];
    const next = button(
      () => this.#nextViolation(),
      { title: "Next violation (V)" },
      "Next violation",
    );
    if (lostAt === null || culprit === null) return [next];
    const jump = () => {
      this.transport.seekStep(lostAt);
      this.#open(culprit);
    };
    return [next, button(jump, { title: "The step that lost the optimum" }, "Where it was lost")];
  }

  destroy() {
    this.transport.pause();
    for (const { stage } of this.panes) stage.destroy();
  }

  #headline() {
    const { headline, badge, jump } = this.scene;
    const line = html("p", { class: "headline" }, ...rich(headline), " ");
    if (badge)
      line.prepend(
        html("span", { class: "badge", "data-optimal": String(badge.good) }, badge.text),
        " ",
      );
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

  #cameraButtons() {
    return [
      html("span", { class: "divider" }),
      iconButton("out", "Zoom out", "−", () => this.#zoom(1 / ZOOM_STEP)),
      iconButton("in", "Zoom in", "+", () => this.#zoom(ZOOM_STEP)),
      button(() => this.#fit(), { title: "Fit the whole tree (0)" }, "Fit"),
      this.followButton,
      iconButton("full", "Full screen", "F", () => this.#toggleFullScreen()),
    ];
  }

  /** @param {boolean} glide */
  #show(glide) {
    const { scene, panel } = this;
    for (const view of this.panes) {
      const snapshot = new Snapshot(scene, view.pane, this.transport.position);
      snapshot.inspection = panel?.inspection(snapshot.focus) ?? null;
      view.show(snapshot, glide);
      panel?.show(snapshot);
    }
    this.#showFollowing();
  }

  get #following() {
    return this.panes.every(({ stage }) => stage.camera.following);
  }

  #showFollowing() {
    keep(this.followButton, "aria-pressed", this.#following);
  }

  #toggleFollowing() {
    const was = this.#following;
    for (const { stage } of this.panes) {
      if (was) stage.camera.following = false;
      else stage.camera.resume();
    }
    this.#show(false);
  }

  /** @param {number} factor */
  #zoom(factor) {
    for (const { stage } of this.panes) stage.camera.zoom(factor);
    this.#show(false);
  }

  #fit() {
    for (const { stage } of this.panes) stage.camera.fit();
    this.#showFollowing();
  }

  #toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { transport } = this;
    // These keys already mean something to the control that has the focus.
    const taken =
      event.target instanceof HTMLSelectElement ||
      (event.key === " " && event.target instanceof HTMLButtonElement);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.stopPropagation(); // or Streamlit's own r and c would fire
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => transport.toggle(),
      arrowright: () => transport.seek(transport.position + 1),
      arrowleft: () => transport.seek(transport.position - 1),
      home: () => transport.seek(0),
      end: () => transport.seek(transport.last),
      "+": () => this.#zoom(ZOOM_STEP),
      "=": () => this.#zoom(ZOOM_STEP),
      "-": () => this.#zoom(1 / ZOOM_STEP),
      0: () => this.#fit(),
      c: () => this.#toggleFollowing(),
      f: () => this.#toggleFullScreen(),
      v: () => this.#nextViolation(),
      escape: () => this.panel?.pick(null),
    };
    const action = actions[event.key.toLowerCase()];
    if (taken || !action) return;
    event.preventDefault();
    action();
  }
}
