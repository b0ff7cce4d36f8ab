// A student's work, kept over a reload. Two courses on one host each have their own.

const PREFIX = `pcc-explorer 1 ${new URL(".", location.href).pathname} `;

/** @type {Map<string, string>} This page's own, which is all there is where storage is refused. */
const kept = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return kept.get(name) ?? localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/** Says whether it will outlast the page. @param {string} name @param {string} text */
export function remember(name, text) {
  kept.set(name, text);
  try {
    localStorage.setItem(PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}
