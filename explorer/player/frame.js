// The messages between a player in a frame and the page round it. docs/reference/embedding.md has
// them all. Any page may hold the frame, so a message can only move the player.

/**
 * @typedef {object} Movable
 * @property {(way: number) => void} page As a clicker does.
 * @property {() => void} toStart
 * @property {() => void} toEnd
 * @property {(step: number) => void} toStep
 */

export const isFramed = window.parent !== window;

/** @param {{pcc: string, step?: number}} message */
function tell(message) {
  if (isFramed) window.parent.postMessage(message, "*");
}

/** @param {number} step */
export function reportStep(step) {
  tell({ pcc: "at", step });
}

/** Passes on a press for which no step is left, and with it the keys. @param {number} way */
export function passOn(way) {
  if (isFramed && document.hasFocus()) window.parent.focus();
  tell({ pcc: way > 0 ? "next" : "previous" });
}

/** @param {() => Movable} shown */
export function obeyPage(shown) {
  if (!isFramed) return;
  let isLed = false;
  addEventListener("message", ({ source, data }) => {
    if (source !== window.parent) return;
    if (data?.pcc === "next") shown().page(1);
    else if (data?.pcc === "previous") shown().page(-1);
    else if (data?.pcc === "start") shown().toStart();
    else if (data?.pcc === "end") shown().toEnd();
    else if (data?.pcc === "step" && Number.isInteger(data.step)) shown().toStep(data.step);
    else return;
    isLed = true;
  });
  // A page that leads the player needs all its keys, such as the one that blanks the screen.
  addEventListener("click", ({ detail }) => isLed && detail > 0 && window.parent.focus());
  tell({ pcc: "ready" });
}
