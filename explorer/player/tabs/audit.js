// The lab's audit as a whole.
import { button, grouped, html } from "../dom.js";
import { rich } from "../text.js";
import { glossaryList, verdictBlock } from "./verdict.js";
/** @import { TabMaker } from "./index.js" */
/** @import { AuditTab, Stop } from "../scene.js" */

const VIOLATIONS_LISTED = 50;

/** @type {TabMaker} */
export const auditTab = ({ panes, details }, { jump, openViolation }) => {
  const audit = details?.audit;
  if (!audit) return null;
  const content = () => [
    verdictBlock(panes[0].verdict, jump),
    html("p", {}, audit.consistency),
    ...violationList(audit, openViolation),
    glossaryList(details.glossary),
  ];
  return { name: "Audit", verdict: true, content };
};

/** @param {AuditTab} audit @param {(stop: Stop) => void} onOpen */
function violationList(audit, onOpen) {
  const rows = audit.stops.slice(0, VIOLATIONS_LISTED).map((stop) => {
    const note = stop.node !== null && stop.node === audit.culprit ? " culprit" : "";
    const name = button(() => onOpen(stop), { class: "link" }, ...rich(stop.name), note);
    const cells = [name, ...stop.values, stop.step === null ? "–" : grouped(stop.step)];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  });
  if (!rows.length) return [];
  const head = ["Node", "h", "h*", "Step"].map((text) => html("th", {}, text));
  const shown = rows.length < audit.violations ? `${rows.length} of ` : "";
  return [
    html("h3", {}, "Violations", html("small", {}, shown + grouped(audit.violations))),
    html("table", { class: "violations" }, html("tr", {}, ...head), ...rows),
  ];
}
