/**
 * Hides an element without an attribute, and in a way that its picture leaves out.
 * @param {Element} element
 */
export const cover = (element) => element.animate({ filter: "opacity(0)" }, { fill: "forwards" });
