// Which elements are ours. Other libraries use data-field, data-body and data-pause too.

import { options } from "pyfield:build";
import { ATTRIBUTES } from "../../motion/triggers.js";
import { attribute, dataAttributes } from "./markup.js";

export const BODY = ["body", "preset", "spoiler"];
export const MOTION = ATTRIBUTES.map((name) => name.replace("data-", ""));

// JSX writes an attribute that has no value as "true".
const NO_VALUE = /^\s*(true)?\s*$/i;
// Sentences, selectors, JSON and HTML are no lists of forces.
const NOT_NAMES = /[<>{}[\]?!#@/:=]|\.\s/;

/** @type {(element: Element, names: string[]) => boolean} */
export const hasAny = (element, names) =>
  names.some((name) => element.hasAttribute(attribute(name)));

/** @type {(element: Element, name: string) => boolean} */
const isBare = (element, name) => NO_VALUE.test(element.getAttribute(attribute(name)) ?? "absent");

/** @param {Element} element */
export const namesForces = (element) =>
  BODY.some((name) => !NOT_NAMES.test(element.getAttribute(attribute(name)) ?? "?"));

/**
 * Bootstrap's carousel has `data-pause="hover"`.
 * @param {Element} element
 */
export const isPauseButton = (element) => isBare(element, "pause");

/**
 * Bootstrap Table has `<th data-field="price">`, which has no body inside and no option of ours.
 * @param {Element} element one with data-field
 * @param {Set<Element>} holders the elements that have a body or a moving element inside
 */
export function isField(element, holders) {
  if (isBare(element, "field") || attribute("") !== "data-" || holders.has(element)) return true;
  return Object.keys(dataAttributes(element)).some((name) => options.includes(name));
}

const CHILDLESS = "canvas, img, video, audio, iframe, input, textarea, select, br, hr";

/**
 * @param {unknown} target an element, a selector, or nothing for the page
 * @returns {HTMLElement | null} null for the page
 */
export function findContainer(target) {
  if (target === undefined || target === document) return null;
  const element = typeof target === "string" ? document.querySelector(target) : target;
  if (element === document.body || element === document.documentElement) return null;
  if (!(element instanceof Element)) {
    const given = typeof target === "string" ? `nothing matches "${target}"` : `it got ${target}`;
    throw new TypeError(`pyfield: mount needs an element or a selector, but ${given}.`);
  }
  if (!(element instanceof HTMLElement) || element.matches(CHILDLESS)) {
    throw new TypeError(
      `pyfield: a <${element.localName}> cannot hold a field's canvas. Use a <div> around it.`,
    );
  }
  return element;
}
