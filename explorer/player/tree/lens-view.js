// A tree of any size, whole in the view. lens.js decides each node's place and form.
import { html, keep, svg } from "../dom.js";
import { pictureParts } from "../picture.js";
import { clamp } from "./camera.js";
import { paintDots } from "./dots.js";
import { Layer } from "./layer.js";
import { captions, edgePath, hasLabel, labelPlace, meetings } from "./lens-lines.js";
import { CARD, CHIP, ICON, Lens, MARK, chipSize } from "./lens.js";
import { arrowShape, captionShape, cardShape, dress, dressEdge, labelShape } from "./shapes.js";
/** @import { Pane, Picture, Scene } from "../scene.js" */
/** @import { LevelPlace, Size } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Arrangement, Place } from "./lens.js" */
/** @import { Snapshot } from "../snapshot.js" */

/** With more nodes than this in view, the marks go on a canvas, and nothing glides. */
const CROWD = 320;
const GLIDE_MS = 280;
const REACH_PX = 16;
const FORMS = 4;
const STRONG_EDGES =
  ':not([data-role="plain"], [data-role="unreached"]), [data-mark="n" i], [data-mark="o" i], [data-mark="c"]';

/** @param {Place} place @param {Size} natural */
function transformOf({ x, y, scale }, { width, height }) {
  return `translate(${x - (width * scale) / 2} ${y - (height * scale) / 2}) scale(${scale})`;
}

/** @template {Record<string, any>} T @param {T | undefined} from @param {T} to @param {number} share @param {string[]} keys @returns {T} */
function between(from, to, share, keys) {
  if (!from) return to;
  const moved = keys.map((key) => [key, from[key] + (to[key] - from[key]) * share]);
  return { ...to, ...Object.fromEntries(moved) };
}

export class LensView {
  /** The view's size. */
  room = { width: 0, height: 0 };
  /** @type {Arrangement} What is on screen now, even in the middle of a glide. */
  #shown = { places: [], lanes: [], levels: [], scale: 1 };
  #glide = 0;

  /** @param {Scene} scene @param {Pane} pane @param {boolean} sideways */
  constructor(scene, pane, sideways) {
    const { tree } = scene;
    this.scene = scene;
    this.pane = pane;
    this.sideways = sideways;
    this.lens = new Lens(tree, sideways);
    this.edges = new Layer((node) =>
      svg("path", { class: "edge", "data-to": tree.nodes[node].prefix }),
    );
    this.labels = new Layer((node) => {
      const { prefix, edge } = tree.nodes[node];
      const shape = labelShape(edge?.label ?? "", 0, 0, edge?.width ?? 0);
      shape.append(svg("title", {}, scene.terms.edges));
      shape.dataset.to = prefix;
      return shape;
    });
    this.nodes = new Layer((key) => this.#shape(Math.floor(key / FORMS), key % FORMS));
    this.meetings = svg("g");
    this.tags = svg("g");
    this.peek = svg("g", { class: "peek" });
    const layers = [this.edges.element, this.meetings, this.labels.element, this.nodes.element];
    this.world = svg("g", { "font-size": tree.font }, ...layers, this.tags, this.peek);
    this.canvas = html("canvas", { hidden: "" });
    const about = { class: "tree lens", role: "img", "aria-label": "The search tree" };
    this.element = html("div", {}, this.canvas, svg("svg", about, this.world));
  }

  /** @param {number} index @param {number} form */
  #shape(index, form) {
    if (form === CARD) return cardShape(this.scene, this.pane, index);
    const { tree } = this.scene;
    const node = tree.nodes[index];
    const shape = svg("g", { class: form === CHIP ? "node chip" : "node mark" });
    Object.assign(shape.dataset, {
      prefix: node.prefix,
      index,
      tint: this.pane.tints[index] ?? "",
    });
    const { width, height } = form === CHIP ? chipSize(tree, node) : { width: 10, height: 10 };
    shape.append(svg("rect", { class: "box", width, height, rx: form === CHIP ? 5 : 3 }));
    if (form === CHIP && tree.picture && node.kind !== "group" && node.level) {
      const transform = `translate(3.5 3.5) scale(${(width - 7) / tree.picture.width})`;
      const parts = pictureParts(tree.picture, node.marks);
      shape.append(svg("g", { class: "picture", transform }, ...parts));
    } else if (form === ICON && tree.picture && node.marks.length) {
      shape.classList.add("icon-mark");
      shape.append(this.#lastMark(tree.picture, node.marks));
    } else if (form === CHIP) {
      const name = node.name.replace(/,$/, "…"); // a card would go on in its second line
      shape.append(svg("text", { class: "name words", x: width / 2, y: height / 2 }, name));
    }
    return shape;
  }

  /** What the last decision adds to the picture, filling a mark. @param {Picture} picture @param {number[]} marks */
  #lastMark(picture, marks) {
    const [path] = pictureParts({ ...picture, ground: [] }, marks.slice(-1));
    const { x, y, width, height } = this.tags.appendChild(path).getBBox();
    const viewBox = `${x} ${y} ${width} ${height}`;
    return svg("svg", { class: "picture", viewBox, x: 1.4, y: 1.4, width: 7.2, height: 7.2 }, path);
  }

