// A tree that is small enough to show every node with its numbers, as in the paper's figures.
import { keep, svg } from "../dom.js";
import { settings } from "../settings.js";
import { Layer } from "./layer.js";
import {
  arrowShape,
  captionShape,
  cardShape,
  dress,
  dressEdge,
  labelShape,
  tagShape,
} from "./shapes.js";
/** @import { Pane, Scene, Tree } from "../scene.js" */
/** @import { LevelPlace, Size } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Snapshot } from "../snapshot.js" */

const MARGIN = 9;
const LARGEST = { desk: 1.7, hall: 2.6, zoomed: 4 };
/** The least size of its text, in pixels. A tree that is drawn whole may have smaller text. */
const READABLE = { whole: 10.5, desk: 15, hall: 18 };

/** The scale at which a tree fills a view. @param {Tree} tree @param {Size} room */
function fitting({ width, height }, room) {
  const fit = Math.min((room.width - 2 * MARGIN) / width, (room.height - 2 * MARGIN) / height);
  return Math.min(fit, settings.presenting ? LARGEST.hall : LARGEST.desk);
}

/** Whether the text of all nodes can be read in a view of this size. @param {Scene} scene @param {Size} room */
export function suits({ tree, whole, scale }, room) {
  // A graph's costs are short, and a textbook shows them all.
  const showsAll = whole || scale === "costs";
  const least = showsAll ? READABLE.whole : READABLE[settings.presenting ? "hall" : "desk"];
  return fitting(tree, room) * tree.font >= least;
}

export class TreeView {
  leastScale = 0;
  /** The view's size. */
  room = { width: 0, height: 0 };

  /** @param {Scene} scene @param {Pane} pane */
  constructor(scene, pane) {
    const { tree } = scene;
    const edgeTo = (/** @type {number} */ node) => tree.nodes[node].edge ?? missingEdge();
    this.scene = scene;
    this.sideways = tree.sideways;
    this.edges = new Layer((node) =>
      svg("path", { class: "edge", d: edgeTo(node).path, "data-to": tree.nodes[node].prefix }),
    );
    this.arrows = new Layer((index) => arrowShape(pane.arrows[index]));
    this.labels = new Layer((node) => {
      const { label, x, y, width } = edgeTo(node);
      const shape = labelShape(label, x, y, width);
      shape.dataset.to = tree.nodes[node].prefix;
      return shape;
    });
    this.nodes = new Layer((node) => {
      const card = cardShape(scene, pane, node);
      card.setAttribute("transform", this.#cornerOf(node));
      return card;
    });
    this.tags = svg("g");
    const layers = [this.edges, this.arrows, this.labels, this.nodes].map(({ element }) => element);
    this.world = svg("g", { "font-size": tree.font }, ...layers, this.tags);
    const about = { class: "tree", role: "img", "aria-label": "The search tree" };
    this.element = svg("svg", about, this.world);
  }

  /** @param {number} node */
  #cornerOf(node) {
    const { x, y, width, height } = this.scene.tree.nodes[node];
    return `translate(${x - width / 2} ${y - height / 2})`;
  }

  /** @param {number} zoom */
  #scale(zoom) {
    const fit = Math.max(fitting(this.scene.tree, this.room), this.leastScale);
    return Math.min(fit * zoom, LARGEST.zoomed);
  }

  /** @param {number} zoom @returns {Size} */
  extent(zoom) {
    const { width, height } = this.scene.tree;
    const scale = this.#scale(zoom);
    return { width: width * scale + 2 * MARGIN, height: height * scale + 2 * MARGIN };
  }

  /** The nodes whose cards, edges and edges' labels show; and the arrows. @param {Snapshot} snapshot */
  shown(snapshot) {
    const cards = [...this.scene.tree.nodes.keys()].filter((node) => snapshot.state(node));
    const edges = cards.slice(1);
    return { cards, edges, labels: edges, arrows: snapshot.arrows() };
  }

  /** @param {Snapshot} snapshot @param {Camera} camera @returns {LevelPlace[]} */
  draw(snapshot, camera) {
    const { nodes, levels, pitch } = this.scene.tree;
    const scale = this.#scale(camera.zoom);
    if (camera.following) {
      const { x, y, width, height } = nodes[snapshot.inspection?.node ?? snapshot.focus];
      const size = { width: width * scale, height: height * scale };
      camera.keepInView({ x: x * scale + MARGIN, y: y * scale + MARGIN, ...size });
    }
    const left = MARGIN - camera.corner.x;
    const top = MARGIN - camera.corner.y;
    keep(this.world, "transform", `translate(${left} ${top}) scale(${scale})`);

    const { cards, edges, labels, arrows } = this.shown(snapshot);
    // Half a number reads as a wrong one, so what the view cuts through is faded.
    const isCut = (/** @type {{x: number, width: number}} */ { x, width }) =>
      Math.abs(left + x * scale - camera.width / 2) + (width * scale - camera.width) / 2 > 1;
    for (const [node, shape] of this.nodes.show(cards)) {
      dress(shape, node, snapshot);
      keep(shape, "data-cut", isCut(nodes[node]));
    }
    const labelled = labels.filter((node) => !isCut(nodes[node].edge ?? missingEdge()));
    for (const shapes of [this.edges.show(edges), this.labels.show(labelled)]) {
      for (const [node, shape] of shapes) dressEdge(shape, node, snapshot);
    }
    this.arrows.show(arrows);
    this.tags.replaceChildren();
    for (const [node, text] of snapshot.tags) {
      // In a trellis, the tag of a covered node would seem to be about the one on top.
      if (cards.includes(node)) this.tags.append(tagShape(snapshot.pane, nodes[node], text));
    }
    for (const [node, key] of snapshot.keys) {
      this.tags.append(captionShape(key, this.#cornerOf(node), nodes[node].width));
    }
    const start = this.sideways ? left : top;
    return levels.map(([, at]) => ({ centre: start + at * scale, size: pitch * scale }));
  }
}

/** @returns {never} */
function missingEdge() {
  throw new Error("No edge leads to the root.");
}
