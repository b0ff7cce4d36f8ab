// A node of a large search that the scene does not lay out, in any tab that opens nodes.
import { button, grouped, html } from "../dom.js";
import { nodeStory } from "../pane.js";
import { rich } from "../text.js";
/** @import { TabActions } from "./index.js" */
/** @import { Snapshot } from "../snapshot.js" */

const NOT_SAVED = "This page has only this node’s numbers. The app can show how its h came about.";

/** @param {Snapshot} snapshot @param {number} node @param {TabActions} actions */
export function briefParts(snapshot, node, { jump, askForNode }) {
  const { scene, pane, frame } = snapshot;
  const { mention, kind } = scene.tree.nodes[node];
  const parts = [
    html("h3", {}, ...rich(`Node ${mention}`)),
    html("p", {}, ...rich(nodeStory(snapshot, node))),
  ];
  const tint = pane.tints[node];
  const standing = tint && new Map(scene.record?.audited?.names).get(tint);
  if (standing)
    parts.push(
      html("p", {}, "By the audit: ", html("b", { "data-standing": tint }, standing), "."),
    );
  const [visit] = pane.states[node].find(([, state]) => state === "expanded") ?? [];
  if (visit !== undefined && visit !== frame.step) {
    const words = `Go to its visit, step ${grouped(visit)}`;
    parts.push(
      html(
        "p",
        {},
        button(() => jump(visit), { class: "link" }, words),
      ),
    );
  }
  if (kind === "leaf") return parts;
  if (!askForNode) return [...parts, html("p", { class: "quiet" }, NOT_SAVED)];
  const ask = button(() => askForNode(node), { class: "link" }, "Show how its h came about");
  return [...parts, html("p", {}, ask, " (this searches again)")];
}
