// Turns any CSS colour into rgb(), which is the only notation Python has to know.

import { colorOptions } from "pyfield:build";
import { asAttribute, dataAttributes } from "./markup.js";

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Rgba alpha is 0 to 1 */

const MOST_CACHED = 500;
const MOST_SUBSTITUTIONS = 20;
const DEPENDS_ON_STYLE = /var\(|currentcolor|light-dark\(/i;

/** @type {Map<string, Rgba | null>} */
const cache = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null} */
let probe = null;

/**
 * Let the browser read the colour, so that oklch(), color-mix() and what comes next all work.
 * @param {string} text
 * @returns {Rgba | null}
 */
export function toRgba(text) {
  const plain = /^rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)$/.exec(text);
  if (plain) return [Number(plain[1]), Number(plain[2]), Number(plain[3]), Number(plain[4] ?? 1)];
  if (!cache.has(text)) {
    if (cache.size >= MOST_CACHED) cache.clear();
    cache.set(text, convert(text));
  }
  return cache.get(text) ?? null;
}

/**
 * No pixel is read, since a browser that resists fingerprinting scrambles them.
 * @type {(text: string) => Rgba | null}
 */
function convert(text) {
  probe ??= new OffscreenCanvas(1, 1).getContext("2d");
  if (!probe) return null;
  // A canvas ignores a style that it cannot read, so an unchanged style means "not a colour".
  probe.fillStyle = probe.createLinearGradient(0, 0, 0, 0);
  probe.fillStyle = text;
  if (typeof probe.fillStyle !== "string") return null;
  if (!/^(#|rgb)/.test(probe.fillStyle)) probe.fillStyle = `color-mix(in srgb, ${text}, ${text})`;
  // It comes back as #rrggbb, as rgba(), or as color(srgb ...) in shares that may pass 0 and 1.
  const read = String(probe.fillStyle).replaceAll("none", "0");
  const isHex = read.startsWith("#");
  const parts = read.match(isHex ? /\w\w/g : /-?[\d.]+(e[-+]?\d+)?/g) ?? [];
  const [red, green, blue, alpha = 1] = parts.map((part) => Number(isHex ? `0x${part}` : part));
  /** @param {number} value */
  const byte = (value) =>
    Math.min(Math.max(read.startsWith("color") ? 255 * value : value, 0), 255);
  return [byte(red), byte(green), byte(blue), alpha];
}

/** @param {number[]} color */
export const toText = (color) => `rgb(${color.slice(0, 3).map(Math.round).join(", ")})`;

/**
 * Split at separators that are outside brackets, up to the bracket that closes the text.
 * @param {string} text
 * @param {RegExp} separator
 */
function splitOutsideBrackets(text, separator) {
  const parts = [];
  let [depth, start, end] = [0, 0, 0];
  for (; end < text.length; end++) {
    const character = text.charAt(end);
    depth += Number(character === "(") - Number(character === ")");
    if (depth < 0) break;
    if (depth === 0 && separator.test(character)) {
      parts.push(text.slice(start, end));
      start = end + 1;
    }
  }
  parts.push(text.slice(start, end));
  return { parts: parts.map((part) => part.trim()), end };
}

/** @param {{ colorScheme: string }} style */
export function usesDarkScheme({ colorScheme }) {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  return colorScheme.includes("dark") && (prefersDark || !colorScheme.includes("light"));
}

/**
 * Replace var(), light-dark() and currentColor by what they mean on an element.
 * @param {string} text
 * @param {Element} element
 */
function substitute(text, element) {
  if (!DEPENDS_ON_STYLE.test(text)) return text;
  const style = getComputedStyle(element);
  for (let round = 0; round < MOST_SUBSTITUTIONS; round++) {
    const call = /(var|light-dark)\(/i.exec(text);
    if (!call) break;
    const rest = text.slice(call.index + call[0].length);
    const { parts, end } = splitOutsideBrackets(rest, /,/);
    const [first = "", ...others] = parts;
    const value = /var/i.test(call[0])
      ? style.getPropertyValue(first) || others.join()
      : parts[Number(usesDarkScheme(style))];
    text = text.slice(0, call.index) + (value ?? "") + rest.slice(end + 1);
  }
  return text.replace(/currentcolor/gi, style.color);
}

/**
 * @param {string} text
 * @param {Element} element
 * @returns {string} rgb(), or the text itself for Python to read or to complain about
 */
export function resolveColor(text, element) {
  const color = toRgba(substitute(text.replace(/\s/g, " "), element).trim());
  return color ? toText(color) : text;
}

/**
 * One colour or a palette: an array, or colours apart by commas or spaces.
 * @param {unknown} value
 * @param {Element} element
 */
function resolveColors(value, element) {
  /** @param {unknown} item */
  const resolve = (item) => (typeof item === "string" ? resolveColor(item, element) : item);
  if (Array.isArray(value)) return value.map(resolve);
  if (typeof value !== "string") return value;
  const { parts } = splitOutsideBrackets(substitute(value, element), /[\s,;]/);
  const palette = parts.filter(Boolean).map((part) => resolveColor(part, element));
  if (!palette.some((part) => part.startsWith("rgb("))) return value;
  return palette.length > 1 ? palette : palette[0];
}

/** @param {string} name an option's, or a body's or a burst's such as `burst-color` */
const isColor = (name) => /colou?rs?$/i.test(name) || colorOptions.includes(asAttribute(name));

/** @param {unknown} value @returns {value is string} */
const isVariable = (value) => typeof value === "string" && /^\s*var\(/i.test(value);

/** @param {import("../protocol.js").Options} options whether a number is a CSS variable's */
export const hasVariables = (options) =>
  Object.entries(options).some(([name, value]) => isVariable(value) && !isColor(name));

/** @param {import("../protocol.js").Options} options @param {Element} element */
export function resolveColorOptions(options, element) {
  const resolved = { ...options };
  for (const [name, value] of Object.entries(resolved)) {
    if (isColor(name)) resolved[name] = resolveColors(value, element);
    else if (isVariable(value)) resolved[name] = substitute(value, element).trim() || null;
  }
  return resolved;
}

/**
 * An element's data-* attributes, with their colours resolved.
 * @param {Element} element
 */
export function resolvedAttributes(element) {
  const attributes = dataAttributes(element);
  for (const [name, text] of Object.entries(attributes)) {
    if (isColor(name)) attributes[name] = [resolveColors(text, element)].flat().join(", ");
    else if (isVariable(text)) attributes[name] = substitute(text, element).trim();
  }
  return attributes;
}

/** @param {Element} element */
export function hasThemedColor(element) {
  return element
    .getAttributeNames()
    .some((name) => isColor(name) && DEPENDS_ON_STYLE.test(element.getAttribute(name) ?? ""));
}
