// Writes the markup of scenes.

/** @import { Attributes, Force, Preset } from "./types.js" */

/** What fits the stage's editor on a laptop. */
export const LINE_WIDTH = 50;

/** @param {string} text @param {string} [quote] the one around it */
export const escapeHtml = (text, quote = '"') =>
  text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(quote, quote === '"' ? "&quot;" : "&#39;");

/** @param {string} name @param {string} value */
export const attributeText = (name, value) => (value ? `${name}="${escapeHtml(value)}"` : name);

/** @param {Attributes} attributes */
export const attributesText = (attributes) =>
  Object.entries(attributes)
    .map(([name, value]) => attributeText(name, value))
    .join(" ");

/** @param {Attributes} [options] */
export const scriptTag = (options) =>
  `<script src="pyfield/pyfield.js" defer${options ? `\n  ${attributesText(options)}` : ""}></script>`;

/** The kinds of element that pieces.css styles, with the tag of each. */
export const PIECES = {
  card: "div",
  panel: "div",
  heading: "h1",
  button: "button",
  orb: "div",
  bar: "div",
};

/**
 * @param {keyof typeof PIECES} kind @param {string} text @param {Attributes} attributes
 * @param {number[]} place percentages from the left and the top
 * @param {string} [prefix] of the class of its kind
 */
export function piece(kind, text, attributes, [left, top] = [50, 50], prefix = "") {
  const tag = PIECES[kind];
  return `<${tag} class="piece ${prefix}${kind}"
  style="left: ${left}%; top: ${top}%"
  ${attributesText(attributes)}>${escapeHtml(text)}</${tag}>`;
}

/** The pieces that show a force: its own, and the one that it needs beside it. @param {Force} force */
export function forcePieces({ name, example }) {
  const beside = example.slice(0, -1);
  const own = example[example.length - 1];
  const place = "data-pair" in own ? [72, 50] : [50, 50];
  const actsByItsBox = own["data-body"].split(" ").some((one) => one === "wall" || one === "gate");
  return [
    ...beside.map((attributes) => piece("card", attributes["data-body"], attributes, [16, 16])),
    piece(actsByItsBox ? "panel" : "card", name, own, place),
  ].join("\n\n");
}

/** @param {Preset} preset */
export const presetPiece = ({ name }) => piece("card", name, { "data-preset": name });
