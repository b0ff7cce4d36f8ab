// The keys, and the list of them that ? shows. One table serves both.
import { button, html } from "./dom.js";

/**
 * @typedef {object} Binding
 * @property {string} label The keys, for people.
 * @property {string} about
 * @property {Record<string, () => void>} keys By `event.key` in lower case.
 */

/** @param {HTMLElement} root @param {(Binding | false)[]} offered */
export function bindKeys(root, offered) {
  const dialog = html("dialog", { class: "keys", "aria-label": "Keys" });
  const toggle = () => (dialog.open ? dialog.close() : dialog.showModal());
  const bindings = [...offered, { label: "?", about: "this list", keys: { "?": toggle } }].filter(
    (binding) => binding !== false,
  );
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
      (key === " " && pressable);
    const name = (shiftKey && key.startsWith("Arrow") ? "shift+" : "") + key.toLowerCase();
    if (taken || !Object.hasOwn(actions, name) || (dialog.open && key !== "?")) return;
    event.preventDefault();
    actions[name]();
  };
  return { dialog, toggle };
}
