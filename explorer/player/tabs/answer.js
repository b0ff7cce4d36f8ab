import { button, grouped, html, rich, svg } from "../dom.js";
/** @import { Details, Verdict } from "../types.js" */

/** @param {Verdict} verdict */
export function verdictBadge({ optimal, headline }) {
  const sign = optimal === null ? "?" : optimal ? "✓" : "✕";
  return html("span", { class: "badge", "data-optimal": String(optimal) }, `${sign} ${headline}`);
}

/** @param {NonNullable<Details["pictures"]>[number]} picture */
function digitFigure({ title, shapes }) {
  const marks = shapes.map(([x, y, width, height, opacity]) =>
    svg("rect", { x, y, width, height, opacity }),
  );
  const drawing = svg("svg", { viewBox: "0 0 8 8", role: "img", "aria-label": title }, ...marks);
  return html("figure", {}, drawing, html("figcaption", {}, title));
}

/** @param {NonNullable<Details["labels"]>} labels */
function labelTable({ names, rows }) {
  const header = html(
    "tr",
    {},
    html("th", {}, "Label"),
    ...rows.map(({ title }) => html("th", {}, title)),
  );
  const lines = names.map((name, label) => {
    const cells = rows.map(({ values, differs }) =>
      html(
        "td",
        {},
        differs[label]
          ? html("mark", { title: "Differs from the answer" }, values[label])
          : values[label],
      ),
    );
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
export function answerTab(verdict, { labels, pictures = [], glossary }, onJump) {
  return [
    verdictBlock(verdict, onJump),
    ...(pictures.length ? [html("div", { class: "pictures" }, ...pictures.map(digitFigure))] : []),
    ...(labels ? [html("p", {}, labels.summary), labelTable(labels)] : []),
    glossaryList(glossary),
  ];
}
