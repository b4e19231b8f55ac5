// Tells the author when a running field cannot be seen, and why.

import { isOpaque } from "../observe/backgrounds.js";

const SAMPLES = [0.02, 0.26, 0.5, 0.74, 0.98];

/**
 * Whether opaque content hides all that is on screen of a field behind it.
 * @param {Element | null} container
 */
function isCovered(container) {
  const { clientWidth, clientHeight } = document.documentElement;
  const box = container?.getBoundingClientRect() ?? new DOMRect(0, 0, Infinity, Infinity);
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, clientWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, clientHeight, innerHeight)];
  const parent = container ?? document.body;
  /** @param {Element} element */
  const covers = (element) => element !== parent && parent?.contains(element) && isOpaque(element);
  return SAMPLES.every((across) =>
    SAMPLES.every((down) =>
      document
        .elementsFromPoint(left + across * (right - left), top + down * (bottom - top))
        .some(covers),
    ),
  );
}

/**
 * @param {import("../ports.js").FieldState} state
 * @param {{ onScreen: boolean, hasHadArea: boolean }} main its main canvas
 * @param {boolean} hasBackdrops whether "auto" has anything to show particles on
 * @param {boolean} hasEffects whether the page uses it for what is seen in front
 * @returns {string | undefined} the cause and the cure
 */
export function whyUnseen({ container, settings, activity }, main, hasBackdrops, hasEffects) {
  const isFlat = container?.clientWidth && !container.clientHeight && !main.hasHadArea;
  if (isFlat || (container && getComputedStyle(container).display === "contents")) {
    return "this field's element has no height, so there is nothing to draw on. Give it one.";
  }
  const isBehind = settings.layer === "behind" || (settings.layer === "auto" && !hasBackdrops);
  const isInUse = hasEffects || activity.bursting || activity.resting;
  if (main.onScreen && isBehind && !isInUse && isCovered(container)) {
    return (
      "opaque elements cover this whole field, so its particles cannot be seen. " +
      'Use data-layer="above", or put data-field on the section that should show them.'
    );
  }
  return undefined;
}
