// The pages whose scenes were made when the site was published.
import { rewriteAddress } from "../hosts/address.js";
import { LessonPlayer } from "../lesson.js";
import { Player, playerRoot } from "../player.js";
/** @import { LessonPage, Story } from "./types.js" */

/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_MS = 200;
let addressTimer = 0;

/** @param {string} name */
function inAddress(name) {
  const text = new URLSearchParams(location.search).get(name) ?? "";
  return text === "last" ? Infinity : /^\d+$/.test(text) ? Number(text) : null;
}

/** @param {string} name @param {number | string | null} value */
function writeAddress(name, value) {
  clearTimeout(addressTimer);
  const query = new URLSearchParams(value === null ? {} : { [name]: String(value) });
  addressTimer = setTimeout(() => rewriteAddress(query), ADDRESS_MS);
}

/** @param {HTMLElement} main @param {LessonPage} page */
export function showLesson(main, { lesson, previous, next }) {
  new LessonPlayer(main.appendChild(playerRoot()), lesson, {
    slide: inAddress("slide"),
    onSlide: (slide) => writeAddress("slide", slide > 1 ? slide : null),
    onNext: next ? () => location.assign(next) : undefined,
    onPrevious: previous ? () => location.assign(`${previous}?slide=last`) : undefined,
  });
  // Back may bring the page as it was left, still saying that it opens another lesson.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

/** @param {HTMLElement} main @param {Story} story */
export function showStory(main, story) {
  const root = main.appendChild(playerRoot());
  const show = (/** @type {number} */ scale, /** @type {number | null} */ step) => {
    const player = new Player(root, story.scenes[scale], {
      step: step === Infinity ? null : step,
      onStep: (at) => writeAddress("step", at === story.step ? null : (at ?? "last")),
      onCosts: (at) => {
        player.destroy();
        show(1 - scale, at);
      },
    });
    root.focus({ preventScroll: true });
  };
  show(0, inAddress("step") ?? story.step);
}
