// Reads a condition in the language of formulas, with `and`, `or` and `not`. Nothing runs it as code.

/** @typedef {(step: number) => number} Term NaN where a value is not known; else 0 is false. */

const MAX_LENGTH = 200;
/** Values within this share of each other count as equal, as in the audit. */
const TOLERANCE = 1e-9;
const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[a-z_]\w*|\*\*|[<>=!]=|\S/gi;
/** What people write for a word of the language. */
const MEANT = new Map([
  ["=", "=="],
  ["&", "and"],
  ["|", "or"],
  ["!", "not"],
  ["^", "**, or h_nl(2) for a bound’s depth"],
  ["≤", "<="],
  ["≥", ">="],
]);

/** @typedef {(a: number, b: number) => number} Operation */
/** @type {Record<string, Operation>[]} From the one that binds least. */
const ARITHMETIC = [
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => a / b },
];
/** @type {Record<string, number[]>} The signs of a − b for which each holds. */
const COMPARISONS = { "<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1] };
const EXTREMES = new Map([
  ["min", Math.min],
  ["max", Math.max],
]);

/** A mistake in a condition, in words for the one who typed it. */
export class Unreadable extends Error {}

/** @type {Operation} One side can settle it, although the other is not known. */
const and = (a, b) => (a === 0 || b === 0 ? 0 : a && b && 1);
const not = (/** @type {number} */ a) => (Number.isNaN(a) ? a : Number(!a));
/** @type {Operation} */
export const or = (a, b) => not(and(not(a), not(b)));

/** @param {number[]} signs @returns {Operation} */
function comparison(signs) {
  return (a, b) => {
    if (Number.isNaN(a) || Number.isNaN(b)) return NaN;
    const equal = a === b || Math.abs(a - b) <= TOLERANCE * Math.min(Math.abs(a), Math.abs(b));
    return Number(signs.includes(equal ? 0 : Math.sign(a - b)));
  };
}

/** @param {Operation} operation @param {Term} a @param {Term} b @returns {Term} */
function joined(operation, a, b) {
  return (step) => operation(a(step), b(step));
}

/** @param {string} text @param {(name: string) => Term} named Throws for a name that it lacks. */
export function parse(text, named) {
  if (text.length > MAX_LENGTH) {
    throw new Unreadable(`A condition has up to ${MAX_LENGTH} characters.`);
  }
  return new Parser(text.match(TOKEN) ?? [], named).whole();
}

class Parser {
  #at = 0;

  /** @param {string[]} tokens @param {(name: string) => Term} named */
  constructor(tokens, named) {
    this.tokens = tokens;
    this.named = named;
  }

  whole() {
    const term = this.#choice();
    if (this.#at < this.tokens.length) throw this.#unexpected();
    return term;
  }

  /** The next token, if it is one of these. @param {string[]} wanted */
  #take(...wanted) {
    return wanted.includes(this.tokens[this.#at]) ? this.tokens[this.#at++] : "";
  }

  /** @param {string} token */
  #expect(token) {
    if (!this.#take(token)) throw this.#unexpected(`“${token}” is missing.`);
  }

  #unexpected(atTheEnd = "A number or a name is missing at the end.") {
    const token = this.tokens[this.#at];
    if (this.tokens.some((it, at) => it === "h" && this.tokens[at + 1] === "*")) {
      return new Unreadable("This cannot be read. For h*, write h_star.");
    }
    if (token === undefined) return new Unreadable(atTheEnd);
    const hint = MEANT.has(token) ? ` Write ${MEANT.get(token)}.` : "";
    return new Unreadable(`“${token}” cannot stand here.${hint}`);
  }

  /** @returns {Term} */
  #choice() {
    const first = this.#either();
    if (!this.#take("if")) return first;
    const test = this.#either();
    this.#expect("else");
    const second = this.#choice();
    return (step) => {
      const holds = test(step);
      return Number.isNaN(holds) ? NaN : (holds ? first : second)(step);
    };
  }

  #either() {
    let term = this.#both();
    while (this.#take("or")) term = joined(or, term, this.#both());
    return term;
  }

  #both() {
    let term = this.#negation();
    while (this.#take("and")) term = joined(and, term, this.#negation());
    return term;
  }

  /** @returns {Term} */
  #negation() {
    if (!this.#take("not")) return this.#comparisons();
    const term = this.#negation();
    return (step) => not(term(step));
  }

  /** As in Python, `a < b < c` is `a < b and b < c`. */
  #comparisons() {
    let left = this.#arithmetic(0);
    /** @type {Term | null} */
    let all = null;
    for (let sign; (sign = this.#take(...Object.keys(COMPARISONS)));) {
      const right = this.#arithmetic(0);
      const one = joined(comparison(COMPARISONS[sign]), left, right);
      all = all ? joined(and, all, one) : one;
      left = right;
    }
    return all ?? left;
  }

  /** @param {number} rank @returns {Term} */
  #arithmetic(rank) {
    const operations = ARITHMETIC[rank];
    if (!operations) return this.#power();
    let term = this.#arithmetic(rank + 1);
    for (let sign; (sign = this.#take(...Object.keys(operations)));) {
      term = joined(operations[sign], term, this.#arithmetic(rank + 1));
    }
    return term;
  }

  /** @returns {Term} */
  #power() {
    if (this.#take("-")) return joined(ARITHMETIC[0]["-"], () => 0, this.#power());
    const base = this.#atom();
    return this.#take("**") ? joined(Math.pow, base, this.#power()) : base;
  }

  /** @returns {Term} */
  #atom() {
    if (this.#take("(")) {
      const term = this.#choice();
      this.#expect(")");
      return term;
    }
    const token = this.tokens[this.#at] ?? "";
    if (!/^\.?\w/.test(token) || /^(and|or|not|if|else)$/.test(token)) throw this.#unexpected();
    this.#at++;
    const number = Number(token);
    if (/^[\d.]/.test(token)) return () => number;
    if (!this.#take("(")) return this.named(token);
    const extreme = EXTREMES.get(token);
    const term = extreme
      ? this.#extreme(extreme)
      : this.named(`${token}(${this.tokens[this.#at++] ?? ""})`);
    this.#expect(")");
    return term;
  }

  /** @param {Operation} extreme */
  #extreme(extreme) {
    let term = this.#choice();
    while (this.#take(",")) term = joined(extreme, term, this.#choice());
    return term;
  }
}
