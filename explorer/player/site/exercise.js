// The site as the exercises' host.
import { rewriteAddress } from "../address.js";
import { Exercise } from "../course/exercise.js";
import { playerRoot } from "../player.js";
/** @import { ExerciseHost, Query, Reply } from "../course/types.js" */
/** @import { Python } from "./python.js" */

/**
 * @param {HTMLElement} main
 * @param {Record<string, Reply>} openings By lesson, the reply to a request for nothing more.
 * @param {Python} python
 */
export function showExercise(main, openings, python) {
  const root = main.appendChild(playerRoot());
  main.append(python.progress);
  python.prepare();
  /** @type {ExerciseHost} */
  const host = {
    async ask(request) {
      const { lesson = Object.keys(openings)[0], ...more } = /** @type {Query} */ (request);
      const ready = !Object.keys(more).length && Object.hasOwn(openings, lesson);
      return ready ? openings[lesson] : python.ask("exercise", request);
    },
    onAddress(changed) {
      history.pushState(null, ""); // so that Back leads to the tree before
      rewriteAddress(new URLSearchParams(changed));
    },
  };
  let exercise = new Exercise(root, linked(), host);
  addEventListener("popstate", () => {
    exercise.destroy();
    exercise = new Exercise(root, linked(), host);
  });
}

function linked() {
  const given = [...new URLSearchParams(location.search)];
  const known = ["lesson", "method", "seed", "student"];
  return Object.fromEntries(given.filter(([name]) => known.includes(name)));
}
