// Gives a field's jobs to the worker's own engine until Python has to take over, and then to Python.

/**
 * @import { Answer, Job } from "./engine.js"
 * @import { Engine } from "./loader/engine.js"
 * @import { Python } from "./python.js"
 * @typedef {(job: Job) => Engine | Answer} OpenEngine gives an answer if the options are wrong
 */

export class Handover {
  /** @type {OpenEngine | undefined} set while the field is to open without Python */
  openEngine;
  /** @type {Engine | undefined} */
  #engine;
  /** @type {Promise<unknown> | undefined} */
  #opening;
  /** @type {Promise<void> | undefined} */
  #takingOver;
  #hasOpened = () => {};
  #openedInPython = new Promise((resolve) => (this.#hasOpened = () => resolve(null)));
  #field;
  #python;
  #programs;
  #onDone;

  /**
   * @param {number} field
   * @param {Python} python
   * @param {{ isWaiting: boolean, runModule: () => Promise<unknown> }} programs the user's Python
   * @param {(wasIncomplete: boolean) => void} onDone
   */
  constructor(field, python, programs, onDone) {
    this.#field = field;
    this.#python = python;
    this.#programs = programs;
    this.#onDone = onDone;
  }

  get isEarly() {
    return this.#engine !== undefined;
  }

  /** Whether something in the markup waits for Python. */
  get isIncomplete() {
    return Boolean(this.#engine?.isIncomplete);
  }

  /** Whether Python is about to bring something that the field may lack. */
  get awaitsPython() {
    const isWanted = this.#takingOver || this.isIncomplete || this.#programs.isWaiting;
    return this.isEarly && Boolean(isWanted) && !this.#python.failure;
  }

  /** @param {Job} job @returns {Promise<Answer>} */
  async do(job) {
    if (job.method === "open" && this.openEngine) {
      const opened = this.openEngine(job);
      if (!("do" in opened)) return opened;
      this.#engine = opened;
      return this.do({ update: { field: this.#field, keeps: true } });
    }
    if (!this.#engine) return this.#python.do([job]).finally(this.#hasOpened);
    const answer = await this.#engine.do(job, () => this.awaitsPython);
    if (this.isIncomplete) this.takeOver();
    return answer;
  }

  /** Python has a field with these options, but not yet its bodies or particles. */
  open() {
    this.#opening ??= this.#python.want().then(() => {
      if (this.#python.failure) return undefined;
      if (!this.#engine) return this.#openedInPython;
      const { size, options, background } = this.#engine.markup(false);
      const update = { field: this.#field, size, options, background };
      return this.#python.do([{ update, method: "open", args: [{}] }], { silent: true });
    });
    return this.#opening;
  }

  /** Resolves when Python has the field, or has failed to load. */
  takeOver() {
    this.#takingOver ??= this.#takeOver();
    return this.#takingOver;
  }

  close() {
    this.#hasOpened();
    this.#engine?.close();
    this.#engine = undefined;
  }

  async #takeOver() {
    await this.#python.want();
    await this.#programs.runModule();
    await this.open();
    if (this.#python.failure) return;
    // Python compiles its plan while the engine here still runs.
    if (this.#engine) await this.#adopt(this.#engine, null);
    await this.#engine?.idle;
    if (!this.#engine) return;
    const { arrays, ...state } = this.#engine.state();
    const { isIncomplete } = this;
    this.#adopt(this.#engine, state, arrays);
    this.close();
    this.#onDone(isIncomplete);
  }

  /** @type {(engine: Engine, state: object | null, arrays?: Record<string, Uint32Array>) => Promise<unknown>} */
  #adopt(engine, state, arrays) {
    const update = { field: this.#field, keeps: true };
    const job = { update, method: "adopt", args: [engine.markup(true), state] };
    return this.#python.do([job], { silent: true, arrays });
  }
}
