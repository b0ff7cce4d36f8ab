// The names of nodes that the scene does not lay out, by the rules of explorer/scene/spelling.py.
/** @import { Places, Record as Recorded, Spelling } from "../scene.js" */
/** @import { Prefix } from "./prefixes.js" */

const PART = "\x1f";

/** @param {Spelling | null} rule @param {Prefix} prefix @param {boolean} inFull */
export function spelt(rule, prefix, inFull = false) {
  if (!rule) return "";
  const level = prefix.length;
  const parts = prefix
    .map((value, at) => (at === level - 1 && rule.last ? rule.last : rule.parts)[at]?.[value])
    .filter(Boolean);
  /** @param {string} template @param {string} text */
  const filled = (template, text) => {
    /** @type {Record<string, string | number>} */
    const fields = { level, count: parts.length, text };
    return template.replace(/\{(\w+)\}/g, (_, name) => String(fields[name]));
  };
  if (!parts.length) return filled(rule.empty, "");
  const most = inFull ? Infinity : (rule.most ?? Infinity);
  let text = filled(rule.whole, parts.join(rule.separator));
  // No part has less than a character, so no more than `most` of them can fit.
  for (let kept = Math.min(parts.length - 1, most); kept > 0 && text.length > most; kept--) {
    text = filled(rule.cut, `…${parts.slice(-kept).join(rule.separator)}`);
  }
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** A graph's places along a path, from the start on. @param {Places} places @param {Prefix} prefix */
function route({ ways }, prefix) {
  const passed = [0];
  for (const [level, value] of prefix.entries()) {
    passed.push(ways[passed[level]].filter((place) => !passed.includes(place))[value]);
  }
  return passed;
}

/** What heads a node's card. @param {Recorded} record @param {Prefix} prefix @param {boolean} isLeaf */
export function nameOf({ places, leaf, inner }, prefix, isLeaf) {
  if (places) return places.short[route(places, prefix)[prefix.length]];
  return spelt((isLeaf ? leaf : inner).name, prefix);
}

/** The marks of a node's picture. @param {Recorded} record @param {Prefix} prefix */
export function marksOf({ marks }, prefix) {
  return prefix.flatMap((value, level) => marks[level][value] ?? []);
}

/**
 * A node in a sentence. Its name is in full if `fuller` is above 0. In a graph, that is the number
 * of places before its own.
 * @param {Recorded} record @param {Prefix} prefix @param {boolean} isLeaf
 */
export function mention(record, prefix, isLeaf, fuller = 0) {
  const { places } = record;
  const inFull = fuller > 0;
  if (places && !inFull) return `\`${nameOf(record, prefix, isLeaf)}\``;
  if (places) {
    const last = route(places, prefix)
      .slice(-1 - fuller)
      .reverse();
    return `\`${last.map((place) => places.names[place]).join(" via ")}\``;
  }
  if (!prefix.length) return "`root`";
  const naming = isLeaf ? record.leaf : record.inner;
  const parts = [spelt(naming.mention, prefix, inFull)];
  if (record.marks.some((marks) => Object.keys(marks).length)) {
    parts.push(spelt(naming.caption, prefix), marksOf(record, prefix).join(","));
  }
  return `\`${parts.join(PART)}\``;
}
