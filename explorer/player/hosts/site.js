// Every page of a published site but its index. explorer/course/site/build.py writes the content.
import { showExercise } from "../site/exercise.js";
import { showLesson, showStory } from "../site/played.js";
import { Playground } from "../site/playground.js";
import { Python, UNSERVED } from "../site/python.js";
import { html } from "../dom.js";
/** @import { Content } from "../site/types.js" */

/** @type {Content} */
const content = JSON.parse(document.getElementById("content")?.textContent ?? "");
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

if ("lesson" in content) showLesson(main, content);
else if ("story" in content) showStory(main, content.story);
else if (location.protocol === "file:") main.append(html("p", { class: "unserved" }, UNSERVED));
else if ("exercise" in content) showExercise(main, content.exercise, new Python(content.python));
else new Playground(main, content.playground, new Python(content.python));
