// Switching between probabilities and costs on a page that has no server to ask for the other.
import { Player } from "./player.js";
/** @import { Scene } from "./scene.js" */
/** @import { Host } from "./types.js" */

/**
 * @param {HTMLElement} root
 * @param {Scene[]} scenes The one to show, and the same search on the other scale if there is one.
 * @param {Host} host
 */
export function playScales(root, scenes, host) {
  const [{ record }, other] = scenes;
  if (record && other?.record) other.record.ledgers = record.ledgers; // a page holds them only once
  const onCosts = (/** @type {number} */ step) => {
    player.destroy();
    playScales(root, scenes.toReversed(), { ...host, step, where: null, layout: player.layout });
    root.focus({ preventScroll: true });
  };
  const player = new Player(root, scenes[0], { ...host, onCosts: scenes[1] && onCosts });
}
