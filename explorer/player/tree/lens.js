// Fits a large tree into the view. The nodes that a step speaks of get room for their numbers,
// and the others are drawn as large as the remaining room allows.
// Levels follow one another "along" the picture, and a level's nodes stand "across" it.
import { isStrip } from "../picture.js";
import { settings } from "../settings.js";
import { clamp } from "./camera.js";
/** @import { Tree, TreeNode } from "../scene.js" */
/** @import { Size } from "../types.js" */

/**
 * A card has all its numbers, and a chip only its name or picture. A mark has only its size, and an
 * icon also the last part of a wide picture.
 */
export const MARK = 0;
export const ICON = 1;
export const CHIP = 2;
export const CARD = 3;
/** The height of the words above a card. */
const TAG = 21;
/** The width of one of their letters. */
const TAG_LETTER = 7.4;
/** A card's least and greatest scale. In presenter mode (hall), its text should have 18 pixels. */
const SCALES = { desk: [0, 1.4], hall: [1.3, 2.2] };
/** The room on a laptop for one tree beside the side panel, and for each of two trees. */
export const USUAL_ROOM = [
  { width: 970, height: 420 },
  { width: 650, height: 400 },
];
const SMALLEST_CARD = 0.87;
const LEAST_LEVEL = 22;
/** The room that a folded edge takes in a level that it passes. */
const LANE = 10;
/** The least room for the edges that leave a level of cards, if the other levels can spare it. */
const EXIT = 34;
const WAYS_NAMED = 3;
const FAVOURED_SHARES = 5;
const SMALLEST_CHIP = { strip: 0.62, picture: 0.8, name: 0.86 };

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Size & {x: number, y: number, form: number, scale: number}} Place By its centre. */
/**
 * @typedef {{start: number, exit: number, lead: number, size: number, cards: boolean}} Level
 *   `lead` is room for its edges, and `exit` the part of that in which they leave the cards before.
 */
/**
 * @typedef {object} Arrangement
 * @property {Place[]} places
 * @property {Place[][]} lanes By the node that a folded edge leads to, its place in each level that it passes.
 * @property {Level[]} levels
 * @property {number} scale
 */

/** A chip's size before it is scaled. @param {Tree} tree @param {TreeNode} node @returns {Size} */
export function chipSize({ picture }, { name, kind, level }) {
  if (!picture || kind === "group" || !level) return { width: 7.9 * name.length + 10, height: 20 };
  const scale = isStrip(picture) ? 112 / picture.width : 32 / picture.height;
  return { width: picture.width * scale + 7, height: picture.height * scale + 7 };
}

/** A leaf whose picture is the answer is drawn larger. @param {Tree} tree @param {TreeNode} node */
function enlargement({ picture }, { kind }) {
  return kind === "leaf" && picture && !isStrip(picture) ? 1.55 : 1;
}

/**
 * Centres for boxes in a row: in order, apart, and as near to their `targets` as can be.
 * @param {number[]} targets
 * @param {number[]} sizes
 * @param {number} room
 */
function spread(targets, sizes, room) {
  let total = 0;
  const offsets = sizes.map((size) => {
    total += size;
    return total - size / 2;
  });
  /** @type {{sum: number, count: number}[]} Boxes that touch move as one run. */
  const runs = [];
  targets.forEach((target, index) => {
    const run = { sum: target - offsets[index], count: 1 };
    let last = runs.at(-1);
    while (last && last.sum / last.count >= run.sum / run.count) {
      run.sum += last.sum;
      run.count += last.count;
      runs.pop();
      last = runs.at(-1);
    }
    runs.push(run);
  });
  let index = 0;
  for (const { sum, count } of runs) {
    const shift = clamp(sum / count, 0, Math.max(0, room - total));
    for (const end = index + count; index < end; index++) offsets[index] += shift;
  }
  return offsets;
}

/** @param {number[]} values */
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

