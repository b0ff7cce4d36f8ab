import { keep, svg } from "../dom.js";
import { arrowShape, labelShape, nodeShape } from "./shapes.js";
/** @import { Pane, Tree, TreeNode } from "../scene.js" */
/** @import { Bounds, State } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Snapshot } from "../snapshot.js" */

/** @param {TreeNode[]} nodes @returns {Bounds} */
export function boundsOf(nodes) {
  return {
    left: Math.min(...nodes.map((node) => node.x - node.width / 2)),
    right: Math.max(...nodes.map((node) => node.x + node.width / 2)),
    top: Math.min(...nodes.map((node) => node.y - node.height / 2)),
    bottom: Math.max(...nodes.map((node) => node.y + node.height / 2)),
  };
}

/** @param {Bounds} a @param {Bounds} b */
function meet(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** @param {Bounds} part @param {Bounds} view @param {number} slack */
function inside(part, view, slack) {
  const overhangs = [
    view.left - part.left,
    part.right - view.right,
    view.top - part.top,
    part.bottom - view.bottom,
  ];
  return Math.max(...overhangs) <= slack;
}

/**
 * A line, cut to near the view. The browser would work out every dot of one many screens long.
 * @param {number[][]} line
 * @param {Bounds} view
 */
function within([[x1, y1], [x2, y2]], { left, right }) {
  const cut = (/** @type {number} */ x, /** @type {number} */ y) => {
    const near = Math.min(Math.max(x, left - 50), right + 50);
    return near === x || x1 === x2 ? [x, y] : [near, y1 + ((near - x1) * (y2 - y1)) / (x2 - x1)];
  };
  return `M${cut(x1, y1)}L${cut(x2, y2)}`;
}

/** A group that holds only the wanted shapes, which keeps a step's cost apart from the tree's size. */
class Layer {
  element = svg("g");
  /** @type {Map<number, SVGElement>} */
  shapes = new Map();

  /** @param {(key: number) => SVGElement} make */
  constructor(make) {
    this.make = make;
  }

  /** @param {Set<number>} wanted */
  show(wanted) {
    for (const [key, shape] of this.shapes) {
      if (wanted.has(key)) continue;
      shape.remove();
      this.shapes.delete(key);
    }
    for (const key of wanted) {
      if (!this.shapes.has(key)) this.shapes.set(key, this.element.appendChild(this.make(key)));
    }
    return this.shapes;
  }
}

/** The tree in full detail, as far as the camera sees it. */
export class TreeView {
  /** @param {Tree} tree @param {Pane} pane */
  constructor(tree, pane) {
    const edgeTo = (/** @type {number} */ node) => tree.nodes[node].edge ?? missingEdge();
    this.tree = tree;
    this.only = new Set(pane.only);
    this.nodeBounds = tree.nodes.map((node) => boundsOf([node]));
    this.edgeBounds = tree.nodes.map(
      (node) => node.edge && boundsOf([node, tree.nodes[node.edge.parent]]),
    );
    this.arrowBounds = pane.arrows.map(({ ends }) => boundsOf(ends.map((end) => tree.nodes[end])));
    this.edges = new Layer((node) => svg("path", { class: "edge", d: edgeTo(node).path }));
    this.arrows = new Layer((index) => arrowShape(pane.arrows[index]));
    this.labels = new Layer((node) => {
      const { label, x, y, width } = edgeTo(node);
      const shape = labelShape(label, x, y, width);
      shape.dataset.to = tree.nodes[node].prefix;
      return shape;
    });
    this.nodes = new Layer((node) => nodeShape(tree, pane, node));
    // A jump that passes behind a node would seem to end there, so a faint line goes over it.
    this.jumps = new Layer(() => svg("path", { class: "jump" }));
    const layers = [this.edges, this.arrows, this.labels, this.nodes, this.jumps];
    this.world = svg("g", { "font-size": tree.font }, ...layers.map((layer) => layer.element));
    this.element = svg(
      "svg",
      { class: "tree", role: "img", "aria-label": "The search tree" },
      this.world,
    );
  }

  /** @param {Snapshot} snapshot @param {Camera} camera @param {boolean} detailed */
  draw(snapshot, camera, detailed) {
    const view = camera.bounds;
    keep(this.world, "transform", `scale(${camera.scale}) translate(${-view.left} ${-view.top})`);

    /** @type {Map<number, State>} */
    const states = new Map();
    /** @type {Set<number>[]} */
    const [nodes, edges, arrows] = [new Set(), new Set(), new Set()];
    for (let node = 0; detailed && node < this.tree.nodes.length; node++) {
      const reach = this.edgeBounds[node];
      const state = meet(reach ?? this.nodeBounds[node], view) && snapshot.state(node);
      if (!state) continue;
      states.set(node, state);
      if (reach) edges.add(node);
      if (meet(this.nodeBounds[node], view)) nodes.add(node);
    }
    const { step } = snapshot.frame;
    // While a heuristic's edges are on show, arrows would only compete with them.
    if (detailed && !snapshot.inspection) {
      snapshot.pane.arrows.forEach((arrow, index) => {
        const due = arrow.step <= step && step < (arrow.until ?? Infinity);
        if (due && meet(this.arrowBounds[index], view)) arrows.add(index);
      });
    }

    for (const [index, shape] of this.arrows.show(arrows)) {
      const { straight } = snapshot.pane.arrows[index];
      if (straight) keep(shape.children[0], "d", within(straight, view));
    }
    const jumps = [...arrows].filter((index) => {
      const { straight, ends } = snapshot.pane.arrows[index];
      return straight && this.tree.nodes[ends[1]].edge?.parent !== ends[0];
    });
    for (const [index, shape] of this.jumps.show(new Set(jumps))) {
      keep(shape, "d", within(snapshot.pane.arrows[index].straight ?? [], view));
    }
    // Half a number reads as a wrong one, so what the view cuts through is faded or left out.
    for (const [node, shape] of this.nodes.show(nodes)) {
      keep(shape, "data-cut", !inside(this.nodeBounds[node], view, 6));
      this.#dress(shape, node, states, snapshot);
    }
    const labelled = [...edges].filter((node) => {
      const { x, y, width } = this.tree.nodes[node].edge ?? missingEdge();
      return inside(
        { left: x - width / 2, right: x + width / 2, top: y - 6, bottom: y + 6 },
        view,
        0,
      );
    });
    for (const shapes of [this.edges.show(edges), this.labels.show(new Set(labelled))]) {
      for (const [node, shape] of shapes) {
        keep(shape, "data-role", edgeRole(snapshot, node, states.get(node)));
        keep(shape, "data-mark", snapshot.inspection?.marks[node] ?? "");
      }
    }
  }

  /** @param {SVGElement} shape @param {number} node @param {Map<number, State>} states @param {Snapshot} snapshot */
  #dress(shape, node, states, snapshot) {
    const state = states.get(node) ?? "unreached";
    keep(shape, "data-state", state);
    keep(shape, "data-better", snapshot.finished && node === snapshot.pane.better);
    keep(shape, "data-inspected", snapshot.inspection?.node === node);
    keep(shape, "data-only", this.only.has(node) && state !== "queued" && state !== "unreached");
  }
}

/** @param {Snapshot} snapshot @param {number} node @param {State | undefined} state */
export function edgeRole(snapshot, node, state) {
  if (!snapshot.inspection && snapshot.path.has(node))
    return snapshot.finished ? "answer" : "current";
  if (!snapshot.inspection && snapshot.betterPath.has(node)) return "better";
  return state === "unreached" || state === "ruled-out" ? "unreached" : "plain";
}

/** @returns {never} */
function missingEdge() {
  throw new Error("No edge leads to the root.");
}
