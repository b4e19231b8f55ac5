// What lies behind a field, and what lies in front of it.

import { parentOf } from "../dom/tree.js";
import { toRgba, toText, usesDarkScheme } from "./colors.js";

/** @import { Rgba } from "./colors.js" */

const COLOR_STOP = /\b(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g;
const [LIGHT, DARK] = [255, 18];
// A photo has middle tones, and against those the default colours go toward black or white.
const [LIGHT_PHOTO, DARK_PHOTO] = [170, 110];

// Particles show well enough through what is fainter than this, such as a gradient that fades out.
export const LEAST_ALPHA = 0.55;

/** @param {Element} element */
export function hasBackground(element) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  return backgroundImage !== "none" || (toRgba(backgroundColor)?.[3] ?? 0) > 0;
}

/** @type {Rgba} stands for a photo or a video, whose colours cannot be read */
export const PICTURE = [0, 0, 0, 1];

/**
 * The author chose the text to stand out against a picture, so it tells what shade that has.
 * @param {CSSStyleDeclaration} style the text's
 */
function shadeOfPicture({ color, backgroundClip, backgroundImage }) {
  const gradient = backgroundClip.includes("text") ? backgroundImage.match(COLOR_STOP) : null;
  const [red, green, blue] = toRgba(gradient?.[0] ?? color) ?? [0, 0, 0];
  const shade = red + green + blue > 384 ? DARK_PHOTO : LIGHT_PHOTO;
  return [shade, shade, shade];
}

/**
 * One element's background as flat colours, the top one first.
 * @param {CSSStyleDeclaration} style
 * @returns {Rgba[]}
 */
export function layersOf({ backgroundColor, backgroundImage, backgroundClip }) {
  if (backgroundClip.includes("text")) return [];
  const base = toRgba(backgroundColor) ?? [0, 0, 0, 0];
  if (backgroundImage.includes("url(")) return [PICTURE, base];
  const stops = (backgroundImage.match(COLOR_STOP) ?? []).map(toRgba).filter((s) => s !== null);
  const weight = stops.reduce((sum, stop) => sum + stop[3], 0);
  if (!weight) return [base];
  /** @param {0 | 1 | 2} channel */
  const mean = (channel) => stops.reduce((sum, stop) => sum + stop[channel] * stop[3], 0) / weight;
  return [[mean(0), mean(1), mean(2), weight / stops.length], base];
}

/** @type {(layers: Rgba[]) => boolean} */
export const areDense = (layers) =>
  layers.reduce((clear, color) => clear * (1 - color[3]), 1) <= 1 - LEAST_ALPHA;

/** @param {CSSStyleDeclaration} style */
export const hidesParticles = (style) =>
  areDense(layersOf(style)) || style.backdropFilter?.includes("blur");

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
  const element = container ?? (section === html ? body : section) ?? body ?? html;
  return toText(colorAt(element, [], element));
}

/**
 * The red, green and blue that particles on a backdrop are seen against.
 * @param {import("../canvases/find-backdrops.js").Backdrop} backdrop
 */
export function backgroundOf({ host, body, cover, isNearest }) {
  // The text of a button or a card suits that, and says nothing of what is around it.
  let text = isNearest ? body : host;
  if (text !== host && isOpaque(text)) text = parentOf(text) ?? host;
  return colorAt(host, cover?.layers ?? [], text).map(Math.round);
}

/**
 * An element's background, laid over those of its ancestors.
 * @param {Element} element
 * @param {Rgba[]} over what lies on it, the top one first
 * @param {Element} text an element with text on it
 */
function colorAt(element, over, text) {
  const html = document.documentElement;
  const layers = [...over];
  /** @type {Element | null} */
  let node = element;
  for (; node && !layers.some((color) => color[3] === 1); node = parentOf(node)) {
    layers.push(...layersOf(getComputedStyle(node)));
  }
  const ground = layers.findIndex((color) => color[3] === 1);
  if (layers[ground] === PICTURE) {
    // With no text of a body to go by, the colour that the author put under it is the best guess.
    if (text !== element || layers[ground + 1]?.[3] !== 1) {
      return shadeOfPicture(getComputedStyle(text));
    }
    layers.splice(ground, 1);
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
