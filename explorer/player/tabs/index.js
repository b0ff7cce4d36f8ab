// The side panel's tabs, in their order. To add one, write a `TabMaker` and list it here.
import { answerTab } from "./answer.js";
import { areaTab } from "./area.js";
import { auditTab } from "./audit.js";
import { codeTab } from "./code.js";
import { nodeTab } from "./node.js";
import { searchTab } from "./search.js";
/** @import { Scene, Stop } from "../scene.js" */
/** @import { Snapshot } from "../snapshot.js" */
/** @import { Fixing } from "../types.js" */

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {(snapshot: Snapshot) => Element[]} content What it shows at a step.
 * @property {boolean} [spoilerFree] Whether it stays open under Predict.
 * @property {boolean} [verdict] Whether it opens at the end. Its content is the same at every step.
 * @property {(node: number) => Record<number, string>} [marks] For a tab that opens nodes: the
 *   edges to mark in the tree, each by the node that it leads to.
 * @property {() => number} [heuristic] Whose marks those are, if it offers a choice.
 * @property {number} [firstNode] The node that it opens if it is chosen while none is open.
 * @property {(way: number) => void} [step] For a tab with steps of its own, which take the arrow keys.
 */

/**
 * @typedef {object} TabActions What a tab can ask of the player.
 * @property {() => void} redraw
 * @property {() => void} showTree In place of the map, from the next redraw on.
 * @property {(node: number) => void} pick
 * @property {(name: string, node: number) => void} openIn Opens a node in the tab of that name.
 * @property {(step: number) => void} jump
 * @property {(stop: Stop) => void} openViolation
 * @property {(stop: Stop) => boolean} canOpen
 * @property {(node: number) => void} [askWhy] For the reasons of the edge to a node.
 * @property {(node: number) => void} [askForNode] For a scene that has all about this node.
 * @property {Fixing} [fixing]
 * @property {(prefix: string) => void} [onCounterexample]
 * @property {string} [test]
 */

/** @typedef {(scene: Scene, actions: TabActions) => Tab | null} TabMaker null if a scene lacks it. */

/** @type {TabMaker[]} */
export const TABS = [searchTab, nodeTab, codeTab, areaTab, answerTab, auditTab];
