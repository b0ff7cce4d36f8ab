// The side panel's tabs, in their order. To add one, write a `TabMaker` and list it here.
import { answerTab } from "./answer.js";
import { areaTab } from "./area.js";
import { auditTab } from "./audit.js";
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
 */

/**
 * @typedef {object} TabActions What a tab can ask of the player.
 * @property {() => void} redraw
 * @property {(node: number) => void} pick
 * @property {(step: number) => void} jump
 * @property {(stop: Stop) => void} openViolation
 * @property {(node: number) => void} [askWhy] For the reasons of the edge to a node.
 * @property {Fixing} [fixing]
 */

/** @typedef {(scene: Scene, actions: TabActions) => Tab | null} TabMaker null if a scene lacks it. */

/** @type {TabMaker[]} */
export const TABS = [searchTab, nodeTab, areaTab, answerTab, auditTab];
