// Reads the tags of an HTML text, with the place in it of each part.

import { parser } from "@lezer/html";

/**
 * @typedef {{ from: number, to: number }} Span
 * @typedef {Span & { key: string, quote: string, raw: string, value: string }} Attribute
 *   `key` and `raw` are its name and its value as written
 * @typedef {Span & { index: number, name: string, nameEnd: number, tagEnd: number, text: string,
 *   depth: number, isShown: boolean, attributes: Map<string, Attribute> }} Tag
 *   `depth` counts the shown elements around it
 */

const UNSEEN = /^(html|head|body|title|meta|link|base|style|script|noscript|template|br)$/;

/** @param {string} text */
export function decode(text) {
  if (!text.includes("&")) return text;
  const source = `<i title="${text.replaceAll('"', "&quot;")}">`;
  return new DOMParser().parseFromString(source, "text/html").querySelector("i")?.title ?? "";
}

/**
 * @param {string} html @param {import("@lezer/common").SyntaxNode} element
 * @param {number} index @param {number} depth @returns {Tag | null}
 */
function readTag(html, element, index, depth) {
  /** @param {Span | null} span */
  const textOf = (span) => (span ? html.slice(span.from, span.to) : "");
  const opening = element.getChild("OpenTag") ?? element.getChild("SelfClosingTag");
  const name = opening?.getChild("TagName");
  if (!opening || !name) return null;
  /** @type {Tag["attributes"]} */
  const attributes = new Map();
  for (const node of opening.getChildren("Attribute")) {
    const key = textOf(node.firstChild);
    const quoted = textOf(node.getChild("AttributeValue"));
    const raw = quoted.slice(1, -1) || textOf(node.getChild("UnquotedAttributeValue"));
    const { from, to } = node;
    if (attributes.has(key.toLowerCase())) continue;
    attributes.set(key.toLowerCase(), {
      from,
      to,
      key,
      quote: quoted[0] ?? '"',
      raw,
      value: decode(raw),
    });
  }
  return {
    index,
    name: textOf(name).toLowerCase(),
    depth,
    isShown: !UNSEEN.test(textOf(name).toLowerCase()),
    from: element.from,
    to: element.to,
    nameEnd: name.to,
    tagEnd: opening.to,
    text: decode(textOf(element.getChild("Text")).trim().slice(0, 60)),
    attributes,
  };
}

/** In the order of their opening tags. @param {string} html */
export function readTags(html) {
  /** @type {Tag[]} */
  const tags = [];
  /** @type {Tag[]} */
  let around = [];
  parser.parse(html).iterate({
    enter: (node) => {
      if (node.name !== "Element") return;
      around = around.filter(({ to }) => to > node.from);
      const tag = readTag(html, node.node, tags.length, around.length);
      if (tag) tags.push(tag);
      if (tag?.isShown) around.push(tag);
    },
  });
  return tags;
}

/** @param {Tag | undefined} tag @param {string} name */
export const attribute = (tag, name) => tag?.attributes.get(name)?.value;

/** The words of a list such as data-body, as the engine reads them. @param {string} [text] @returns {string[]} */
export const words = (text = "") => text.toLowerCase().match(/[^\s,;]+/g) ?? [];
