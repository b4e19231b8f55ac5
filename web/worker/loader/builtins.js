// @ts-nocheck: every value here is whatever Python code passes.
// Python's operators and built-ins, as far as pyfield.core uses them. A list or a tuple is an
// array, a dict is a Map, and None is null or undefined.

export class Instance {
  constructor(...args) {
    this.__init__(...args);
  }
}

export class ValueError extends Error {}

/** The base of a NamedTuple. Its defaults may be records of a class that is not yet defined. */
export function record(defaults, fields) {
  let first;
  class Record extends Array {
    static [Symbol.species] = Array;
    constructor(...values) {
      super();
      first ??= defaults();
      first.forEach(
        ([, usual], at) => void this.push(values[at] === undefined ? usual : values[at]),
      );
    }
    withChanges(changes) {
      return new this.constructor(...fields.map((f, at) => (f in changes ? changes[f] : this[at])));
    }
  }
  fields.forEach((name, at) => {
    Object.defineProperty(Record.prototype, name, {
      get() {
        return this[at];
      },
    });
  });
  return Record;
}

const isText = (value) => typeof value === "string";
const isNumber = (value) => typeof value === "number" || typeof value === "boolean";
// Python counts a character outside the basic plane once.
const characters = (text) => (/[\ud800-\udfff]/.test(text) ? [...text] : text);

export const iterate = (items) => (items instanceof Map ? items.keys() : items);
export const list = (items = []) => [...iterate(items)];
export const tuple = (items) => list(items);
export const set = (items = []) => new Set(iterate(items));
export const len = (value) => (isText(value) ? characters(value) : value).length ?? value.size;
export const float = (value) => Number(value);
export const int = (value, base) => (base ? parseInt(value, base) : Math.trunc(value));
export const memoryview = (bytes) => bytes;
export const Mapping = Map;
export const Sized = Array;
export class PathLike {}

export function dict(pairs = []) {
  const made = new Map(pairs);
  for (const key of made.keys()) checkKey(key);
  return made;
}

function checkKey(key) {
  if (Array.isArray(key)) throw new TypeError("a tuple cannot be a key in the worker");
}

export function bool(value) {
  if (typeof value !== "object" || value === null) return Boolean(value);
  return value instanceof Instance || (value.length ?? value.size) !== 0;
}
export const both = (first, second) => (bool(first) ? second() : first);
export const either = (first, second) => (bool(first) ? first : second());

export function str(value) {
  if (value === null || value === undefined) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (Array.isArray(value))
    return `[${value.map((one) => (isText(one) ? `'${one}'` : str(one))).join(", ")}]`;
  return value instanceof Error ? value.message : String(value);
}

/** For the forms ",.0f", ",.10g" and "g". */
export function format(number, form) {
  const [, digits = 6, kind] = /(?:\.(\d+))?(.)$/.exec(form);
  const precision = kind === "f" ? "maximumFractionDigits" : "maximumSignificantDigits";
  return number.toLocaleString("en-US", { useGrouping: form[0] === ",", [precision]: +digits });
}

const IS_OF_KIND = new Map([
  [str, isText],
  [bool, (value) => typeof value === "boolean"],
  [int, (value) => isNumber(value) && Number.isInteger(+value)],
  [float, (value) => typeof value === "number"],
  [list, Array.isArray],
  [tuple, Array.isArray],
]);

export const isinstance = (value, ...kinds) =>
  kinds.some((kind) => IS_OF_KIND.get(kind)?.(value) ?? value instanceof kind);

export function equal(a, b) {
  if (a === b || (a ?? b ?? null) === null) return true;
  if (isNumber(a)) return isNumber(b) && +a === +b;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((one, at) => equal(one, b[at]));
  if (!(a instanceof Map && b instanceof Map) || a.size !== b.size) return false;
  return [...a].every(([key, one]) => b.has(key) && equal(one, b.get(key)));
}

export function contains(items, value) {
  if (isText(items)) return items.includes(value);
  if (Array.isArray(items)) return items.some((one) => equal(one, value));
  return items.has ? items.has(value) : items.__contains__(value);
}

