// The elements of the scene's HTML, and edits to them that leave the rest of the text as it is.

import { parser } from "@lezer/html";
import { attributeText, LINE_WIDTH, scriptTag } from "../scenes/markup.js";
import { INDEX } from "./frame/protocol.js";

/**
 * @typedef {{ from: number, to: number }} Span
 * @typedef {Span & { value: string }} Attribute
 * @typedef {Span & { index: number, name: string, nameEnd: number, tagEnd: number, text: string,
 *   attributes: Map<string, Attribute> }} Tag
 */

const ACTING = ["body", "preset", "move", "mover", "scene", "balls", "burst"];

/** @param {string} text */
function decode(text) {
  if (!text.includes("&")) return text;
  const source = `<i title="${text.replaceAll('"', "&quot;")}">`;
  return new DOMParser().parseFromString(source, "text/html").querySelector("i")?.title ?? "";
}

/** @param {string} html @param {import("@lezer/common").SyntaxNode} element @param {number} index */
function readTag(html, element, index) {
  /** @param {Span | null} span */
  const textOf = (span) => (span ? html.slice(span.from, span.to) : "");
  const opening = element.getChild("OpenTag") ?? element.getChild("SelfClosingTag");
  const name = opening?.getChild("TagName");
  if (!opening || !name) return null;
  /** @type {Tag["attributes"]} */
  const attributes = new Map();
  for (const node of opening.getChildren("Attribute")) {
    const key = textOf(node.firstChild).toLowerCase();
    const quoted = textOf(node.getChild("AttributeValue")).slice(1, -1);
    const value = decode(quoted || textOf(node.getChild("UnquotedAttributeValue")));
    if (!attributes.has(key)) attributes.set(key, { from: node.from, to: node.to, value });
  }
  return {
    index,
    name: textOf(name).toLowerCase(),
    from: element.from,
    to: element.to,
    nameEnd: name.to,
    tagEnd: opening.to,
    text: decode(textOf(element.getChild("Text")).trim().slice(0, 60)),
    attributes,
  };
}

/** @param {Tag | undefined} tag @param {string} name */
export const attribute = (tag, name) => tag?.attributes.get(name)?.value;

/** The words of a list such as data-body, as the engine reads them. @param {string} [text] @returns {string[]} */
export const words = (text = "") => text.toLowerCase().match(/[^\s,;]+/g) ?? [];

export class Outline {
  /** @type {Tag[]} in the order of their opening tags */
  tags = [];

  /** @param {string} html */
  constructor(html) {
    this.html = html;
    parser.parse(html).iterate({
      enter: (node) => {
        const tag = node.name === "Element" && readTag(html, node.node, this.tags.length);
        if (tag) this.tags.push(tag);
      },
    });
  }

  /** The elements that the stage lists. */
  get pieces() {
    return this.tags.filter(
      (tag) =>
        ACTING.some((name) => tag.attributes.has(`data-${name}`)) ||
        words(attribute(tag, "class")).includes("piece"),
    );
  }

  /** pyfield's own script tag. */
  get loader() {
    return this.tags.find(
      (tag) => tag.name === "script" && attribute(tag, "src")?.includes("pyfield.js"),
    );
  }

  /** The element that holds the options of the scene's first field. */
  get optionHolder() {
    const { loader } = this;
    const container = this.tags.find((tag) => tag.attributes.has("data-field"));
    if (container?.name === "body") return container;
    return loader && !loader.attributes.has("data-manual") ? loader : (container ?? loader);
  }

  /** The HTML with each element's place in `tags` written on it, for the frame to report. */
  get numbered() {
    const parts = this.tags.map(
      ({ nameEnd }, index) =>
        `${this.html.slice(this.tags[index - 1]?.nameEnd, nameEnd)} ${INDEX}="${index}"`,
    );
    return parts.join("") + this.html.slice(this.tags.at(-1)?.nameEnd);
  }

  /** @param {Tag} tag @param {string} name @param {string | null} value null removes it */
  withAttribute(tag, name, value) {
    const old = tag.attributes.get(name);
    if (value === null) {
      return old ? this.html.slice(0, old.from).trimEnd() + this.html.slice(old.to) : this.html;
    }
    const text = attributeText(name, value);
    if (old) return this.#splice(old, text);
    const end = [...tag.attributes.values()].at(-1)?.to ?? tag.nameEnd;
    const fits = this.#lineUpTo(end).length + text.length < LINE_WIDTH;
    const gap = fits ? " " : `\n${this.#indentAt(tag.from)}  `;
    return this.#splice({ from: end, to: end }, gap + text);
  }

  /** @param {string} name @param {string | null} value */
  withOption(name, value) {
    const holder = this.optionHolder;
    if (holder) return this.withAttribute(holder, `data-${name}`, value);
    if (value === null) return this.html;
    return this.#withChild(scriptTag({ [`data-${name}`]: value }));
  }

  /** @param {Tag} tag @param {Record<string, string>} properties */
  withStyle(tag, properties) {
    const written = (attribute(tag, "style") ?? "").split(/;(?![^(]*\))/).map((one) => one.trim());
    const declarations = written.filter(Boolean);
    for (const [name, value] of Object.entries(properties)) {
      const place = declarations.findIndex(
        (one) => one.split(":")[0].trim().toLowerCase() === name,
      );
      declarations[place < 0 ? declarations.length : place] = `${name}: ${value}`;
    }
    return this.withAttribute(tag, "style", declarations.join("; "));
  }

  /** Adds an element where the first field will own it. @param {string} markup */
  withPiece(markup) {
    const holder = this.optionHolder;
    return this.#withChild(markup, holder?.attributes.has("data-field") ? holder : undefined);
  }

  /** @param {Tag} tag */
  without(tag) {
    return this.html.slice(0, tag.from).trimEnd() + this.html.slice(tag.to);
  }

  /** @param {string} markup @param {Tag} [parent] */
  #withChild(markup, parent = this.tags.find(({ name }) => name === "body")) {
    const closing = parent ? this.html.lastIndexOf(`</${parent.name}`, parent.to - 1) : -1;
    if (!parent || closing < parent.tagEnd)
      return `${`${this.html.trimEnd()}\n\n${markup}`.trim()}\n`;
    const from = this.html.slice(0, closing).trimEnd().length;
    const indent = `\n${this.#indentAt(parent.from)}`;
    return this.#splice(
      { from, to: closing },
      `\n${markup}`.replaceAll("\n", `${indent}  `) + indent,
    );
  }

  /** @param {Span} span @param {string} text */
  #splice({ from, to }, text) {
    return this.html.slice(0, from) + text + this.html.slice(to);
  }

  /** @param {number} position */
  #lineUpTo(position) {
    return this.html.slice(this.html.lastIndexOf("\n", position - 1) + 1, position);
  }

  /** @param {number} position */
  #indentAt(position) {
    return /^[ \t]*/.exec(this.#lineUpTo(position))?.[0] ?? "";
  }
}
