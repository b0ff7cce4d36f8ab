// The lessons and the stories. Their scenes were made when the site was published.
import { writeParameter } from "../address.js";
import { listenForClicker } from "../keys.js";
import { isEmbedded, playLesson, playSearch } from "../page.js";
import { playerRoot } from "../player.js";
import { settings } from "../settings.js";
import { fillScreen } from "../view-controls.js";
/** @import { LessonPage, Story } from "./types.js" */

/** Ends the address of a lesson that was reached in presenter mode. */
const PRESENTING = "#present";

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
  if (isEmbedded) return playLesson(root, lesson, {});
  settings.presenting = location.hash === PRESENTING;
  // A new page may take the full screen only in answer to a key, so the clicker's first press asks.
  const refill = (/** @type {KeyboardEvent} */ { key }) =>
    settings.presenting && key.startsWith("Page") && fillScreen(root);
  if (settings.presenting) addEventListener("keydown", refill, { capture: true, once: true });
  playLesson(root, lesson, {
    onSlide: (slide) => writeParameter("slide", slide > 1 ? slide : null),
    onNext: next ? () => openLesson(next) : undefined,
    onPrevious: previous ? () => openLesson(`${previous}?slide=last`) : undefined,
  });
  // Back may bring the page as it was left, still saying that it opens another lesson.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** @param {HTMLElement} main @param {Story} story */
export function showStory(main, story) {
  const onStep = (/** @type {number | null} */ at) =>
    writeParameter("step", at === story.step ? null : (at ?? "last"));
  playSearch(addRoot(main), story.scenes, {
    step: story.step,
    onStep: isEmbedded ? undefined : onStep,
  });
}
