// How a number is written, as in explorer/scene/numbers.py and scale.py. A test holds them equal.
/** @import { Scene } from "../scene.js" */

export const DASH = "–";
const MOST_DIGITS = 12;

/** Trailing zeros go only where the value is exactly that. @param {number} log @param {number} digits */
function probability(log, digits) {
  if (log === -Infinity) return "0";
  let exponent = Math.floor(log / Math.LN10);
  const exact = Math.exp(log - exponent * Math.LN10);
  let mantissa = Number((exact + 1e-13).toFixed(digits - 1));
  const isExact = Math.abs(mantissa - exact) < 1e-12;
  if (mantissa >= 10) [mantissa, exponent] = [1, exponent + 1];
  const plain = exponent >= -3 && exponent < digits;
  const shift = plain ? exponent : 0;
  let text = (mantissa * 10 ** shift).toFixed(digits - 1 - shift);
  if (isExact && text.includes(".")) text = text.replace(/\.?0*$/, "");
  return plain ? text : `${text}e${exponent}`.replace("-", "−");
}

/** A graph's own cost. @param {number} cost @param {number} digits */
function plainCost(cost, digits) {
  const decimals = Math.min(15, Math.max(0, digits + 2 - Math.floor(Math.log10(cost))));
  const text = (cost * (1 + 1e-15)).toFixed(decimals);
  return decimals ? text.replace(/\.?0*$/, "") : text;
}

/** From a logarithm, or from NaN for a value that was not computed. @param {number} log @param {Scene["scale"]} scale */
export function written(log, scale, digits = 3) {
  if (Number.isNaN(log)) return DASH;
  if (scale === "probabilities") return probability(log, digits);
  if (log === 0 || log === -Infinity) return log ? "∞" : "0";
  if (scale === "costs") return plainCost(Math.abs(log), digits);
  if (Math.abs(log) < 1e-14) return "0.00";
  return (log > 0 ? "−" : "") + probability(Math.log(Math.abs(log)), digits);
}

/** Two values that differ, with as many digits as it takes to see that. @param {number} a @param {number} b @param {Scene["scale"]} scale */
export function apart(a, b, scale) {
  const asNumber = (/** @type {string} */ text) =>
    text.replace(/(\.\d*?)0*(?=e|$)/, "$1").replace(/\.(?=e|$)/, "");
  for (let digits = 3; ; digits++) {
    const texts = [written(a, scale, digits), written(b, scale, digits)];
    if (asNumber(texts[0]) !== asNumber(texts[1]) || digits === MOST_DIGITS) return texts;
  }
}
