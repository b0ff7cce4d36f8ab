// Building elements. Strings only ever become text nodes, so no label can turn into markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {() => void} action
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function button(action, attributes, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * Sets an attribute only if it differs, since each write makes the browser restyle.
 * @param {Element} element
 * @param {string} name
 * @param {string | boolean} value
 */
export function keep(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

/**
 * Text in which `101` is a node, and h_nl^2 a symbol.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
export function rich(text) {
  // A line must not break inside "g = 0.5".
  const joined = text.replace(/\b([efg]) = /g, "$1\u00a0=\u00a0");
  return joined.split(/(`[^`]+`|\bh_n?l\b(?!\()(?:\^\w+)?)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece.startsWith("`")) return html("code", {}, piece.slice(1, -1));
    const [letter, sub, sup] = piece.split(/[_^]/);
    const scripts = html("span", {}, html("sup", {}, sup || "\u00a0"), html("sub", {}, sub));
    return html("span", { class: "symbol" }, letter, scripts);
  });
}

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}
