// The GPU that a worker's fields share, and the pipelines that have been compiled on it.

/**
 * @typedef {object} Action
 * @property {Record<string, number>} routines
 * @property {number[]} numbers
 * @property {number[]} words
 * @property {"fills" | "moves"} [columns]
 *
 * @typedef {object} Library what pyfield/engine/gpu.py writes
 * @property {Record<string, number>} constants
 * @property {Record<string, Action>} actions
 * @property {Record<string, string>} operations
 * @property {Record<string, string>} kernels
 * @property {string} common
 * @property {string} plain
 * @property {string} atomic
 * @property {string} routines
 *
 * @typedef {{ code: string, isAtomic: boolean }} Source
 * @typedef {{ module: GPUShaderModule, pipeline?: GPUComputePipeline, isAsked?: boolean }} Compiled
 */

const MOST_PIPELINES = 512;
export const LOST = "the GPU was lost";

/** @param {GPUAdapterInfo} info */
export const isSoftware = ({ isFallbackAdapter, architecture, description }) =>
  isFallbackAdapter ||
  /swiftshader|llvmpipe|software|basic render/i.test(architecture + description);

export class Device {
  /** Why it can no longer be used, or "". */
  failure = "";
  /** @type {Map<string, Compiled>} the latest used is last */
  #compiled = new Map();
  #layouts;
  #layout;
  #counter;

  /** @param {GPUAdapter} adapter @param {Library} library */
  static async open(adapter, library) {
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize };
    return new Device(await adapter.requestDevice({ requiredLimits }), library);
  }

  /** @param {GPUDevice} gpu @param {Library} library */
  constructor(gpu, library) {
    this.gpu = gpu;
    this.library = library;
    this.isSoftware = isSoftware(gpu.adapterInfo);
    // A processor pays dearly for each thread, and a GPU needs many to hide its slow memory.
    library.constants.ROWS_PER_THREAD = this.isSoftware ? 32 : 2;
    const { maxBufferSize, maxStorageBufferBindingSize } = gpu.limits;
    this.mostWords = Math.floor(Math.min(maxBufferSize, maxStorageBufferBindingSize, 2 ** 32) / 4);
    gpu.lost.then(() => (this.failure ||= LOST));
    gpu.onuncapturederror = ({ error }) => this.#refuse(error);
    /** @param {GPUBufferBindingType[]} types */
    const holding = (...types) =>
      gpu.createBindGroupLayout({
        entries: types.map((type, binding) => ({
          binding,
          visibility: GPUShaderStage.COMPUTE,
          buffer: { type },
        })),
      });
    this.#layouts = [holding("storage"), holding("uniform", "storage")];
    this.#layout = gpu.createPipelineLayout({ bindGroupLayouts: this.#layouts });
    this.#counter = gpu.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE });
  }

  /** @param {GPUBuffer} memory */
  bindMemory(memory) {
    return this.#bind(0, [memory]);
  }

  /** @param {GPUBuffer} record @param {GPUBuffer} [prepared] the next dispatch's */
  bindRecord(record, prepared = this.#counter) {
    return this.#bind(1, [record, prepared]);
  }

  /** The GPU does no other work until it has compiled this. @param {Source} source */
  pipeline(source) {
    const found = this.#find(source);
    found.pipeline ??= this.gpu.createComputePipeline(this.#described(found));
    return found.pipeline;
  }

  /** Whether it is compiled. If not, that starts in the background. @param {Source} source */
  has(source) {
    const found = this.#find(source);
    if (!found.pipeline && !found.isAsked)
      this.gpu.createComputePipelineAsync(this.#described(found)).then(
        (pipeline) => (found.pipeline ??= pipeline),
        (error) => this.#refuse(error),
      );
    found.isAsked = true;
    return Boolean(found.pipeline);
  }

  /** @param {(encoder: GPUCommandEncoder) => void} encode */
  submit(encode) {
    const encoder = this.gpu.createCommandEncoder();
    encode(encoder);
    this.gpu.queue.submit([encoder.finish()]);
  }

  /** @param {Source} source @returns {Compiled} */
  #find({ code, isAtomic }) {
    const found = this.#compiled.get(code) ?? { module: this.#module(code, isAtomic) };
    this.#compiled.delete(code);
    this.#compiled.set(code, found);
    const [oldest] = this.#compiled.keys();
    if (this.#compiled.size > MOST_PIPELINES) this.#compiled.delete(oldest);
    return found;
  }

  /** @param {string} code @param {boolean} isAtomic */
  #module(code, isAtomic) {
    const { atomic, plain, common, routines } = this.library;
    const start = isAtomic ? atomic + routines : plain;
    return this.gpu.createShaderModule({ code: start + common + code });
  }

  /** @param {Compiled} compiled */
  #described({ module }) {
    return { layout: this.#layout, compute: { module } };
  }

  /** @param {number} group @param {GPUBuffer[]} buffers */
  #bind(group, buffers) {
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    return this.gpu.createBindGroup({ layout: this.#layouts[group], entries });
  }

  /** @param {{ message: string }} error */
  #refuse({ message }) {
    this.failure ||= `the GPU refused its work (${message.split("\n")[0]})`;
  }
}
