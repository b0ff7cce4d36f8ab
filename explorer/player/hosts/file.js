// The player in an HTML file of its own.
import { playLesson, playSearch } from "../page.js";
import { playerRoot } from "../player.js";
import { settings } from "../settings.js";
/** @import { Scene } from "../scene.js" */
/** @import { Host, Lesson } from "../types.js" */

/** @type {{lesson?: Lesson, scenes?: Scene[], hide?: string[]} & Host} */
const content = JSON.parse(document.getElementById("content")?.textContent ?? "{}");
const { step, node, where, layout } = content;
const pageRoot = document.body.appendChild(playerRoot());
settings.hidden = new Set(content.hide);

if (content.lesson) playLesson(pageRoot, content.lesson, {});
else playSearch(pageRoot, content.scenes ?? [], { step, node, where, layout });
