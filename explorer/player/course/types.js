// What explorer/course/types.py sends, and what an exercise needs of the page round it.
/** @import { Scene } from "../scene.js" */
/** @import { SavedWork } from "./saved.js" */

/** @typedef {{prompt: string, key: string, choices: [string, string][], clickable: Record<string, string>, rows: [string, [string, string][]][], notes: [string, string][]}} Turn */
/** @typedef {{answers: Record<string, string>, turn: Turn | null, feedback: [boolean | null, string][], points: number, asked: number, file: string}} Working */
/** @typedef {{tree: string, start: string, solution: string | null, hint: string, broken: boolean, status: string}} Breaking */
/** @typedef {{lesson: string, title: string, method: string, usualMethod: string, methods: [string, string][], seed: number, graphs: string[], graph?: {name: string, fingerprint: string, task: string, table: string[][]}, instructions: string[], scene: Scene, step: number, working?: Working, breaking?: Breaking}} Reply */

/** @typedef {Record<string, string>} Query A link's parameters. */
/** @typedef {{answers?: Record<string, string>, tree?: string}} Work What the student has done so far. */

/**
 * @typedef {object} ExerciseHost
 * @property {(request: object) => Promise<Reply>} ask It fails with a message for the student.
 * @property {(query: Query) => void} onAddress
 */

/**
 * @typedef {object} Actions What an exercise's panel can do.
 * @property {(work: Work) => void} send
 * @property {(changes: Query) => void} open Goes to the exercise with these parameters changed.
 * @property {() => void} watch Plays the whole search.
 * @property {string} student
 * @property {SavedWork} saved
 */

export {};