  get scale() {
    return this.lens.scaleFor(this.room);
  }

  /** Zooming adds room, until every node has its numbers. @param {number} zoom @returns {Size} */
  extent(zoom) {
    const { width, height } = this.room;
    const full = this.lens.fullSize(this.scale);
    return {
      width: Math.max(width, Math.min(width * zoom, full.width)),
      height: Math.max(height, Math.min(height * zoom, full.height)),
    };
  }

  stop() {
    cancelAnimationFrame(this.#glide);
  }

  /** @param {Snapshot} snapshot @param {Camera} camera @param {boolean} glide @returns {LevelPlace[]} */
  draw(snapshot, camera, glide) {
    this.stop();
    this.peek.replaceChildren();
    const wanted = snapshot.spokenOf();
    const shows = (/** @type {number} */ node) => snapshot.state(node);
    const from = this.#shown;
    const size = this.extent(camera.zoom);
    const to = this.lens.arrange(shows, wanted, size, this.scale);
    if (camera.following) camera.keepInView(to.places[snapshot.inspection?.node ?? snapshot.focus]);
    const view = { ...camera.corner, ...this.room };
    keep(this.world, "transform", `translate(${-view.x} ${-view.y})`);

    const { nodes } = this.scene.tree;
    /** @type {number[]} */
    const near = [];
    to.places.forEach((place, node) => {
      const other = to.places[nodes[node].edge?.parent ?? node];
      const outside = (/** @type {"x" | "y"} */ axis, /** @type {"width" | "height"} */ side) =>
        Math.min(place[axis], other[axis]) > view[axis] + view[side] + place[side] ||
        Math.max(place[axis], other[axis]) < view[axis] - place[side];
      if (!outside("x", "width") && !outside("y", "height")) near.push(node);
    });
    const crowded = near.length > CROWD;
    const stands = (/** @type {number} */ node) =>
      to.places[node].form !== MARK || wanted.has(node) || snapshot.isPointedAt(node);
    const drawn = crowded ? near.filter(stands) : near;
    this.canvas.hidden = !crowded;
    if (crowded) paintDots(this.canvas, snapshot, near, this.lens, to, view);
    this.#dress(snapshot, drawn, to, view);

    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const began = glide && !crowded && !still && from.levels.length ? performance.now() : -Infinity;
    const advance = () => {
      const share = 1 - (1 - Math.min(1, (performance.now() - began) / GLIDE_MS)) ** 3;
      this.#shown = share < 1 ? this.#between(from, to, share) : to;
      this.#place(wanted);
      this.meetings.replaceChildren(...meetings(this.lens, this.#shown, snapshot).map(arrowShape));
      if (share < 1) this.#glide = requestAnimationFrame(advance);
    };
    advance();
    const corner = this.sideways ? view.x : view.y;
    return to.levels.map(({ start, exit, lead, size }) => ({
      centre: start + (lead + size) / 2 - corner,
      size: size - exit,
    }));
  }

  /** A new node grows out of its parent. @param {Arrangement} from @param {Arrangement} to @param {number} share */
  #between(from, to, share) {
    const { nodes } = this.scene.tree;
    const before = (/** @type {number} */ node) =>
      from.places[node] ?? from.places[nodes[node].edge?.parent ?? node];
    const sides = ["start", "lead", "size"];
    return {
      scale: to.scale,
      places: to.places.map((place, node) => between(before(node), place, share, ["x", "y"])),
      lanes: to.lanes.map((lanes, node) =>
        lanes.map((lane, at) =>
          between(from.lanes[node]?.[at] ?? before(node), lane, share, ["x", "y"]),
        ),
      ),
      levels: to.levels.map((level, index) => between(from.levels[index], level, share, sides)),
    };
  }

  /** @param {Snapshot} snapshot @param {number[]} drawn @param {Arrangement} to @param {{x: number, width: number}} view */
  #dress(snapshot, drawn, to, view) {
    const { places } = to;
    // Half a number reads as a wrong one, so what the view cuts through is faded.
    const isCut = (/** @type {Place} */ { x, width }, before = 0) =>
      x - width / 2 - before < view.x - 1 || x + width / 2 > view.x + view.width + 1;
    for (const [key, shape] of this.nodes.show(drawn.map((n) => n * FORMS + places[n].form))) {
      const node = Math.floor(key / FORMS);
      dress(shape, node, snapshot);
      keep(shape, "data-cut", isCut(places[node]));
    }
    const below = drawn.filter((node) => node > 0);
    const labelled = below.filter(
      (node) => hasLabel(snapshot, to, node) && !isCut(places[node], this.sideways ? 40 : 0),
    );
    for (const shapes of [this.edges.show(below), this.labels.show(labelled)]) {
      for (const [node, shape] of shapes) dressEdge(shape, node, snapshot);
    }
    // Siblings' edges start as one line, on which the coloured one must be uppermost.
    this.edges.element.append(...this.edges.element.querySelectorAll(STRONG_EDGES));
  }

  /** Moves the shapes to where `#shown` has them. @param {Map<number, string>} wanted */
  #place(wanted) {
    this.#placeNodes();
    this.#placeEdges();
    this.#placeLabels(wanted);
    this.#placeCaptions(wanted);
  }

