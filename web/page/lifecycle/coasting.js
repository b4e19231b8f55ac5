// Lets the worker play a field alone while the page has nothing to tell it, which saves the main
// thread a frame and two messages sixty times a second.

import { hasNews } from "./updates.js";

const CALM_MS = 3000;

export class Coasting {
  isOn = false;
  #newsAt = performance.now();
  #view;

  /** @param {import("./field.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  /**
   * Any frame that is sent takes the clock back, unless it says `coast`.
   * @param {import("../protocol.js").Update} update
   * @returns {boolean} whether the worker can do without this update
   */
  absorbs(update) {
    const { site, activity, settings, bodies, motion, isForConfetti } = this.#view;
    const [wasOn, isNews] = [this.isOn, hasNews(update)];
    if (isNews) this.#newsAt = performance.now();
    const isCalm = performance.now() - this.#newsAt > CALM_MS && !activity.resting;
    // The page watches for Python of the author's that hangs, and it keeps to `fps`.
    const isPlain = !site.sharesPython && !motion.hasElements && !settings.fps;
    const isLoneConfetti = isForConfetti && activity.bursting && !bodies.count;
    this.isOn = isLoneConfetti || (isCalm && isPlain);
    // Elements move in ways that nothing reports, so the page goes on looking now and then.
    if (this.isOn && !isLoneConfetti) site.loop.wakeSoon();
    if (this.isOn) update.coast = true;
    return wasOn && this.isOn && !isNews;
  }

  stop() {
    const { site, id } = this.#view;
    if (this.isOn) site.runtime.link.send({ type: "halt", field: id });
    this.isOn = false;
    this.#newsAt = performance.now();
  }
}
