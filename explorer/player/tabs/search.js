import { button, grouped, html } from "../dom.js";
import { rich } from "../text.js";
/** @import { Snapshot } from "../snapshot.js" */

const LAZY = "The count includes the “others”, which are created only when their turn comes.";

/**
 * The pseudocode with its current line, and what the method keeps track of.
 * @param {Snapshot} snapshot
 * @param {(node: number) => void} onPick
 */
export function searchTab({ scene, pane, frame, asking, undecided }, onPick) {
  const lines = pane.pseudocode.map(([text, moment]) =>
    html("li", moment === frame.moment ? { "aria-current": "step" } : {}, text),
  );
  const used = pane.cells.find(([key, , inUse]) => inUse && key !== "g");
  const columns = used
    ? [
        ["g", "g"],
        [used[0], used[1]],
        ["e", scene.costs ? "f" : "e"],
      ]
    : [["g", "g"]];
  const head = [
    "Node",
    ...columns.map(([, symbol]) => symbol),
    ...(pane.sampling ? ["Drawn"] : []),
  ];
  const across = (/** @type {number} */ node) => scene.tree.nodes[node].x;
  const queued = undecided.length ? undecided : frame.frontier;
  const size = undecided.length || frame.frontierSize;
  const listed = asking ? queued.toSorted((a, b) => across(a) - across(b)) : queued;
  const rows = listed.map((node) => {
    const values = columns.map(([key]) => pane.values[key][node]);
    if (pane.sampling) values.push(grouped(frame.draws[frame.frontier.indexOf(node)] ?? 0));
    const name = button(
      () => onPick(node),
      { class: "link" },
      ...rich(scene.tree.nodes[node].mention),
    );
    return html("tr", {}, html("td", {}, name), ...values.map((value) => html("td", {}, value)));
  });
  const named = undecided.length ? "candidates" : pane.frontier;
  const title = named[0].toUpperCase() + named.slice(1) + (asking ? ", unsorted" : "");
  const shown = rows.length < size ? `${rows.length} of ` : "";
  const header = html(
    "tr",
    {},
    ...head.map((text, at) =>
      html("th", { title: scene.terms[columns[at - 1]?.[0]] ?? "" }, ...rich(text)),
    ),
  );
  const lazy = shown && !pane.sampling && Object.keys(pane.groups).length;
  return [
    html("ol", { class: "pseudocode", "aria-label": "Pseudocode" }, ...lines),
    ...frame.notes.map(([name, value]) =>
      html("p", { class: "note" }, html("b", {}, `${name}: `), ...rich(value)),
    ),
    html("h3", {}, title, html("small", {}, size ? shown + grouped(size) : "empty")),
    html("table", { class: "frontier" }, ...(rows.length ? [header, ...rows] : [])),
    ...(lazy ? [html("p", { class: "quiet" }, LAZY)] : []),
  ];
}
