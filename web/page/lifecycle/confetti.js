// Confetti: a call that lasts as long as its pieces do, and the options that a button writes.

import { resolveColorOptions } from "../observe/colors.js";
import { dataAttributes } from "../observe/markup.js";

/** @import { Options } from "../protocol.js" */

const USUAL_TICKS = 200;
// Other bursts may never end, so the wait is at most this long for each tick: two steps.
const LONGEST_TICK_MS = 2000 / 60;

/**
 * `data-confetti="80" data-confetti-spread="90"`, thrown from the button unless it says otherwise.
 * @param {Element} button
 * @returns {Options}
 */
export function readConfetti(button) {
  const { confetti, ...others } = dataAttributes(button);
  const { left, top, width, height } = button.getBoundingClientRect();
  /** @type {Options} */
  const options = { origin: [(left + width / 2) / innerWidth, (top + height / 2) / innerHeight] };
  if (!/^\s*(true)?\s*$/.test(confetti ?? "")) options.count = confetti;
  for (const [name, value] of Object.entries(others)) {
    const option = /^confetti-(.+)/.exec(name)?.[1];
    if (option && (value.trim() || option === "flat")) options[option] = value;
  }
  return resolveColorOptions(options, button);
}

export class Confetti {
  /** @type {Set<() => void>} */
  #waiting = new Set();
  #view;

  /** @param {import("./field.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  get inFlight() {
    return this.#waiting.size > 0;
  }

  /**
   * Resolves when the last piece has gone, or at once for a visitor who wants no motion.
   * @param {Options} [options]
   */
  async throw(options = {}) {
    const view = this.#view;
    if (typeof options !== "object" || !options) {
      throw new TypeError("pyfield: confetti takes an object, such as { particleCount: 100 }.");
    }
    // As a listener, `confetti` is given the event.
    if (options instanceof Event) options = {};
    if (!view.isLive) await view.whenOpen();
    if (view.isStopped) return;
    await view.callNow("confetti", [resolveColorOptions(options, view.styleContext)]);
    if (!view.activity.bursting) return;
    await new Promise((resolve) => {
      const done = () => {
        clearTimeout(timer);
        this.#waiting.delete(done);
        resolve(null);
      };
      const timer = setTimeout(
        done,
        (Number(options.ticks) || USUAL_TICKS) * LONGEST_TICK_MS + 1000,
      );
      this.#waiting.add(done);
      view.layers.setBursting(true);
    });
  }

  end() {
    for (const done of this.#waiting) done();
  }
}
