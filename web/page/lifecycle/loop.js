// The frame loop: one message to the worker per frame, and none while the last is unanswered.

// A frame that takes this long, while the page is showing, means the worker is dead or stuck.
const LONGEST_FRAME_MS = 10_000;
const LONGEST_TICK_MS = 250;
const IDLE_DELAY_MS = 100;

export class Loop {
  #request = 0;
  #timer = 0;
  #missed = false;
  #waited = 0;
  #lastTick = 0;
  #port;

  /**
   * @param {object} port
   * @param {Pick<import("./runtime.js").Runtime, "link" | "recover">} port.runtime
   * @param {() => Pick<import("./field.js").Field, "frameUpdate" | "wantsFrames">[]} port.fields
   * @param {() => void} port.reconcile
   */
  constructor(port) {
    this.#port = port;
  }

  /** Ask for a frame. Frames go on for as long as a field is moving. */
  wake = () => {
    this.#request ||= requestAnimationFrame((now) => this.#tick(now));
  };

  /** As `wake`, for changes that come in floods and can wait a moment. */
  wakeSoon = () => {
    this.#timer ||= window.setTimeout(() => {
      this.#timer = 0;
      this.#port.reconcile();
      this.wake();
    }, IDLE_DELAY_MS);
  };

  /** A frame that overran goes straight on, so that 18 ms of work gives 55 frames, not 30. */
  frameDone() {
    if (this.#missed) this.#send(performance.now());
  }

  /** @param {number} now */
  #tick(now) {
    const { runtime, fields } = this.#port;
    const elapsed = Math.min(now - this.#lastTick, LONGEST_TICK_MS);
    this.#request = 0;
    this.#lastTick = now;
    if (!fields().length || runtime.link.isClosed) return;
    if (!runtime.link.busy) return this.#send(now);

    this.#missed = true;
    this.#waited = runtime.link.hasLongCall ? 0 : this.#waited + elapsed;
    if (this.#waited > LONGEST_FRAME_MS) runtime.recover("it gave no answer for ten seconds");
    this.wake();
  }

  /** @param {number} now */
  #send(now) {
    this.#missed = false;
    this.#waited = 0;
    if (document.hidden) return;
    this.#port.reconcile();
    const updates = [];
    for (const field of this.#port.fields()) {
      const update = field.frameUpdate(now);
      if (update) updates.push(update);
      if (field.wantsFrames) this.wake();
    }
    if (updates.length) this.#port.runtime.link.frame(updates);
  }
}