export class Lens {
  /** @param {Tree} tree @param {boolean} sideways Whether levels go from left to right. */
  constructor(tree, sideways) {
    const { nodes } = tree;
    this.tree = tree;
    this.sideways = sideways;
    /** @type {number[][]} Each level's nodes, in the order of the full drawing. */
    this.members = tree.levels.map(() => []);
    /** @type {number[][]} The same, with the deeper nodes whose folded edges pass the level. */
    this.crossing = tree.levels.map(() => []);
    for (const node of [...nodes.keys()].sort((a, b) => nodes[a].x - nodes[b].x)) {
      const { level, edge } = nodes[node];
      this.members[level].push(node);
      const first = edge ? nodes[edge.parent].level + 1 : level;
      for (let passed = first; passed <= level; passed++) this.crossing[passed].push(node);
    }
    const largest = (/** @type {(node: TreeNode) => number} */ measure) =>
      this.members.map((members) => Math.max(0, ...members.map((node) => measure(nodes[node]))));
    this.card = largest((node) => this.#along(node) * enlargement(tree, node));
    this.chip = largest((node) => this.#along(chipSize(tree, node)));
    this.lead = largest(({ edge }) => {
      if (sideways) return edge ? edge.width + 10 : 6;
      return edge ? 46 : TAG + 2;
    });
    /** Whether each of a level's nodes adds one mark to its parent's picture. */
    this.iconic = this.members.map((members) =>
      members.every((node) => {
        const { marks, edge } = nodes[node];
        return edge && marks.length === nodes[edge.parent].marks.length + 1;
      }),
    );
    const xs = nodes.map(({ x }) => x);
    this.span = { from: Math.min(...xs), size: Math.max(...xs) - Math.min(...xs) || 1 };
  }

  /** @param {Size} size */
  #along(size) {
    return this.sideways ? size.width : size.height;
  }

  /** @param {Size} size */
  #across(size) {
    return this.sideways ? size.height : size.width;
  }

  /** The cards' scale in this room, where three should fit either way. @param {Size} room */
  scaleFor(room) {
    const [least, most] = settings.presenting ? SCALES.hall : SCALES.desk;
    const root = this.tree.nodes[0];
    const count = this.members.length;
    const along = this.#along(room) / (3 * (this.#along(root) + 50) + 40 * Math.min(count, 9));
    const across = this.#across(room) / ((this.sideways ? 3.2 : 2.1) * (this.#across(root) + TAG));
    return clamp(
      Math.min(along, across),
      Math.max(SMALLEST_CARD, Math.min(least, 1.4 * across)),
      most,
    );
  }

