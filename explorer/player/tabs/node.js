// One node: how its h came about, or in the lab whether its h holds, and why.
import { button, html } from "../dom.js";
import { lookaheadParts } from "./lookahead.js";
import { reasonParts } from "./reason.js";
/** @import { TabMaker } from "./index.js" */
/** @import { Snapshot } from "../snapshot.js" */

const HINT = "Click any node in the tree to open it here.";

/** @type {TabMaker} */
export const nodeTab = (scene, actions) => {
  const { tree, details } = scene;
  const { redraw, askWhy } = actions;
  const { audit, lookahead } = details ?? {};
  const inUse = lookahead?.heuristics.findIndex(([, used]) => used) ?? -1;
  let heuristic = Math.max(0, inUse);

  /** @param {number} chosen */
  function choose(chosen) {
    heuristic = chosen;
    redraw();
  }

  /** @param {number} node */
  function marks(node) {
    if (audit) return audit.nodes[node].marks;
    return lookahead?.nodes[node].looks[heuristic]?.inTree ?? {};
  }

  /** @param {Snapshot} snapshot */
  function content({ inspection, focus, frame }) {
    const node = inspection?.node ?? focus;
    /** @type {Element[]} */
    const parts = [];
    if (audit) parts.push(...reasonParts(scene, audit, node, actions));
    if (lookahead) parts.push(...lookaheadParts(lookahead, node, frame.step, heuristic, choose));
    const { edge, kind } = tree.nodes[node];
    if (askWhy && edge && kind !== "group") {
      const ask = button(() => askWhy(node), { class: "link" }, "Why is it this likely?");
      parts.splice(2, 0, html("p", {}, ask)); // below the title and the first line
    }
    if (!inspection?.picked) parts.push(html("p", { class: "quiet minor" }, HINT));
    return parts;
  }

  return { name: "Node", spoilerFree: true, content, marks, heuristic: () => heuristic };
};
