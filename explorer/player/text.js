// The scene's sentences as elements. explorer/scene/notation.py explains their marks.
import { fill, html } from "./dom.js";
import { isStrip, pictureElement } from "./picture.js";
/** @import { Picture, Shape } from "./scene.js" */
/** @import { Markup } from "./types.js" */

const STOPS = /^[.,;:!?)]+/;
const MATHML = "http://www.w3.org/1998/Math/MathML";

/** @type {Picture | null} */
let picture = null;

/** Sets the picture with which `rich` draws the nodes in a sentence. @param {Picture | null} own */
export function setPicture(own) {
  picture = own;
}

/** @param {string} mention */
function nodeName(mention) {
  const [text, caption, marks] = mention.split("\x1f");
  if (!picture || marks === undefined) {
    // A line may break before the dot that stands for a space, rather than inside a word.
    const words = text.split(/(?=·)/).flatMap((word, at) => (at ? [html("wbr"), word] : [word]));
    return html("code", /^root$|^[^a-z]*$/i.test(text) ? {} : { class: "words" }, ...words);
  }
  const drawn = pictureElement(picture, marks ? marks.split(",").map(Number) : [], text);
  return html("code", { class: isStrip(picture) ? "strip" : "drawn", title: text }, drawn, caption);
}

/**
 * Text in which `101` is a node, and h_nl^2 a symbol.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function rich(text) {
  // A line must not break inside "g = 0.5".
  const joined = text.replace(/\b([efg]) = /g, "$1\u00a0=\u00a0");
  return joined
    .split(/(`[^`]+`|\bh_(?:n?l|flip|box|auto)\b(?!\()(?:\^\w+)?)/)
    .map((piece, index) => {
      if (index % 2 === 0) return piece;
      if (piece.startsWith("`")) return nodeName(piece.slice(1, -1));
      const [letter, sub, sup] = piece.split(/[_^]/);
      const scripts = html("span", {}, html("sup", {}, sup || "\u00a0"), html("sub", {}, sub));
      return html("span", { class: "symbol" }, letter, scripts);
    });
}

/** A lesson's words. explorer/lessons/markdown.py chose every tag. @param {Markup} markup @returns {(Node | string)[]} */
export function marked(markup) {
  const isInline = (/** @type {Markup[number] | undefined} */ part) =>
    typeof part === "object" && part.tag === "math" && !part.attributes.display;
  return markup.flatMap((part, at) => {
    if (typeof part === "string")
      return rich(isInline(markup[at - 1]) ? part.replace(STOPS, "") : part);
    if (isInline(part)) {
      // A browser would break the line between a formula and the stop after it.
      const next = markup[at + 1];
      const stops = typeof next === "string" ? (STOPS.exec(next)?.[0] ?? "") : "";
      return html("span", { class: "formula" }, formula(part), stops);
    }
    if (part.tag === "math") return formula(part);
    return html(/** @type {"p"} */ (part.tag), part.attributes, ...marked(part.children));
  });
}

/** @param {Shape} shape @returns {Element} */
function formula({ tag, attributes, children }) {
  const parts = children.map((part) => (typeof part === "string" ? part : formula(part)));
  return fill(document.createElementNS(MATHML, tag), attributes, parts);
}
