// The player's own types. The scene's are in explorer/scene/types.py, from which `make lint`
// writes scene.d.ts.
/** @import { RowCard } from "./row.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @typedef {object} Host What the page round the player says, and wants to hear.
 * @property {number | null} [step] Where to open; by default, at the end.
 * @property {string | null} [node] The prefix of a node to open.
 * @property {string | null} [tab]
 * @property {string | null} [where] A condition, whose matches are marked.
 * @property {(where: string | null) => void} [onWhere]
 * @property {string | null} [layout] With "trellis", it opens on that if the scene has one.
 * @property {(layout: string | null) => void} [onLayout] null for the tree.
 * @property {HTMLElement} [banner] Stands in for the headline.
 * @property {(step: number | null) => void} [onStep] null at the end.
 * @property {(prefix: string, step: number) => void} [onAsk] For a scene with that node's reads.
 * @property {(prefix: string) => void} [onCounterexample] For a small tree on which that node's flaw shows.
 * @property {string} [test] A pytest file that fails as long as the heuristic does on this tree.
 * @property {(step: number) => void} [onCosts] For this scene on the other scale.
 * @property {(step: number) => void} [onBits] For this scene with its nodes' other names.
 * @property {Fixing} [fixing]
 * @property {(prefix: string, step: number) => void} [onWhy] For the reasons of the edge to a node.
 * @property {RowCard} [card] The row's card, if the host keeps one from scene to scene.
 * @property {(shown: {step: number, hidden: string[], where: string, layout: string}) => void} [onExport] `hidden` has the numbers that are switched off.
 * @property {(way: number) => void} [onPage] Takes over PageUp and PageDown.
 * @property {(place: number) => void} [onDigit]
 */

/** @typedef {{known: Record<string, string>, onFix: (label: string) => void}} Fixing By name, the known labels' values; and who hears a click on a label. */

/** @typedef {{title: string, goal: string, slides: Slide[], scenes: Scene[]}} Lesson */
/** @typedef {{title: string, step: number | null, until: number | null, tab: string | null, node: string | null, layout: string | null, hide: string[], variants: Variant[]}} Slide */
/** @typedef {{title: string, scene: number, link: string, text: string, options: {right: boolean, text: string, reason: string}[]}} Variant */
/** @typedef {{slide?: number | null, linked?: boolean, onSlide?: (slide: number) => void, onNext?: () => void, onPrevious?: () => void}} LessonHost */
/** @typedef {{side: number, right: boolean, text: string}} Feedback */

/**
 * @typedef {object} Inspection The node that is open.
 * @property {number} node
 * @property {Record<number, string>} marks The edges to mark, each by the node that it leads to.
 * @property {boolean} picked Whether the viewer chose it. If not, it follows the search.
 */

/** @typedef {{width: number, height: number}} Size */
/** @typedef {{centre: number, size: number}} LevelPlace Where a level is in the view. */

export {};
