// A node is named by its prefix: the indices of the values on the way to it.

/** @typedef {number[]} Prefix */

/** As core/searching/prefixes.py spells it. @param {Prefix} prefix */
export function spell(prefix) {
  const dot = prefix.some((value) => value > 9) ? "." : "";
  return prefix.map((value) => `${value}${dot}`).join("");
}

/** A group, such as `10+others`, counts as its parent's last child. @param {string} text @returns {Prefix} */
export function unspell(text) {
  const [node, group] = text.split("+");
  const values = (node.includes(".") ? node.split(".").slice(0, -1) : [...node]).map(Number);
  return group ? [...values, Infinity] : values;
}

/** The level of the deepest node that lies above both, or is one of them. @param {Prefix} a @param {Prefix} b */
export function sharedLevels(a, b) {
  let level = 0;
  while (level < a.length && a[level] === b[level]) level++;
  return level;
}

/** For sorting: a node comes before those below it, and those before its next sibling. @param {Prefix} a @param {Prefix} b */
export function inOrder(a, b) {
  const level = sharedLevels(a, b);
  return (a[level] ?? -1) - (b[level] ?? -1);
}
