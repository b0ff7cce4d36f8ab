// The player in an HTML file of its own.
import { LessonPlayer } from "../lesson.js";
import { playerRoot } from "../player.js";
import { playScales } from "../scales.js";
import { settings } from "../settings.js";
/** @import { Scene } from "../scene.js" */
/** @import { Lesson } from "../types.js" */

/** @type {{lesson?: Lesson, scenes?: Scene[], step?: number | null, hide?: string[], where?: string, layout?: string}} */
const content = JSON.parse(document.getElementById("content")?.textContent ?? "{}");
const { step, where, layout } = content;
const pageRoot = document.body.appendChild(playerRoot());
settings.hidden = new Set(content.hide);

if (content.lesson) new LessonPlayer(pageRoot, content.lesson, {});
else playScales(pageRoot, content.scenes ?? [], { step, where, layout });
// In a notebook, taking the focus would take it from the cell that is being typed in.
if (window.parent === window) pageRoot.focus();
