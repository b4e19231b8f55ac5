// Reads where the browser has put each word, and writes them there again on a canvas.

import { parentOf } from "../page/dom/tree.js";
import { toRgba } from "../page/observe/colors.js";

/**
 * @import { Rect } from "../page/protocol.js"
 *
 * @typedef {object} Run one text node
 * @property {string} font
 * @property {boolean} isLoaded whether its font has arrived
 * @property {string} letterSpacing
 * @property {CanvasDirection} direction
 * @property {string[]} colors several for a gradient, and none for transparent text
 * @property {[text: string, box: Rect][]} words
 */

const COLOR = /(?:rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g;
/** @type {Record<string, (word: string) => string>} */
const TRANSFORMS = {
  uppercase: (word) => word.toUpperCase(),
  lowercase: (word) => word.toLowerCase(),
  capitalize: (word) => word.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (first) => first.toUpperCase()),
};

/** @param {CSSStyleDeclaration} style */
export function fontOf({ fontStyle, fontVariantCaps, fontWeight, fontSize, fontFamily }) {
  const caps = fontVariantCaps === "small-caps" ? fontVariantCaps : "";
  return `${fontStyle} ${caps} ${fontWeight} ${fontSize} ${fontFamily}`;
}

/**
 * The element whose background shows through these letters, if any.
 * @param {Element | null} element
 * @returns {Element | null}
 */
export function gradientBehind(element) {
  if (!element) return null;
  const { backgroundClip, webkitTextFillColor } = getComputedStyle(element);
  if (toRgba(webkitTextFillColor)?.[3]) return null;
  return backgroundClip.includes("text") ? element : gradientBehind(parentOf(element));
}

/**
 * @param {Text} node
 * @param {Element} parent
 * @param {(box: DOMRect) => Rect} measure
 * @returns {Run}
 */
export function readRun(node, parent, measure) {
  const style = getComputedStyle(parent);
  const transform = TRANSFORMS[style.textTransform] ?? String;
  const range = new Range();
  /** @type {(start: number, text: string) => DOMRect[]} */
  const boxesOf = (start, text) => {
    range.setStart(node, start);
    range.setEnd(node, start + text.length);
    return [...range.getClientRects()].filter(({ width }) => width > 0);
  };
  /** @type {Run["words"]} */
  const words = [];
  for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
    const boxes = boxesOf(index, word);
    if (boxes.length === 1) words.push([transform(word), measure(boxes[0])]);
    if (boxes.length < 2) continue;
    // It breaks across lines, or changes direction, so each letter joins the piece that it is in.
    const pieces = boxes.map(() => "");
    let start = index;
    for (const letter of word) {
      const box = boxesOf(start, letter).at(-1);
      const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [NaN, NaN];
      const gaps = boxes.map((b) =>
        x < b.left || x > b.right ? Infinity : Math.abs(y - b.y - b.height / 2),
      );
      if (box) pieces[gaps.indexOf(Math.min(...gaps))] += letter;
      start += letter.length;
    }
    for (const [i, piece] of pieces.entries()) words.push([transform(piece), measure(boxes[i])]);
  }
  const behind = gradientBehind(parent);
  const own = toRgba(style.webkitTextFillColor)?.[3] ? [style.webkitTextFillColor] : [];
  const font = fontOf(style);
  return {
    font,
    isLoaded: document.fonts.check(font, node.data),
    letterSpacing: style.letterSpacing === "normal" ? "0px" : style.letterSpacing,
    direction: /** @type {CanvasDirection} */ (style.direction),
    colors: behind ? (getComputedStyle(behind).backgroundImage.match(COLOR) ?? []) : own,
    words,
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Run} run
 */
export function writeRun(context, { font, letterSpacing, direction, colors, words }) {
  Object.assign(context, { font, letterSpacing, direction, textAlign: "left" });
  const start = Math.min(...words.map(([, box]) => box[0]));
  const end = Math.max(...words.map(([, box]) => box[0] + box[2]));
  for (const [text, [left, top, width, height]] of words) {
    const metrics = context.measureText(text);
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = metrics;
    if (!metrics.width) continue;
    // Fitting each word to its box makes up for zoom, and for font features that a canvas lacks.
    const across = width / metrics.width;
    const fill = context.createLinearGradient((start - left) / across, 0, (end - left) / across, 0);
    for (const [i, color] of (colors.length ? colors : ["gray"]).entries()) {
      fill.addColorStop(i / Math.max(colors.length - 1, 1), color);
    }
    context.save();
    context.transform(across, 0, 0, height / (ascent + descent), left, top);
    context.fillStyle = fill;
    context.fillText(text, 0, ascent);
    context.restore();
  }
}
