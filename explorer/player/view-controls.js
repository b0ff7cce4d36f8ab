// How the tree is looked at: the camera, and presenter mode.
import { button, html, keep } from "./dom.js";
import { settings } from "./settings.js";
import { iconButton } from "./transport.js";
/** @import { Binding } from "./keys.js" */
/** @import { Views } from "./views.js" */
/** @import { Stage } from "./tree/stage.js" */

const ZOOM_STEP = 1.5;
const PAN_PX = 160;

/** The zoom buttons. Until the viewer has zoomed in, only the one for that is shown. */
export class CameraControls {
  /** @param {HTMLElement} root @param {Views} views @param {() => void} redraw */
  constructor(root, views, redraw) {
    this.root = root;
    this.views = views;
    this.cameras = views.stages.map(({ camera }) => camera);
    this.redraw = redraw;
    this.follow = button(
      () => this.#toggle(),
      { class: "follow", title: "Keep the search in view (G)" },
      "Follow",
    );
    this.whenZoomed = html(
      "span",
      { class: "group" },
      this.follow,
      button(() => this.#fit(), { title: "Fit the whole tree (0)" }, "Fit"),
      iconButton("out", "Zoom out", "−", () => this.#zoom(1 / ZOOM_STEP)),
    );
    // Zoom in comes last, so that it stays under the pointer when the others appear.
    const zoomIn = iconButton("in", "Zoom in", "+", () => this.#zoom(ZOOM_STEP));
    this.element = html("span", { class: "group camera" }, this.whenZoomed, zoomIn);
  }

  /** @returns {Binding[]} */
  get bindings() {
    const closer = () => this.#zoom(ZOOM_STEP);
    const further = () => this.#zoom(1 / ZOOM_STEP);
    const moves = {
      "shift+arrowleft": () => this.#pan(-1, 0),
      "shift+arrowright": () => this.#pan(1, 0),
      "shift+arrowup": () => this.#pan(0, -1),
      "shift+arrowdown": () => this.#pan(0, 1),
    };
    return [
      { label: "+ −", about: "zoom", keys: { "+": closer, "=": closer, "-": further } },
      { label: "Shift + arrows", about: "move the view", keys: moves },
      { label: "0", about: "fit the whole tree", keys: { 0: () => this.#fit() } },
      { label: "G", about: "follow the search, or stop", keys: { g: () => this.#toggle() } },
    ];
  }

  get #following() {
    return this.cameras.every((camera) => camera.following);
  }

  refresh() {
    const fitted = this.views.onMap || this.cameras.every((it) => it.zoom === 1 && it.following);
    if (fitted && this.whenZoomed.matches(":focus-within"))
      this.root.focus({ preventScroll: true });
    this.whenZoomed.hidden = fitted;
    keep(this.follow, "aria-pressed", this.#following);
  }

  #toggle() {
    const was = this.#following;
    for (const camera of this.cameras) camera.following = !was;
    this.redraw();
  }

  /** The map is the farthest view, and the tree comes next. @param {number} factor */
  #zoom(factor) {
    const { views, cameras } = this;
    const isFarthestTree = !views.onMap && cameras.every(({ zoom }) => zoom === 1);
    if (views.onMap || (isFarthestTree && factor < 1)) {
      views.onMap = factor < 1;
      return this.redraw();
    }
    for (const camera of this.cameras) camera.zoomBy(factor);
    this.refresh();
  }

  /** @param {number} across @param {number} down */
  #pan(across, down) {
    for (const camera of this.cameras) camera.pan(across * PAN_PX, down * PAN_PX);
    this.refresh();
  }

  #fit() {
    for (const camera of this.cameras) camera.fit();
    this.refresh();
  }
}

/** An iPhone has no full screen, and a frame may be refused it. @param {HTMLElement} root */
export function fillScreen(root) {
  root.requestFullscreen?.().catch(() => {});
}

/** Presenter mode. Where full screen is refused, it fills the window instead. */
export class Presenter {
  /** @param {HTMLElement} root @param {Stage[]} stages */
  constructor(root, stages) {
    this.root = root;
    this.stages = stages;
    this.element = button(() => this.toggle(), { title: "Presenter mode (F)" }, "Present");
    root.onfullscreenchange = () => document.fullscreenElement || this.#set(false);
    this.#mark();
  }

  toggle() {
    this.#set(!settings.presenting);
    if (settings.presenting) fillScreen(this.root);
    else if (document.fullscreenElement) document.exitFullscreen();
    this.root.focus({ preventScroll: true });
  }

  /** @param {boolean} on */
  #set(on) {
    settings.presenting = on;
    this.#mark();
    for (const stage of this.stages) {
      stage.camera.fit();
      stage.resize();
    }
  }

  #mark() {
    keep(this.root, "data-presenting", settings.presenting);
    keep(this.element, "aria-pressed", settings.presenting);
  }
}