export function item(owner, key) {
  if (owner.__getitem__) return owner.__getitem__(key);
  if (!(owner instanceof Map)) return (isText(owner) ? characters(owner) : owner).at(key);
  if (!owner.has(key)) throw new Error(`there is no ${key}`);
  return owner.get(key);
}

export function setItem(owner, key, value) {
  checkKey(key);
  if (owner.__setitem__) owner.__setitem__(key, value);
  else if (owner instanceof Map) owner.set(key, value);
  else owner[key] = value;
}

export function slice(owner, start, end) {
  const part = (isText(owner) ? characters(owner) : owner).slice(start ?? 0, end ?? undefined);
  return isText(owner) && !isText(part) ? part.join("") : part;
}

export function setSlice(owner, start, end, values) {
  if (Array.isArray(owner)) owner.splice(start, end - start, ...values);
  else owner.assign(start ?? 0, values);
}

export const add = (a, b) => (Array.isArray(a) ? [...a, ...iterate(b)] : a + b);
export const times = (a, b) => (Array.isArray(a) ? range(+b).flatMap(() => a) : a * b);
export const floorDivide = (a, b) => Math.floor(a / b);
export const modulo = (a, b) => a - b * Math.floor(a / b);

/** An attribute that has the name of a method. */
export const member = (owner, name) =>
  typeof owner[name] === "function" ? owner[name].bind(owner) : owner[name];
export const hasattr = (owner, name) => name in owner;

export function range(start, end, step = 1) {
  const [first, length] = end === undefined ? [0, start] : [start, Math.ceil((end - start) / step)];
  return Array.from({ length }, (_, at) => first + at * step);
}
export function zip(...lists) {
  const all = lists.map(list);
  return range(Math.min(...all.map(len))).map((at) => all.map((one) => one[at]));
}
export const enumerate = (items) => list(items).map((one, at) => [at, one]);
export const map = (change, items) => list(items).map((one) => change(one));
export const reversed = (items) => list(items).reverse();
export const sorted = (items) => list(items).sort((a, b) => (a > b) - (a < b));
export const iter = (items) => list(items);
export const next = (items, otherwise) => (items.length ? items[0] : otherwise);
export const any = (items) => list(items).some(bool);
export const all = (items) => list(items).every(bool);
export const sum = (items) => list(items).reduce((total, one) => total + one, 0);
export const min = (...values) => Math.min(...(values.length > 1 ? values : values[0]));
export const max = (...values) => Math.max(...(values.length > 1 ? values : values[0]));
// Halves go to the even side.
export const round = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
export const abs = Math.abs;
export const ceil = Math.ceil;
export const sqrt = Math.sqrt;
export const isfinite = Number.isFinite;
export const perf_counter = () => performance.now() / 1000;
export const a2b_base64 = (text) => Uint8Array.from(atob(text), (one) => one.charCodeAt(0));
export const normalize = (form, text) => text.normalize(form);
export const category = (character) =>
  ["So", "Sm", "Sk", "Cn", "Co"].find((name) => pattern(`\\p{${name}}`).test(character));

export function hls_to_rgb(hue, lightness, saturation) {
  const chroma = saturation * Math.min(lightness, 1 - lightness);
  return [0, 8, 4]
    .map((offset) => (offset + 12 * hue) % 12)
    .map((k) => lightness - chroma * Math.max(-1, Math.min(k - 3, 9 - k, 1)));
}

/** As difflib counts: the longest common run, and then the same on either side of it. */
function matching(a, b) {
  let [i, j, size] = [0, 0, 0];
  for (let x = 0; x < a.length; x++) {
    for (let y = 0; y < b.length; y++) {
      let run = 0;
      while (x + run < a.length && a[x + run] === b[y + run]) run++;
      if (run > size) [i, j, size] = [x, y, run];
    }
  }
  if (!size) return 0;
  return (
    size + matching(a.slice(0, i), b.slice(0, j)) + matching(a.slice(i + size), b.slice(j + size))
  );
}

