// Reads values that are spelt plainly. Any other spelling, right or wrong, is left to Python.

/** @import { Catalog, Option, Param } from "./catalog.js" */

/** Thrown for whatever only Python can read or run. */
export class NeedsPython extends Error {}

/** @returns {never} */
export function needPython() {
  throw new NeedsPython();
}

/** @template T @param {Record<string, T>} table @param {unknown} name @returns {T} */
export const lookUp = (table, name) =>
  typeof name === "string" && Object.hasOwn(table, name) ? table[name] : needPython();

/** @param {unknown} value @returns {any[]} */
export function listOf(value) {
  if (Array.isArray(value)) return value;
  if (typeof value !== "string") return [value];
  return value.length > 2000 ? needPython() : (value.match(/(?:[^\s,(]|\([^)]*\)?)+/g) ?? []);
}

/** @param {unknown} value @param {Pick<Param, "low" | "high"> & Partial<Param>} param */
export function readNumber(value, { low, high, unit = "", whole = false }) {
  const digits = whole ? "\\d{1,15}" : "\\d{1,15}(\\.\\d{1,30})?|\\.\\d{1,30}";
  const isPlain = typeof value === "string" && RegExp(`^-?(${digits})(${unit})?$`).test(value);
  const number = isPlain ? parseFloat(value) : typeof value === "number" ? value : NaN;
  return number >= low && number <= high && !(whole && number % 1) ? number : needPython();
}

/** @param {unknown} value */
export const readFlag = (value) => lookUp({ "": true, true: true, false: false }, String(value));

/** @param {unknown} value @returns {number[]} */
export function readColor(value) {
  const [, hex, ...channels] =
    /^#((?:[\da-f]{3}){1,2})$|^rgb\((\d+), ?(\d+), ?(\d+)\)$/i.exec(String(value)) ?? needPython();
  if (!hex) return channels.map((channel) => Math.min(255, Number(channel)));
  const pairs = hex.length === 3 ? [...hex].map((digit) => digit + digit) : hex.match(/../g);
  return (pairs ?? []).map((pair) => parseInt(pair, 16));
}

/** @type {(items: any[], most: number) => any[]} */
const few = (items, most) => (items.length && items.length <= most ? items : needPython());

/** @param {unknown} value @param {Catalog} catalog */
export const readColors = (value, { limits }) => few(listOf(value), limits.colors).map(readColor);

/** @param {unknown} value @param {Catalog} catalog @returns {string[]} */
export const readNames = (value, { limits }) => few(listOf(value), limits.forces);

/** @param {unknown} value @param {Catalog} catalog @returns {string[]} */
export function readShapes(value, { shapes, limits }) {
  return few(listOf(value), limits.shapes).map((shape) => {
    if (typeof shape !== "string") return needPython();
    if (shapes.includes(shape) || /^([A-Za-z\d]|\p{Extended_Pictographic}\ufe0f?)$/u.test(shape))
      return shape;
    const address = /^url\((["']?)([\w./:@%~?=&-]+)\1\)$/.exec(shape) ?? needPython();
    return `url("${address[2]}")`;
  });
}

/** @type {Record<string, (value: any, option: Option, catalog: Catalog) => unknown>} */
const READERS = {
  count: (value, { bounds }) => readNumber(value, bounds),
  seed: (value) => readNumber(value, { low: 0, high: 2 ** 24 - 1, whole: true }),
  number: (value, { bounds }) => readNumber(value, bounds),
  range(value, { bounds }) {
    const ends = few(typeof value === "string" ? value.split(" ") : listOf(value), 2);
    return [ends[0], ends.at(-1)].map((end) => readNumber(end, bounds));
  },
  choice: (value, { choices }) => (choices.includes(value) ? value : needPython()),
  column: (...given) => READERS.choice(...given),
  color: readColor,
  colors: (value, _, catalog) => readColors(value, catalog),
  colormap(value, _, catalog) {
    if (Object.hasOwn(catalog.colormaps, value)) return catalog.colormaps[value];
    return listOf(value).length > 1 ? readColors(value, catalog) : needPython();
  },
  shapes: (value, _, catalog) => readShapes(value, catalog),
  flag: readFlag,
  pointer(value, _, catalog) {
    if (["none", "false"].includes(String(value))) return "";
    if (["", "true"].includes(String(value))) return "repel";
    const names = readNames(value, catalog);
    for (const name of names) lookUp(catalog.forces, /^\w/.test(name) && name);
    return names.join(" ");
  },
};

/** @param {string} name @param {unknown} value @param {Catalog} catalog @returns {any} */
export function readOption(name, value, catalog) {
  const option = lookUp(catalog.options, name);
  if (value === null) return null;
  const read = READERS[option.type](value, option, catalog);
  const isDrawn = name !== "render" || Object.hasOwn(catalog.looks, String(read));
  const isDefault = !["inspect", "kernels"].includes(name) || read === option.default;
  return isDrawn && isDefault ? read : needPython();
}

/**
 * Whether Python may take a name for a misspelling of a known one. Its measure of likeness,
 * difflib's, is never above this one, which counts the longest common subsequence.
 * @param {string} name @param {string[]} known @param {number} likeness
 */
export const isNearMiss = (name, known, likeness) =>
  known.some((other) => {
    let row = Array(other.length + 1).fill(0);
    for (const letter of name.slice(0, 60)) {
      let left = 0;
      row = row.map((above, i, last) => {
        left = other[i - 1] === letter ? last[i - 1] + 1 : Math.max(above, left);
        return left;
      });
    }
    const ratio = (2 * row[other.length]) / (name.length + other.length);
    return ratio >= likeness && !name.includes(other);
  });

/** @param {number[]} color */
export const pack = ([red, green, blue]) => red + 256 * green + 65536 * blue;

/** @param {string} name @param {number[][] | null} colors */
export const colorNumbers = (name, colors) => ({
  ...Object.fromEntries((colors ?? []).map((color, i) => [name + i, pack(color)])),
  [`${name}s`]: colors?.length ?? 0,
});

/**
 * What an option's value is to kernels, as in pyfield/field/options.py.
 * @param {string} name its entry in a block
 * @param {Option} option
 * @param {any} value
 * @param {Catalog} catalog
 * @returns {Record<string, number>}
 */
export function optionNumbers(name, { type, bounds, choices }, value, { upright }) {
  if (type === "range") {
    const [low, high] = value ?? Object(bounds.default);
    return { [`${name}_low`]: low, [`${name}_high`]: high, [`${name}_given`]: value ? 1 : 0 };
  }
  if (type === "colors" || type === "colormap") return colorNumbers(name, value);
  if (choices.length) return { [name]: choices.indexOf(value) };
  if (type === "shapes") {
    /** @type {string[]} */
    const shapes = value ?? [];
    const bits = shapes
      .slice(0, 24)
      .map((shape, place) => Number(upright.includes(shape)) << place);
    return { [name]: shapes.length, [`${name}_upright`]: bits.reduce((sum, bit) => sum + bit, 0) };
  }
  return { [name]: type === "color" ? pack(value) : (value ?? -1) };
}

/** @param {string} name @param {string} joint */
export const spelled = (name, joint) =>
  name.replace(/[-_]|(?<=[a-z])(?=[A-Z])/g, joint).toLowerCase();
