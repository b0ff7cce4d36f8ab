// The keys, and the list of them that ? shows. One table serves both.
import { button, html } from "./dom.js";

/**
 * @typedef {object} Binding
 * @property {string} label The keys, for people.
 * @property {string} about
 * @property {Record<string, () => void>} keys By `event.key` in lower case.
 */

/** @param {HTMLElement} root @param {Binding[]} offered */
export function bindKeys(root, offered) {
  const dialog = html("dialog", { class: "keys", "aria-label": "Keys" });
  const toggle = () => (dialog.open ? dialog.close() : dialog.showModal());
  const bindings = [...offered, { label: "?", about: "this list", keys: { "?": toggle } }];
  const lines = bindings.map(({ label, about }) =>
    html("div", {}, html("dt", {}, html("kbd", {}, label)), html("dd", {}, about)),
  );
  dialog.append(html("h2", {}, "Keys"), html("dl", {}, ...lines), button(toggle, {}, "Close"));
  dialog.onclose = () => root.focus({ preventScroll: true });

  /** @type {Record<string, () => void>} */
  const actions = Object.assign({}, ...bindings.map(({ keys }) => keys));
  root.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.stopPropagation(); // or Streamlit's own r and c would fire
    const { target, key, shiftKey } = event;
    // These keys already mean something to the control that has the focus.
    const pressable =
      target instanceof Element && target.matches("button, summary, [type=checkbox]");
    const taken =
      (target instanceof HTMLSelectElement && key.startsWith("Arrow")) ||
      (target instanceof Element &&
        target.matches(".row :is(input, select)") &&
        !key.startsWith("Page")) ||
      (target instanceof Element && target.matches(".finder input") && key !== "Escape") ||
      (key === " " && pressable);
    const name = (shiftKey && key.startsWith("Arrow") ? "shift+" : "") + key.toLowerCase();
    if (taken || !Object.hasOwn(actions, name) || (dialog.open && key !== "?")) return;
    event.preventDefault();
    actions[name]();
  };
  return { dialog, toggle };
}

/**
 * Passes a clicker's keys on to the player while the focus is elsewhere on the page.
 * @param {HTMLElement} root
 */
export function listenForClicker(root) {
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (!root.isConnected) return document.removeEventListener("keydown", onKey, true);
    const [target] = event.composedPath();
    if (!(target instanceof Element) || root.contains(target)) return;
    const paging = event.key === "PageUp" || event.key === "PageDown";
    const typing = target.matches("input, textarea, select");
    const busy = document.querySelector('[role="dialog"], [role="listbox"]');
    // Further down, these keys should go on scrolling the page.
    const inView = root.getBoundingClientRect().top >= 0;
    if (busy || !inView || !(paging || (!typing && /^[fp?]$/i.test(event.key)))) return;
    root.focus({ preventScroll: true });
    root.onkeydown?.(event);
  };
  document.addEventListener("keydown", onKey, true);
}
