// Opens a GPU for each of Python's fields that wants one, and does what Python cannot wait for.

/**
 * @import { GpuPort, Screens } from "../worker/gpu/index.js"
 * @import { Answered, ToPython } from "./messages.js"
 * @typedef {{ memory: WebAssembly.Memory, parts: Record<string, string> }} Means Python's memory,
 *   and the URLs of the program's further files
 */

export class Gpus {
  /** @type {Map<number, { port: GpuPort, screens: Screens } | undefined>} */
  #opened = new Map();
  #bridge;
  #means;

  /** @param {import("./server.js").Bridge} bridge @param {Means} [means] */
  constructor(bridge, means) {
    this.#bridge = bridge;
    this.#means = means;
  }

  /** @param {number} field @param {ToPython["layout"]} layout @param {() => Answered["answer"]} work */
  async around(field, layout, work) {
    const [gpu, asked] = [this.#opened.get(field), performance.now()];
    await gpu?.port.readAhead();
    const waitedMs = performance.now() - asked;
    if (layout) gpu?.screens.arrange(layout);
    const answer = work() ?? {};
    const worked = performance.now();
    if (gpu) answer.painted = await gpu.screens.take();
    if (gpu) answer.waitedMs = waitedMs + performance.now() - worked;
    if (answer.wantsGpu && !gpu?.port.isReady) await this.#load(field, answer.wantsGpu);
    return answer;
  }

  /** @param {number} field */
  close(field) {
    this.#opened.delete(field);
    this.#bridge.close(field);
  }

  /** @param {number} field @param {string} choice */
  async #load(field, choice) {
    const isNew = !this.#opened.has(field);
    if (isNew) this.#opened.set(field, await this.#open(field));
    const gpu = this.#opened.get(field);
    await gpu?.port.load(choice);
    if (gpu && (isNew || gpu.port.isReady)) this.#bridge.use_gpu(field, gpu.port, gpu.screens);
  }

  /** @param {number} field */
  async #open(field) {
    /** @param {string} reason */
    const refuse = (reason) => void this.#bridge.refuse_gpu(field, reason);
    if (!this.#means) return refuse("Python runs on the page's own thread");
    if (!navigator.gpu) return refuse("this page has no WebGPU");
    const { memory, parts } = this.#means;
    try {
      /** @type {typeof import("../worker/gpu/index.js")} */
      const { GpuPort, Screens } = await import(parts.gpu);
      return { port: await GpuPort.open(memory, parts.shaders), screens: new Screens() };
    } catch {
      return refuse("the GPU's script did not load");
    }
  }
}
