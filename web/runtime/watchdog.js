// Tells a dead or stuck worker from one that is busy. A busy worker cannot answer a ping, so it
// holds a lock during work that may rightly take long. The browser frees a dead worker's locks.

const [TICK_MS, MOST_SILENT_TICKS] = [1000, 10];
export const SILENCE = "it gave no answer for ten seconds";

/** In Chromium a worker's first use of locks waits for its next turn, which long work puts off. */
export const prepareLocks = () => navigator.locks?.query().catch(() => {});

/**
 * The lock is held no longer, as it keeps a page out of the back-forward cache.
 * @param {string | undefined} lock @param {Promise<unknown>} work
 */
export function holdDuring(lock, work) {
  if (lock) navigator.locks?.request(lock, { mode: "shared" }, () => work).catch(() => {});
}

export class Watchdog {
  lock = `pyfield ${Math.random()}`;
  #silentTicks = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #port;

  /**
   * @param {object} port
   * @param {() => boolean} port.isWaiting for an answer
   * @param {() => boolean} port.hasLongCall decides where there are no locks, as on plain HTTP
   * @param {() => void} port.ping
   * @param {() => void} port.onSilence
   */
  constructor(port) {
    this.#port = port;
  }

  /** The worker has been asked something. Ticks are counted, so a frozen tab loses no time. */
  expect() {
    this.#timer ??= setTimeout(() => this.#tick(), TICK_MS);
  }

  hear() {
    this.#silentTicks = 0;
  }

  async #tick() {
    const port = this.#port;
    if (port.isWaiting() && this.#silentTicks++) {
      port.ping();
      const locks = await navigator.locks?.query().catch(() => undefined);
      if (locks?.held?.some(({ name }) => name === this.lock) ?? port.hasLongCall()) this.hear();
    }
    this.#timer = undefined;
    if (!port.isWaiting()) this.hear();
    else if (this.#silentTicks < MOST_SILENT_TICKS) this.expect();
    else port.onSilence();
  }
}
