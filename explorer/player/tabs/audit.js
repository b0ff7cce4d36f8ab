// The lab's two tabs: the audit as a whole, and one node of it.
import { glossaryList, verdictBlock } from "./answer.js";
import { button, grouped, html } from "../dom.js";
import { rich } from "../text.js";
/** @import { AuditTab, Scene, Stop } from "../scene.js" */

const VIOLATIONS_LISTED = 50;

/**
 * @param {Scene} scene
 * @param {AuditTab} audit
 * @param {{onJump: (step: number) => void, onStop: (stop: Stop) => void}} handlers
 */
export function auditTab({ panes: [pane], details }, audit, { onJump, onStop }) {
  const rows = audit.stops.slice(0, VIOLATIONS_LISTED).map((stop) => {
    const note = stop.node !== null && stop.node === audit.culprit ? " culprit" : "";
    const name = button(() => onStop(stop), { class: "link" }, ...rich(stop.name), note);
    const cells = [name, ...stop.values, stop.step === null ? "–" : grouped(stop.step)];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  });
  const head = ["Node", "h", "h*", "Step"].map((text) => html("th", {}, text));
  const shown = rows.length < audit.violations ? `${rows.length} of ` : "";
  const violations = [
    html("h3", {}, "Violations", html("small", {}, shown + grouped(audit.violations))),
    html("table", { class: "violations" }, html("tr", {}, ...head), ...rows),
  ];
  return [
    verdictBlock(pane.verdict, onJump),
    html("p", {}, audit.consistency),
    ...(rows.length ? violations : []),
    glossaryList(details?.glossary ?? []),
  ];
}

/** @param {AuditTab} audit @param {number} node */
export function auditedNodeTab(audit, node) {
  const { title, text, product, inconsistent } = audit.nodes[node];
  const culprit = "This is the culprit: its low h kept it in the queue, with a better leaf below.";
  return [
    html("h3", {}, ...rich(title)),
    html("p", {}, ...rich(text)),
    ...(product ? [html("p", { class: "product" }, product)] : []),
    ...(node === audit.culprit ? [html("p", {}, culprit)] : []),
    ...inconsistent.map((line) => html("p", { class: "quiet" }, ...rich(line))),
  ];
}
