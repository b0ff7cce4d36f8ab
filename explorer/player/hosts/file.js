// The player in an HTML file of its own.
import { LessonPlayer } from "../lesson.js";
import { Player, playerRoot } from "../player.js";
import { settings } from "../settings.js";
/** @import { Scene } from "../scene.js" */
/** @import { Lesson } from "../types.js" */

/** @type {{lesson?: Lesson, scenes?: Scene[], step?: number | null, hide?: string[]}} */
const content = JSON.parse(document.getElementById("content")?.textContent ?? "{}");
const pageRoot = document.body.appendChild(playerRoot());
settings.hidden = new Set(content.hide);

/** @param {Scene[]} scenes The one to show, and the same on the other scale. @param {number | null} step */
function playScenes(scenes, step) {
  const onCosts = (/** @type {number} */ at) => {
    player.destroy();
    playScenes(scenes.toReversed(), at);
    pageRoot.focus({ preventScroll: true });
  };
  const player = new Player(pageRoot, scenes[0], { step, onCosts: scenes[1] && onCosts });
}

if (content.lesson) new LessonPlayer(pageRoot, content.lesson, {});
else playScenes(content.scenes ?? [], content.step ?? null);
// In a notebook, taking the focus would take it from the cell that is being typed in.
if (window.parent === window) pageRoot.focus();
