// What each of the player's keys does, in the order in which ? lists them.
import { CHOICE_KEYS } from "./predict.js";
/** @import { Binding } from "./keys.js" */
/** @import { Player } from "./player.js" */

const DIGITS = [1, 2, 3, 4, 5, 6];

/** @param {Player} player @returns {Binding[]} */
export function bindings(player) {
  const { transport, panel, host, violations, predictor, numbers, finder } = player;
  /** @type {Binding[]} */
  const all = [];
  /** @param {string} label @param {string} about @param {Binding["keys"]} keys */
  const add = (label, about, keys) => all.push({ label, about, keys });
  const step = (/** @type {number} */ way) => transport.advance(way);
  /** In the open tab if that has steps, unless the search's own slider has the focus. */
  const stepInFront = (/** @type {number} */ way) => {
    const inTab = transport.slider.matches(":focus") ? undefined : panel?.stepInTab;
    (inTab ?? step)(way);
  };
  const paging = host.onPage ? "back or on through the lesson" : "the same, from a clicker";

  add("Space", "play or pause", { " ": () => transport.toggle() });
  const inCode = player.scene.details?.code ? ", or a line while the code is open" : "";
  add("← →", `a step back or forward${inCode}`, {
    arrowleft: () => stepInFront(-1),
    arrowright: () => stepInFront(1),
  });
  add("PageUp PageDown", paging, { pageup: () => player.page(-1), pagedown: () => player.page(1) });
  add("Home End", "the first or the last step", {
    home: () => stepInFront(-Infinity),
    end: () => stepInFront(Infinity),
  });
  add("↑ ↓", "open the previous or the next node", {
    arrowup: () => player.browse(-1),
    arrowdown: () => player.browse(1),
  });
  if (panel) add("T", "the side panel’s next tab", { t: () => panel.cycle() });
  add("Esc", "close the node or the menu", { escape: () => player.close() });
  add("P", "predict each step", { p: () => predictor.toggle() });
  const letters = CHOICE_KEYS.map((key, place) => [
    key.toLowerCase(),
    () => predictor.choose(place),
  ]);
  add("A to D", "the node that you predict", Object.fromEntries(letters));
  if (host.onDigit) {
    const digits = DIGITS.map((digit, place) => [digit, () => host.onDigit?.(place)]);
    add("1 to 6", "choose in the lesson", Object.fromEntries(digits));
  }
  if (violations.element.firstChild) add("V", "the next flaw", { v: () => violations.next() });
  if (finder) {
    add("/", "go to the next step where a condition holds", { "/": () => finder.toggle() });
    add(", .", "its previous or next match", { ",": () => finder.go(-1), ".": () => finder.go(1) });
  }
  if (player.views.overview) add("M", "the map, or the tree", { m: () => player.switchView() });
  if (player.scene.trellis)
    add("R", "the trellis, or the tree", { r: () => player.switchTrellis() });
  all.push(...player.camera.bindings);
  add("N", "which numbers show", { n: () => numbers.toggle() });
  if (numbers.switchScale) add("L", "−log costs, or probabilities", { l: numbers.switchScale });
  if (host.onExport) add("E", "export", { e: () => player.export() });
  add("F", "presenter mode", { f: () => player.presenter.toggle() });
  return all;
}
