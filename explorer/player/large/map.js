// A long search in one picture: the icicle, the waste of each level, and the current node's card.
import { button, grouped, html, keep, svg } from "../dom.js";
import { settings } from "../settings.js";
import { rich } from "../text.js";
import { cardShape, dress } from "../tree/shapes.js";
import { IcicleCanvas } from "./canvas.js";
import { colourings, swatch } from "./colourings.js";
import { Icicle } from "./icicle.js";
import { NONE } from "./ledger.js";
import { unspell } from "./prefixes.js";
import { barsHeading, levelTicks, wasteBars } from "./waste-bars.js";
/** @import { Overview, Scene } from "../scene.js" */
/** @import { Snapshot } from "../snapshot.js" */
/** @import { Colouring } from "./colourings.js" */
/** @import { Prefix } from "./prefixes.js" */
/** @import { Search } from "./search.js" */

const READING =
  "Each row is a level. A node is as wide as the visits below it. Click anywhere for the tree.";
const WASTE = "A visit is wasted unless it is the first to a node on the answer’s path.";
const CARD_MARGIN = 5;

/** @param {HTMLElement} element @param {number} x @param {number} y From 0 to 1. */
function placed(element, x, y) {
  element.style.left = `${100 * x}%`;
  element.style.top = `${100 * y}%`;
  return element;
}

export class SearchMap {
  #step = 0;
  #cards = html("div", { class: "visiting" });
  #key = html("div", { class: "key" });
  #tip = html("p", { class: "tip", hidden: "" });
  #paths = svg("g");
  #pins = html("div", { class: "pins" });
  #observer = new ResizeObserver(() => this.#repaint());

  /**
   * @param {Scene} scene
   * @param {Search[]} searches
   * @param {Overview} overview
   * @param {(prefix: Prefix, firstVisit: number) => void} onOpen
   */
  constructor(scene, searches, overview, onOpen) {
    this.searches = searches;
    this.icicle = new Icicle(searches.map(({ ledger }) => ledger));
    this.canvas = new IcicleCanvas(this.icicle);
    this.colourings = colourings(this.icicle, searches, overview);
    this.colouring = this.colourings[0];
    const answers = scene.panes.map(({ answer }) => scene.tree.nodes[answer ?? 0].prefix);
    const subtrees = overview.subtrees.map(([letter, top]) => this.#subtree(letter, top));
    const lines = svg(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
      ...subtrees.map(({ frame }) => frame),
      ...answers.map((prefix) => this.#path(prefix, "answer")),
      this.#paths,
    );
    const letters = subtrees.map(({ label }) => label);
    const over = [lines, ...letters, this.#pins, this.#tip];
    this.picture = html("div", { class: "blocks" }, this.canvas.element, ...over);
    this.element = html(
      "section",
      { class: "map", "aria-label": "Map" },
      html("p", { class: "waste", title: WASTE }, ...rich(overview.sentence)),
      html("span", { class: "over-ticks" }, "Level"),
      html("span", { class: "over-bars", title: WASTE }, ...barsHeading(searches.length)),
      levelTicks(this.icicle.rows),
      this.picture,
      wasteBars(overview.wasted),
      this.#cards,
      this.#key,
      html("p", { class: "reading" }, READING),
    );
    const { font, nodes } = scene.tree;
    const widest = Math.max(nodes[0].width, nodes[scene.panes[0].answer ?? 0].width);
    this.element.style.setProperty("--card", `${(widest + 2 * CARD_MARGIN) / font}em`);
    this.#writeKey();
    this.#listen(onOpen);
    this.#observer.observe(this.picture);
  }

  destroy() {
    this.#observer.disconnect();
  }

  /** @param {Snapshot[]} snapshots @param {number} step */
  show(snapshots, step) {
    this.#step = step;
    this.canvas.paint(step);
    const prefixes = snapshots.map(({ scene, focus }) => scene.tree.nodes[focus].prefix);
    const going = prefixes.filter((_, side) => !snapshots[side].finished);
    this.#paths.replaceChildren(...going.map((prefix) => this.#path(prefix, "current")));
    this.#pins.replaceChildren(...snapshots.map((it, side) => this.#pin(it, prefixes[side], side)));
    this.#cards.replaceChildren(...snapshots.map((it, side) => this.#card(it, side)));
  }

  #repaint() {
    if (!this.picture.clientWidth) return;
    this.picture.style.setProperty("--row", `${this.picture.clientHeight / this.icicle.rows}px`);
    this.canvas.prepare(this.colouring);
    this.canvas.paint(this.#step);
  }

  #writeKey() {
    const choices = this.colourings.length > 1 ? this.colourings.map((it) => this.#choice(it)) : [];
    const hadFocus = this.#key.matches(":focus-within");
    this.#key.replaceChildren(
      html("span", { class: "group", role: "group", "aria-label": "Colour by" }, ...choices),
      ...this.colouring.key,
      swatch("var(--answer)", "the answer’s path"),
    );
    if (hadFocus) choices[this.colourings.indexOf(this.colouring)].focus();
  }

  /** @param {Colouring} colouring */
  #choice(colouring) {
    const choose = () => {
      this.colouring = colouring;
      this.#writeKey();
      this.#repaint();
    };
    return button(choose, { "aria-pressed": String(colouring === this.colouring) }, colouring.name);
  }

  /** The blocks from the root down to a node that one of the searches creates. @param {string} prefix */
  #blocksTo(prefix) {
    const nodes = this.searches.map(({ ledger }) => ledger.find(unspell(prefix)));
    const side = nodes.findIndex((node) => node !== NONE);
    const path = this.searches[side].ledger.path(nodes[side]);
    return path.map((node) => this.icicle.place(this.icicle.blockOf(side, node)));
  }

