// A search or a lesson that has a page to itself: an exported file, or one of a published site.
import { isFramed, obeyPage, passOn, reportStep } from "./frame.js";
import { LessonPlayer } from "./lesson.js";
import { Scales } from "./scales.js";
import { settings } from "./settings.js";
/** @import { Scene } from "./scene.js" */
/** @import { Host, Lesson, LessonHost } from "./types.js" */

const address = new URLSearchParams(location.search);

export const isEmbedded = address.get("embed") === "1";

/** @param {string} name */
function inAddress(name) {
  const text = address.get(name) ?? "";
  return text === "last" ? Infinity : /^\d+$/.test(text) ? Number(text) : null;
}

/** @param {HTMLElement} root @param {"search" | "lesson"} kind */
function prepare(root, kind) {
  settings.bare = isEmbedded && kind === "search";
  settings.framed = isFramed;
  if (isEmbedded) root.dataset.embedded = kind;
}

/** The address has the last word on what `host` says. @param {HTMLElement} root @param {Scene[]} scenes @param {Host} host */
export function playSearch(root, scenes, host) {
  prepare(root, "search");
  const [from, to] = [inAddress("from"), inAddress("to")];
  // On a slide, a search should begin at its beginning. An audit is about its end.
  const usual = isEmbedded && !scenes[0].details?.audit ? 0 : null;
  const step = inAddress("step") ?? from ?? host.step ?? usual;
  const scales = new Scales(root, scenes, {
    ...host,
    step: step === Infinity ? null : step,
    range: [from ?? 0, to ?? Infinity],
    layout: address.get("layout") ?? host.layout,
    onMove: reportStep,
    onEdge: passOn,
  });
  obeyPage(() => scales.player);
  if (!isFramed) root.focus({ preventScroll: true });
}

/** @param {HTMLElement} root @param {Lesson} lesson @param {LessonHost} host */
export function playLesson(root, lesson, host) {
  prepare(root, "lesson");
  const [from, to] = [inAddress("from") ?? 1, inAddress("to") ?? Infinity];
  const first = Math.min(Math.max(from, 1), lesson.slides.length);
  const player = new LessonPlayer(root, lesson, {
    ...host,
    slide: inAddress("slide") ?? first,
    step: inAddress("step"),
    range: [first, Math.min(Math.max(to, first), lesson.slides.length)],
    onMove: reportStep,
    onEdge: passOn,
  });
  obeyPage(() => player);
}
