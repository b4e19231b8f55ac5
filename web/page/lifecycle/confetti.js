// One field's confetti: calls that last as long as their pieces do.

/**
 * @import { Options } from "../protocol.js"
 * @typedef {object} Port
 * @property {(method: string, args: unknown[], measure: boolean) => Promise<unknown>} call
 * @property {() => Promise<void>} whenOpen
 * @property {(options: Options) => Options} resolve gives their colours as rgb()
 * @property {() => void} repaint
 * @property {Pick<import("../canvases/canvases.js").Canvases, "confetti" | "followBursts">} canvases
 */

// Other bursts may never end, so the wait is at most this long for each tick: two steps.
const LONGEST_TICK_MS = 2000 / 60;

/** @type {Promise<typeof import("../api/confetti-options.js")> | undefined} */
let reader;
export const loadConfetti = () => (reader ??= import("../api/confetti-options.js"));

export class Confetti {
  hasFlown = false;
  /** @type {(() => void)[]} */
  #waiting = [];
  #clears = 0;
  #patienceMs = 0;
  #timer = 0;
  #state;
  #port;

  /** @param {import("../ports.js").FieldState & { isMoving: boolean }} state @param {Port} port */
  constructor(state, port) {
    this.#state = state;
    this.#port = port;
  }

  /**
   * Resolves when the last piece has gone, or at once for a visitor who wants no motion.
   * @param {Options} options
   * @param {boolean} [isMarkup] a mistake in markup is reported, where canvas-confetti lets it go
   */
  async throw(options, isMarkup) {
    const { call, resolve, whenOpen, canvases } = this.#port;
    const state = this.#state;
    const clears = this.#clears;
    this.hasFlown = true;
    const [{ readConfetti }] = await Promise.all([loadConfetti(), state.isLive || whenOpen()]);
    if (state.isStopped || clears !== this.#clears) return;
    const { calls, ticks, zIndex } = readConfetti(options, resolve, isMarkup);
    // A page may throw on every frame, and frames measure it anyway.
    const measure = !this.#waiting.length;
    await Promise.all(calls.map((one, index) => call("confetti", [one], measure && !index)));
    if (!calls.length || !state.activity.bursting || clears !== this.#clears) return;
    this.#patienceMs = Math.max(this.#patienceMs, ticks * LONGEST_TICK_MS + 1000);
    canvases.confetti = { zIndex };
    canvases.followBursts();
    await new Promise((done) => {
      this.#waiting.push(() => done(null));
      this.postpone();
    });
  }

  /** Pieces that a pause has stopped stay for as long as they would have flown, or are stepped. */
  postpone() {
    clearTimeout(this.#timer);
    const giveUp = () => (this.#state.isMoving && !document.hidden ? this.end() : this.clear());
    if (this.#waiting.length) this.#timer = window.setTimeout(giveUp, this.#patienceMs);
  }

  /** Remove every thrown piece, those of calls that are still on their way too. */
  async clear() {
    this.#clears++;
    const { isLive, activity } = this.#state;
    if (!isLive || !(this.hasFlown || activity.bursting)) return;
    await this.#port.call("clearBursts", [], false).then(this.#port.repaint, () => {});
  }

  end() {
    clearTimeout(this.#timer);
    this.#port.canvases.confetti = undefined;
    this.#patienceMs = 0;
    for (const done of this.#waiting.splice(0)) done();
  }
}
