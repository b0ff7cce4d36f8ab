// The playground's tree: a preset, a random one, or the student's own edges.
import { edgeEditor } from "../course/edges.js";
import { button, html } from "../dom.js";
import { recall, remember } from "../storage.js";
/** @import { Offers } from "./types.js" */

const LABELS = [2, 3, 4, 5];

/** @param {number} labels */
function innerNodes(labels) {
  return 2 ** labels - 1;
}

/** @param {string} tree */
function isTree(tree) {
  const edges = tree.split("_").map((edge) => Number(edge || NaN));
  return LABELS.map(innerNodes).includes(edges.length) && edges.every((p) => p >= 0 && p <= 1);
}

/** The last tree that was no preset. It outlasts a look at one. */
function ownTree() {
  return recall("own tree") ?? "";
}

export class TreeChoice {
  /** As a link spells it. */
  tree = "";
  /** @type {string[]} With the edges of labels that were taken away, in case they come back. */
  #edges = [];
  #boxes = html("div");
  #labels = html("select", {}, ...LABELS.map((count) => html("option", {}, String(count))));
  #own = html("option", { value: "" }, "Your own");
  #menu;
  #offers;
  #onChange;

  /** @param {Offers} offers @param {() => void} onChange */
  constructor(offers, onChange) {
    this.#offers = offers;
    this.#onChange = onChange;
    this.#menu = html(
      "select",
      { "aria-label": "Tree" },
      ...offers.presets.map(({ title, tree }) => html("option", { value: tree }, title)),
      this.#own,
    );
    this.#menu.onchange = () => this.open(this.#menu.value || ownTree());
    this.#labels.onchange = () => this.#resize(this.#edges);
    const random = button(() => this.#resize([]), { title: "A random tree" }, "Random");
    const labels = html("label", {}, "Labels ", this.#labels);
    const head = html("div", { class: "line" }, html("h2", {}, "Tree"), this.#menu, random, labels);
    this.element = html("section", {}, head, this.#boxes);
    const kept = recall("tree") ?? "";
    this.#show(isTree(kept) ? kept : offers.presets[0].tree);
  }

  /** @returns {HTMLElement | null} A box that holds no probability. */
  get mistyped() {
    return this.#boxes.querySelector('[aria-invalid="true"]');
  }

  /** Makes a tree of the chosen size, filling up with random trees' edges. @param {string[]} edges */
  #resize(edges) {
    const { random } = this.#offers;
    const size = innerNodes(Number(this.#labels.value));
    const others = random.filter((tree) => !this.tree.startsWith(tree));
    while (edges.length < size)
      edges = [...edges, ...others[Math.floor(Math.random() * others.length)].split("_")];
    this.open(edges.slice(0, size).join("_"));
    this.#edges = edges;
  }

  /** @param {string} tree */
  open(tree) {
    this.#show(tree);
    this.#changed(tree);
  }

  /** @param {string} tree */
  #show(tree) {
    this.#edges = tree.split("_");
    this.#labels.value = String(Math.log2(this.#edges.length + 1));
    this.#boxes.replaceChildren(edgeEditor(tree, (typed) => this.#changed(typed)));
    this.#take(tree);
  }

  /** @param {string} tree */
  #changed(tree) {
    this.#take(tree);
    remember("tree", tree);
    this.#onChange();
  }

  /** @param {string} tree */
  #take(tree) {
    this.tree = tree;
    Object.assign(this.#edges, tree.split("_"));
    const isPreset = this.#offers.presets.some((preset) => preset.tree === tree);
    if (!isPreset) remember("own tree", tree);
    this.#own.disabled = !isTree(ownTree());
    this.#menu.value = isPreset ? tree : "";
  }
}
