// A program, from the files that pyfield/distribution/precompile.py writes.

import { toPlain } from "./builtins.js";
import * as records from "./core.js";
import { Memory } from "./memory.js";

/**
 * @typedef {Uint8Array<ArrayBuffer>} Blob a module or a table
 * @typedef {number | string | Blob} Word itself, or the address of what it names or is
 * @typedef {{ waits: boolean, module?: Blob, size: number, words: Word[] }} Layout
 * @typedef {{ files: [name: string, text: string][], complete: boolean, url: string | null }} Sources
 *   `url` is where the first file is served, from the drop-in folder
 */

const SLOTS = ["prepare", "run", "finish"];

/** A dict is a Map, a record is ["$Class", ...], and any other object is { $: ... }. @type {(key: string, value: any) => any} */
function revive(_, value) {
  if (Array.isArray(value)) {
    const Record = value[0]?.[0] === "$" && Reflect.get(records, value[0].slice(1));
    return Record ? new Record(...value.slice(1)) : value;
  }
  if (value?.constructor !== Object) return value;
  return value.$ ? Object.fromEntries(value.$) : new Map(Object.entries(value));
}

export class Program {
  memory = new Memory();
  revision = 0;
  /** @type {Set<string>} the further files that a field has asked for passes of, and lacks */
  wanted = new Set();
  #table = new WebAssembly.Table({ element: "anyfunc", initial: 0 });
  /** @type {Map<string, unknown[]>} */
  #jobs = new Map();
  /** @type {Map<Blob, number>} the table slot or the address of each that is in use */
  #loaded = new Map();
  /** @type {Map<string, string>} the further file that has each job that this one lacks */
  #elsewhere;

  /** @param {ArrayBuffer} file */
  constructor(file) {
    const { index, blobs } = this.add(file);
    Object.assign(this, index.get("program"));
    /** @type {Sources | null} the user's files that were baked in, the `data-python` file first */
    this.sources = toPlain(index.get("sources"));
    this.#elsewhere = index.get("elsewhere");
    this.drive = /** @type {(...addresses: number[]) => void} */ (
      this.#instantiate(blobs[0]).drive
    );
  }

  /** Take the passes of a file. @param {ArrayBuffer} file */
  add(file) {
    let at = 4 + new DataView(file).getUint32(0, true);
    /** @type {Map<string, any>} */
    const index = JSON.parse(new TextDecoder().decode(file.slice(4, at)), revive);
    /** @type {Blob[]} */
    const blobs = [];
    // They lie in order of size.
    for (const [number, size] of [...index.get("sizes").entries()].sort((a, b) => a[1] - b[1])) {
      blobs[number] = new Uint8Array(file, at, size);
      at += size;
    }
    /** @type {any[][]} */
    const entries = index.get("passes");
    const passes = entries.map(([phase, action, rows, waits, module, size, ...named]) => {
      const words = named.map((word) => (Array.isArray(word) ? blobs[word[0]] : word));
      const layout = { waits, module: blobs[module], size, words };
      return Reflect.construct(records.Pass, [action, layout, phase]).withChanges({ rows });
    });
    for (const [name, numbers] of index.get("jobs"))
      this.#jobs.set(
        name,
        numbers.map((/** @type {number} */ number) => passes[number]),
      );
    return { index, blobs };
  }

  /** @param {string} job @param {{ engaged?: boolean }} variant @param {{ id: number }} [owner] */
  passes(job, { engaged }, owner) {
    const name = `${owner?.id ?? ""} ${job}`;
    const found = (engaged && this.#jobs.get(`${name} engaged`)) || this.#jobs.get(name);
    const file = this.#elsewhere.get(name);
    if (file && !found) this.wanted.add(file);
    return found ?? [];
  }

  /** @param {{ marks: unknown }} look */
  marks(look) {
    return look.marks;
  }

  /** @param {Blob} module @returns {number} the table slot of its first function */
  slotOf(module) {
    return this.#once(module, () => {
      const [exports, slot] = [this.#instantiate(module), this.#table.grow(SLOTS.length)];
      SLOTS.forEach((name, offset) => void this.#table.set(slot + offset, exports[name]));
      return slot;
    });
  }

  /** @param {Blob} table */
  addressOf(table) {
    return this.#once(table, () => {
      const { address } = this.memory.allocate(table.length / 4);
      new Uint8Array(this.memory.wasm.buffer, address).set(table);
      return address;
    });
  }

  /** @type {(blob: Blob, load: () => number) => number} */
  #once(blob, load) {
    const loaded = this.#loaded.get(blob) ?? load();
    this.#loaded.set(blob, loaded);
    return loaded;
  }

  /** @param {Blob} module */
  #instantiate(module) {
    const env = { memory: this.memory.wasm, table: this.#table };
    return new WebAssembly.Instance(new WebAssembly.Module(module), { env }).exports;
  }
}