  /** @param {string} prefix @param {string} role */
  #path(prefix, role) {
    const middles = this.#blocksTo(prefix).map((it) => [it.x + it.width / 2, it.y + it.height / 2]);
    const line = () => svg("polyline", { points: middles.join(" ") });
    return svg("g", { class: "path", "data-role": role }, line(), line());
  }

  /** @param {Snapshot} snapshot @param {string} prefix @param {number} side */
  #pin({ finished }, prefix, side) {
    const [{ x, y, width, height }] = this.#blocksTo(prefix).slice(-1);
    const letter = this.searches.length > 1 && !finished ? "LR"[side] : "";
    const pin = html(
      "span",
      { class: "pin", "data-role": finished ? "answer" : "current" },
      letter,
    );
    return placed(pin, x + width / 2, y + height / 2);
  }

  /** @param {string} letter @param {string} top */
  #subtree(letter, top) {
    const [{ x, y, width }] = this.#blocksTo(top).slice(-1);
    return {
      frame: svg("rect", { class: "subtree", x, y, width, height: 1 - y }),
      label: placed(html("b", { class: "letter" }, letter), x + width / 2, 1),
    };
  }

  /** @param {Snapshot} snapshot @param {number} side */
  #card(snapshot, side) {
    const { scene, pane, focus, caption } = snapshot;
    const { width, height } = scene.tree.nodes[focus];
    const card = cardShape(scene, pane, focus);
    dress(card, focus, snapshot);
    keep(card, "data-inspected", false);
    keep(card, "data-more", false);
    const box = [-CARD_MARGIN, -CARD_MARGIN, width + 2 * CARD_MARGIN, height + 2 * CARD_MARGIN];
    const about = { class: "tree", viewBox: box.join(" "), "font-size": scene.tree.font };
    const picture = svg("svg", about, card);
    picture.style.width = `${box[2] / scene.tree.font}em`;
    const who = this.searches.length > 1 ? ["Left (L): ", "Right (R): "][side] : "";
    return html("figure", {}, html("figcaption", {}, who + caption), picture);
  }

  /** @param {number} block */
  #searchWith(block) {
    const nodes = this.icicle.nodesOf(block);
    const side = nodes.findIndex((node) => node !== NONE);
    return { search: this.searches[side], node: nodes[side] };
  }

  /** @param {MouseEvent} event */
  #hover(event) {
    const block = this.canvas.blockAt(event);
    const { search, node } = this.#searchWith(block);
    const { x, y, width, height } = this.icicle.place(block);
    const count = this.icicle.widths[block];
    const text =
      `${search.mention(node)} on level ${this.icicle.levels[block]}: ` +
      `${grouped(count)} visit${count === 1 ? "" : "s"} here and below`;
    this.#tip.replaceChildren(...rich(text));
    this.#tip.hidden = false;
    this.#tip.style.setProperty("--across", String(x + width / 2));
    keep(placed(this.#tip, x + width / 2, y + height / 2), "data-low", y > 0.5);
  }

  /** @param {(prefix: Prefix, firstVisit: number) => void} onOpen */
  #listen(onOpen) {
    const { picture } = this;
    const open = (/** @type {MouseEvent} */ event) => {
      const block = this.canvas.blockAt(event);
      const { search, node } = this.#searchWith(block);
      this.#tip.hidden = true;
      onOpen(search.ledger.prefix(node), this.icicle.firstVisit[block]);
    };
    picture.addEventListener("pointermove", (event) => this.#hover(event));
    picture.addEventListener("pointerleave", () => (this.#tip.hidden = true));
    picture.addEventListener("click", open);
    const zoom = (/** @type {WheelEvent} */ event) => {
      // The plain wheel scrolls the page, which has more below the player.
      if (!event.ctrlKey && !event.metaKey && !settings.presenting) return;
      event.preventDefault();
      if (event.deltaY < 0) open(event);
    };
    picture.addEventListener("wheel", zoom, { passive: false });
  }
}
