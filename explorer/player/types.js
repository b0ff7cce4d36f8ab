// The form of a scene, as explorer/drawing/scene.py makes it. Nodes are named by their index in
// `tree.nodes`. Every position and every string comes from there; the player only shows them.

/**
 * @typedef {object} Scene
 * @property {string} headline
 * @property {number | null} jump A step that the headline speaks of.
 * @property {{good: boolean | null, text: string} | null} badge
 * @property {string} notice
 * @property {string | null} opening The prefix of a node to open, unless the host asks for a step or a node.
 * @property {boolean | null} costs Whether its numbers are −log costs; null if they cannot be.
 * @property {number[]} steps The step at each slider position; a large search skips to its last.
 * @property {boolean} folded Whether runs of forced steps, and the nodes beside them, are left out.
 * @property {boolean} whole Whether nodes show before the search has created them.
 * @property {Tree} tree
 * @property {Pane[]} panes
 * @property {Details | null} details The side panel, for the first pane.
 */

/**
 * @typedef {object} Tree
 * @property {number} font
 * @property {number} header The height of a node's name row.
 * @property {number} pitch From one level to the next.
 * @property {number} width
 * @property {number} height
 * @property {{name: string, y: number}[]} levels
 * @property {TreeNode[]} nodes
 */

/**
 * @typedef {object} TreeNode `x` and `y` are its centre.
 * @property {string} prefix
 * @property {string} name
 * @property {number} level
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {TreeEdge | null} edge The edge that leads to it.
 */

/** @typedef {{parent: number, path: string, label: string, x: number, y: number, width: number}} TreeEdge */
/** @typedef {"unreached" | "queued" | "expanded" | "pruned" | "current" | "answer"} State */
/** @typedef {{key: string, symbol: string, inUse: boolean, left: number, value: number, right: number, y: number, height: number}} Cell */

/**
 * @typedef {object} Pane One search.
 * @property {string} title
 * @property {string} frontier
 * @property {string | null} priority The cell by which the waiting nodes compete.
 * @property {boolean} sampling
 * @property {{text: string, moment: string | null}[]} pseudocode
 * @property {[number, State][][]} states Per node, each state that it took, with the step.
 * @property {Frame[]} frames
 * @property {Cell[]} cells
 * @property {Cell[]} leafCells
 * @property {Record<string, string[]>} values Per cell, per node.
 * @property {{step: number, until: number | null, ends: number[], line: string, head: string, straight: number[][] | null}[]} arrows
 * @property {number} answer
 * @property {number | null} better A leaf that beats the answer.
 * @property {number[]} only The nodes that the other pane never visits.
 * @property {Record<number, string>} tints By node, its slack: violation, exact, near or loose.
 * @property {Verdict} verdict
 */

/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {number | null} current
 * @property {string} sentence
 * @property {string} moment
 * @property {number} nodes
 * @property {number} evaluations
 * @property {number[]} frontier
 * @property {number} frontierSize
 * @property {number[]} draws
 */

/** @typedef {{answer: string, optimal: boolean | null, headline: string, text: string, lostAt: number | null}} Verdict */

/**
 * @typedef {object} Details
 * @property {string[][]} glossary
 * @property {Audit} [audit] In the lab, which has none of the following.
 * @property {Area} [area]
 * @property {Lookahead} [lookahead]
 * @property {{summary: string, names: string[], rows: {title: string, values: string[], differs: boolean[]}[]}} [labels]
 * @property {{title: string, shapes: number[][]}[]} [pictures]
 */

/**
 * @typedef {object} Audit
 * @property {string} consistency
 * @property {number} violations How many there are, drawn or not.
 * @property {Stop[]} stops
 * @property {number | null} culprit
 * @property {AuditedNode[]} nodes
 */

/**
 * @typedef {object} Stop A violation.
 * @property {string} prefix
 * @property {string} name
 * @property {string[]} values h and h*.
 * @property {number | null} node If it is drawn.
 * @property {number | null} step The step that queued it, if any did.
 */

/**
 * @typedef {object} AuditedNode
 * @property {string} title
 * @property {string} text
 * @property {string} product
 * @property {string[]} inconsistent
 * @property {number[]} path The drawn nodes of its best path.
 * @property {string | null} ask What to ask the host for, to have the whole path drawn.
 */

/**
 * @typedef {object} Lookahead
 * @property {{symbol: string, inUse: boolean, about: string}[]} heuristics
 * @property {string} leaf What to say of a leaf.
 * @property {Fan[]} fans By level.
 * @property {{title: string, g: string, edges: string[], looks: (Look | null)[]}[]} nodes
 */

/** @typedef {{width: number, height: number, edges: {from: number[], to: number[], label: number[], value: string}[]}} Fan */

/**
 * @typedef {object} Look A mark is n (new), i (inherited) or - (not read); a capital is a factor.
 * @property {string} product
 * @property {string} cost
 * @property {string} marks One per edge of the fan.
 * @property {Record<number, string>} inTree By the node that an edge leads to.
 */

/**
 * @typedef {object} Host What the page round the player says, and wants to hear.
 * @property {number | null} [step] Where to open; by default, at the end.
 * @property {string | null} [node] The prefix of a node to open.
 * @property {string | null} [tab]
 * @property {HTMLElement} [banner] Stands in for the headline.
 * @property {(step: number | null) => void} [onStep] null at the end.
 * @property {(prefix: string, step: number) => void} [onAsk] For a scene with that node's best path.
 * @property {(step: number) => void} [onCosts] For this scene on the other scale.
 * @property {(step: number) => void} [onExport]
 * @property {(way: number) => void} [onPage] Takes over PageUp and PageDown.
 * @property {(place: number) => void} [onDigit]
 */

/** @typedef {{title: string, goal: string, slides: Slide[], scenes: Scene[]}} Lesson */
/** @typedef {{title: string, step: number | null, until: number | null, tab: string | null, node: string | null, hide: string[], variants: Variant[]}} Slide */
/** @typedef {{title: string, scene: number, link: string, text: string, options: {right: boolean, text: string, reason: string}[]}} Variant */
/** @typedef {{slide?: number | null, linked?: boolean, onSlide?: (slide: number) => void, onNext?: () => void, onPrevious?: () => void}} LessonHost */
/** @typedef {{pane: Pane, right: boolean, text: string}} Feedback */

/**
 * @typedef {object} Area
 * @property {[number, number, [number, string][]][]} blocks Per node: its left end, its width, and from which step it is of which kind.
 * @property {Level} answer
 * @property {{shares: string[], bound: Level, leaf: Level}[]} frames
 */

/** @typedef {{text: string, height: number | null}} Level A value, and its height in the chart from 0 to 1. */
/** @typedef {{node: number, marks: Record<number, string>}} Inspection */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Bounds */

export {};
