// What lies behind a field, and what lies in front of it.

import { toRgba, toText, usesDarkScheme } from "./colors.js";
import { parentOf } from "./tree.js";

/** @import { Rgba } from "./colors.js" */

const COLOR_STOP = /\b(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g;
const [LIGHT, DARK] = [255, 18];
// A photo has middle tones, and against those the default colours go toward black or white.
const [LIGHT_PHOTO, DARK_PHOTO] = [170, 110];

/** @param {Element} element */
export function hasBackground(element) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  return backgroundImage !== "none" || (toRgba(backgroundColor)?.[3] ?? 0) > 0;
}

/**
 * A picture cannot be read, but the author chose the text to stand out against it.
 * @param {string} textColor
 * @returns {Rgba}
 */
function shadeOfPicture(textColor) {
  const [red, green, blue] = toRgba(textColor) ?? [0, 0, 0];
  const shade = red + green + blue > 384 ? DARK_PHOTO : LIGHT_PHOTO;
  return [shade, shade, shade, 1];
}

/**
 * One element's background as flat colours, the top one first.
 * @param {CSSStyleDeclaration} style
 * @param {string} [textColor] that of a body on it
 * @returns {Rgba[]}
 */
function layersOf({ backgroundColor, backgroundImage, color }, textColor) {
  const base = toRgba(backgroundColor) ?? [0, 0, 0, 0];
  if (backgroundImage.includes("url(") && (textColor || base[3] === 0)) {
    return [shadeOfPicture(textColor ?? color)];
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
  return toText(colorAt(container ?? (section === html ? body : section) ?? body ?? html));
}

/**
 * The red, green and blue that particles on a backdrop are seen against.
 * @param {import("./beneath.js").Backdrop} backdrop
 */
export function backgroundOf({ host, body, cover }) {
  const style = getComputedStyle(body);
  // The text of a button suits the button, and says nothing of what is around it.
  const { color } = isOpaque(body) ? getComputedStyle(parentOf(body) ?? body) : style;
  return (cover ? shadeOfPicture(color).slice(0, 3) : colorAt(host, color)).map(Math.round);
}

/**
 * An element's background, laid over those of its ancestors.
 * @param {Element | null} element
 * @param {string} [textColor]
 */
function colorAt(element, textColor) {
  const html = document.documentElement;
  /** @type {Rgba[]} */
  const layers = [];
  for (; element && !layers.some((color) => color[3] === 1); element = parentOf(element)) {
    layers.push(...layersOf(getComputedStyle(element), textColor));
  }
  const scheme = getComputedStyle(html).colorScheme;
  const meta = document.querySelector('meta[name="color-scheme"]')?.getAttribute("content");
  const shade = usesDarkScheme({ colorScheme: scheme === "normal" ? (meta ?? "") : scheme })
    ? DARK
    : LIGHT;
  return layers.reduceRight(
    (below, above) => below.map((value, i) => value + ((above[i] ?? 0) - value) * above[3]),
    [shade, shade, shade],
  );
}

/** @param {Element} element */
export function isOpaque(element) {
  const style = getComputedStyle(element);
  if (style.opacity !== "1" || Number(style.zIndex) < 0) return false;
  return element.localName === "video" || layersOf(style).some((color) => color[3] === 1);
}
