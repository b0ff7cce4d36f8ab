// One node: how its h came about, or in the lab how its h stands to h*.
import { button, html } from "../dom.js";
import { rich } from "../text.js";
import { lookaheadParts } from "./lookahead.js";
/** @import { TabMaker } from "./index.js" */
/** @import { AuditTab } from "../scene.js" */
/** @import { Snapshot } from "../snapshot.js" */

const HINT = "Click any node in the tree to open it here.";
const CULPRIT = "This is the culprit: its low h kept it in the queue, with a better leaf below.";

/** @type {TabMaker} */
export const nodeTab = ({ tree, details }, { redraw, askWhy }) => {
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
    if (audit) return Object.fromEntries(audit.nodes[node].path.map((end) => [end, "N"]));
    return lookahead?.nodes[node].looks[heuristic]?.inTree ?? {};
  }

  /** @param {Snapshot} snapshot */
  function content({ inspection, focus }) {
    const node = inspection?.node ?? focus;
    /** @type {Element[]} */
    const parts = [];
    if (audit) parts.push(...auditedParts(audit, node));
    if (lookahead) parts.push(...lookaheadParts(lookahead, node, heuristic, choose));
    const { edge, kind } = tree.nodes[node];
    if (askWhy && edge && kind !== "group") {
      const ask = button(() => askWhy(node), { class: "link" }, "Why is it this likely?");
      parts.splice(2, 0, html("p", {}, ask)); // below the title and the first line
    }
    if (!inspection?.picked) parts.push(html("p", { class: "quiet" }, HINT));
    return parts;
  }

  return { name: "Node", spoilerFree: true, content, marks };
};

/** @param {AuditTab} audit @param {number} node */
function auditedParts(audit, node) {
  const { title, text, product, inconsistent } = audit.nodes[node];
  const parts = [html("h3", {}, ...rich(title)), html("p", {}, ...rich(text))];
  if (product) parts.push(html("p", { class: "product" }, product));
  if (node === audit.culprit) parts.push(html("p", {}, CULPRIT));
  for (const line of inconsistent) parts.push(html("p", { class: "quiet" }, ...rich(line)));
  return parts;
}
