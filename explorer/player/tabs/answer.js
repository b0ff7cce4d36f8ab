import { button, grouped, html } from "../dom.js";
import { labelName } from "../fixing.js";
import { isStrip, pictureElement } from "../picture.js";
import { rich } from "../text.js";
/** @import { AnswerTab, Details, Picture, Scene, Verdict } from "../scene.js" */
/** @import { Fixing } from "../types.js" */

/** @param {Verdict} verdict */
export function verdictBadge({ optimal, headline }) {
  const sign = optimal === null ? "?" : optimal ? "✓" : "✕";
  const title = "The optimum is the most probable answer, which need not be the true one";
  return html(
    "span",
    { class: "badge", "data-optimal": String(optimal), title },
    `${sign} ${headline}`,
  );
}

/** @param {Picture} picture @param {AnswerTab["pictures"]} leaves */
function leafPictures(picture, leaves) {
  const figures = leaves.map(([title, marks]) =>
    html("figure", {}, pictureElement(picture, marks, title), html("figcaption", {}, title)),
  );
  return html("div", { class: isStrip(picture) ? "pictures strips" : "pictures" }, ...figures);
}

/** @param {AnswerTab} answer @param {Fixing} [fixing] */
function labelTable({ heading, names, columns }, fixing) {
  const header = html(
    "tr",
    {},
    html("th", {}, heading),
    ...columns.map(([title]) => html("th", {}, title)),
  );
  const lines = names.map((name, label) => {
    const cells = columns.map(([, values]) => {
      const [value, differs] = values[label];
      const title = "Differs from the answer";
      return html("td", {}, differs ? html("mark", { title }, value) : value);
    });
    return html("tr", {}, html("td", {}, labelName(name, fixing)), ...cells);
  });
  return html("table", { class: "labels" }, header, ...lines);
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

/**
 * The verdict, and the answer beside the truth.
 * @param {Scene} scene
 * @param {Details} details
 * @param {(step: number) => void} onJump
 * @param {Fixing} [fixing]
 */
export function answerTab({ tree, panes: [{ verdict }] }, { answer, glossary }, onJump, fixing) {
  return [
    ...(tree.picture && answer ? [leafPictures(tree.picture, answer.pictures)] : []),
    verdictBlock(verdict, onJump),
    ...(answer ? [html("p", {}, answer.summary), labelTable(answer, fixing)] : []),
    glossaryList(glossary),
  ];
}
