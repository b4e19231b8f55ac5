// When a moving field gets a frame from the page. While the page has nothing to tell it, the worker
// coasts: it plays alone, which saves the main thread a frame and two messages sixty times a second.

import { hasNews } from "./updates.js";

const CALM_MS = 3000;
// Frames come a little early or late, and one that is nearly due counts as due.
const SLACK_MS = 2;

export class Pace {
  isCoasting = false;
  #newsAt = performance.now();
  #due = 0;
  #state;
  #send;
  #wakeSoon;

  /** @param {import("../ports.js").FieldState} state @param {import("../ports.js").Send} send @param {() => void} wakeSoon */
  constructor(state, send, wakeSoon) {
    this.#state = state;
    this.#send = send;
    this.#wakeSoon = wakeSoon;
  }

  /** @param {number} now whether `fps` allows a frame at this time */
  isDue(now) {
    const period = 1000 / (this.#state.settings.fps ?? Infinity);
    const early = this.#due - now;
    if (early > SLACK_MS && early <= period + SLACK_MS) return false;
    // Counting from when it was due keeps the rate where the display's is no multiple of it.
    this.#due = (Math.abs(early) < period ? this.#due : now) + period;
    return true;
  }

  /**
   * Whether the worker can do without this update. Any that is sent takes the clock back, unless
   * it says `coast`.
   * @type {(update: import("../protocol.js").Update, mayCoast: boolean, hasBodies: boolean) => boolean}
   */
  absorbs(update, mayCoast, hasBodies) {
    const { activity, settings, isForConfetti, container } = this.#state;
    const [wasCoasting, isNews] = [this.isCoasting, hasNews(update)];
    if (isNews) this.#newsAt = performance.now();
    const isCalm = performance.now() - this.#newsAt > CALM_MS && !activity.resting;
    const isLoneConfetti = isForConfetti && activity.bursting && !hasBodies && !container;
    this.isCoasting = isLoneConfetti || (isCalm && mayCoast && !settings.fps);
    // Elements move in ways that nothing reports, so the page goes on looking now and then.
    if (this.isCoasting && !isLoneConfetti) this.#wakeSoon();
    if (this.isCoasting) update.coast = true;
    return wasCoasting && this.isCoasting && !isNews;
  }

  /** Take the clock back. */
  interrupt() {
    if (this.isCoasting) this.#send({ type: "halt", field: this.#state.id });
    this.isCoasting = false;
    this.#newsAt = performance.now();
  }

  restart() {
    this.#due = 0;
    this.interrupt();
  }
}
