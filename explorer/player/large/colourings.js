// What the map's colours say. The colours suit both themes, as a canvas cannot follow one.
import { grouped, html } from "../dom.js";
import { NONE } from "./ledger.js";
import { written } from "./numbers.js";
/** @import { Overview } from "../scene.js" */
/** @import { Icicle } from "./icicle.js" */
/** @import { Search } from "./search.js" */

/** @typedef {[number, number, number]} Colour */
/**
 * @typedef {object} Colouring
 * @property {string} name
 * @property {(block: number) => Colour} of
 * @property {(block: number) => boolean} matters Whether a block must show, however thin.
 * @property {HTMLElement[]} key
 */

/** @type {Colour[]} */
const EARLY_TO_LATE = [
  [255, 214, 138],
  [244, 128, 24],
  [146, 52, 14],
];
/** @type {Colour[]} */
const TIGHT_TO_LOOSE = [
  [84, 200, 150],
  [150, 160, 176],
  [72, 78, 104],
];
/** @type {Map<string, Colour>} By tint. */
const FLAWS = new Map([
  ["violation", [200, 20, 20]],
  ["unjustified", [244, 182, 186]],
]);
const UNKNOWN = EARLY_TO_LATE[0];
/** @type {Colour} */
const BOTH = [150, 157, 170];
/** @type {Colour[]} The nodes that only the left search visits, and only the right. */
export const SIDES = [EARLY_TO_LATE[1], [150, 90, 220]];

/** @param {Colour} colour */
export function css(colour) {
  return `rgb(${colour})`;
}

/** @param {Colour[]} stops @param {number} share From 0 to 1. */
function along(stops, share) {
  const place = Math.max(0, Math.min(1, share)) * (stops.length - 1);
  const before = Math.min(Math.floor(place), stops.length - 2);
  const mixed = stops[before].map(
    (from, at) => from + (stops[before + 1][at] - from) * (place - before),
  );
  return /** @type {Colour} */ (mixed);
}

/** @param {string} fill @param {(string | Node)[]} words */
export function swatch(fill, ...words) {
  const sample = html("i");
  sample.style.background = fill;
  return html("span", { class: "swatch" }, sample, html("span", {}, ...words));
}

/** @param {Colour[]} stops @param {string} from @param {string} to */
function ramp(stops, from, to) {
  const sample = html("i");
  sample.style.background = `linear-gradient(to right, ${stops.map(css)})`;
  return html("span", { class: "ramp" }, from, sample, to);
}

/** The usual one first. @param {Icicle} icicle @param {Search[]} searches @param {Overview} overview */
export function colourings(icicle, searches, { shared }) {
  if (shared) return [bySearch(icicle, searches, shared)];
  const [search] = searches;
  if (!search.logHStar) return [byOrder(search)];
  const { saysMuch, ...slack } = bySlack(search);
  return saysMuch ? [slack, byOrder(search)] : [byOrder(search), slack];
}

/** @param {Search} search @returns {Colouring} */
function byOrder({ ledger }) {
  return {
    name: "Order",
    // The early nodes are the wide ones, so they get more of the scale.
    of: (node) => along(EARLY_TO_LATE, Math.sqrt(ledger.firstVisit[node] / ledger.last)),
    matters: () => false,
    key: [ramp(EARLY_TO_LATE, "visited first", "last")],
  };
}

/**
 * It says little if the audit found no flaw, and found h* at only a few of the visited nodes.
 * @param {Search} search
 * @returns {Colouring & {saysMuch: boolean}}
 */
function bySlack(search) {
  const { count, visits, last } = search.ledger;
  const slack = (/** @type {number} */ node) => {
    const [h, truth] = [search.log(node, "h"), search.log(node, "h_star")];
    return h === truth ? 0 : h - truth; // both may be log 0
  };
  /** @type {Set<string>} */
  const tints = new Set();
  let [loosest, unknown] = [Math.LN2, 0];
  for (let node = 0; node < count; node++) {
    if (!visits[node]) continue;
    tints.add(search.tint(node));
    if (FLAWS.has(search.tint(node))) continue;
    if (slack(node) > loosest && slack(node) < Infinity) loosest = slack(node);
    if (Number.isNaN(slack(node))) unknown++;
  }
  const flaws = [...FLAWS].filter(([tint]) => tints.has(tint));
  const words = new Map(search.record.audited?.names);
  const key = flaws.map(([tint, colour]) => swatch(css(colour), words.get(tint) ?? tint));
  if (tints.size > flaws.length) {
    const by = written(loosest, search.scale);
    key.push(
      ramp(TIGHT_TO_LOOSE, "h = h*", search.scale === "costs" ? `h* − ${by}` : `${by} × h*`),
    );
  }
  if (unknown) key.push(swatch(css(UNKNOWN), "h* not known"));
  const of = (/** @type {number} */ node) =>
    FLAWS.get(search.tint(node)) ??
    (Number.isNaN(slack(node)) ? UNKNOWN : along(TIGHT_TO_LOOSE, slack(node) / loosest));
  const matters = (/** @type {number} */ node) => search.tint(node) === "violation";
  return { name: "Slack", of, matters, key, saysMuch: flaws.length > 0 || unknown < last / 2 };
}

/** @param {Icicle} icicle @param {Search[]} searches @param {number[]} counts @returns {Colouring} */
function bySearch(icicle, searches, counts) {
  const of = (/** @type {number} */ block) => {
    const nodes = icicle.nodesOf(block);
    const alone = nodes.findIndex(
      (node, side) => node !== NONE && searches[side].visitsAlone(node),
    );
    return SIDES[alone] ?? BOTH;
  };
  const key = ["both", "only the left", "only the right"].map((who, at) =>
    swatch(
      css([BOTH, ...SIDES][at]),
      `${who}: `,
      html("b", { "data-who": who }, grouped(counts[at])),
    ),
  );
  // The map's upper rows are wide, which makes what both visit look like more than it is.
  const parts = counts.map((count, at) => {
    const part = html("i");
    part.style.cssText = `flex: ${count}; background: ${css([BOTH, ...SIDES][at])}`;
    return part;
  });
  key.unshift(html("span", { class: "shares" }, ...parts));
  return { name: "Search", of, matters: () => false, key };
}
