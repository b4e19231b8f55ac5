// Elements that throw something when they are clicked: `data-confetti`, and a plain `data-burst`.

import { centreOf, clickedAt } from "../dom/geometry.js";
import { readPlainBurst } from "../observe/bursts.js";
import { attribute, dataAttributes } from "../observe/markup.js";
import { hasAny } from "../observe/roles.js";

/**
 * @import { Options } from "../protocol.js"
 * @typedef {Pick<import("../lifecycle/field.js").Field, "takesClicks" | "call" | "canvases">} Field
 */

/** @type {WeakMap<Element, number>} each click takes the next colour */
const clicks = new WeakMap();

/**
 * `data-confetti="80" data-confetti-spread="90"`, thrown from the button unless it says otherwise.
 * @param {Element} button
 */
function confettiOf(button) {
  const { confetti, ...others } = dataAttributes(button);
  const { left, top, width, height } = button.getBoundingClientRect();
  /** @type {Options} */
  const options = { origin: [(left + width / 2) / innerWidth, (top + height / 2) / innerHeight] };
  if (!/^\s*(true)?\s*$/.test(confetti ?? "")) options.count = confetti;
  for (const [name, value] of Object.entries(others)) {
    const option = /^confetti-(.+)/.exec(name)?.[1];
    if (option && (value.trim() || option === "flat")) options[option] = value;
  }
  return options;
}

/** @type {(element: Element, event: MouseEvent, field?: Field) => Promise<void>} */
async function burst(element, event, field) {
  const plain = readPlainBurst(element);
  if (!plain || !field?.takesClicks) return;
  const turn = clicks.get(element) ?? 0;
  clicks.set(element, turn + 1);
  const at = centreOf(clickedAt(event, element), field.canvases.main.measure());
  const color = plain.colors[turn % plain.colors.length];
  await field.call("burst", [...at, { ...plain.numbers, color }], { measure: false });
}

/**
 * @param {MouseEvent} event
 * @param {{ fieldOf(element: Element): Field | undefined, warn: import("../ports.js").Warn,
 *   confetti(options: Options): Promise<void> }} port
 */
export function launch(event, { fieldOf, confetti, warn }) {
  const path = event.composedPath().filter((node) => node instanceof Element);
  for (const name of ["burst", "confetti"]) {
    const element = path.find((each) => hasAny(each, [name]));
    if (!element) continue;
    const thrown =
      name === "burst" ? burst(element, event, fieldOf(element)) : confetti(confettiOf(element));
    thrown.catch((e) => warn(`${attribute(name)}: ${e.message.replace("pyfield: ", "")}`, element));
  }
}
