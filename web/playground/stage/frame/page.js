// Shows the scene's HTML. Elements are patched, not replaced, so their bodies keep their state.

import morphdom from "morphdom";
import { INDEX } from "./protocol.js";

// What could run code, or take the frame somewhere else. Its policy refuses inline handlers.
const LEFT_OUT = "meta[http-equiv], base";
// These stay, emptied, because the page's selectors and layout count them.
const EMPTIED = "script, iframe, frame, object, embed";
const SOURCES = ["src", "srcdoc", "data", "href", "xlink:href"];
// A visitor's browser takes what is in <noscript> as text, and DOMParser takes it as markup.
const NOSCRIPT =
  /<!--.*?-->|<(script|style|textarea)\b.*?<\/\1|(<noscript\b[^>]*>).*?(?=<\/noscript)/gis;
const TAG_ONLY = ["data-manual", "data-python", "data-runtime", "data-prefix"];

/** Holds the page's head after our own styles, as an export does. */
const pageHead = document.head.appendChild(document.createElement("div"));

/** @param {Node} node */
const isFieldCanvas = (node) => node instanceof Element && node.matches("canvas[data-pyfield]");

/** @param {Element} element @param {Element} model */
function copyAttributes(element, model) {
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const attribute of model.attributes) {
    if (element.getAttribute(attribute.name) === attribute.value) continue;
    element.setAttributeNode(/** @type {Attr} */ (attribute.cloneNode()));
  }
}

/** @param {string} html */
export function showPage(html) {
  const scripted = html.trimStart().replace(NOSCRIPT, (whole, _, opening) => opening ?? whole);
  const page = new DOMParser().parseFromString(scripted, "text/html");
  const { body, head } = page;
  const loader = page.querySelector('script[src*="pyfield.js"]');
  // <body data-field> stands for the script tag, which cannot run here.
  if ((loader && !loader.hasAttribute("data-manual")) || !page.querySelector("[data-field]")) {
    body.toggleAttribute("data-field", true);
    for (const { name, value } of loader?.attributes ?? []) {
      const isOption = /^data-[\w-]+$/.test(name) && !TAG_ONLY.includes(name);
      if (isOption && !body.hasAttribute(name)) body.setAttribute(name, value);
    }
  }
  page.documentElement.lang ||= "en";
  copyAttributes(document.documentElement, page.documentElement);
  for (const element of page.querySelectorAll(LEFT_OUT)) element.remove();
  for (const element of page.querySelectorAll(EMPTIED)) {
    for (const name of SOURCES) element.removeAttribute(name);
    if (element.localName === "script") element.replaceChildren();
  }
  morphdom(pageHead, head, { childrenOnly: true });
  morphdom(document.body, body, {
    getNodeKey: (node) =>
      isFieldCanvas(node) ? "a field's canvas" : /** @type {Element} */ (node).id,
    onBeforeNodeDiscarded: (node) => !isFieldCanvas(node),
  });
}

/** @param {number} index @returns {HTMLElement | null} */
export const elementAt = (index) => document.querySelector(`[${INDEX}="${index}"]`);

/** @param {Element | null} element */
export const indexOf = (element) => Number(element?.getAttribute(INDEX) ?? -1);

/** The frame must stay where it is. @param {Event} event */
function stay(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.type === "submit" || target.closest("a, area")) event.preventDefault();
}

addEventListener("click", stay, { capture: true });
addEventListener("submit", stay, { capture: true });
