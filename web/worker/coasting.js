// Gives a field frames of the worker's own while the page has no news for it.

export class Coasting {
  #stopped = false;

  /**
   * @param {number} now the time of the page's last frame, on the page's clock
   * @param {(now: number) => Promise<boolean>} play plays a frame, and says whether to go on
   */
  constructor(now, play) {
    const ahead = now - performance.now();
    /** @param {number} time */
    const tick = async (time) => {
      if (!this.#stopped && (await play(time + ahead))) requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  stop() {
    this.#stopped = true;
  }
}
