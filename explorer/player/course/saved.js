// A student's work on one exercise, in the browser's storage.
import { recall, remember } from "../storage.js";
/** @import { Query, Reply, Work } from "./types.js" */

/** @typedef {Work & {typed?: Record<string, string>}} Stored `typed` is not yet checked. */

const VERSION = 2;
const BARE_LESSON = "be-the-algorithm";

/** Links spell one exercise in many ways, so its work goes by what Python made of the link. */
export class SavedWork {
  #key;
  #oldKeys;

  /** @param {Query} query @param {Reply} reply */
  constructor(query, reply) {
    const { lesson, method, seed, graph } = reply;
    const tree = graph?.fingerprint ?? seed;
    this.#key = `work ${VERSION} ${JSON.stringify([lesson, method, tree, query.student ?? ""])}`;
    this.#oldKeys = graph ? [] : keysOfVersion1(query, reply);
  }

  /** It is read anew each time, as another tab may have gone on. @returns {Stored} */
  read() {
    return parsed(this.#key) ?? this.#oldKeys.map(readVersion1).find(holdsWork) ?? {};
  }

  /** @param {Stored} changes */
  change(changes) {
    remember(this.#key, JSON.stringify({ ...this.read(), ...changes }));
  }

  clear() {
    remember(this.#key, "{}");
  }

  /**
   * Puts back what was typed into a form's named boxes, and stores it from now on.
   * @param {HTMLElement} form
   * @returns {boolean} Whether anything was put back.
   */
  keepTyped(form) {
    const boxes = [...form.querySelectorAll("input")];
    const { typed = {} } = this.read();
    for (const box of boxes) box.value = typed[box.name] ?? box.value;
    form.addEventListener("input", () => {
      const now = Object.fromEntries(boxes.map(({ name, value }) => [name, value]));
      this.change({ typed: { ...this.read().typed, ...now } });
    });
    return boxes.some(({ name }) => name in typed);
  }
}

/** @param {string} key */
function parsed(key) {
  try {
    return JSON.parse(recall(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Version 1 went by the link as it was spelt, with null for what it left out.
 * @param {Query} query @param {Reply} reply
 */
function keysOfVersion1(query, { lesson, method, usualMethod, seed }) {
  /** @type {(string | undefined)[][]} */
  const spellings = [[query.lesson, query.method, query.seed]];
  for (const l of lesson === BARE_LESSON ? [lesson, undefined] : [lesson])
    for (const m of method === usualMethod ? [method, undefined] : [method])
      for (const s of seed === 0 ? ["0", undefined] : [String(seed)]) spellings.push([l, m, s]);
  return spellings.map((parts) => `exercise ${JSON.stringify([...parts, query.student])}`);
}

/** @param {string} key @returns {Stored} */
function readVersion1(key) {
  return { ...parsed(key), typed: parsed(`${key} draft`) ?? {} };
}

/** @param {Stored} stored */
function holdsWork({ answers, tree, typed = {} }) {
  return Boolean(answers || tree || Object.values(typed).some(Boolean));
}
