// A small tree turned on its side, with the root on the left, so that it fits a phone's width.
/** @import { Scene } from "../scene.js" */

/** Between two levels there is room for an edge and its label, and between two leaves a gap. */
const EDGE = 42;
const GAP = 8;

/** It has no arrows, because their routes hold only for the upright tree. @param {Scene} scene @returns {Scene} */
export function turned(scene) {
  const { nodes, levels, width } = scene.tree;
  const widest = Math.max(...nodes.map((node) => node.width));
  const leaves = nodes.filter(({ kind }) => kind === "leaf");
  const height = leaves.length * (leaves[0].height + GAP);
  const placed = nodes.map((node) => ({
    ...node,
    x: node.level * (widest + EDGE) + node.width / 2,
    y: (node.x / width) * height,
  }));
  for (const node of placed) {
    if (!node.edge) continue;
    const parent = placed[node.edge.parent];
    const from = parent.x + parent.width / 2;
    const to = node.x - node.width / 2;
    const path = `M${from} ${parent.y}h5V${node.y}H${to}`;
    node.edge = { ...node.edge, path, x: to - node.edge.width / 2 - 2, y: node.y };
  }
  return {
    ...scene,
    tree: { ...scene.tree, nodes: placed, width: levels.length * (widest + EDGE) - EDGE, height },
    panes: scene.panes.map((pane) => ({ ...pane, arrows: [] })),
    legend: scene.legend.filter(([, { attributes }]) => attributes.class !== "arrow"),
  };
}
