// Runs a field on the GPU whenever it should and can. Only such a field fetches this.
//
// The core and its blocks stay on the CPU. It never waits, so this waits for it: for the blocks
// after the steps, and for the columns before a job that may touch them.

import { GpuPainter, KINDS } from "../../paint/webgpu.js";
import { Line } from "../line.js";
import { Device, GpuError } from "./device.js";
import { followWrite, Mirror } from "./mirror.js";
import { canRun, Linker } from "./runner.js";

/**
 * @import { Job } from "../engine.js"
 * @typedef {object} Port
 * @property {() => any} host the core's Host, until the field is closed
 * @property {() => void} reopen starts the field afresh on the CPU, from its markup
 */

const SOFTWARE = /swiftshader|llvmpipe|software|basic render/i;
// A field with a few bodies and trails has about so many columns, with its scratch space.
const COLUMNS = 72;
const STEPS_PER_READ = 16;
// Any other call, and these parts of an update, may read or write columns.
const LEAVE_COLUMNS = [undefined, "step", "stats", "burst"];
const TOUCH_COLUMNS = ["options", "chapter"];

/** @type {Promise<GPUAdapter | null> | undefined} */
let adapterFound;
/** @type {Promise<Device | string> | undefined} */
let deviceOpened;

/** @param {Port} port @param {() => Promise<ArrayBuffer>} readShaders */
export async function openGpu(port, readShaders) {
  adapterFound ??= navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  const adapter = await adapterFound;
  /** @param {GPUAdapter} adapter */
  const open = async (adapter) =>
    Device.open(adapter, JSON.parse(new TextDecoder().decode(await readShaders())));
  return new Gpu(port, async (choice) => {
    if (!adapter) return "this browser offers no GPU";
    const { isFallbackAdapter, architecture, description } = adapter.info;
    if (choice === "auto" && (isFallbackAdapter || SOFTWARE.test(architecture + description)))
      return "the GPU is simulated in software";
    deviceOpened ??= open(adapter).catch(() => "the GPU or its shaders did not load");
    return deviceOpened;
  });
}

export class Gpu {
  #line = new Line();
  /** @type {Device | undefined} */
  #device;
  /** @type {Mirror | undefined} present while the columns are on the GPU */
  #mirror;
  /** @type {number[] | undefined} what the mirror used after its first steps */
  #usual;
  /** What keeps the field off the GPU for good, or "". */
  #obstacle = "";
  /** @type {Set<unknown>} the forces that may have logged an event */
  #logging = new Set();
  /** @type {WeakMap<object, GpuPainter>} */
  #painters = new WeakMap();
  #port;
  #findDevice;

  /** @param {Port} port @param {(choice: string) => Promise<Device | string>} findDevice */
  constructor(port, findDevice) {
    this.#port = port;
    this.#findDevice = findDevice;
  }

