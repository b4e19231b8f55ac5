// What an element needs to take a finger or the keyboard. The author's own choices are kept, and
// each function gives another that takes its changes back.

/** @param {Element} element @param {"" | "x" | "y"} axis */
export function offerDragging(element, axis) {
  const restore = lendStyles(element, { cursor: "grab", "touch-action": touchAction(axis) });
  const needsTabStop =
    /** @type {HTMLElement} */ (element).tabIndex < 0 &&
    !element.matches('[tabindex], [aria-hidden="true"], [aria-hidden="true"] *');
  if (needsTabStop) element.setAttribute("tabindex", "0");
  return () => {
    restore();
    if (needsTabStop) element.removeAttribute("tabindex");
  };
}

/** A browser that pans tells where the finger is only now and then. @param {Element} element */
export function offerFollowing(element) {
  const scrollsSideways = /auto|scroll/.test(getComputedStyle(element).overflowX);
  return lendStyles(element, scrollsSideways ? {} : { "touch-action": touchAction("") });
}

/** A swipe up or down still scrolls the page; one that starts sideways drags. @param {string} axis */
const touchAction = (axis) => `${axis === "y" ? "pan-x" : "pan-y"} pinch-zoom`;

/** @param {Element} element @param {Record<string, string>} styles */
function lendStyles(element, styles) {
  const { style } = /** @type {HTMLElement} */ (element);
  const computed = getComputedStyle(element);
  const hadStyle = element.hasAttribute("style");
  const ours = Object.entries(styles).filter(
    ([name]) => computed.getPropertyValue(name) === "auto" && !style.getPropertyValue(name),
  );
  for (const [name, value] of ours) style.setProperty(name, value);
  return () => {
    for (const [name] of ours) style.removeProperty(name);
    if (!hadStyle && !element.getAttribute("style")) element.removeAttribute("style");
  };
}
