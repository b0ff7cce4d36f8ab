// What a node means, as a small picture: a week of weather, say, or a half-drawn digit.
import { svg } from "./dom.js";
/** @import { Picture } from "./scene.js" */

/** @param {Picture} picture @param {number[]} marks */
export function pictureParts({ ground, marks: all }, marks) {
  return [...ground, ...marks.map((mark) => all[mark])]
    .filter(Boolean)
    .map(({ attributes }) => svg("path", attributes));
}

/** @param {Picture} picture @param {number[]} marks @param {string} label */
export function pictureElement(picture, marks, label) {
  const viewBox = `0 0 ${picture.width} ${picture.height}`;
  const attributes = { class: "picture", viewBox, role: "img", "aria-label": label };
  return svg("svg", attributes, ...pictureParts(picture, marks));
}

/** A wide picture stands in place of a node's name. @param {Picture | null} picture */
export function isStrip(picture) {
  return picture !== null && picture.width >= 2 * picture.height;
}
