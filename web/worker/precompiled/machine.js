// The memory that precompiled fields share, and the modules that work on it.

import { PrecompiledEngine } from "./engine.js";

/** @import { Catalog, Markup } from "./catalog.js" */

const PAGE_BYTES = 65536;
const SLOTS = ["prepare", "run", "finish"];

export class Machine {
  memory = new WebAssembly.Memory({ initial: 8 });
  floats = new Float32Array(this.memory.buffer);
  words = new Uint32Array(this.memory.buffer);
  #table = new WebAssembly.Table({ element: "anyfunc", initial: 0 });
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #blobs = [];
  /** @type {Map<number, number>} the table slot or the address of each blob that is in use */
  #loaded = new Map();
  /** @type {Map<number, number[]>} free addresses, by their size */
  #free = new Map();
  /** @type {Map<number, number>} */
  #sizes = new Map();
  // Address 0 means "none".
  #end = 64;

  /** @param {ArrayBuffer} file */
  constructor(file) {
    let at = 4 + new DataView(file).getUint32(0, true);
    /** @type {Catalog} */
    this.catalog = JSON.parse(new TextDecoder().decode(file.slice(4, at)));
    // They lie in order of size.
    for (const [blob, size] of [...this.catalog.sizes.entries()].sort((a, b) => a[1] - b[1])) {
      this.#blobs[blob] = new Uint8Array(file, at, size);
      at += size;
    }
    this.drive = /** @type {(...addresses: number[]) => void} */ (
      this.#instantiate(this.catalog.driver).drive
    );
  }

  /** @param {import("../../page/protocol.js").Update} update @param {Markup} options */
  openField(update, options) {
    return new PrecompiledEngine(this, update, options);
  }

  /** @param {number} module @returns {number} the table slot of its first function */
  slotOf(module) {
    return this.#once(module, () => {
      const exports = this.#instantiate(module);
      const slot = this.#table.grow(SLOTS.length);
      SLOTS.forEach((name, offset) => void this.#table.set(slot + offset, exports[name]));
      return slot;
    });
  }

  /** @param {number} table */
  addressOf(table) {
    return this.#once(table, () => {
      const address = this.allocate(this.#blobs[table].length / 4);
      new Uint8Array(this.memory.buffer, address).set(this.#blobs[table]);
      return address;
    });
  }

  /** @param {number} count of 32-bit words @returns {number} the address of that many zeros */
  allocate(count) {
    const size = 2 ** Math.ceil(Math.log2(Math.max(4 * count, 64)));
    let address = this.#free.get(size)?.pop();
    if (address === undefined) {
      address = this.#end;
      this.#end += size;
      this.#sizes.set(address, size);
      const missing = this.#end - this.memory.buffer.byteLength;
      if (missing > 0) {
        this.memory.grow(Math.ceil(missing / PAGE_BYTES) + 8);
        this.floats = new Float32Array(this.memory.buffer);
        this.words = new Uint32Array(this.memory.buffer);
      }
    }
    this.words.fill(0, address / 4, address / 4 + count);
    return address;
  }

  /** @param {number} address */
  release(address) {
    const size = this.#sizes.get(address) ?? 0;
    if (!this.#free.get(size)?.push(address)) this.#free.set(size, [address]);
  }

  /** @type {(blob: number, load: () => number) => number} */
  #once(blob, load) {
    const loaded = this.#loaded.get(blob) ?? load();
    this.#loaded.set(blob, loaded);
    return loaded;
  }

  /** @param {number} blob */
  #instantiate(blob) {
    const env = { memory: this.memory, table: this.#table };
    return new WebAssembly.Instance(new WebAssembly.Module(this.#blobs[blob]), { env }).exports;
  }
}
