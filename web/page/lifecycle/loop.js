// The frame loop: one message to the worker per frame, and none while the last is unanswered.

const IDLE_DELAY_MS = 100;

export class Loop {
  #request = 0;
  #timer = 0;
  #missed = false;
  #port;

  /**
   * @param {object} port
   * @param {Pick<import("./runtime.js").Runtime, "link">} port.runtime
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
    this.#request = 0;
    if (!fields().length || runtime.link.isClosed) return;
    if (!runtime.link.busy) return this.#send(now);

    this.#missed = true;
    this.wake();
  }

  /** @param {number} now */
  #send(now) {
    this.#missed = false;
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
