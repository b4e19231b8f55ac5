// The styles that move or resize an element by some pixels.

/** @param {number} value @param {number} [digits] */
const rounded = (value, digits = 0) => Number(value.toFixed(digits));
const SMALLEST_SIDE = 8;

/**
 * Notes where the element is now.
 * @param {HTMLElement} element @param {"move" | "resize"} how
 * @returns {(dx: number, dy: number) => Record<string, string>}
 */
export function placer(element, how) {
  const style = getComputedStyle(element);
  const { position, display } = style;
  const isFree = position === "absolute" || position === "fixed";
  const [left, top, width, height] = [style.left, style.top, style.width, style.height].map(
    (length) => Number.parseFloat(length) || 0,
  );

  if (how === "resize") {
    // An element that is placed by its centre grows on both sides.
    const growth = isFree && style.transform !== "none" ? 2 : 1;
    const start =
      display === "inline" ? [element.offsetWidth, element.offsetHeight] : [width, height];
    /** @param {number} side @param {number} by */
    const grown = (side, by) => `${Math.max(SMALLEST_SIDE, rounded(side + growth * by))}px`;
    return (dx, dy) => ({
      ...(display === "inline" && { display: "inline-block" }),
      width: grown(start[0], dx),
      height: grown(start[1], dy),
    });
  }
  if (position === "static" || position === "relative") {
    const [x, y] = position === "static" ? [0, 0] : [left, top];
    return (dx, dy) => ({
      position: "relative",
      left: `${rounded(x + dx)}px`,
      top: `${rounded(y + dy)}px`,
    });
  }
  // A sticky bar, or a box that a style sheet pins to an edge, needs its offsets as they are.
  if (!isFree || !element.style.left || !element.style.top) {
    const [x = "0px", y = "0px"] = style.translate.match(/calc\(.*?\)|[-\d.]+(px|%)/g) ?? [];
    /** @param {string} length @param {number} by */
    const plus = (length, by) =>
      length.endsWith("px")
        ? `${rounded(Number.parseFloat(length) + by)}px`
        : `calc(${length.replace("calc", "")} + ${rounded(by)}px)`;
    return (dx, dy) => ({ translate: `${plus(x, dx)} ${plus(y, dy)}` });
  }
  // Percentages keep a scene together on a screen of another size.
  const parent = element.offsetParent;
  const inPage =
    !parent || (parent === document.body && getComputedStyle(parent).position === "static");
  const room = inPage ? document.documentElement : parent;
  /** @param {number} pixels @param {number} whole */
  const percent = (pixels, whole) =>
    `${rounded(Math.min(100, Math.max(0, (100 * pixels) / whole)), 1)}%`;
  return (dx, dy) => ({
    left: percent(left + dx, room.clientWidth),
    top: percent(top + dy, room.clientHeight),
  });
}
