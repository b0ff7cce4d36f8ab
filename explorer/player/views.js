// The panes, and what may stand in for their trees: the map of a long search, or the trellis.
import { button, html, keep } from "./dom.js";
import { SearchMap } from "./large/map.js";
import { PaneView } from "./pane.js";
import { settings } from "./settings.js";
import { USUAL_ROOM } from "./tree/lens.js";
/** @import { Prefix } from "./large/prefixes.js" */
/** @import { Search } from "./large/search.js" */
/** @import { Predictor } from "./predict.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Snapshot } from "./snapshot.js" */

/**
 * @typedef {ConstructorParameters<typeof PaneView>[2] & {
 *   onOpen: (prefix: Prefix, firstVisit: number) => void,
 *   onSwitch: () => void,
 *   onTrellis: () => void,
 * }} Handlers `onOpen` hears of a click on the map, and `onSwitch` of the Map button.
 */

export class Views {
  /** @type {SearchMap | null} It is made when it first shows. */
  #map = null;
  #onMap = false;
  onTrellis = false;

  /** @param {Scene} scene @param {Search[]} searches @param {Handlers} handlers */
  constructor(scene, searches, handlers) {
    this.scene = scene;
    this.searches = searches;
    this.handlers = handlers;
    this.overview = scene.record?.overview ?? null;
    this.panes = scene.panes.map((pane) => new PaneView(scene, pane, handlers));
    this.stages = this.panes.map(({ stage }) => stage);
    this.element = html("div", { class: "views" }, ...this.panes.map(({ element }) => element));
    const about = {
      class: "map-switch",
      title: "The whole search in one picture, or the tree (M)",
    };
    this.button = button(handlers.onSwitch, about, "Map");
    this.button.hidden = !this.overview;
    const title = "Draw the nodes that have the same future as one (R)";
    this.trellisButton = scene.trellis && button(handlers.onTrellis, { title }, "Trellis");
  }

  /** Whether the map shows. It would give away the answers to Predict's questions. */
  get onMap() {
    return this.#onMap && !settings.predicting;
  }

  set onMap(on) {
    this.#onMap = on && this.overview !== null;
  }

  /** That of the trees. Behind the map they have none, so it is the usual one. */
  get lensSize() {
    if (!this.onMap) return this.stages[0].lensSize;
    return { ...USUAL_ROOM[this.stages.length - 1], scale: 1, sideways: true };
  }

  destroy() {
    this.#map?.destroy();
    for (const stage of this.stages) stage.destroy();
  }

  /** @param {Snapshot[]} snapshots @param {number} step @param {boolean} glide @param {Predictor} predictor */
  show(snapshots, step, glide, predictor) {
    const { scene, searches, overview, onMap } = this;
    keep(this.button, "aria-pressed", onMap);
    const onTrellis = this.onTrellis && !onMap;
    if (this.trellisButton) keep(this.trellisButton, "aria-pressed", onTrellis);
    this.button.disabled = settings.predicting;
    if (!onMap) this.#map?.element.remove();
    snapshots.forEach((snapshot, side) => {
      const pane = this.panes[side];
      pane.say(snapshot, predictor.questionOn(snapshot), predictor.feedbackOn(snapshot));
      if (onMap) pane.hideTree();
      else pane.showTree(snapshot, glide, onTrellis);
    });
    if (!onMap || !overview) return;
    this.#map ??= new SearchMap(scene, searches, overview, this.handlers.onOpen);
    if (!this.#map.element.isConnected) this.element.append(this.#map.element);
    this.#map.show(snapshots, step);
  }
}
