// The answer against the optimum, and the glossary that ends a tab.
import { button, grouped, html } from "../dom.js";
import { rich } from "../text.js";
/** @import { Verdict } from "../scene.js" */

/** @param {Verdict} verdict */
export function verdictBadge({ optimal, headline }) {
  const sign = optimal === null ? "?" : optimal ? "✓" : "✕";
  const title =
    "The optimum is the best answer in the tree. For a row of data, it need not be the true one";
  return html(
    "span",
    { class: "badge", "data-optimal": String(optimal), title },
    `${sign} ${headline}`,
  );
}

/** @param {Verdict} verdict @param {(step: number) => void} onJump */
export function verdictBlock(verdict, onJump) {
  const { lostAt } = verdict;
  const text = html("p", {}, ...rich(verdict.text), " ");
  if (lostAt !== null)
    text.append(button(() => onJump(lostAt), { class: "link" }, `Go to step ${grouped(lostAt)}`));
  const title = html("h3", {}, ...rich(verdict.answer));
  return html("div", { class: "verdict" }, title, verdictBadge(verdict), text);
}

/** @param {string[][]} glossary */
export function glossaryList(glossary) {
  return html(
    "dl",
    {},
    ...glossary.flatMap(([term, text]) => [html("dt", {}, term), html("dd", {}, ...rich(text))]),
  );
}
