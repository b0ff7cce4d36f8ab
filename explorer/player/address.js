// Keeps the address bar in step with the player, without adding to the browser's history.

/** Browsers refuse a page that rewrites its address many times a second. */
const DELAY_MS = 200;
/** @type {Map<string, number>} For each parameter that waits to be written. */
const timers = new Map();

/** Colons and commas are left as they are, so that a link stays readable. @param {URLSearchParams} query */
export function rewriteAddress(query) {
  const text = String(query).replaceAll("%3A", ":").replaceAll("%2C", ",");
  history.replaceState(history.state, "", location.pathname + (text && `?${text}`));
}

/**
 * Sets one parameter after a short delay. A value of null removes it.
 * @param {string} name
 * @param {number | string | null} value
 * @param {(text: string | null) => void} [onWritten]
 */
export function writeParameter(name, value, onWritten) {
  const { pathname } = location;
  clearTimeout(timers.get(name));
  // After Back or Forward, the value would be written into the wrong entry of the history.
  addEventListener("popstate", cancelWriting);
  const timer = setTimeout(() => {
    if (location.pathname !== pathname) return;
    const query = new URLSearchParams(location.search);
    const text = value === null ? null : String(value);
    onWritten?.(text);
    if (query.get(name) === text) return;
    if (text === null) query.delete(name);
    else query.set(name, text);
    rewriteAddress(query);
  }, DELAY_MS);
  timers.set(name, timer);
}

function cancelWriting() {
  timers.forEach((timer) => clearTimeout(timer));
}
