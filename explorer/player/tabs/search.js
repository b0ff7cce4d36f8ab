// The pseudocode with its current line, and what the method keeps track of.
import { button, grouped, html } from "../dom.js";
import { rich } from "../text.js";
/** @import { TabMaker } from "./index.js" */
/** @import { Snapshot } from "../snapshot.js" */

const LAZY = "The count includes the “others”, which are created only when their turn comes.";

/** @type {TabMaker} */
export const searchTab = (_scene, { pick }) => ({
  name: "Search",
  spoilerFree: true,
  content: (snapshot) => [pseudocode(snapshot), ...notes(snapshot), ...frontier(snapshot, pick)],
});

/** @param {Snapshot} snapshot */
function pseudocode({ pane, frame }) {
  const lines = pane.pseudocode.map(([text, moment]) =>
    html("li", moment === frame.moment ? { "aria-current": "step" } : {}, text),
  );
  return html("ol", { class: "pseudocode", "aria-label": "Pseudocode" }, ...lines);
}

/** @param {Snapshot} snapshot */
function notes({ frame }) {
  return frame.notes.map(([name, value]) =>
    html("p", { class: "note" }, html("b", {}, `${name}: `), ...rich(value)),
  );
}

/** The queue under its heading. @param {Snapshot} snapshot @param {(node: number) => void} pick */
function frontier(snapshot, pick) {
  const { scene, pane, frame, asking, undecided } = snapshot;
  const { nodes } = scene.tree;
  const queued = undecided.length ? undecided : frame.frontier;
  const size = undecided.length || frame.frontierSize;
  // The queue's own order would answer Predict's question.
  const listed = asking ? queued.toSorted((a, b) => nodes[a].x - nodes[b].x) : queued;
  const name = undecided.length ? "candidates" : pane.frontier;
  const title = name[0].toUpperCase() + name.slice(1) + (asking ? ", unsorted" : "");
  const partial = listed.length < size;
  const count = partial ? `${listed.length} of ${grouped(size)}` : grouped(size);
  /** @type {HTMLElement[]} */
  const parts = [
    html("h3", {}, title, html("small", {}, size ? count : "empty")),
    table(snapshot, listed, pick),
  ];
  const hasGroups = Object.keys(pane.groups).length > 0;
  if (partial && hasGroups && !pane.sampling) parts.push(html("p", { class: "quiet minor" }, LAZY));
  return parts;
}

/** @param {Snapshot} snapshot @param {number[]} listed @param {(node: number) => void} pick */
function table({ scene, pane, frame }, listed, pick) {
  const element = html("table", { class: "frontier" });
  if (!listed.length) return element;
  const heuristic = pane.cells.find(([key, , inUse]) => inUse && key !== "g");
  const keys = heuristic ? ["g", heuristic[0], "e"] : ["g"];
  const symbols = new Map(pane.cells.map(([key, symbol]) => [key, symbol]));
  const heads = keys.map((key) =>
    html("th", { title: scene.terms[key] ?? "" }, ...rich(symbols.get(key) ?? key)),
  );
  if (pane.sampling) heads.push(html("th", {}, "Drawn"));
  element.append(html("tr", {}, html("th", {}, "Node"), ...heads));
  for (const node of listed) {
    const { mention } = scene.tree.nodes[node];
    const name = button(() => pick(node), { class: "link" }, ...rich(mention));
    const values = keys.map((key) => pane.values[key][node]);
    if (pane.sampling) values.push(grouped(frame.draws[frame.frontier.indexOf(node)] ?? 0));
    element.append(html("tr", {}, ...[name, ...values].map((cell) => html("td", {}, cell))));
  }
  return element;
}
