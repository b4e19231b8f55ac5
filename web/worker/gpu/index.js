// The script that only a field on the GPU fetches, with the worker's loader for it.

import { Gpu } from "../loader/gpu-core.js";
import { GpuPort } from "./port.js";

export { GpuPort } from "./port.js";
export { Screens } from "./screens.js";

/**
 * @import { Numbers } from "../loader/memory.js"
 * @import { Blob, Layout, Program } from "../loader/program.js"
 */

/** @type {WeakMap<Uint8Array, string>} */
const keys = new WeakMap();

/** As `key_of` in Python. @param {Uint8Array} module */
function keyOf(module) {
  if (!keys.has(module)) {
    const hash = module.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
    keys.set(module, `${hash >>> 0} ${module.length}`);
  }
  return /** @type {string} */ (keys.get(module));
}

/** @type {(part: Numbers) => Numbers} */
const wholeOf = (part) => (part.whole ? wholeOf(part.whole) : part);

export class WorkerGpu extends Gpu {
  /** @param {any} host the core's @param {Program} program @param {string} shaders their URL */
  static async open({ field, engine }, { memory }, shaders) {
    const port = await GpuPort.open(memory.wasm, shaders);
    return /** @type {WorkerGpu} */ (Reflect.construct(WorkerGpu, [field, engine, port]));
  }

  /** @param {any} field @param {unknown} engine @param {GpuPort} port */
  __init__(field, engine, port) {
    super.__init__(field, engine, port);
    /** @type {any} */
    this.program = field.world.program;
    /** @type {any} */
    this.port = port;
    port.mayCountLate = true;
    this.program.memory.ports.add(port);
  }

  close() {
    this.program.memory.ports.delete(this.port);
    this.port.close();
  }

  /** @param {{ kernel: Layout }} pass */
  compiled({ kernel: { module, words } }) {
    if (!module) return ["", words];
    const key = keyOf(module);
    return [this.program.shaders?.[key] ?? this.port.device.library.kernels[key], words];
  }

  /** @param {Numbers} array @param {string} kind */
  place(array, kind) {
    const { address, length } = wholeOf(array);
    return [address, length, (array.address - address) / 4, kind];
  }

  /** @param {Blob} table */
  place_of_table(table) {
    return [this.program.addressOf(table), table.length / 4, 0, "array"];
  }

  /** @param {[string, any[]][]} marks @param {unknown} light */
  picture(marks, light) {
    /** @param {any} value */
    const placed = (value) => (value.address ? this.place(value, "array") : value);
    const calls = marks.map(([kind, values]) => [kind, values[0].length, ...values.map(placed)]);
    return this.port.picture(calls, light);
  }
}
