// An inline SVG as an image of its own. Such an image has no web fonts, so text in one is set apart.

import { findNamed } from "../page/dom/tree.js";
import { fontOf } from "./lettering.js";

/**
 * @typedef {object} Letter
 * @property {string} text
 * @property {string} font
 * @property {boolean} isLoaded
 * @property {string} color
 * @property {number[]} matrix from its own origin to shares of the SVG's box
 */

const STYLES = `color fill fill-opacity fill-rule opacity stop-color stop-opacity stroke
  stroke-dasharray stroke-linecap stroke-linejoin stroke-opacity stroke-width`.split(/\s+/);
const TEXT_STYLES = `dominant-baseline font-family font-size font-style font-weight letter-spacing
  text-anchor text-transform`.split(/\s+/);
const MOST_STYLED = 2000;

/** @param {SVGTextElement} text */
function hasWebFont(text) {
  const families = getComputedStyle(text).fontFamily.toLowerCase();
  return [...document.fonts].some(({ family }) =>
    families.includes(family.replaceAll('"', "").toLowerCase()),
  );
}

/** @type {(text: SVGTextElement, box: DOMRect) => Letter[]} */
function lettersOf(text, box) {
  const style = getComputedStyle(text);
  const data = (text.textContent ?? "").replace(/\s+/g, " ").trim();
  const font = fontOf(style);
  const isLoaded = document.fonts.check(font, data);
  const color = /^(url|none)/.test(style.fill) ? style.color : style.fill;
  const toShares = new DOMMatrix()
    .scale(1 / box.width, 1 / box.height)
    .translate(-box.left, -box.top)
    .multiply(text.getScreenCTM() ?? undefined);
  return [...data.slice(0, text.getNumberOfChars()).matchAll(/\S/gu)].map(
    ({ 0: letter, index }) => {
      const { x, y } = text.getStartPositionOfChar(index);
      const { a, b, c, d, e, f } = toShares.translate(x, y).rotate(text.getRotationOfChar(index));
      const matrix = [a, b, c, d, e, f].map((value) => Number(value.toPrecision(4)));
      return { text: letter, font, isLoaded, color, matrix };
    },
  );
}

/**
 * @param {SVGSVGElement} svg
 * @param {boolean} asLaidOut give it the size of its box, and not that of its viewBox
 * @returns {{ url: string, letters: Letter[] }}
 */
export function standalone(svg, asLaidOut) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const copies = [copy, ...copy.querySelectorAll("*")];
  const box = svg.getBoundingClientRect();
  const size = !asLaidOut && svg.viewBox.baseVal?.width ? svg.viewBox.baseVal : box;
  const isSameShape = Math.abs(size.width * box.height - size.height * box.width) < size.width;
  /** @type {Letter[]} */
  const letters = [];
  copy.removeAttribute("style");
  [svg, ...svg.querySelectorAll("*")].slice(0, MOST_STYLED).forEach((original, index) => {
    const [style, twin] = [getComputedStyle(original), copies[index]];
    // What a symbol holds takes its paint from each place that uses it.
    if (!(twin instanceof SVGElement) || original.closest("symbol")) return;
    const names = original instanceof SVGTextContentElement ? [...STYLES, ...TEXT_STYLES] : STYLES;
    for (const name of names) twin.style.setProperty(name, style.getPropertyValue(name));
    if (index && style.display === "none") twin.style.display = "none";
    if (original instanceof SVGTextElement && box.width && isSameShape && hasWebFont(original)) {
      letters.push(...lettersOf(original, box));
      twin.remove();
    }
  });
  copy.style.opacity = "1";
  const sprites = copy.appendChild(document.createElementNS(svg.namespaceURI, "defs"));
  for (const use of svg.querySelectorAll("use")) {
    const symbol = findNamed(use.href.baseVal, svg);
    if (symbol && !svg.contains(symbol)) sprites.append(symbol.cloneNode(true));
  }
  // A canvas that has drawn one of these can no longer be read.
  for (const foreign of copy.querySelectorAll("foreignObject")) foreign.remove();
  for (const name of ["hidden", "display"]) copy.removeAttribute(name);
  if (size.width) {
    copy.setAttribute("width", size.width.toFixed(1));
    copy.setAttribute("height", size.height.toFixed(1));
  }
  const text = new XMLSerializer().serializeToString(copy);
  return { url: `data:image/svg+xml,${encodeURIComponent(text)}`, letters };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Letter[]} letters
 * @param {import("../page/protocol.js").Rect} box where the SVG is drawn
 */
export function writeLetters(context, letters, [left, top, width, height]) {
  for (const { text, font, color, matrix } of letters) {
    const [a, b, c, d, e, f] = matrix;
    context.save();
    context.transform(width, 0, 0, height, left, top);
    context.transform(a, b, c, d, e, f);
    Object.assign(context, { font, fillStyle: color });
    context.fillText(text, 0, 0);
    context.restore();
  }
}
