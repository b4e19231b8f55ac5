// The frame loop: one message to Python per frame, and none while the last is unanswered.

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
  #site;

  /** @param {import("./site.js").Site} site */
  constructor(site) {
    this.#site = site;
  }

  /** Ask for a frame. Frames go on for as long as a field is moving. */
  wake() {
    this.#request ||= requestAnimationFrame((now) => this.#tick(now));
  }

  /** As `wake`, for changes that come in floods and can wait a moment. */
  wakeSoon() {
    this.#timer ||= window.setTimeout(() => {
      this.#timer = 0;
      this.#site.reconcile();
      this.wake();
    }, IDLE_DELAY_MS);
  }

  /** A frame that overran goes straight on, so that 18 ms of work gives 55 frames, not 30. */
  frameDone() {
    if (this.#missed) this.#send(performance.now());
  }

  /** @param {number} now */
  #tick(now) {
    const { runtime, views } = this.#site;
    const elapsed = Math.min(now - this.#lastTick, LONGEST_TICK_MS);
    this.#request = 0;
    this.#lastTick = now;
    if (!views.size || runtime.link.isClosed) return;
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
    this.#site.reconcile();
    const updates = [];
    for (const view of this.#site.views.values()) {
      const update = view.frameUpdate(now);
      if (update) updates.push(update);
      if (view.wantsFrames) this.wake();
    }
    if (updates.length) this.#site.runtime.link.frame(updates);
  }
}
