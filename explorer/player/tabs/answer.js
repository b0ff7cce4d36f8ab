import { button, grouped, html, rich, svg } from "../dom.js";
/** @import { AnswerTab, Details, Verdict } from "../scene.js" */

/** @param {Verdict} verdict */
export function verdictBadge({ optimal, headline }) {
  const sign = optimal === null ? "?" : optimal ? "✓" : "✕";
  return html("span", { class: "badge", "data-optimal": String(optimal) }, `${sign} ${headline}`);
}

/** @param {AnswerTab["pictures"][number]} picture */
function digitFigure([title, shapes]) {
  const marks = shapes.map(([x, y, width, height, opacity]) =>
    svg("rect", { x, y, width, height, opacity }),
  );
  const drawing = svg("svg", { viewBox: "0 0 8 8", role: "img", "aria-label": title }, ...marks);
  return html("figure", {}, drawing, html("figcaption", {}, title));
}

/** @param {AnswerTab} answer */
function labelTable({ names, columns }) {
  const header = html(
    "tr",
    {},
    html("th", {}, "Label"),
    ...columns.map(([title]) => html("th", {}, title)),
  );
  const lines = names.map((name, label) => {
    const cells = columns.map(([, values]) => {
      const [value, differs] = values[label];
      const title = "Differs from the answer";
      return html("td", {}, differs ? html("mark", { title }, value) : value);
    });
    return html("tr", {}, html("td", {}, name), ...cells);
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
 * @param {Verdict} verdict
 * @param {Details} details
 * @param {(step: number) => void} onJump
 */
export function answerTab(verdict, { answer, glossary }, onJump) {
  const pictures = answer?.pictures ?? [];
  return [
    verdictBlock(verdict, onJump),
    ...(pictures.length ? [html("div", { class: "pictures" }, ...pictures.map(digitFigure))] : []),
    ...(answer ? [html("p", {}, answer.summary), labelTable(answer)] : []),
    glossaryList(glossary),
  ];
}
