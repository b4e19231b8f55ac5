// The page's end of the conversation with one session: its boot, its calls and its frames.

/**
 * @import { Call, Channel, Connect, Program, Reply, Report, Request, Update } from "../protocol.js"
 * @typedef {import("../../pyfield.js").RunOptions["onOutput"]} OnOutput
 *
 * @typedef {object} Listener
 * @property {(progress: import("../../pyfield.js").Progress) => void} progress
 * @property {(reports: Report[]) => void} reports
 * @property {() => void} frameDone
 * @property {(field: number) => void} painterLost
 * @property {(cause: string) => void} crashed
 * @property {() => void} pythonReady
 * @property {(error: Error) => void} pythonAbsent
 * @property {(message: string) => void} warning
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
  #listener;
  /** @type {Error | undefined} */
  #closed;
  /** @type {Error | undefined} why Python will not come; every call that needs it fails with this */
  #absence;
  /** @type {{ resolve: (value?: unknown) => void, reject: (error: Error) => void }} */
  #boot = { resolve() {}, reject() {} };
  /** Whether a frame is waiting for its reply. */
  busy = false;
  /** Whether a script has run Python. */
  hasRun = false;
  /** @type {string | undefined} what Python's relative URLs resolve against, if not the page */
  base;

  /**
   * @param {ReturnType<Connect>} connecting
   * @param {Listener} listener
   */
  constructor(connecting, listener) {
    this.#listener = listener;
    /** Resolves when fields can be opened. */
    this.up = new Promise((resolve, reject) => (this.#boot = { resolve, reject }));
    this.up.catch(() => {});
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
    if (!this.#closed) this.#channel?.send(message);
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
      this.send({ type: "call", call, text: JSON.stringify(request), program });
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
    switch (reply.type) {
      case "frame":
        this.busy = false;
        this.#listener.reports(reply.reports);
        return this.#listener.frameDone();
      case "result": {
        const call = this.#pending.get(reply.call);
        this.#pending.delete(reply.call);
        if (reply.error?.name === "PythonAbsent" && this.#absence) call?.reject(this.#absence);
        else if (reply.error)
          call?.reject(Object.assign(new Error(reply.error.message), reply.error));
        else call?.resolve(reply.result);
        return this.#listener.reports(reply.reports);
      }
      case "output": {
        const onOutput = this.#pending.get(reply.call)?.onOutput;
        if (onOutput) return onOutput(reply.text, reply.stream);
        return console[reply.stream === "stderr" ? "warn" : "log"](reply.text.trimEnd());
      }
      case "progress":
        return this.#listener.progress(reply.progress);
      case "up":
        return this.#boot.resolve();
      case "failed":
        return this.close(this.#absence ?? new Error(reply.message));
      case "reports":
        return this.#listener.reports(reply.reports);
      case "ready":
        return this.#listener.pythonReady();
      case "absent":
        this.#absence = new Error(reply.message);
        return this.#listener.pythonAbsent(this.#absence);
      case "warning":
        return this.#listener.warning(reply.message);
      case "crashed":
        return this.#listener.crashed(reply.message);
      case "lost":
        return this.#listener.painterLost(reply.field);
    }
  }
}