export const get_close_matches = (word, known, count, cutoff) =>
  known
    .map((one) => [(2 * matching(one, word)) / (one.length + word.length), one])
    .filter(([likeness]) => likeness >= cutoff)
    .sort((a, b) => b[0] - a[0] || (a[1] < b[1] ? 1 : -1))
    .slice(0, count)
    .map(([, one]) => one);

const patterns = new Map();
function pattern(given, flags = "", before = "", after = "") {
  const [source, all] = [before + (given.source ?? given) + after, (given.flags ?? "u") + flags];
  const key = `${all}/${source}`;
  if (!patterns.has(key)) patterns.set(key, new RegExp(source, all));
  return patterns.get(key);
}
export const search = (given, text) => pattern(given).exec(text);
export const fullmatch = (given, text) => pattern(given, "", "^(?:", ")$").exec(text);
export const findall = (given, text) => text.match(pattern(given, "g")) ?? [];
export const split = (given, text) => text.split(pattern(given));
export const sub = (given, instead, text) => text.replace(pattern(given, "g"), instead);

function pop(owner, key, otherwise) {
  const value = owner.has(key) ? owner.get(key) : otherwise;
  owner.delete(key);
  return value;
}

function strip(text, these) {
  if (!these) return text.trim();
  const kept = [...text].map((one) => !these.includes(one));
  return [...text].slice(kept.indexOf(true), kept.lastIndexOf(true) + 1).join("");
}

function rpartition(text, mark) {
  const at = text.lastIndexOf(mark);
  return at < 0 ? ["", "", text] : [text.slice(0, at), mark, text.slice(at + mark.length)];
}

const METHODS = new Map([
  [
    String,
    {
      lower: (text) => text.toLowerCase(),
      split: (text, mark) => (mark ? text.split(mark) : (text.match(/\S+/g) ?? [])),
      join: (mark, items) => list(items).join(mark),
      replace: (text, old, instead) => text.split(old).join(instead),
      startswith: (text, start) => text.startsWith(start),
      endswith: (text, end) => text.endsWith(end),
      removeprefix: (text, start) => (text.startsWith(start) ? text.slice(start.length) : text),
      isalpha: (text) => /^\p{L}+$/u.test(text),
      strip,
      rpartition,
    },
  ],
  [
    Array,
    {
      append: (items, one) => items.push(one),
      extend: (items, more) => items.push(...more),
      index: (items, value) => items.findIndex((one) => equal(one, value)),
      remove: (items, one) => items.splice(items.indexOf(one), 1),
      // A match is an array too.
      groups: (match, otherwise) => match.slice(1).map((one) => one ?? otherwise),
    },
  ],
  [
    Map,
    {
      get: (owner, key, otherwise) => (owner.has(key) ? owner.get(key) : otherwise),
      items: (owner) => [...owner],
      setdefault: (owner, key, value) => (owner.has(key) ? owner : owner.set(key, value)).get(key),
      update: (owner, more) => more.forEach((value, key) => void owner.set(key, value)),
      values: (owner) => [...owner.values()],
      pop,
    },
  ],
  [Set, { add: (owner, one) => owner.add(one) }],
  [RegExp, { fullmatch, findall, finditer: (given, text) => text.matchAll(pattern(given, "g")) }],
  [Number, { is_integer: (number) => Number.isInteger(number) }],
  [Function, { fromkeys: (_, keys, value) => dict(list(keys).map((key) => [key, value])) }],
]);

/** A method that has the name of one of a built-in type. */
export function call(owner, name, ...args) {
  const method = METHODS.get(owner.constructor)?.[name];
  return method ? method(owner, ...args) : owner[name](...args);
}

/** JSON as Python reads it. */
export function fromPlain(value) {
  if (Array.isArray(value)) return value.map(fromPlain);
  if (value?.constructor !== Object) return value;
  const given = Object.entries(value).filter(([, one]) => one !== undefined);
  return new Map(given.map(([key, one]) => [key, fromPlain(one)]));
}

export function toPlain(value) {
  if (Array.isArray(value)) return Array.from(value, toPlain);
  if (!(value instanceof Map)) return value;
  return Object.fromEntries([...value].map(([key, one]) => [key, toPlain(one)]));
}
