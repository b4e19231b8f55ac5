// The worker's loader: a store whose arrays are in WebAssembly memory, and whose passes are kernels.

import { equal } from "./builtins.js";
import { Store } from "./core.js";
import { Numbers } from "./memory.js";

/**
 * @import { Layout, Program } from "./program.js"
 * @typedef {{ kernel: Layout, blocks: [string, object][], record: Numbers }} Bound
 */

/** Passes with their names turned to addresses, as the driver reads them. */
class Runner {
  /** @type {Map<object, Bound[]>} by the first block of each */
  #records = new Map();
  #store;
  #version;
  #entries;

  /** @param {WasmStore} store @param {any[]} passes @param {Runner} [earlier] */
  constructor(store, passes, earlier) {
    this.#store = store;
    this.#version = store.version;
    this.#entries = store.bits(store.allocate(passes.length));
    const reusable = earlier && !earlier.is_outdated ? earlier.#records : undefined;
    passes.forEach(({ kernel, phase, blocks }, at) => {
      // A hover changes one body, and the records of all the others serve again.
      const key = blocks[0]?.[1] ?? kernel;
      /** @param {Bound} one */
      const isSame = (one) => one.kernel === kernel && equal(one.blocks, blocks);
      const bound = reusable?.get(key)?.find(isSame) ?? this.#link(kernel, blocks);
      if (!this.#records.get(key)?.push(bound)) this.#records.set(key, [bound]);
      // An odd entry waits for the passes before it to finish.
      const waits = kernel.waits || phase !== passes[at - 1]?.phase;
      this.#entries.__setitem__(at, bound.record.address + Number(waits));
    });
  }

  get is_outdated() {
    return this.#version !== this.#store.version;
  }

  /** @param {number} steps */
  run(steps) {
    const { program, field, table } = this.#store;
    const { address, length } = this.#entries;
    program.drive(address, address + 4 * length, field.array.address, table.address, steps);
    return steps;
  }

  /** @type {(kernel: Layout, blocks: Bound["blocks"]) => Bound} */
  #link(kernel, blocks) {
    const [store, roles] = [this.#store, new Map(blocks)];
    const values = kernel.words.map((word) => {
      if (typeof word === "string") return store.find(word, roles).address;
      return typeof word === "number" ? word : store.program.addressOf(word);
    });
    if (kernel.module) values[1] = store.program.slotOf(kernel.module);
    const record = store.bits(store.allocate(kernel.size / 4));
    record.assign(0, values);
    return { kernel, blocks, record };
  }
}

export class WasmStore extends Store {
  /** @param {Program} program */
  __init__(program) {
    /** @type {Set<() => void>} */
    this.releases = new Set();
    super.__init__(program);
  }

  /** @param {number} length @returns {Numbers} */
  allocate(length) {
    return this.program.memory.allocate(length, this.releases);
  }

  /** @param {Numbers} array */
  bits(array) {
    return new Numbers(array.memory, array.address, array.length, "words", array);
  }

  /** @param {Numbers} array */
  address(array) {
    return array.address;
  }

  /** @param {any[]} passes @param {boolean} _kernels @param {Runner} [earlier] */
  bind_on_cpu(passes, _kernels, earlier) {
    return new Runner(this, passes, earlier instanceof Runner ? earlier : undefined);
  }

  /** @param {string} name */
  in_order(name) {
    const [values, ids] = [this.__getitem__(name), this.bits(this.__getitem__("id")).view];
    const order = Uint32Array.from(ids.keys()).sort((a, b) => ids[a] - ids[b]);
    return Float32Array.from(order, (row) => values.item(row));
  }

  /** @param {string} name */
  extremes_on_cpu(name) {
    /** @type {Float32Array} */
    const values = this.__getitem__(name).view.filter(Number.isFinite);
    const low = values.reduce((a, b) => Math.min(a, b), Infinity);
    return [low, values.reduce((a, b) => Math.max(a, b), -Infinity)];
  }

  /** Free all of its memory now. */
  close() {
    for (const release of this.releases ?? []) release();
  }
}
