// Attributes, read raw: Python decides what they mean.

// Longer than any value that Python accepts, so a megabyte of someone's data is not copied.
const LONGEST_VALUE = 4096;
// A shape may be a data: URL.
const LONGEST_SHAPES = 200_001;

let start = "data-";

/** @param {string} prefix as typed: `pf`, `pf-` and `data-pf` all mean `data-pf-body` */
export function setPrefix(prefix) {
  const word = prefix.trim().toLowerCase();
  const name = word.replace(/^data-|-+$/g, "");
  if (!/^[\w-]*$/.test(name)) {
    throw new Error(`data-prefix="${prefix}": use letters, digits and hyphens, such as "pf".`);
  }
  start = name ? `data-${name}-` : "data-";
}

/**
 * The name of one of our attributes on this page.
 * @param {string} name such as "body"
 */
export const attribute = (name) => start + name;

/** @param {string} name as a script writes an option: `darkColor` or `dark_color` */
export const asAttribute = (name) => name.replace(/_|(?<=[a-z])(?=[A-Z])/g, "-").toLowerCase();

/** @param {string[]} names */
export const selectorFor = (names) => names.map((name) => `[${attribute(name)}]`).join();

/**
 * Name attributes in a message as this page writes them.
 * @param {string} message
 */
export const withPrefix = (message) => message.replace(/(?<=^|\s)data-(?=[a-z])/g, start);

/**
 * @param {Element} element
 * @param {string} [from] what the names start with
 * @returns {import("../protocol.js").Attributes} its attributes of ours, by their short names
 */
export function dataAttributes(element, from = start) {
  const names = element.getAttributeNames().filter((name) => name.startsWith(from));
  return Object.fromEntries(
    names.map((name) => [
      name.slice(from.length),
      element
        .getAttribute(name)
        ?.slice(0, /-shapes?$/.test(name) ? LONGEST_SHAPES : LONGEST_VALUE) ?? "",
    ]),
  );
}

/**
 * No other library reads our script tag, so its options need no prefix.
 * @param {Element} tag
 */
export function tagAttributes(tag) {
  const plain = Object.entries(dataAttributes(tag, "data-"));
  const unprefixed = plain.filter(([name]) => !`data-${name}`.startsWith(start));
  return { ...Object.fromEntries(unprefixed), ...dataAttributes(tag) };
}
