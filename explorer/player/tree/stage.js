import { html, keep } from "../dom.js";
import { settings } from "../settings.js";
import { Camera } from "./camera.js";
import { LensView } from "./lens-view.js";
import { LevelNames } from "./levels.js";
import { TreeView, suits } from "./tree.js";
import { TrellisView } from "./trellis.js";
/** @import { Pane, Scene } from "../scene.js" */
/** @import { Fixing, LensSize } from "../types.js" */
/** @import { Snapshot } from "../snapshot.js" */

const DRAG_FROM_PX = 4;
/** In a narrower stage, a tree grows downwards whatever its size. */
const SIDEWAYS_FROM_PX = 520;

/** One pane's picture: the levels' names, and the tree under its camera. */
export class Stage {
  /** @type {Snapshot | null} */
  #snapshot = null;
  /** The size for which the tree was last fitted. */
  #size = "";
  #onTrellis = false;

  /**
   * @param {Scene} scene
   * @param {Pane} pane
   * @param {{onPick: (node: number | null) => void, onSteer: () => void, fixing?: Fixing}} handlers
   */
  constructor(scene, pane, handlers) {
    this.scene = scene;
    this.pane = pane;
    this.handlers = handlers;
    this.full = new TreeView(scene, pane);
    /** @type {TreeView | LensView} */
    this.view = this.full;
    this.trellis = scene.trellis && new TrellisView(scene, pane, scene.trellis);
    this.camera = new Camera(
      (zoom) => this.view.extent(zoom),
      () => this.#draw(false),
    );
    this.hint = html("p", { class: "hint", hidden: "" }, "Press Play to watch the tree grow.");
    this.viewport = html("div", { class: "viewport" });
    this.levels = new LevelNames(scene.tree, handlers.fixing);
    this.element = html("div", { class: "stage" }, this.levels.element, this.viewport);
    this.#listen();
    this.observer = new ResizeObserver(() => this.#measure() !== this.#size && this.resize());
    this.observer.observe(this.element);
  }

  /** @param {Snapshot} snapshot @param {boolean} glide */
  show(snapshot, glide, onTrellis = false) {
    const isOtherScene = snapshot.scene !== this.scene;
    const isOtherLayout = onTrellis !== this.#onTrellis;
    this.#onTrellis = onTrellis;
    this.#snapshot = snapshot;
    if (isOtherScene) this.#load(snapshot);
    if (this.camera.width && !isOtherScene && !isOtherLayout) this.#draw(glide);
    else this.resize();
  }

  /** A large search has a scene of its own for each step. @param {Snapshot} snapshot */
  #load({ scene, pane }) {
    if (this.view instanceof LensView) this.view.stop();
    this.scene = scene;
    this.pane = pane;
    this.view = this.full = new TreeView(scene, pane);
    const levels = new LevelNames(scene.tree, this.handlers.fixing);
    this.levels.element.replaceWith(levels.element);
    this.levels = levels;
  }

  destroy() {
    this.observer.disconnect();
    if (this.view instanceof LensView) this.view.stop();
  }

  resize() {
    const { camera, element, viewport } = this;
    if (!element.clientWidth) return;
    this.#size = this.#measure();
    if (this.#onTrellis && this.trellis) {
      this.#setForm("sideways");
      this.view = this.trellis;
    } else this.#chooseTreeView();
    if (!this.view.element.isConnected) viewport.replaceChildren(this.view.element, this.hint);
    this.view.room = this.#room();
    Object.assign(camera, this.view.room);
    this.#draw(false);
  }

  /** The size in which a figure comes out as on screen. It is null while all nodes have their numbers. @returns {LensSize | null} */
  get lensSize() {
    const { view, camera } = this;
    if (!(view instanceof LensView)) return null;
    return { ...view.extent(camera.zoom), scale: view.scale, sideways: view.sideways };
  }

  #room() {
    return { width: this.viewport.clientWidth, height: this.viewport.clientHeight };
  }

  #chooseTreeView() {
    const { element, full, scene } = this;
    // Trying a form makes the browser lay the page out, so a hopeless one is not tried.
    const mayFit = suits(scene, { width: element.clientWidth, height: element.clientHeight });
    if (mayFit) this.#setForm("full");
    const sideways = element.clientWidth >= SIDEWAYS_FROM_PX;
    const lensForm = sideways ? "sideways" : "down";
    const form = mayFit && suits(scene, this.#room()) ? "full" : lensForm;
    this.#setForm(form);
    if (form === "full") this.view = full;
    else if (!(this.view instanceof LensView) || this.view.sideways !== sideways)
      this.view = new LensView(this.scene, this.pane, sideways);
  }

  #measure() {
    return `${this.element.clientWidth} ${this.element.clientHeight}`;
  }

  /** @param {string} form */
  #setForm(form) {
    keep(this.element, "data-form", form);
    this.levels.prepare(form);
  }

  /** @param {boolean} glide */
  #draw(glide) {
    const { view, camera } = this;
    if (!this.#snapshot || !camera.width || !view.element.isConnected) return;
    const places = view.draw(this.#snapshot, camera, glide);
    this.levels.show(places, view.sideways ? camera.width : camera.height);
    this.hint.hidden = this.#snapshot.frame.step > 0 || this.scene.whole || camera.zoom > 1;
    keep(this.viewport, "data-zoomed", camera.overflows);
  }

  /** @param {MouseEvent} event */
  #nodeUnder({ target, clientX, clientY }) {
    const shape = target instanceof Element ? target.closest(".node") : null;
    if (shape) return Number(shape.getAttribute("data-index"));
    const { left, top } = this.viewport.getBoundingClientRect();
    const { x, y } = this.camera.corner;
    const { view } = this;
    return view instanceof LensView ? view.nodeAt(clientX - left + x, clientY - top + y) : null;
  }

  /** @param {number | null} node */
  #hover(node) {
    const { view, camera } = this;
    if (view instanceof LensView && this.#snapshot) view.hover(node, this.#snapshot, camera);
  }

  #listen() {
    const { camera, viewport, handlers } = this;
    /** @type {{x: number, y: number, moved: boolean} | null} */
    let drag = null;
    viewport.addEventListener("pointerdown", ({ button, clientX, clientY }) => {
      drag = button ? null : { x: clientX, y: clientY, moved: false };
    });
    viewport.addEventListener("pointermove", (event) => {
      if (!drag || !event.buttons) return this.#hover(this.#nodeUnder(event));
      const dx = drag.x - event.clientX;
      const dy = drag.y - event.clientY;
      if (!drag.moved && Math.hypot(dx, dy) < DRAG_FROM_PX) return;
      drag = { x: event.clientX, y: event.clientY, moved: true };
      viewport.setPointerCapture(event.pointerId);
      camera.pan(dx, dy);
      handlers.onSteer();
    });
    viewport.addEventListener("pointerleave", () => this.#hover(null));
    viewport.addEventListener("click", (event) => {
      if (!drag?.moved) handlers.onPick(this.#nodeUnder(event));
      drag = null;
    });
    viewport.addEventListener(
      "wheel",
      (event) => {
        // The plain wheel scrolls the page, which has more below the player.
        if (!event.ctrlKey && !event.metaKey && !settings.presenting) return;
        event.preventDefault();
        const { left, top } = viewport.getBoundingClientRect();
        const factor = Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 200);
        camera.following = false;
        camera.zoomBy(factor, event.clientX - left, event.clientY - top);
        handlers.onSteer();
      },
      { passive: false },
    );
  }
}
