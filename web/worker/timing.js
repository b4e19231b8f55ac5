// The fixed step on any display, and the quality that a device can afford.

export const STEP_MS = 1000 / 60;
const MOST_STEPS_PER_FRAME = 4;
// A longer gap is a hidden tab or an off-screen field, and that time is not made up.
const LONGEST_GAP_MS = 200;
// Frame times jitter. This much of a step may be late before another is taken.
const SLACK = 0.1;

/** Turns frame times into whole steps, and says how far into the last one the frame falls. */
export class Clock {
  /** The time between the last two frames. */
  gapMs = 0;
  /** @type {number | undefined} */
  #last;
  #owed = 0;

  get blend() {
    return this.#owed > -SLACK ? 1 : 1 + this.#owed;
  }

  /**
   * @param {number} now
   * @param {{ stepMs?: number, speed?: number, merged?: number }} [how] what a step costs, the
   *   factor on time, and how many frames of a 60 Hz display this one stands for
   */
  advance(now, { stepMs = 0, speed = 1, merged = 1 } = {}) {
    const gap = this.#last === undefined ? Infinity : Math.max(0, now - this.#last);
    this.#last = Math.max(now, this.#last ?? now);
    const isReturn = gap > LONGEST_GAP_MS + STEP_MS * (merged - 1);
    this.gapMs = isReturn ? 0 : gap;
    this.#owed = isReturn ? Math.min(speed, 1) : this.#owed + (speed * gap) / STEP_MS;
    const steps = Math.max(0, Math.ceil(this.#owed - SLACK));
    this.#owed -= steps;
    // Catching up on steps that are slow would only make the next frame later still.
    const affordable = Math.max(1, Math.floor(STEP_MS / Math.max(stepMs, 0.1)));
    return Math.min(steps, merged * Math.min(affordable, MOST_STEPS_PER_FRAME * Math.ceil(speed)));
  }

  stop() {
    this.#last = undefined;
    this.#owed = 0;
  }
}

/** The mean over the last few batches of samples. */
export class RecentMean {
  /** @type {[total: number, samples: number][]} */
  #batches = [];
  #most;

  constructor(batches = 30) {
    this.#most = batches;
  }

  /** @param {number} total @param {number} samples */
  add(total, samples) {
    if (samples >= this.#most) this.#batches = [];
    if (samples && this.#batches.push([total, samples]) > this.#most) this.#batches.shift();
  }

  get value() {
    const sum = (/** @type {0 | 1} */ part) =>
      this.#batches.reduce((all, one) => all + one[part], 0);
    return sum(0) / (sum(1) || 1);
  }
}

// The most pixels per CSS pixel, the share of the trails' length (below 1, with no bloom), and the
// share of the automatic particle count.
const PIXEL_RATIOS = [3, 1.5, 1, 1, 0.75, 0.75, 0.75];
const LIGHTS = [1, 1, 1, 0.5, 0.25, 0.25, 0];
const DENSITIES = [1, 1, 1, 1, 1, 0.6, 0.35];
const [SLOW_MS, FAST_MS, WINDOW_MS] = [15, 5, 1000];

/** Gives up pixels, light and then particles while frames are slow, and takes them back after. */
export class Quality {
  level = 0;
  /** @type {number[]} */
  #costs = [];
  #window = 0;
  #fastWindows = 0;
  #patience = 4;

  get light() {
    return LIGHTS[this.level];
  }

  get density() {
    return DENSITIES[this.level];
  }

  /** @param {number} deviceRatio */
  pixelRatio(deviceRatio) {
    return Math.min(deviceRatio, PIXEL_RATIOS[this.level]);
  }

  /** @param {number} frameMs @param {number} deviceRatio */
  record(frameMs, deviceRatio) {
    this.#window += Math.max(frameMs, STEP_MS);
    if (this.#costs.push(frameMs) < 5 || this.#window < WINDOW_MS) return;
    const typical = this.#costs.sort((a, b) => a - b)[this.#costs.length >> 1]; // One hiccup decides nothing.
    this.#costs = [];
    this.#window = 0;
    this.#fastWindows = typical < FAST_MS ? this.#fastWindows + 1 : 0;
    if (typical > SLOW_MS) {
      this.#move(1, deviceRatio);
    } else if (this.level && this.#fastWindows >= this.#patience) {
      this.#move(-1, deviceRatio);
      // Each return waits longer, so that a device on the edge does not see-saw.
      this.#fastWindows = 0;
      this.#patience *= 2;
    }
  }

  /** Go to the next level that makes a difference on this display. @type {(by: number, ratio: number) => void} */
  #move(direction, deviceRatio) {
    const seen = () => `${this.pixelRatio(deviceRatio)} ${this.light} ${this.density}`;
    const before = seen();
    while (DENSITIES[this.level + direction] && seen() === before) this.level += direction;
  }
}
