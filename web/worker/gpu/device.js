// The GPU that a worker's fields share, and the shaders that pyfield/engine/gpu.py writes.

/**
 * @typedef {object} Library
 * @property {Record<string, number>} constants
 * @property {Record<string, Record<string, number>>} dispatches those of each action
 * @property {Record<string, string>} kernels
 * @property {string} common
 * @property {string} plain
 * @property {string} atomic
 * @property {string} routines
 * @typedef {{ run?: GPUComputePipeline, finish?: GPUComputePipeline }} Pipelines
 */

/** The GPU cannot go on. The message says why. */
export class GpuError extends Error {}

/** @type {WeakMap<Uint8Array, string>} */
const keys = new WeakMap();

/** As `key_of` in Python. @param {Uint8Array} module */
export function keyOf(module) {
  if (!keys.has(module)) {
    const hash = module.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
    keys.set(module, `${hash >>> 0} ${module.length}`);
  }
  return /** @type {string} */ (keys.get(module));
}

/** Undoes `_packed` in Python. @param {string} source */
function unpacked(source) {
  let latest = -1;
  return source.replace(/\?|\$(\d+)/g, (_, back) =>
    back ? `v${latest - back}` : `let v${++latest}=`,
  );
}

export class Device {
  /** Why it can no longer be used, or "". */
  failure = "";
  /** @type {Map<string, Pipelines>} */
  #kernels = new Map();
  /** @type {Map<string, GPUComputePipeline>} */
  #routines = new Map();
  #routineModule;
  #layout;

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
    const { maxBufferSize, maxStorageBufferBindingSize } = gpu.limits;
    this.mostWords = Math.floor(Math.min(maxBufferSize, maxStorageBufferBindingSize, 2 ** 32) / 4);
    gpu.lost.then(() => (this.failure ||= "the GPU was lost"));
    gpu.onuncapturederror = ({ error }) => {
      this.failure ||= `the GPU refused its work (${error.message.split("\n")[0]})`;
    };
    /** @param {GPUBufferBindingType} type */
    const holding = (type) =>
      gpu.createBindGroupLayout({
        entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type } }],
      });
    this.layouts = [holding("storage"), holding("uniform")];
    this.#layout = gpu.createPipelineLayout({ bindGroupLayouts: this.layouts });
    const code = library.atomic + library.common + library.routines;
    this.#routineModule = gpu.createShaderModule({ code });
  }

  /** @param {number} group 0 for the memory, 1 for a record @param {GPUBuffer} buffer */
  bind(group, buffer) {
    const entries = [{ binding: 0, resource: { buffer } }];
    return this.gpu.createBindGroup({ layout: this.layouts[group], entries });
  }

  /** @param {string} source a kernel's shader */
  kernel(source) {
    let found = this.#kernels.get(source);
    if (!found) {
      const { atomic, plain, common } = this.library;
      const code = (source.includes("deposit(") ? atomic : plain) + common + unpacked(source);
      const module = this.gpu.createShaderModule({ code });
      /** @param {string} name */
      const entry = (name) =>
        source.includes(`fn ${name}(`) ? this.#pipeline(module, name) : undefined;
      found = { run: entry("run"), finish: entry("finish") };
      this.#kernels.set(source, found);
    }
    return found;
  }

  /** @param {string} name */
  routine(name) {
    const found = this.#routines.get(name) ?? this.#pipeline(this.#routineModule, `do_${name}`);
    this.#routines.set(name, found);
    return found;
  }

  /** @param {GPUShaderModule} module @param {string} entryPoint */
  #pipeline(module, entryPoint) {
    const compute = { module, entryPoint };
    return this.gpu.createComputePipeline({ layout: this.#layout, compute });
  }
}
