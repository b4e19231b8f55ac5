// The page's end of the conversation with one session: its boot, its calls and its frames.

import { SILENCE, Watchdog } from "../../runtime/watchdog.js";

/**
 * @import { Call, Channel, Connect, Program, Reply, Request, Update } from "../protocol.js"
 * @typedef {import("../../pyfield.js").RunOptions["onOutput"]} OnOutput
 *
 * @typedef {object} Pending
 * @property {string} method
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {OnOutput} onOutput
 */

const LONG_CALLS = ["run", "step", "motion"];

/**
 * JSON would turn NaN into null, which means "the default".
 * @param {string} _key
 * @param {unknown} value
 */
function keepMistakes(_key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  return ArrayBuffer.isView(value) ? Array.from(/** @type {Float64Array} */ (value)) : value;
}

export class Link {
  /** @type {Channel | undefined} */
  #channel;
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #calls = 0;
  #isUp = false;
  // The worker watches Python in the same way, so only `step` can keep it from answering for long.
  #watchdog = new Watchdog({
    isWaiting: () => this.#isUp && !this.#closed && (this.busy || this.#pending.size > 0),
    hasLongCall: () => [...this.#pending.values()].some(({ method }) => method === "step"),
    ping: () => this.send({ type: "ping" }),
    onSilence: () =>
      this.#receive({ type: "crashed", who: "The field's worker", message: SILENCE }),
  });
  #listener;
  /** @type {Error | undefined} */
  #closed;
  /** @type {Error | undefined} why Python will not come; every call that needs it fails with this */
  absence;
  /** @type {{ resolve: (value?: unknown) => void, reject: (error: Error) => void }} */
  #boot = { resolve() {}, reject() {} };
  /** Whether a frame is waiting for its reply. */
  busy = false;
  /** Whether a script has run Python. */
  hasRun = false;
  /** @type {string | undefined} what Python's relative URLs resolve against, if not the page */
  base;

  /** @param {ReturnType<Connect>} connecting @param {(reply: Reply) => void} listener */
  constructor(connecting, listener) {
    this.#listener = listener;
    /** Resolves when fields can be opened. */
    this.up = new Promise((resolve, reject) => (this.#boot = { resolve, reject }));
    this.up.then(() => (this.#isUp = true)).catch(() => {});
    connecting.then(
      (open) => {
        this.#channel = open((reply) => this.#receive(reply));
        if (this.#closed) this.#channel.terminate?.();
      },
      (error) => this.close(error),
    );
  }

  get isClosed() {
    return this.#closed !== undefined;
  }

  /** Whether the session has a thread of its own, which can be ended. */
  get canRestart() {
    return !this.#channel || this.#channel.terminate !== undefined;
  }

  /** Whether a script has asked for something that may rightly take long. */
  get hasLongCall() {
    return [...this.#pending.values()].some(({ method }) => LONG_CALLS.includes(method));
  }

  /** @param {Request} message */
  send(message) {
    if (this.#closed) return;
    this.#channel?.send(message);
    this.#watchdog.expect();
  }

  /** @param {Update[]} updates */
  frame(updates) {
    this.busy = true;
    this.send({ type: "frame", text: JSON.stringify(updates) });
  }

  /**
   * @param {string} method
   * @param {unknown[]} args
   * @param {() => Update | undefined} takeUpdate
   * @param {OnOutput} [onOutput]
   * @returns {Promise<any>}
   */
  call(method, args, takeUpdate, onOutput) {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw this.#closed;
      // A program's options stay out of the JSON, so that typed arrays keep their type.
      const isRun = method === "run";
      this.hasRun ||= isRun;
      const options = /** @type {Partial<Program> | undefined} */ (args[2]);
      const program = isRun ? { base: this.base ?? document.baseURI, ...options } : undefined;
      // The arguments go first: if they cannot be sent, no update is taken and lost.
      const plainArgs = JSON.parse(JSON.stringify(isRun ? args.slice(0, 2) : args, keepMistakes));
      /** @type {Call} */
      const request = { method, args: plainArgs, update: takeUpdate() };
      const call = ++this.#calls;
      this.#pending.set(call, { method, resolve, reject, onOutput });
      const lock = /^(step|set|snapshot)$/.test(method) ? this.#watchdog.lock : undefined;
      this.send({ type: "call", call, text: JSON.stringify(request), program, lock });
    });
  }

  /**
   * End the session. Whatever waits for it fails with `error`.
   * @param {Error} error
   */
  close(error) {
    this.#closed ??= error;
    this.#channel?.terminate?.();
    this.#boot.reject(error);
    for (const call of this.#pending.values()) call.reject(error);
    this.#pending.clear();
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (this.#closed) return;
    this.#watchdog.hear();
    if (reply.type === "frame") this.busy = false;
    else if (reply.type === "up") this.#boot.resolve();
    else if (reply.type === "absent") this.absence = new Error(reply.message);
    else if (reply.type === "failed") this.close(this.absence ?? new Error(reply.message));
    else if (reply.type === "output") {
      const onOutput = this.#pending.get(reply.call)?.onOutput;
      if (onOutput) onOutput(reply.text, reply.stream);
      else console[reply.stream === "stderr" ? "warn" : "log"](reply.text.trimEnd());
    } else if (reply.type === "result") {
      const { error, result } = reply;
      const call = this.#pending.get(reply.call);
      this.#pending.delete(reply.call);
      if (!error) call?.resolve(result);
      else if (error.name === "PythonAbsent" && this.absence) call?.reject(this.absence);
      else call?.reject(Object.assign(new Error(error.message), error));
    }
    this.#listener(reply);
  }
}
