// Does a field's jobs without Python, through the same code that Python would run.

import { fromPlain, toPlain } from "./builtins.js";
import { Host, PyfieldError, Simulation } from "./core.js";
import { WasmStore } from "./store.js";

/**
 * @import { Update } from "../../page/protocol.js"
 * @import { Answer, Job, Picture, View } from "../engine.js"
 * @import { WorkerGpu } from "../gpu/index.js"
 * @import { Program } from "./program.js"
 * @typedef {(host: unknown) => Promise<WorkerGpu>} OpenGpu
 */

/** A mistake in a call, as Python would answer it. Anything else is thrown on. @param {unknown} error */
function refusal(error) {
  if (!(error instanceof PyfieldError)) throw error;
  const { message: reason } = error;
  return /** @type {Answer} */ ({
    error: { name: "PyfieldError", message: `pyfield: ${reason}`, reason },
  });
}

/** @param {ConstructorParameters<typeof Engine>} parts */
export function openEngine(...parts) {
  try {
    return new Engine(...parts);
  } catch (error) {
    return refusal(error);
  }
}

export class Engine {
  /** @type {Promise<unknown> | undefined} resolves when no job waits for a file */
  idle;
  /** @type {any} */
  #host;
  /** @type {Promise<unknown> | undefined} */
  #gpuOpened;
  #openGpu;
  #program;
  #load;
  #lacksFile = false;

  /**
   * @param {Program} program
   * @param {(file: string) => Promise<void>} load adds a further file to the program
   * @param {Update} update
   * @param {unknown} options from a script
   * @param {OpenGpu} [openGpu]
   */
  constructor(program, load, update, options, openGpu) {
    this.#program = program;
    this.#load = load;
    this.#openGpu = openGpu;
    const store = Reflect.construct(WasmStore, [program]);
    /** @type {(width: number, height: number, given: unknown) => Simulation} */
    const open = (...field) => Reflect.construct(Simulation, [store, ...field, true]);
    this.#host = Reflect.construct(Host, [program, open, fromPlain(update), fromPlain(options)]);
  }

  /** Whether something is left out until Python takes over. */
  get isIncomplete() {
    return this.#lacksFile || Boolean(this.#host.needs_python);
  }

  /**
   * @param {Job} job
   * @param {() => boolean} holdsProblems whether Python is on its way, and may yet solve them
   * @returns {Promise<Answer>}
   */
  async do({ between, ...job }, holdsProblems) {
    const [asked, reading] = [performance.now(), this.#host?.engine.gpu?.port.readAhead()];
    if (reading) await reading;
    const [host, waitedMs] = [this.#host, performance.now() - asked];
    const given = fromPlain(job);
    /** @type {Partial<Answer>} */
    let answer = { steps: 0, stepMs: 0 };
    if (!host) return /** @type {Answer} */ (answer);
    try {
      const result = host.begin(given);
      if (this.#lacking().length) this.idle = this.#complete();
      await this.idle;
      if (host.engine.wants_gpu && !host.engine.on_gpu) await this.#loadGpu(host);
      if (!this.#host) return /** @type {Answer} */ (answer);
      const strokes = () => between?.(host.field.thrown > 0, (view) => this.#draw(null, view));
      answer = { result: toPlain(result), ...toPlain(host.step(given, strokes)), waitedMs };
    } catch (error) {
      Object.assign(answer, refusal(error));
    }
    const news = toPlain(host.news());
    if (!holdsProblems()) news.report.problems = toPlain(host.take_problems());
    const { draw } = job;
    if (draw && !answer.error && !(draw.unlessQuiet && news.quiet))
      answer.pictureOf = (view) => this.#host && this.#draw(draw.blend, view);
    return { ...answer, ...news };
  }

  /** All that the page has said. Python takes it with `catch_up`. @param {boolean} withMotions */
  markup(withMotions) {
    return toPlain(this.#host.markup(withMotions));
  }

  /** The particles, the clock and what the forces keep. Python takes it with `take_state`. */
  state() {
    return toPlain(this.#host.field.state());
  }

  close() {
    this.#host?.engine.gpu?.close();
    this.#host?.field.world.store.close();
    this.#host = undefined;
  }

  /** @param {any} host */
  async #loadGpu(host) {
    const { engine, field } = host;
    if (!navigator.gpu) engine.obstacle = "this page has no WebGPU";
    else
      this.#gpuOpened ??= this.#openGpu?.(host).then(
        (gpu) => (engine.gpu = gpu),
        () => (engine.obstacle = "the GPU's script did not load"),
      );
    await this.#gpuOpened;
    if (!this.#host) return engine.gpu?.close();
    await engine.gpu?.port.load(field.values.get("engine"));
  }

  /** Asking for the passes of the step and of the look shows which files they are in. */
  #lacking() {
    const { field } = this.#host;
    for (const look of field.artist.looks) this.#program.passes("marks", {}, look);
    return field.world.planner && !this.#lacksFile ? [...this.#program.wanted] : [];
  }

  async #complete() {
    const loads = await Promise.allSettled(this.#lacking().map(this.#load));
    this.#lacksFile ||= loads.some(({ status }) => status === "rejected");
    this.#host?.field.world.replan();
  }

  /** @type {(blend: number | null, view: View) => Picture} with no blend, only its strokes */
  #draw(blend, [background, thrown]) {
    const { artist, values, world } = this.#host.field;
    const on = [background ?? values.get("background"), thrown];
    /** @type {[Picture["calls"][0][0], any[]][]} */
    const all = blend === null ? artist.draw_strokes(...on) : artist.draw(blend, ...on);
    const [marks, light] = [all.filter(([, [first]]) => first.length), toPlain(artist.light())];
    if (world.store.gpu) return world.store.gpu.picture(marks, light);
    /** @param {any} field */
    const argument = (field) => field.address ?? field;
    return {
      light,
      memory: this.#program.memory.wasm,
      calls: marks.map(([kind, fields]) => [kind, fields[0].length, ...fields.map(argument)]),
    };
  }
}