  #placeNodes() {
    const { tree } = this.scene;
    const { places } = this.#shown;
    for (const [key, shape] of this.nodes.shapes) {
      const node = tree.nodes[Math.floor(key / FORMS)];
      const place = places[Math.floor(key / FORMS)];
      const transform =
        place.form < CHIP
          ? transformOf({ ...place, scale: place.width / 10 }, { width: 10, height: 10 })
          : transformOf(place, place.form === CARD ? node : chipSize(tree, node));
      keep(shape, "transform", transform);
    }
  }

  #placeEdges() {
    for (const [node, shape] of this.edges.shapes) {
      keep(shape, "d", edgePath(this.lens, this.#shown, node, this.labels.shapes.has(node)));
    }
  }

  /** @param {Map<number, string>} wanted */
  #placeLabels(wanted) {
    for (const [node, shape] of this.labels.shapes) {
      const at = labelPlace(this.lens, this.#shown, node, wanted.get(node) ?? "");
      keep(shape, "transform", `translate(${at}) scale(${this.#shown.scale})`);
    }
  }

  /** @param {Map<number, string>} wanted */
  #placeCaptions(wanted) {
    const { tree } = this.scene;
    const { places, scale } = this.#shown;
    this.tags.replaceChildren(
      ...captions(wanted, this.#shown).map(([node, tag]) => {
        const place = places[node];
        const size = { width: place.width / scale, height: place.height / scale };
        const caption = captionShape(tag, transformOf({ ...place, scale }, size), size.width);
        caption.dataset.of = tree.nodes[node].prefix;
        return caption;
      }),
    );
  }

  /** The node at a point of the picture, or near it. @param {number} x @param {number} y */
  nodeAt(x, y) {
    /** @type {number | null} */
    let nearest = null;
    let least = REACH_PX;
    this.#shown.places.forEach((place, node) => {
      const dx = Math.abs(x - place.x);
      const dy = Math.abs(y - place.y);
      const away = Math.max(dx - place.width / 2, dy - place.height / 2);
      if (away < least) {
        nearest = node;
        least = away;
      }
    });
    return /** @type {number | null} */ (nearest);
  }

  /** Shows a small node's numbers beside it. @param {number | null} node @param {Snapshot} snapshot @param {Camera} camera */
  hover(node, snapshot, camera) {
    const { places, scale } = this.#shown;
    if (node === null || places[node].form === CARD) return this.peek.replaceChildren();
    const place = places[node];
    const natural = this.scene.tree.nodes[node];
    const { corner } = camera;
    const across = (natural.width * scale) / 2 + 4;
    const down = (natural.height * scale) / 2 + 4;
    const way = place.y - corner.y > camera.height / 2 ? -1 : 1;
    const x = clamp(place.x, corner.x + across, corner.x + camera.width - across);
    const y = place.y + way * (place.height / 2 + down + 4);
    const card = cardShape(this.scene, this.pane, node);
    dress(card, node, snapshot);
    card.setAttribute("transform", transformOf({ ...place, x, y, scale }, natural));
    delete card.dataset.prefix;
    const radius = Math.min(place.width, place.height) / 2 + 5;
    this.peek.replaceChildren(svg("circle", { cx: place.x, cy: place.y, r: radius }), card);
  }
}