  /** @template T @param {() => Promise<T>} work */
  inTurn(work) {
    const mustWait = this.#line.length > 0;
    return this.#line.join(async () => {
      // The job before paints its picture just after it has ended.
      if (mustWait) await new Promise((resolve) => setTimeout(resolve));
      return work();
    });
  }

  /** Before the core takes a job's update and makes its call. @param {Job} job */
  prepare(job) {
    return this.#surviving(async () => {
      await this.#choose();
      if (this.#touchesColumns(job) || this.#isWasteful) await this.#download();
      if (this.#mirror) this.#mirror.hasWorked = false;
    });
  }

  /** As `Host.step`. @param {Job} job @param {unknown} given @param {() => void} between */
  async step(job, given, between) {
    await this.#surviving(async () => {
      if (this.#mirror?.hasWorked) await this.#read();
      await this.#choose();
    });
    const host = this.#port.host();
    if (!host?.engine.on_gpu) return host?.step(given, between);
    // The core says when to step and when to draw strokes, and that is then done with waits.
    /** @type {number[]} */
    const turns = [];
    host.field.advance = (/** @type {number} */ steps) => turns.push(steps);
    try {
      host.step(given, () => turns.push(0));
    } finally {
      delete host.field.advance;
    }
    const [done, started] = [{ steps: 0, stepMs: 0 }, performance.now()];
    await this.#surviving(async () => {
      for (let left of turns) {
        if (!left && this.#upload()) between();
        while (left && done.stepMs <= (job.budgetMs ?? Infinity)) {
          const some = Math.min(left, STEPS_PER_READ);
          await this.#advance(some);
          [left, done.steps] = [left - some, done.steps + some];
          done.stepMs = performance.now() - started;
        }
      }
      await this.#choose();
      if (job.draw) this.#upload();
    });
    return new Map(Object.entries(done));
  }

  /** For a mark's column. @param {import("../loader/memory.js").Numbers} column */
  addressOf(column) {
    return this.#mirror?.addressOf(column);
  }

  /** @type {(owner: import("../../paint/painter.js").Painter, atlas?: import("../../paint/textures.js").Atlas) => GpuPainter} */
  painterFor = (owner, atlas) => {
    const { gpu } = /** @type {Device} */ (this.#device);
    const painter = this.#painters.get(owner) ?? new GpuPainter(gpu, owner.screen);
    this.#painters.set(owner, painter);
    return painter.use(/** @type {Mirror} */ (this.#mirror).buffer, atlas);
  };

  /** Go to the CPU for good, as Python is taking the field. */
  leave() {
    this.#obstacle = "Python runs this field";
    return this.inTurn(() => this.#surviving(() => this.#choose()));
  }

  close() {
    this.#mirror?.destroy();
    this.#mirror = undefined;
  }

  /** With the GPU go the particles, so the field starts again. @param {() => Promise<void>} work */
  async #surviving(work) {
    try {
      if (this.#mirror && this.#device?.failure) throw new GpuError(this.#device.failure);
      await work();
    } catch (error) {
      if (!this.#port.host()) return;
      if (!(error instanceof GpuError)) throw error;
      this.close();
      this.#logging.clear();
      this.#port.reopen();
      this.#port.host().engine.obstacle = this.#obstacle = error.message;
    }
  }

  /** Move the field if it is on the wrong side. */
  async #choose() {
    const { engine, field } = this.#port.host();
    if (engine.wants_gpu) {
      const found = this.#obstacle || (await this.#findDevice(field.values.get("engine")));
      if (typeof found !== "string") this.#device = found;
      engine.obstacle = typeof found === "string" ? found : obstacleIn(field, found);
    }
    const belongs = engine.wants_gpu && !engine.obstacle;
    if (belongs === Boolean(engine.on_gpu)) return;
    await this.#download();
    this.#painters = new WeakMap();
    engine.move(belongs);
  }

  /** @param {Job} job */
  #touchesColumns({ method, args, update, density }) {
    const { field } = this.#port.host();
    const [width = field.width, height = field.height] = update.size ?? [];
    const thrown = method === "burst" ? Number(Object(args?.[2]).count ?? 0) : 0;
    return (
      !LEAVE_COLUMNS.includes(method) ||
      TOUCH_COLUMNS.some((name) => name in update) ||
      Math.fround(width) !== field.width ||
      Math.fround(height) !== field.height ||
      Math.abs((density ?? field.density) - field.density) > 1e-6 ||
      !(field.count + thrown <= field.world.numbers.__getitem__("capacity")) ||
      Boolean(update.clicks && field.values.get("click") === "push")
    );
  }

  /** What removed bodies and grids leave behind is freed by starting a new mirror. */
  get #isWasteful() {
    const usual = this.#usual;
    return Boolean(usual && this.#mirror?.used.some((words, i) => words > 2 * usual[i] + 2 ** 16));
  }

  /** @param {number} steps */
  async #advance(steps) {
    const { field } = this.#port.host();
    const { world } = field;
    // A chapter that adds particles, or a source that needs room, rearranges the columns.
    const isAdding = field.is_easing && world.numbers.__getitem__("missing") > 0;
    const needed = world.planner && field.count + world._room_for_births;
    const room = world.numbers.__getitem__("capacity");
    if (isAdding || Math.min(needed, world.store.most_particles) > room) await this.#download();
    world.store.reserve(needed);
    if (!isAdding) this.#upload();
    field.advance(steps);
    if (this.#mirror) await this.#read();
    this.#usual ??= this.#mirror?.used;
  }

  async #read() {
    if (await this.#mirror?.readBlocks())
      this.#obstacle = "its particles have too many neighbours for the GPU";
    const { world } = this.#port.host().field;
    Object.getPrototypeOf(world)._collect_events.call(world, [...this.#logging]);
    this.#logging.clear();
  }

  /** The arrays follow as passes name them. @returns {boolean} whether the field is on the GPU */
  #upload() {
    const [{ field, engine }, device] = [this.#port.host(), this.#device];
    if (this.#mirror || !device || !engine.on_gpu) return Boolean(this.#mirror);
    const { world } = field;
    const { store } = world;
    const words = [...store.field.arrays.values()].reduce((sum, { length }) => sum + length, 0);
    this.#mirror = new Mirror(device, words);
    this.#usual = undefined;
    store.program.memory.onWrite = followWrite;
    store.gpu = new Linker(device, this.#mirror, world);
    store.version++;
    // The log can be read only after a wait.
    world._collect_events = (/** @type {any} */ applied) => {
      for (const one of applied instanceof Map ? applied.keys() : applied) this.#logging.add(one);
    };
    return true;
  }

  async #download() {
    if (!this.#mirror) return;
    await this.#mirror.readAll();
    await this.#read();
    this.close();
    const { world } = this.#port.host().field;
    delete world._collect_events;
    world.store.gpu = undefined;
    world.store.version++;
  }
}

/** What in the field the GPU cannot do, or "". @param {any} field @param {Device} device */
function obstacleIn(field, device) {
  const { world, artist, values } = field;
  const { program, planner } = world;
  if (device.failure) return device.failure;
  if (COLUMNS * Math.max(field.asked_count, field.count) > device.mostWords)
    return "the GPU has too little memory";
  /** @param {any} pass */
  const runs = (pass) => canRun(device, program, pass);
  if (!planner.plan.every(runs)) {
    const [one] = [...planner.passes_of].find(([, passes]) => !passes.every(runs)) ?? [];
    return `${one ? `the force "${one.force.name}"` : "a law"} cannot run on the GPU`;
  }
  for (const look of [...world.looks, ...artist.looks, ...artist._constant_looks()]) {
    const kinds = (look.marks ?? []).map((/** @type {string[]} */ [kind]) => kind);
    const isDrawn = kinds.every((/** @type {string} */ kind) => KINDS.includes(kind));
    if (!isDrawn || /links|flow/.test(look.over) || !program.passes("marks", {}, look).every(runs))
      return `the look "${look.name}" cannot be drawn on the GPU`;
  }
  const isOwnColumn = !program.options.get("color_by").choices.includes(values.get("color_by"));
  return isOwnColumn && !values.get("color_range") ? "on the GPU, color-by needs color-range" : "";
}
