// A label's name as a button, with which the viewer declares the label's value known.
import { button, html } from "./dom.js";
/** @import { Fixing } from "./types.js" */

/** A label's name, followed by its value if that is known. @param {string} label @param {Fixing} [fixing] */
export function withValue(label, fixing) {
  return fixing && Object.hasOwn(fixing.known, label) ? `${label} = ${fixing.known[label]}` : label;
}

/** It is plain text if the host cannot run the search again. @param {string} label @param {Fixing} [fixing] */
export function labelName(label, fixing) {
  if (!fixing || !label) return html("span", { title: label }, label);
  const known = Object.hasOwn(fixing.known, label);
  const title = known
    ? `${withValue(label, fixing)} is known. Click for another value, or to free it`
    : `Click if ${label} is known`;
  const about = { class: "fix", title, "aria-pressed": String(known) };
  return button(() => fixing.onFix(label), about, withValue(label, fixing));
}
