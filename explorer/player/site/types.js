// What explorer/course/site writes into the pages, and what passes between a page and its worker.
/** @import { Scene } from "../scene.js" */
/** @import { Lesson } from "../types.js" */

/** @typedef {{lesson: Lesson, previous: string | null, next: string | null}} LessonPage */
/** @typedef {{scenes: Scene[], step: number | null}} Story On probabilities, and on costs. */
/** @typedef {{folder: string, loader: string, runtime: string, stamp: string}} PythonSource */
/**
 * @typedef {LessonPage | {story: Story} | {python: PythonSource, exercise: Record<string, any>}
 *   | {python: PythonSource, playground: Offers}} Content
 */

/**
 * @typedef {object} Offers What the playground has to choose from.
 * @property {{name: string, title: string, code: string}[]} examples
 * @property {{title: string, tree: string}[]} presets
 * @property {string[]} random
 * @property {Kind[]} methods
 * @property {Outcome} opening Of the first of each.
 */
/** @typedef {{key: string, title: string, usesCode: boolean, parameters: {label: string, help: string, default: string}[]}} Kind */
/** @typedef {{scene: Scene, summary: string, violations: {prefix: string, text: string}[], counterexamples?: Record<string, string>, notes?: string[]}} Outcome */

/** @typedef {{source: PythonSource} | {page: "exercise" | "playground", request: object}} ToWorker */
/**
 * @typedef {{percent: number} | {printed: string} | {reply: any}
 *   | {error: string, line: number | null} | {failed: string}} FromWorker
 * After an `error` the worker goes on, and after it has `failed` it cannot.
 */

export {};
