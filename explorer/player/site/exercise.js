// The site as the exercises' host.
import { rewriteAddress } from "../address.js";
import { Exercise } from "../course/exercise.js";
import { playerRoot } from "../player.js";
import { recall, remember } from "../storage.js";
/** @import { ExerciseHost, Query, Reply } from "../course/types.js" */
/** @import { Python } from "./python.js" */

/** Marks an entry of the history, so that Back and a reload take its address as it is. */
const SEEN = "seen";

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
      history.pushState(SEEN, ""); // so that Back leads to the tree before
      rewriteAddress(new URLSearchParams(changed));
      noteAsLast();
    },
  };
  resumeLast();
  noteAsLast();
  let exercise = new Exercise(root, linked(), host);
  addEventListener("popstate", () => {
    exercise.destroy();
    noteAsLast();
    exercise = new Exercise(root, linked(), host);
  });
}

/** The index names only the exercise. That leads to the method and the tree that were last open. */
function resumeLast() {
  const { lesson, ...more } = linked();
  const last = recall(`last ${lesson}`);
  if (last && history.state !== SEEN && !Object.keys(more).length)
    rewriteAddress(new URLSearchParams(last));
  history.replaceState(SEEN, "");
}

/** Homework is left out, as the next person at this computer has another name. */
function noteAsLast() {
  const query = linked();
  if (query.lesson && !query.student)
    remember(`last ${query.lesson}`, String(new URLSearchParams(query)));
}

function linked() {
  const given = [...new URLSearchParams(location.search)];
  const known = ["lesson", "data", "method", "seed", "student"];
  return Object.fromEntries(given.filter(([name]) => known.includes(name)));
}
