// Attributes, read raw: Python decides what they mean.

// Longer than any value that Python accepts, so a megabyte of someone's data is not copied.
const LONGEST_VALUE = 4096;

/**
 * @param {Element} element
 * @returns {import("./protocol.js").Attributes} its data-* attributes, without the prefix
 */
export function dataAttributes(element) {
  const names = element.getAttributeNames().filter((name) => name.startsWith("data-"));
  return Object.fromEntries(
    names.map((name) => [name.slice(5), element.getAttribute(name)?.slice(0, LONGEST_VALUE) ?? ""]),
  );
}
