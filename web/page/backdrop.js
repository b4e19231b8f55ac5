// What lies behind a field, and what lies in front of it.

import { toRgba, toText, usesDarkScheme } from "./colors.js";
import { parentOf } from "./tree.js";

/** @import { Rgba } from "./colors.js" */

const COLOR_STOP = /\b(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g;
const [LIGHT, DARK] = [255, 18];

/** @param {Element} element */
export function hasBackground(element) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  return backgroundImage !== "none" || (toRgba(backgroundColor)?.[3] ?? 0) > 0;
}

/**
 * One element's background as flat colours, the top one first.
 * @param {CSSStyleDeclaration} style
 * @returns {Rgba[]}
 */
function layersOf({ backgroundColor, backgroundImage, color }) {
  const base = toRgba(backgroundColor) ?? [0, 0, 0, 0];
  if (backgroundImage.includes("url(") && base[3] === 0) {
    // A picture cannot be read, but the author chose the text to stand out against it.
    const [red, green, blue] = toRgba(color) ?? [0, 0, 0];
    const shade = red + green + blue > 384 ? DARK : LIGHT;
    return [[shade, shade, shade, 1]];
  }
  const stops = (backgroundImage.match(COLOR_STOP) ?? []).map(toRgba).filter((s) => s !== null);
  const weight = stops.reduce((sum, stop) => sum + stop[3], 0);
  if (!weight) return [base];
  /** @param {0 | 1 | 2} channel */
  const mean = (channel) => stops.reduce((sum, stop) => sum + stop[channel] * stop[3], 0) / weight;
  return [[mean(0), mean(1), mean(2), weight / stops.length], base];
}

/**
 * The section in the middle of the window, which a field above the page is seen against.
 * @returns {Element | undefined}
 */
function middleSection() {
  return document
    .elementsFromPoint(innerWidth / 2, innerHeight / 2)
    .find((element) => element.clientWidth > 0.8 * innerWidth);
}

/**
 * The colour that the particles are seen against.
 * @param {Element | null} container
 * @param {string} layer
 */
export function backgroundBehind(container, layer) {
  const { body, documentElement: html } = document;
  const section = !container && layer === "above" ? middleSection() : undefined;
  /** @type {Element | null} */
  let element = container ?? (section === html ? body : section) ?? body ?? html;
  /** @type {Rgba[]} */
  const layers = [];
  for (; element && !layers.some((color) => color[3] === 1); element = parentOf(element)) {
    layers.push(...layersOf(getComputedStyle(element)));
  }
  const scheme = getComputedStyle(html).colorScheme;
  const meta = document.querySelector('meta[name="color-scheme"]')?.getAttribute("content");
  const shade = usesDarkScheme({ colorScheme: scheme === "normal" ? (meta ?? "") : scheme })
    ? DARK
    : LIGHT;
  return toText(
    layers.reduceRight(
      (below, above) => below.map((value, i) => value + ((above[i] ?? 0) - value) * above[3]),
      [shade, shade, shade],
    ),
  );
}

/** @param {Element} element */
export function isOpaque(element) {
  const style = getComputedStyle(element);
  if (style.opacity !== "1" || Number(style.zIndex) < 0) return false;
  return element.localName === "video" || layersOf(style).some((color) => color[3] === 1);
}
