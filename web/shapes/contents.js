// What an element shows, read cheaply enough to notice a change several times a second.

import { canHost } from "../page/canvases/find-backdrops.js";
import { childrenOf, parentOf } from "../page/dom/tree.js";
import { toRgba } from "../page/observe/colors.js";
import { fontOf } from "./lettering.js";

/**
 * @typedef {object} Contents
 * @property {[Text, Element][]} texts each with the element that it is drawn in
 * @property {(SVGSVGElement | HTMLImageElement)[]} pictures
 * @property {number} characters
 */

const MOST_NODES = 400;
const MOST_CHARACTERS = 600;
// Smaller or longer text cannot be read as dots, so it stays over them.
const LEGIBLE = { px: 20, characters: 160 };
const LOOKS = `color -webkit-text-fill-color background-image text-transform text-decoration-line
  font-variation-settings fill stroke stop-color opacity object-fit`.split(/\s+/);

/** @type {(element: Element) => Contents} */
export function contentsOf(element) {
  /** @type {Contents} */
  const found = { texts: [], pictures: [], characters: 0 };
  let nodes = MOST_NODES;
  /** @param {Element} parent */
  const visit = (parent) => {
    if (parent instanceof SVGSVGElement || parent instanceof HTMLImageElement) {
      return void found.pictures.push(parent);
    }
    const { visibility, overflowX } = getComputedStyle(parent);
    // Text for screen readers sits in a box of one pixel.
    if (overflowX !== "visible" && parent.clientWidth === 1) return;
    for (const node of childrenOf(parent)) {
      if (nodes-- <= 0) return;
      if (node instanceof Element) visit(node);
      else if (node instanceof Text && node.data.trim() && visibility === "visible") {
        found.characters += node.data.replace(/\s/g, "").length;
        if (boxOf(node).width) found.texts.push([node, parent]);
      }
    }
  };
  visit(element);
  return found.characters > MOST_CHARACTERS ? { ...found, texts: [] } : found;
}

/** @param {Node} node */
export function boxOf(node) {
  if (node instanceof Element) return node.getBoundingClientRect();
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** @param {Element} element */
export function isOpaque(element) {
  const { backgroundColor, backgroundClip } = getComputedStyle(element);
  return (toRgba(backgroundColor)?.[3] ?? 0) > 0.5 && !backgroundClip.includes("text");
}

/** Particles are behind an element, unless it has room for a canvas. @param {Element} element */
export const hidesDots = (element) => isOpaque(element) && !canHost(element);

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

/** @param {Element} element whether letters in it would show */
export const hasInk = (element) =>
  Boolean(toRgba(getComputedStyle(element).webkitTextFillColor)?.[3] || gradientBehind(element));

/** @type {(body: Element, contents: Contents) => Node[]} what particles can stand in for */
export function originalsOf(body, { texts, pictures, characters }) {
  if (hidesDots(body)) return [];
  const legible = texts.filter(
    ([, parent]) =>
      characters <= LEGIBLE.characters &&
      parseFloat(getComputedStyle(parent).fontSize) >= LEGIBLE.px &&
      (parent === body || !isOpaque(parent)),
  );
  const words = legible.map(([node, parent]) => {
    const gradient = gradientBehind(parent);
    return gradient && body.contains(gradient) ? gradient : node;
  });
  return [...pictures, ...words];
}

/** @type {(node: Node, outer: DOMRect) => number[]} */
export function placeIn(node, outer) {
  const { x, y, width, height } = boxOf(node);
  return [x - outer.x, y - outer.y, width, height].map((px) => (width ? Math.round(2 * px) : 0));
}

/** @type {(element: Element, contents: Contents) => unknown} it changes when the picture would */
export function signatureOf(element, { texts, pictures }) {
  const outer = element.getBoundingClientRect();
  /** @param {Element} each */
  const styleOf = (each) => {
    const style = getComputedStyle(each);
    const font = fontOf(style);
    const isLoaded = document.fonts.check(font, each.textContent?.slice(0, 200) || " ");
    return [font, isLoaded, LOOKS.map((name) => style.getPropertyValue(name))];
  };
  const words = texts.map(([node, parent]) => [
    node.data,
    placeIn(node, outer),
    styleOf(gradientBehind(parent) ?? parent),
  ]);
  const figures = pictures.map((picture) => [
    picture instanceof HTMLImageElement ? picture.currentSrc || picture.src : picture.innerHTML,
    placeIn(picture, outer),
    [picture, ...picture.querySelectorAll("*")].slice(0, MOST_NODES).map(styleOf),
  ]);
  return [placeIn(element, outer), words, figures];
}
