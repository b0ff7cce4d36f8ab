// The verdict, and the answer beside the truth.
import { html } from "../dom.js";
import { labelName } from "../fixing.js";
import { isStrip, pictureElement } from "../picture.js";
import { glossaryList, verdictBlock } from "./verdict.js";
/** @import { TabMaker } from "./index.js" */
/** @import { AnswerTab, Picture } from "../scene.js" */
/** @import { Fixing } from "../types.js" */

/** @type {TabMaker} */
export const answerTab = ({ tree, panes, details }, { jump, fixing }) => {
  const answer = details?.answer;
  if (!answer) return null;
  const content = () => {
    /** @type {Element[]} */
    const parts = [
      verdictBlock(panes[0].verdict, jump),
      html("p", { class: "minor" }, answer.summary),
      ...labelTables(answer, fixing),
      glossaryList(details.glossary),
    ];
    if (tree.picture) parts.unshift(leafPictures(tree.picture, answer.pictures));
    return parts;
  };
  return { name: "Answer", verdict: true, content };
};

/** @param {Picture} picture @param {AnswerTab["pictures"]} leaves */
function leafPictures(picture, leaves) {
  const figures = leaves.map(([title, marks]) =>
    html("figure", {}, pictureElement(picture, marks, title), html("figcaption", {}, title)),
  );
  return html("div", { class: isStrip(picture) ? "pictures strips" : "pictures" }, ...figures);
}

/** @param {AnswerTab} answer @param {Fixing} [fixing] */
function labelTables(answer, fixing) {
  /** @type {Element[]} */
  const tables = answer.listed.length ? [labelTable(answer, answer.listed, fixing)] : [];
  if (answer.folded) {
    const [words, labels] = answer.folded;
    const table = labelTable(answer, labels, fixing);
    tables.push(html("details", { class: "other-labels" }, html("summary", {}, words), table));
  }
  return tables;
}

/** @param {AnswerTab} answer @param {number[]} labels @param {Fixing} [fixing] */
function labelTable({ heading, names, columns }, labels, fixing) {
  const header = html(
    "tr",
    {},
    html("th", {}, heading),
    ...columns.map(([title]) => html("th", {}, title)),
  );
  const lines = labels.map((label) => {
    const cells = columns.map(([, values]) => {
      const [value, differs] = values[label];
      const title = "Differs from the answer";
      return html("td", {}, differs ? html("mark", { title }, value) : value);
    });
    return html("tr", {}, html("td", {}, labelName(names[label], fixing)), ...cells);
  });
  return html("table", { class: "labels" }, header, ...lines);
}
