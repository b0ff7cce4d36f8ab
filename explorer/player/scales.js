// Switching between probabilities and costs on a page that has no server to ask for the other.
import { Player } from "./player.js";
/** @import { Scene } from "./scene.js" */
/** @import { Host } from "./types.js" */

export class Scales {
  /**
   * @param {HTMLElement} root
   * @param {Scene[]} scenes The one to show, and the same search on the other scale if there is one.
   * @param {Host} host
   */
  constructor(root, scenes, host) {
    const [{ record }, other] = scenes;
    if (record && other?.record) other.record.ledgers = record.ledgers; // a page holds them only once
    this.root = root;
    this.player = this.#play(scenes, host);
  }

  /** @param {Scene[]} scenes @param {Host} host @returns {Player} */
  #play(scenes, host) {
    const onCosts = (/** @type {number} */ step) => {
      const { layout } = this.player;
      this.player.destroy();
      this.player = this.#play(scenes.toReversed(), { ...host, step, where: null, layout });
      this.root.focus({ preventScroll: true });
    };
    return new Player(this.root, scenes[0], { ...host, onCosts: scenes[1] && onCosts });
  }
}
