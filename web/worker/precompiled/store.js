// One field's columns and numbers, and passes bound to them, as in pyfield/engine/store.py.

/**
 * @import { Group, Numbers, Word } from "./catalog.js"
 * @import { Machine } from "./machine.js"
 * @typedef {[group: Group | undefined, roles?: Record<string, Block>]} Assigned
 * @typedef {{ first: number, last: number, records: number[] }} Program
 */

// A kernel may run this far past the last particle.
const PADDING = 128;

/** @type {WeakMap<Numbers, Map<string, number>>} */
const indices = new WeakMap();

/** Named float32 numbers at a fixed address. */
export class Block {
  /** @param {Machine} machine @param {Numbers} initial */
  constructor(machine, initial) {
    this.machine = machine;
    this.index = indices.get(initial) ?? new Map(Object.keys(initial).map((name, i) => [name, i]));
    indices.set(initial, this.index);
    this.address = machine.allocate(this.index.size);
    machine.floats.set(Object.values(initial), this.address / 4);
  }

  /** @param {string} name */
  addressOf(name) {
    const place = this.index.get(name);
    if (place === undefined) throw new Error(`no number is named ${name}`);
    return this.address + 4 * place;
  }

  /** @param {string} name */
  get(name) {
    return this.machine.floats[this.addressOf(name) / 4];
  }

  /** @param {Record<string, number | boolean>} values */
  set(values) {
    for (const name in values) this.machine.floats[this.addressOf(name) / 4] = +values[name];
  }

  /** Each number's bits, which are exact for the counters too. */
  bits() {
    const words = this.machine.words.subarray(this.address / 4);
    return Object.fromEntries([...this.index].map(([name, place]) => [name, words[place]]));
  }

  release() {
    this.machine.release(this.address);
  }
}

export class Store {
  /** Goes up when columns move, and with that every address. */
  version = 0;
  /** @type {Map<string, number>} */
  #columns = new Map();
  /** @type {string[]} those that belong to the particles */
  #kept = [];
  #table;

  /** @param {Machine} machine */
  constructor(machine) {
    const { blocks, limits } = machine.catalog;
    this.machine = machine;
    this.field = new Block(machine, blocks.field);
    this.style = new Block(machine, blocks.style);
    /** A box for a pass that needs one when there is no body. */
    this.nowhere = new Block(machine, blocks.box);
    this.field.set({ capacity: limits.leastCapacity });
    this.#table = machine.allocate(3 * (limits.columns + 1));
    for (const name of ["id", "seed", "x", "y"]) this.column(name);
  }

  get count() {
    return this.field.get("count");
  }

  /** @param {string} name @returns {number} its address */
  column(name) {
    let address = this.#columns.get(name);
    if (address !== undefined) return address;
    const { machine } = this;
    const { columns, lengths } = machine.catalog;
    const [initial, renewed, scratch] = columns[name] ?? [0, false, true];
    const [each, more] = Object.entries(lengths).find(([start]) => name.startsWith(start))?.[1] ?? [
      1, 0,
    ];
    const length = each * this.field.get("capacity") + more + PADDING;
    address = machine.allocate(length);
    this.#columns.set(name, address);
    machine.floats.fill(initial, address / 4, address / 4 + length);
    if (!scratch) {
      const row = this.#table / 4 + 3 * (this.#kept.push(name) - 1);
      machine.words.set([address, 0, Number(renewed)], row);
      machine.floats[row + 1] = initial;
    }
    return address;
  }

  /** @param {string} name @returns {Uint32Array} the bits of its live part */
  read(name) {
    const start = this.column(name) / 4;
    return this.machine.words.slice(start, start + this.count);
  }

  readAll() {
    return Object.fromEntries(this.#kept.map((name) => [name, this.read(name)]));
  }

  /** @param {number} more particles that there must be room for */
  reserve(more) {
    const [capacity, most] = [this.field.get("capacity"), this.machine.catalog.limits.particles];
    const wanted = Math.min(this.count + more, most);
    if (wanted <= capacity) return;
    const kept = this.readAll();
    this.#releaseColumns();
    this.field.set({ capacity: Math.min(Math.max(wanted, Math.floor(1.5 * capacity)), most) });
    for (const name in kept) {
      const address = this.column(name);
      this.machine.words.set(kept[name], address / 4);
    }
    this.version++;
  }

  /**
   * Turn passes into the driver's records, in the order of their phases.
   * @param {Assigned[]} groups
   * @param {string[]} phases the phases to keep
   * @returns {Program}
   */
  bind(groups, phases) {
    const { machine } = this;
    const byPhase = new Map(phases.map((phase) => [phase, /** @type {number[]} */ ([])]));
    const records = [];
    for (const [group = [], roles] of groups) {
      const blocks = { field: this.field, style: this.style, ...roles };
      for (const [phase, waits, module, size, ...words] of group.map(
        (n) => machine.catalog.passes[n],
      )) {
        const entries = byPhase.get(phase);
        if (!entries) continue;
        const values = words.map((word) => this.#resolve(word, blocks));
        if (module >= 0) values[1] = machine.slotOf(module);
        const record = machine.allocate(size / 4);
        machine.words.set(values, record / 4);
        records.push(record);
        // An odd entry waits for the passes before it to finish.
        entries.push(record + Number(waits || !entries.length));
      }
    }
    const entries = [...byPhase.values()].flat();
    const first = machine.allocate(entries.length);
    machine.words.set(entries, first / 4);
    return { first, last: first + 4 * entries.length, records };
  }

  /** @param {Program} program */
  run({ first, last }, steps = 1) {
    this.machine.drive(first, last, this.field.address, this.#table, steps);
  }

  /** @param {Program | undefined} program */
  unbind(program) {
    for (const address of program ? [program.first, ...program.records] : []) {
      this.machine.release(address);
    }
  }

  /** @param {Assigned[]} groups */
  runOnce(groups, phases = [...this.machine.catalog.phases, ""]) {
    const program = this.bind(groups, phases);
    this.run(program);
    this.unbind(program);
  }

  release() {
    this.#releaseColumns();
    this.machine.release(this.#table);
    this.field.release();
    this.style.release();
    this.nowhere.release();
  }

  #releaseColumns() {
    for (const address of this.#columns.values()) this.machine.release(address);
    this.#columns.clear();
    this.#kept = [];
  }

  /** @type {(word: Word, blocks: Record<string, Block>) => number} */
  #resolve(word, blocks) {
    if (typeof word === "number") return word;
    if (Array.isArray(word)) return this.machine.addressOf(word[0]);
    const [role, entry] = word.split(".");
    return entry ? blocks[role].addressOf(entry) : this.column(word);
  }
}
