// Where among an element's children a canvas can sit without restyling them. One more child is
// enough to switch off a rule such as `.card > :last-child { margin-bottom: 0 }`.

const TELLTALES = [
  "display",
  "width",
  "height",
  "margin",
  "padding",
  "border-width",
  "border-radius",
  "background-color",
];

/** @param {Element} element */
function looksOf(element) {
  const style = getComputedStyle(element);
  // A change that has only begun its transition shows as one more animation.
  return [element.getAnimations().length, ...TELLTALES.map((name) => style.getPropertyValue(name))];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Element} parent
 */
export function seat(canvas, parent) {
  const { firstElementChild: first, lastElementChild: last } = parent;
  if (first && last) {
    const looks = () => [first, last].map(looksOf).join();
    const before = looks();
    for (const next of new Set([null, first, last])) {
      parent.insertBefore(canvas, next);
      if (looks() === before) return;
    }
  }
  parent.append(canvas);
}

/**
 * A page that is restored from a copy of its nodes, as by Turbo or htmx, brings blank canvases.
 * @param {Element} container
 */
export function removeCopiedCanvases(container) {
  for (const copy of container.querySelectorAll(":scope > canvas[data-pyfield]")) copy.remove();
}
