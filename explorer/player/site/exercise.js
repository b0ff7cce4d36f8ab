// The site as the exercises' host.
import { openExercise } from "../course/exercise.js";
import { rewriteAddress } from "../hosts/address.js";
import { playerRoot } from "../player.js";
/** @import { Query, Reply } from "../course/types.js" */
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
  const given = new URLSearchParams(location.search);
  const query = [...given].filter(([name]) =>
    ["lesson", "method", "seed", "student"].includes(name),
  );
  openExercise(root, Object.fromEntries(query), {
    async ask(request) {
      const { lesson = Object.keys(openings)[0], ...more } = /** @type {Query} */ (request);
      const ready = !Object.keys(more).length && Object.hasOwn(openings, lesson);
      return ready ? openings[lesson] : python.ask("exercise", request);
    },
    onAddress: (changed) => rewriteAddress(new URLSearchParams(changed)),
  });
}
