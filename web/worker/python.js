// The worker's end of the conversation with Python, which has a thread of its own so that its
// start stops no frame.

import { SILENCE, Watchdog } from "../runtime/watchdog.js";

/**
 * @import { Failure, Reply } from "../page/protocol.js"
 * @import { FromPython, ToPython } from "../python/messages.js"
 * @import { Answer, Job } from "./engine.js"
 */

/** These calls only say what is running now. */
export const READINGS = ["stats", "snapshot"];
const [STALLED_MS, SLOW_MS] = [2000, 5000];

/**
 * Python has painted on a GPU of its own, and the canvases only show the result.
 * @param {{ pictures: Map<number, ImageBitmap>, hasTrails: boolean }} painted
 * @returns {import("./engine.js").Picture}
 */
const showing = ({ pictures, hasTrails }) => ({
  memory: new Uint8Array(),
  calls: [],
  light: {},
  painterFor: ({ screen }, _, id) => ({
    hasTrails,
    begin() {},
    end() {
      const picture = pictures.get(id);
      if (picture) screen.show(picture);
      picture?.close();
    },
  }),
});

export class Python {
  /** @type {"absent" | "loading" | "ready"} */
  state = "absent";
  #progress = { isDownloading: true, at: 0 };
  /** @type {Promise<unknown> | undefined} */
  #slow;
  /** @type {Failure | undefined} why it will not come */
  failure;
  /** @type {Map<number, (reply: any) => void>} */
  #pending = new Map();
  #messages = 0;
  /** @type {Map<number, Record<string, unknown>>} as last sent, for each field that wants the GPU */
  #layouts = new Map();
  /** @type {Set<number>} the messages that may rightly take long */
  #long = new Set();
  #watchdog = new Watchdog({
    isWaiting: () => this.#pending.size > 0,
    hasLongCall: () => this.#long.size > 0,
    ping: () => this.#post({ id: 0 }),
    onSilence: () => this.#send({ type: "crashed", who: "Python", message: SILENCE }),
  });
  /** @type {(message: ToPython) => void} */
  #post = () => {};
  #settle = () => {};
  /** Resolves when Python is ready, or has failed. */
  settled = new Promise((resolve) => (this.#settle = () => resolve(null)));
  #send;

  /** @param {(reply: Reply) => void} send to the page */
  constructor(send) {
    this.#send = send;
  }

  /** Have the page start it, unless it has. */
  want() {
    if (this.state === "absent" && !this.failure) {
      this.state = "loading";
      this.#send({ type: "python" });
    }
    return this.settled;
  }

  /** Resolves if its download stalls, or goes on for long. */
  whenSlow() {
    const since = performance.now();
    this.#slow ??= new Promise((resolve) => {
      const check = () => {
        const [now, { isDownloading, at }] = [performance.now(), this.#progress];
        if (!isDownloading) return;
        if (now - Math.max(at, since) > STALLED_MS || now - since > SLOW_MS) resolve(null);
        else setTimeout(check, 100);
      };
      check();
    });
    return this.#slow;
  }

  /** @param {(message: ToPython) => void} post @returns {(message: FromPython) => void} */
  connect(post) {
    this.#post = post;
    this.state = "loading";
    return (message) => this.#receive(message);
  }

  /** @param {string} message */
  fail(message) {
    this.state = "absent";
    this.failure = { name: "PythonAbsent", message };
    this.#send({ type: "absent", message });
    this.#settle();
  }

  /**
   * @param {Job[]} jobs of one field; the answer is that of the last
   * @param {Partial<ToPython>} [more]
   * @returns {Promise<Answer>}
   */
  async do(jobs, more) {
    const isLong = jobs.some(({ method }) => method && !READINGS.includes(method));
    const { draw, between, update, layout } = jobs[jobs.length - 1];
    const { field } = update;
    const message = { text: JSON.stringify(jobs), field, layout: this.#changesIn(field, layout) };
    const { answer } = await this.ask({ ...message, ...more }, isLong);
    if (answer.wantsGpu && !this.#layouts.has(field)) this.#layouts.set(field, {});
    if (answer.painted) return { ...answer, pictureOf: () => showing(answer.painted) };
    /** @type {(drawn: any) => NonNullable<Answer["pictureOf"]>} */
    const reader = (drawn) => (view) => {
      const views = draw?.views[Number(drawn.bursting)].map(String) ?? [];
      const { bytes, calls, light } = drawn.pictures[views.indexOf(String(view))] ?? {};
      return bytes && { memory: { buffer: bytes.buffer }, calls, light };
    };
    for (const drawn of answer.between ?? []) between?.(drawn.bursting, reader(drawn));
    return { ...answer, pictureOf: answer.pictures && reader(answer) };
  }

  /** @param {number} field */
  close(field) {
    this.#layouts.delete(field);
    this.ask({ close: field });
  }

  /** @param {number} field @param {Job["layout"]} layout */
  #changesIn(field, layout) {
    const sent = this.#layouts.get(field);
    if (!sent || !layout) return undefined;
    const now = layout();
    this.#layouts.set(field, now);
    return Object.fromEntries(Object.entries(now).filter(([key, part]) => sent[key] !== part));
  }

  /** @param {Partial<ToPython>} message @returns {Promise<any>} */
  ask(message, isLong = "run" in message) {
    const id = ++this.#messages;
    if (isLong) this.#long.add(id);
    this.#post({ ...message, id, lock: isLong ? this.#watchdog.lock : undefined });
    this.#watchdog.expect();
    return new Promise((resolve) => this.#pending.set(id, resolve));
  }

  /** @param {FromPython} message */
  #receive(message) {
    this.#watchdog.hear();
    if (message.type === "answer") {
      this.#long.delete(message.id);
      this.#pending.get(message.id)?.(message);
      this.#pending.delete(message.id);
    } else if (message.type === "up") {
      this.state = "ready";
      this.#send({ type: "ready" });
      this.#settle();
    } else if (message.type === "failed") {
      this.fail(message.message);
    } else if (!this.failure) {
      if (message.type === "progress")
        this.#progress = {
          isDownloading: message.progress.phase === "download",
          at: performance.now(),
        };
      this.#send(message);
    }
  }
}
