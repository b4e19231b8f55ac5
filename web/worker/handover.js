// Gives a field's jobs to the precompiled kernels until Python has to take over, and then to Python.

import { NeedsPython } from "./precompiled/plain.js";

/**
 * @import { Answer, Job } from "./engine.js"
 * @import { PrecompiledEngine } from "./precompiled/engine.js"
 * @import { Machine } from "./precompiled/machine.js"
 * @import { Python } from "./python.js"
 */

export class Handover {
  /** @type {PrecompiledEngine | undefined} */
  #early;
  /** @type {Job[] | undefined} what has happened since Python opened the field */
  #missed;
  /** @type {Promise<unknown> | undefined} */
  #opening;
  /** @type {Promise<void> | undefined} */
  #takingOver;
  #hasOpened = () => {};
  #openedInPython = new Promise((resolve) => (this.#hasOpened = () => resolve(null)));
  #python;
  #onDone;
  #beforeBodies;

  /**
   * @param {Python} python
   * @param {() => Promise<unknown>} beforeBodies the user's module has to run before Python reads markup
   * @param {(wasIncomplete: boolean) => void} onDone
   */
  constructor(python, beforeBodies, onDone) {
    this.#python = python;
    this.#beforeBodies = beforeBodies;
    this.#onDone = onDone;
  }

  get isEarly() {
    return this.#early !== undefined;
  }

  get isUnderWay() {
    return this.#takingOver !== undefined && !this.#python.failure;
  }

  /** Whether something in the markup waits for Python. */
  get isIncomplete() {
    return Boolean(this.#early?.isIncomplete);
  }

  /** @param {Machine | undefined} machine @param {Job} job @returns {boolean} whether the kernels have it */
  start(machine, { update, args }) {
    try {
      this.#early = machine?.openField(update, Object(args?.[0]));
    } catch (error) {
      if (!(error instanceof NeedsPython)) throw error;
    }
    return this.isEarly;
  }

  /** Throws NeedsPython for a call that has to wait. @param {Job} job @returns {Promise<Answer>} */
  async do(job) {
    const [early, python] = [this.#early, this.#python];
    if (!early) return python.do([job]).finally(this.#hasOpened);
    this.#missed?.push({ update: job.update });
    try {
      const answer = early.do(
        job.method === "open" ? { update: { field: job.update.field, keeps: true } } : job,
      );
      if (job.method === "set")
        this.#missed?.push({
          ...job,
          update: { field: job.update.field, keeps: true },
          draw: undefined,
        });
      return answer;
    } finally {
      if (python.failure) early.dropBacklog();
      this.review();
    }
  }

  /** Start the handover if there is a reason to. */
  review() {
    if (this.isIncomplete || (this.#early?.hasUnknown && this.#python.state !== "absent"))
      this.takeOver();
  }

  /** Python has a field with these options, but not yet its bodies or particles. */
  open() {
    this.#opening ??= this.#python.want().then(() => {
      if (this.#python.failure) return undefined;
      if (!this.#early) return this.#openedInPython;
      this.#missed = [];
      return this.#python.do([this.#early.opening()], { silent: true });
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
    this.#early?.close();
    this.#early = undefined;
  }

  async #takeOver() {
    const python = this.#python;
    await python.want();
    await this.#beforeBodies();
    await this.open();
    if (!this.#early || !this.#missed) return;
    // Python compiles its plan while the kernels here still run.
    const changes = this.#missed
      .splice(0)
      .flatMap(({ update: { field, options }, method, args }) =>
        options || method ? [{ update: { field, options }, method, args }] : [],
      );
    const bodies = this.#early.catchingUp();
    await python.do(
      [
        ...changes,
        ...bodies,
        { update: { field: bodies[0].update.field, keeps: true }, method: "prepare" },
      ],
      { silent: true },
    );
    const early = this.#early;
    if (!early) return;
    const { numbers, columns } = early.state();
    const adopt = {
      update: { field: bodies[0].update.field, keeps: true },
      method: "adopt",
      args: [numbers],
    };
    const jobs = [...this.#missed, ...(early.hasMoved ? [adopt] : [])];
    if (jobs.length) python.do(jobs, { silent: true, columns });
    this.#missed = undefined;
    this.close();
    this.#onDone(early.isIncomplete);
  }
}
