// The elements of the scene's HTML, and edits to them that leave the rest of the text as it is.

import { attributeText, escapeHtml, LINE_WIDTH, scriptTag } from "../scenes/markup.js";
import { difference } from "./difference.js";
import { INDEX } from "./frame/protocol.js";
import { attribute, decode, readTags, words } from "./tags.js";

/** @import { Span, Tag } from "./tags.js" */

const ACTING = ["body", "preset", "move", "mover", "scene", "balls", "burst", "confetti"];
export const DOCTYPE = /^(\s|<!--.*?-->|<\?xml.*?>)*<!doctype[^>]*>/is;

export class Outline {
  /** @param {string} html */
  constructor(html) {
    this.html = html;
    this.tags = readTags(html);
  }

  /** The elements that can be selected. */
  get shown() {
    return this.tags.filter(({ isShown }) => isShown);
  }

  /** The elements that the stage lists. */
  get pieces() {
    return this.shown.filter(
      (tag) =>
        ACTING.some((name) => tag.attributes.has(`data-${name}`)) ||
        words(attribute(tag, "class")).includes("piece"),
    );
  }

  /** The name of every force and preset in use. */
  get forces() {
    const lists = ["data-body", "data-preset", "data-pointer"];
    const names = this.tags.flatMap((tag) => lists.flatMap((list) => words(attribute(tag, list))));
    return [...new Set(names)];
  }

  /** The scene's own scripts. */
  get scripts() {
    const { loader } = this;
    return this.tags.filter((tag) => tag.name === "script" && tag !== loader);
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

  /** The same element in an edited text, unless the edit replaced it. @param {Tag} tag @param {Outline} edited */
  follow(tag, edited) {
    const { from, to } = difference(this.html, edited.html);
    if (from < tag.nameEnd && to > tag.from) return undefined;
    const place = to <= tag.from ? tag.from + edited.html.length - this.html.length : tag.from;
    return edited.shown.find((other) => other.from === place);
  }

  /** @param {Tag | undefined} tag @param {Record<string, string | null>} attributes null removes one */
  withAttributes(tag, attributes) {
    if (!tag) return this.html;
    return Object.entries(attributes).reduce((html, [name, value]) => {
      const outline = html === this.html ? this : new Outline(html);
      return outline.#withAttribute(outline.tags[tag.index], name, value);
    }, this.html);
  }

  /** @param {string} name @param {string | null} value */
  withOption(name, value) {
    const outline = this.optionHolder || value === null ? this : new Outline(this.withLoader());
    return outline.withAttributes(outline.optionHolder, { [`data-${name}`]: value });
  }

  /** With pyfield's script tag, if it has none, making the fields that the stage shows. */
  withLoader() {
    if (this.loader) return this.html;
    const isInElement = this.optionHolder && this.optionHolder.name !== "body";
    return this.#withChild(scriptTag(isInElement ? { "data-manual": "" } : undefined));
  }

  /** First, so that the scene's own rules win. @param {string} markup */
  withHead(markup) {
    const [root, head] = ["html", "head"].map((name) => this.tags.find((tag) => tag.name === name));
    const at = (head ?? root)?.tagEnd ?? DOCTYPE.exec(this.html)?.[0].length ?? 0;
    return this.#splice({ from: at, to: at }, at ? `\n${markup}` : `${markup}\n\n`);
  }

  /** Whether any element is one that the stage styles. */
  get hasPieces() {
    return this.tags.some((tag) => words(attribute(tag, "class")).includes("piece"));
  }

  /** Changes these declarations, and leaves the others as written. @param {Tag} tag @param {Record<string, string>} properties */
  withStyle(tag, properties) {
    const old = tag.attributes.get("style");
    let raw = old?.raw ?? "";
    for (const [name, value] of Object.entries(properties)) {
      const declaration = new RegExp(`(?<=(?:^|;)\\s*${name}\\s*:\\s*)[^;\\s][^;]*`, "gi");
      if (declaration.test(raw)) raw = raw.replace(declaration, () => value);
      else raw += `${raw && (/;\s*$/.test(decode(raw)) ? " " : "; ")}${name}: ${value}`;
    }
    if (!old) return this.#withAttribute(tag, "style", raw);
    return this.#splice(old, `${old.key}=${old.quote}${raw}${old.quote}`);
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

  /** @param {Tag} tag @param {string} name @param {string | null} value */
  #withAttribute(tag, name, value) {
    const old = tag.attributes.get(name);
    if (value === (old?.value ?? null)) return this.html;
    if (old) {
      const { key, quote, from, to } = old;
      if (value === null) return this.html.slice(0, from).trimEnd() + this.html.slice(to);
      return this.#splice(old, value ? `${key}=${quote}${escapeHtml(value, quote)}${quote}` : key);
    }
    const text = attributeText(name, value ?? "");
    const end = [...tag.attributes.values()].at(-1)?.to ?? tag.nameEnd;
    const fits = this.#lineUpTo(end).length + text.length < LINE_WIDTH;
    const gap = fits ? " " : `\n${this.#indentAt(tag.from)}  `;
    return this.#splice({ from: end, to: end }, gap + text);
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