  /** The size at which every node is a card. @param {number} scale @returns {Size} */
  fullSize(scale) {
    const along = this.members.length * (Math.max(...this.card) + Math.max(...this.lead) + 8);
    const rows = Math.max(...this.members.map(({ length }) => length)) + 1;
    const across = rows * (this.#across(this.tree.nodes[0]) + TAG + 8);
    const [width, height] = this.sideways ? [along, across] : [across, along];
    return { width: width * scale, height: height * scale };
  }

  /**
   * @param {(node: number) => unknown} shows
   * @param {Map<number, string>} wanted The nodes to make cards of, the most urgent first; each with its tag.
   * @param {Size} size
   * @param {number} scale
   * @returns {Arrangement}
   */
  arrange(shows, wanted, size, scale) {
    const { nodes } = this.tree;
    const length = this.#along(size) - 10;
    const breadth = this.#across(size) - 12;
    const members = this.members.map((all) => all.filter(shows));
    const crossing = this.crossing.map((all) => all.filter(shows));
    const needs = this.card.map((card, level) => (card + this.lead[level] + 4) * scale);
    // A word stands above its card, and a key's letter on the corner.
    const tagRoom = (/** @type {number} */ node) =>
      this.sideways && (wanted.get(node) ?? "").length > 1 ? TAG * scale : 0;
    const cardRoom = (/** @type {number} */ node) => {
      const card = this.#across(nodes[node]) * enlargement(this.tree, nodes[node]);
      const tagWidth = this.sideways ? 0 : TAG_LETTER * (wanted.get(node) ?? "").length;
      return (Math.max(card, tagWidth) + 9) * scale + tagRoom(node);
    };
    const cards = this.#cards(crossing, wanted, needs, cardRoom, length, breadth);
    const margin = (this.#across(nodes[0]) * scale) / 2;
    const target = (/** @type {number} */ node) =>
      margin + ((nodes[node].x - this.span.from) / this.span.size) * (breadth - 2 * margin);

    const onTheWay = this.#onTheWay(wanted);

    /** @type {Place[]} */
    const places = [];
    /** @type {Place[][]} */
    const lanes = [];
    let start = 2;
    const levels = this.#share(length, needs, cards).map(([own, exit], index) => {
      const holdsCards = own >= needs[index] - 0.01;
      const smallLead = exit + Math.min((own - exit) * 0.22, 30);
      const lead = holdsCards ? own - (this.card[index] + 4) * scale : smallLead;
      const level = { start, exit, lead, size: own, cards: holdsCards };
      const passing = crossing[index].length - members[index].length;
      const all =
        sum(needs) <= length && sum(members[index].map(cardRoom)) + passing * LANE <= breadth;
      const large = new Set(all ? members[index] : cards[index]);
      // A wanted node that has no room for its card gets more of what is left.
      const favoured = (/** @type {number} */ node) =>
        wanted.has(node) ||
        (onTheWay.has(node) &&
          this.#along(chipSize(this.tree, nodes[node])) * SMALLEST_CHIP.name <= own - lead);
      const shares = (/** @type {number} */ node) => {
        if (large.has(node)) return 0;
        return favoured(node) ? FAVOURED_SHARES : 1;
      };
      const left = breadth - sum([...large].map(cardRoom));
      const allShares = sum(members[index].map(shares));
      const lane = Math.min(LANE, left / (allShares + passing));
      const share = (left - passing * lane) / allShares;
      const small = this.#smallForm(index, own - lead, share, scale);
      const larger = this.#smallForm(index, own - lead, FAVOURED_SHARES * share, scale);
      const taken = crossing[index].map((node) => {
        if (nodes[node].level > index) return lane;
        if (!large.has(node)) {
          places[node] = (favoured(node) ? larger : small)(node);
          return Math.min(this.#across(places[node]) + 4, shares(node) * share);
        }
        const factor = scale * enlargement(this.tree, nodes[node]);
        const width = nodes[node].width * factor;
        const height = nodes[node].height * factor;
        places[node] = { x: 0, y: 0, form: CARD, scale: factor, width, height };
        return cardRoom(node);
      });
      const side = members[index].reduce((most, at) => Math.max(most, this.#along(places[at])), 0);
      spread(crossing[index].map(target), taken, breadth).forEach((middle, at) => {
        const node = crossing[index][at];
        const along = start + (lead + own) / 2;
        const across = 7 + middle + (large.has(node) ? tagRoom(node) / 2 : 0);
        const x = this.sideways ? along : across;
        const y = this.sideways ? across : along;
        if (nodes[node].level === index) Object.assign(places[node], { x, y });
        else (lanes[node] ??= []).push({ x, y, width: side, height: side, form: MARK, scale: 1 });
      });
      start += own;
      return level;
    });
    return { places, lanes, levels, scale };
  }

  /**
   * The bends of the edge to a node, each from one point to another. Between them it runs straight
   * along the picture. They keep clear of the cards, and leave a straight end for the label.
   * @param {Arrangement} arrangement
   * @param {number} node
   * @returns {[Point, Point][]}
   */
  bends({ places, lanes, levels }, node) {
    const { nodes } = this.tree;
    const parent = nodes[node].edge?.parent ?? 0;
    const axis = this.sideways ? "x" : "y";
    const point = (/** @type {number} */ along, /** @type {Place} */ { x, y }) =>
      this.sideways ? { x: along, y } : { x, y: along };
    const stops = [places[parent], ...(lanes[node] ?? []), places[node]];
    return stops.slice(1).map((to, index) => {
      const from = stops[index];
      const above = levels[nodes[parent].level + index];
      const own = levels[nodes[parent].level + index + 1];
      const start = above.cards ? above.start + above.size : from[axis] + this.#along(from) / 2;
      const end = own.cards ? own.start + own.lead * 0.7 : to[axis] - this.#along(to) / 2;
      return [point(start, from), point(end, to)];
    });
  }

  /**
   * The nodes above the most urgent ones, whose names should be readable even in a crowded level.
   * A node with a picture shows its way itself.
   * @param {Map<number, string>} wanted
   */
  #onTheWay(wanted) {
    const { nodes, picture } = this.tree;
    /** @type {Set<number>} */
    const above = new Set();
    if (picture) return above;
    for (const end of [...wanted.keys()].slice(0, WAYS_NAMED)) {
      for (let edge = nodes[end].edge; edge; edge = nodes[edge.parent].edge) above.add(edge.parent);
    }
    return above;
  }

  /**
   * Each level's cards: as many of the wanted nodes as leave the others a little room.
   * @param {number[][]} crossing
   * @param {Map<number, string>} wanted
   * @param {number[]} needs
   * @param {(node: number) => number} cardRoom
   * @param {number} length
   * @param {number} breadth
   */
  #cards(crossing, wanted, needs, cardRoom, length, breadth) {
    const least = Math.min(LEAST_LEVEL, (0.25 * length) / needs.length);
    /** @type {number[][]} */
    const cards = crossing.map(() => []);
    let spare = length - least * needs.length;
    for (const node of wanted.keys()) {
      const { level } = this.tree.nodes[node];
      const more = cards[level].length ? 0 : needs[level] - least;
      const others = Math.min(9 * (crossing[level].length - cards[level].length - 1), breadth / 6);
      if (more > spare || sum([...cards[level], node].map(cardRoom)) + others > breadth) continue;
      cards[level].push(node);
      spare -= more;
    }
    return cards;
  }

  /**
   * Levels with cards get what they need, and all share the rest. Each level has its size, and the
   * part of that which keeps the edges out of the cards before it from running into one line.
   * @param {number} length
   * @param {number[]} needs
   * @param {number[][]} cards
   */
  #share(length, needs, cards) {
    if (sum(needs) <= length)
      return needs.map((need) => [need + (length - sum(needs)) / needs.length, 0]);
    const held = needs.filter((_, level) => cards[level].length);
    const others = needs.length - held.length;
    const each = (length - sum(held)) / others;
    const exit = clamp(EXIT - each / 2, 0, each);
    const exits = cards.map((own, level) => (!own.length && cards[level - 1]?.length ? exit : 0));
    const rest = each - sum(exits) / others;
    return needs.map((need, level) => [
      cards[level].length ? need : rest + exits[level],
      exits[level],
    ]);
  }

  /**
   * How a level's other nodes are drawn, given the room for each.
   * @param {number} level
   * @param {number} along
   * @param {number} across
   * @param {number} scale
   * @returns {(node: number) => Place}
   */
  #smallForm(level, along, across, scale) {
    const { tree } = this;
    const widest = this.sideways ? [this.members[level][0]] : this.members[level].slice(0, 40);
    const chipAcross = Math.max(
      ...widest.map((at) => this.#across(chipSize(tree, tree.nodes[at]))),
    );
    const pictured = isStrip(tree.picture) ? "strip" : "picture";
    const kind = tree.picture && level ? pictured : "name";
    const fitOfAll = Math.min(scale, along / this.chip[level], (across - 3) / chipAcross);
    const side = clamp(Math.min(along, 1.6 * across), 5, 24 * scale);
    const icon =
      kind === "strip" && this.iconic[level] ? Math.min(0.9 * along, across - 3, 34 * scale) : 0;
    return (node) => {
      const { width, height } = chipSize(tree, tree.nodes[node]);
      const least = SMALLEST_CHIP[kind];
      // A short name is shown even if a longer one on its level does not fit.
      const short =
        kind === "name" &&
        this.#along({ width, height }) * least <= along &&
        this.#across({ width, height }) * least <= across - 3;
      const fit = short ? Math.max(fitOfAll, least) : fitOfAll;
      if (fit < least) {
        const [form, base] = icon >= 17 ? [ICON, 0.6] : [MARK, 0.25];
        const size = (form === ICON ? icon : side) * (base + (1 - base) * tree.nodes[node].size);
        return { x: 0, y: 0, form, scale: 1, width: size, height: size };
      }
      return { x: 0, y: 0, form: CHIP, scale: fit, width: width * fit, height: height * fit };
    };
  }
}
