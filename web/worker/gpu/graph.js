// A kernel as a graph of values, less all that is known beforehand. pyfield/compiler/wgsl.py has
// the form that it comes in.

/**
 * @import { Place } from "./mirror.js"
 * @typedef {object} Value
 * @property {string} op
 * @property {Value[]} args
 * @property {"f32" | "u32" | "bool"} type
 * @property {number} level 0 if it is the same for all rows, 1 for a row's own and 2 for a pair's
 * @property {number} low it is at least this, unless it is NaN. A truth is 0 or 1
 * @property {number} high
 * @property {number} order it is above that of its arguments
 * @property {Place} [place] what it reads
 * @typedef {{ kind: string, place: Place, values: Value[] }} Result
 */

/**
 * Each only rises or only falls with each argument, so the ends of theirs give its own.
 * @type {Record<string, (...ends: number[]) => number>}
 */
const MONOTONIC = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  neg: (a) => -a,
  sqrt: (a) => Math.sqrt(Math.max(a, 0)),
  floor: Math.floor,
  min: Math.min,
  max: Math.max,
  pmin: Math.min,
  pmax: Math.max,
  and: Math.min,
  or: Math.max,
  not: (a) => 1 - a,
};
/** @type {Record<string, (...numbers: number[]) => number | boolean>} for numbers that are known */
const EXACT = {
  ...MONOTONIC,
  sqrt: Math.sqrt,
  div: (a, b) => a / b,
  abs: Math.abs,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  eq: (a, b) => a === b,
  xor: (a, b) => a !== b,
  is_nan: () => false,
};
const TRUTHS = ["lt", "le", "eq", "is_nan", "and", "or", "xor", "not"];
const LEVELS = /** @type {Record<string, number>} */ ({ row: 1, column: 1, other: 2 });
const RESULT = /^[=+]|^least$/;

let made = 0;

/** @type {(op: string, args?: Value[], more?: Partial<Value>) => Value} */
function node(op, args = [], more = {}) {
  const isBits = op === "as_bits" || op.includes(".");
  const type = TRUTHS.includes(op) ? "bool" : isBits ? "u32" : "f32";
  const [low, high] = type === "bool" ? [0, 1] : [-Infinity, Infinity];
  const level = Math.max(LEVELS[op] ?? 0, ...args.map((arg) => arg.level));
  return { op, args, type, level, low, high, order: made++, ...more };
}

/** @param {number} number @param {Value["type"]} [type] */
export const constant = (number, type = "f32") =>
  node("constant", [], { type, low: number, high: number });

/** @param {"number" | "column" | "other" | "gather"} op @param {Place} place @param {Value[]} args */
export const reading = (op, place, ...args) => node(op, args, { place });

/** @param {Value} value @returns {number | undefined} */
export const known = (value) => (value.op === "constant" ? value.low : undefined);

/** The value of an operation, which may be simpler. @param {string} op @param {Value[]} args */
export function apply(op, ...args) {
  const simpler = simplified(op, args);
  if (simpler) return simpler;
  // Only a row's own value need be tested for NaN.
  if (
    (op === "min" || op === "max") &&
    args[0].level !== args[1].level &&
    args.some(({ level }) => !level)
  )
    return apply(`p${op}`, ...args.toSorted((a, b) => b.level - a.level));
  const value = node(op, args, op === "where" ? { type: args[1].type } : {});
  if (op in EXACT && args.every((arg) => !Number.isNaN(known(arg) ?? Number.NaN)))
    return constant(Math.fround(+EXACT[op](...args.map(({ low }) => low))), value.type);
  const ends = endsOf(op, args);
  if (ends.length && !ends.some(Number.isNaN))
    [value.low, value.high] = [Math.min(...ends), Math.max(...ends)].map(Math.fround);
  const isPlain = value.type !== "u32" && Number.isFinite(value.low);
  return isPlain && value.low === value.high ? constant(value.low, value.type) : value;
}

/** @param {string} op @param {Value[]} args @returns {number[]} among which are its own */
function endsOf(op, [a, b = a, c]) {
  if (op === "where") return [b.low, b.high, c.low, c.high];
  if (op === "abs") return [0, Math.max(-a.low, a.high)];
  if (!(op in MONOTONIC)) return [];
  return [a.low, a.high].flatMap((one) => [b.low, b.high].map((end) => MONOTONIC[op](one, end)));
}

/** As WGSL allows, 0 times anything is 0. @param {string} op @param {Value[]} args */
function simplified(op, [a, b, c]) {
  const [first, second] = [a, b].map((arg) => arg && known(arg));
  switch (op) {
    case "where":
      if (first !== undefined) return first ? b : c;
      return b === c || (second !== undefined && second === known(c)) ? b : undefined;
    case "mul":
      return first === 0 || second === 1 ? a : second === 0 || first === 1 ? b : undefined;
    case "div":
      return second === 1 || (first === 0 && second !== 0) ? a : undefined;
    case "add":
    case "or":
      return second === 0 ? a : first === 0 ? b : undefined;
    case "sub":
      return second === 0 ? a : undefined;
    case "and":
      return second === 1 ? a : first === 1 ? b : undefined;
    case "max":
    case "pmax":
      return second !== undefined && a.low >= second ? a : undefined;
    case "min":
    case "pmin":
      return second !== undefined && a.high <= second ? a : undefined;
    case "copysign":
      return a.op === "abs" && a.args[0] === b ? b : first === 0 ? a : undefined;
    default:
      return undefined;
  }
}

/** @type {Map<string, [op: string, ...numbers: number[]][]>} */
const parsed = new Map();
const MOST_PARSED = 1024;

/** @param {string} shader */
function statementsOf(shader) {
  if (parsed.size > MOST_PARSED) parsed.clear();
  const statements =
    parsed.get(shader) ??
    (shader ? shader.split(";") : []).map((text) => {
      const [op, ...numbers] = text.split(" ");
      return /** @type {[string, ...number[]]} */ ([op, ...numbers.map(Number)]);
    });
  parsed.set(shader, statements);
  return statements;
}

/**
 * @param {string} shader
 * @param {(Place | number)[]} words its record
 * @param {(place: Place) => number | undefined} valueAt what a number is, or all of a column
 * @returns {Result[]}
 */
export function resultsOf(shader, words, valueAt) {
  /** @type {Value[]} */
  const values = [];
  /** @type {Result[]} */
  const results = [];
  statementsOf(shader).forEach(([op, first, ...rest], here) => {
    /** @param {number[]} backs */
    const earlier = (backs) => backs.map((back) => values[here - back]);
    const place = /** @type {Place} */ (words[first]);
    if (op === "f32") values[here] = constant(Math.fround(first));
    else if (op === "u32") values[here] = constant(first, op);
    else if (op === "row") values[here] = node(op);
    else if (op === "gather") values[here] = reading(op, place, ...earlier(rest));
    else if (op === "number" || op === "column" || op === "other") {
      const number = valueAt(place);
      values[here] = number === undefined ? reading(op, place) : constant(number);
    } else if (RESULT.test(op)) results.push({ kind: op, place, values: earlier(rest) });
    else values[here] = apply(op, ...earlier([first, ...rest]));
  });
  return results;
}

/** These and all that they are made from, each after its arguments. @param {Value[]} roots */
export function inOrder(roots) {
  const found = new Set(roots);
  for (const value of found) for (const arg of value.args) found.add(arg);
  return [...found].sort((a, b) => a.order - b.order);
}
