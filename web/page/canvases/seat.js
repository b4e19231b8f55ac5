// Where among an element's children a canvas can sit without restyling them. One more child is
// enough to switch off a rule such as `.card > :last-child { margin-bottom: 0 }`.

const TELLTALES = [
  "display",
  "width",
  "height",
  "margin-top",
  "margin-bottom",
  "padding",
  "border-width",
  "border-radius",
  "background-color",
  "color",
  "font-size",
];
const CHILDREN_AT_EACH_END = 3;

/** @param {Element} element */
function looksOf(element) {
  const style = getComputedStyle(element);
  const { x, y } = element.getBoundingClientRect();
  // A change that has only begun its transition shows as one more animation.
  const { length } = element.getAnimations();
  return [x, y, length, ...TELLTALES.map((name) => style.getPropertyValue(name))];
}

/**
 * Put the canvas in the first of these places that changes nothing, or leave it out.
 * @param {HTMLCanvasElement} canvas
 * @param {Element} parent
 * @param {(Node | null)[]} [places] the nodes that it may go before; null is the end
 */
export function trySeat(canvas, parent, places) {
  canvas.remove();
  const children = [...parent.children];
  const ends = [children.slice(0, CHILDREN_AT_EACH_END), children.slice(-CHILDREN_AT_EACH_END)];
  const watched = [parent, ...new Set(ends.flat())];
  const looks = () => watched.map(looksOf).join();
  const before = looks();
  for (const next of new Set(places ?? [null, children[0] ?? null, children.at(-1) ?? null])) {
    parent.insertBefore(canvas, next);
    if (looks() === before) return true;
  }
  canvas.remove();
  return false;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Element} parent
 */
export function seat(canvas, parent) {
  if (!trySeat(canvas, parent)) parent.append(canvas);
}

/**
 * Whether positioning an element would move one of its absolutely positioned descendants.
 * @param {Element} parent
 */
export function wouldCaptureChildren(parent) {
  return [...parent.querySelectorAll("*")]
    .slice(0, 2000)
    .some(
      (child) =>
        child instanceof HTMLElement &&
        getComputedStyle(child).position === "absolute" &&
        child.offsetParent !== null &&
        !parent.contains(child.offsetParent),
    );
}

/**
 * A canvas that is left at the end of a scroller holds it open after its content has shrunk.
 * @param {Element} scroller
 */
export function isScrolledToAnEnd(scroller) {
  /** @type {(offset: number, room: number) => boolean} */
  const atEnd = (offset, room) => offset !== 0 && Math.abs(offset) > room - 2;
  return (
    atEnd(scroller.scrollTop, scroller.scrollHeight - scroller.clientHeight) ||
    atEnd(scroller.scrollLeft, scroller.scrollWidth - scroller.clientWidth)
  );
}
