import { Camera } from "./camera.js";
import { html } from "../dom.js";
import { paintDots } from "./dots.js";
import { Overview } from "./overview.js";
import { settings } from "../settings.js";
import { TreeView, boundsOf } from "./tree.js";
/** @import { Pane, Tree } from "../scene.js" */
/** @import { Snapshot } from "../snapshot.js" */

/** Text smaller than this is noise, and the tree is drawn as dots. */
const DETAIL_FROM_PX = 5.5;
const DRAG_FROM_PX = 4;
const LEVEL_NAME_PX = 16;

/** One pane's picture: the level names, the tree under its camera, and the overview. */
export class Stage {
  /** @type {Snapshot | null} */
  #snapshot = null;

  /**
   * @param {Tree} tree
   * @param {Pane} pane
   * @param {{onPick: (node: number | null) => void, onSteer: () => void}} handlers
   */
  constructor(tree, pane, handlers) {
    this.tree = tree;
    this.handlers = handlers;
    this.camera = new Camera(tree, () => this.#draw());
    this.view = new TreeView(tree, pane);
    this.far = html("canvas", { class: "far" });
    this.viewport = html("div", { class: "viewport" }, this.far, this.view.element);
    this.overview = new Overview(tree, (x, y) => {
      this.camera.centre(x, y);
      handlers.onSteer();
    });
    this.names = tree.levels.map(([name]) =>
      html(
        "span",
        { title: name },
        ...name.split(/(?<=[_.-])/).flatMap((part) => [part, html("wbr")]),
      ),
    );
    const levels = html("div", { class: "levels" }, ...this.names);
    const longest = Math.max(...tree.levels.map(([name]) => name.length));
    if (longest > 14 || longest < 4) levels.classList.add(longest > 14 ? "wide" : "narrow");
    this.element = html("div", { class: "stage" }, levels, this.viewport, this.overview.element);
    this.#listen();
    this.observer = new ResizeObserver(() => this.resize());
    this.observer.observe(this.element);
  }

  /** @param {Snapshot} snapshot @param {boolean} glide */
  show(snapshot, glide) {
    this.#snapshot = snapshot;
    if (!this.camera.width) this.resize();
    else if (this.camera.following) this.follow(glide);
    else this.#draw();
  }

  /** @param {boolean} glide */
  follow(glide) {
    const snapshot = this.#snapshot;
    if (!snapshot) return;
    const { nodes } = this.tree;
    const focus = snapshot.inspection?.node ?? snapshot.focus;
    const path = [...snapshot.pathTo(focus)].slice(0, 3);
    const childrenOf = (/** @type {number} */ parent) =>
      nodes.filter(({ edge }) => edge && edge.parent === parent);
    const family = [nodes[focus], ...childrenOf(focus)];
    const siblings = [...family, ...childrenOf(path[1])];
    const ancestors = [...siblings, ...path.map((node) => nodes[node])];
    const better = snapshot.inspection ? [] : [...snapshot.betterPath].slice(0, 4);
    const everything = [...ancestors, ...better.map((node) => nodes[node])];
    const wanted = [everything, ancestors, siblings, family, [nodes[focus]]].map(boundsOf);
    const { left, right } = boundsOf(siblings);
    const centre = (left + right) / 2;
    this.camera.follow(wanted, centre, nodes[focus].level + (snapshot.inspection ? 2 : 1), glide);
  }

  destroy() {
    this.observer.disconnect();
    this.camera.stop();
  }

  resize() {
    const { camera, viewport } = this;
    const overview = this.overview.element;
    if (!viewport.clientWidth) return;
    camera.height = viewport.clientHeight;
    overview.hidden = camera.fitsReadably(viewport.clientWidth + overview.offsetWidth);
    camera.width = viewport.clientWidth;
    if (camera.following) this.follow(false);
    else this.#draw();
    this.overview.repaint();
  }

  #draw() {
    const { camera, tree } = this;
    const snapshot = this.#snapshot;
    if (!snapshot) return;
    const detailed = camera.scale * tree.font >= DETAIL_FROM_PX;
    const { bounds } = camera;
    this.far.hidden = detailed;
    if (!detailed) paintDots(this.far, snapshot, bounds, 1.6);
    this.overview.show(snapshot, bounds);
    this.view.draw(snapshot, camera, detailed);

    const every = Math.ceil(LEVEL_NAME_PX / (tree.pitch * camera.scale));
    this.names.forEach((name, level) => {
      const y = (tree.levels[level][1] - bounds.top) * camera.scale;
      name.hidden =
        level % every !== 0 || y < LEVEL_NAME_PX / 2 || y > camera.height - LEVEL_NAME_PX / 2;
      if (!name.hidden) name.style.top = `${y}px`;
    });
  }

  #listen() {
    const { camera, viewport, handlers } = this;
    /** @type {{x: number, y: number, cameraX: number, cameraY: number, moved: boolean} | null} */
    let drag = null;
    viewport.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      drag = {
        x: event.clientX,
        y: event.clientY,
        cameraX: camera.x,
        cameraY: camera.y,
        moved: false,
      };
    });
    viewport.addEventListener("pointermove", (event) => {
      if (!drag || !event.buttons) return;
      const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
      if (!drag.moved && Math.hypot(dx, dy) < DRAG_FROM_PX) return;
      drag.moved = true;
      viewport.setPointerCapture(event.pointerId);
      camera.centre(drag.cameraX - dx / camera.scale, drag.cameraY - dy / camera.scale);
      handlers.onSteer();
    });
    viewport.addEventListener("click", (event) => {
      const shape = event.target instanceof Element ? event.target.closest(".node") : null;
      if (!drag?.moved) handlers.onPick(shape && Number(shape.getAttribute("data-index")));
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
        camera.zoom(
          factor,
          event.clientX - left - camera.width / 2,
          event.clientY - top - camera.height / 2,
        );
        handlers.onSteer();
      },
      { passive: false },
    );
  }
}
