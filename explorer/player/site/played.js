// The lessons and the stories. Their scenes were made when the site was published.
import { writeParameter } from "../address.js";
import { listenForClicker } from "../keys.js";
import { LessonPlayer } from "../lesson.js";
import { playerRoot } from "../player.js";
import { playScales } from "../scales.js";
import { settings } from "../settings.js";
import { fillScreen } from "../view-controls.js";
/** @import { LessonPage, Story } from "./types.js" */

/** Ends the address of a lesson that was reached in presenter mode. */
const PRESENTING = "#present";

/** @param {string} name */
function inAddress(name) {
  const text = new URLSearchParams(location.search).get(name) ?? "";
  return text === "last" ? Infinity : /^\d+$/.test(text) ? Number(text) : null;
}

/** @param {HTMLElement} main */
function addRoot(main) {
  const root = main.appendChild(playerRoot());
  listenForClicker(root);
  return root;
}

/** @param {string} address */
function openLesson(address) {
  location.assign(address + (settings.presenting ? PRESENTING : ""));
}

/** @param {HTMLElement} main @param {LessonPage} page */
export function showLesson(main, { lesson, previous, next }) {
  const root = addRoot(main);
  settings.presenting = location.hash === PRESENTING;
  // A new page may take the full screen only in answer to a key, so the clicker's first press asks.
  const refill = (/** @type {KeyboardEvent} */ { key }) =>
    settings.presenting && key.startsWith("Page") && fillScreen(root);
  if (settings.presenting) addEventListener("keydown", refill, { capture: true, once: true });
  new LessonPlayer(root, lesson, {
    slide: inAddress("slide"),
    onSlide: (slide) => writeParameter("slide", slide > 1 ? slide : null),
    onNext: next ? () => openLesson(next) : undefined,
    onPrevious: previous ? () => openLesson(`${previous}?slide=last`) : undefined,
  });
  // Back may bring the page as it was left, still saying that it opens another lesson.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** @param {HTMLElement} main @param {Story} story */
export function showStory(main, story) {
  const root = addRoot(main);
  const step = inAddress("step") ?? story.step;
  playScales(root, story.scenes, {
    step: step === Infinity ? null : step,
    onStep: (at) => writeParameter("step", at === story.step ? null : (at ?? "last")),
  });
  root.focus({ preventScroll: true });
}
