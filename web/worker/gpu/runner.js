// Links a field's passes to its memory on the GPU, and runs them there.

import { GpuError, keyOf } from "./device.js";

/**
 * @import { Numbers } from "../loader/memory.js"
 * @import { Layout } from "../loader/program.js"
 * @import { Device } from "./device.js"
 * @import { Dispatch, Mirror } from "./mirror.js"
 * @typedef {{ action: string, kernel: Layout, rows: string, blocks: [string, any][] }} Pass
 */

/** @type {(device: Device, program: any, module: Uint8Array) => string | undefined} */
const shaderOf = (device, program, module) =>
  program.shaders?.[keyOf(module)] ?? device.library.kernels[keyOf(module)];

/** @type {(device: Device, program: any, pass: Pass) => boolean} */
export const canRun = (device, program, { action, kernel: { module } }) =>
  action in device.library.dispatches &&
  (!module || shaderOf(device, program, module) !== undefined);

/** @param {Pass} pass */
const usesOnlyNumbers = ({ action, kernel }) =>
  action === "once" && kernel.words.every((word) => typeof word !== "string" || word.includes("."));

export class Linker {
  /** @type {Map<Uint8Array, number>} */
  #tables = new Map();
  #listed = "";
  #device;
  #mirror;
  #world;
  #store;

  /** @param {Device} device @param {Mirror} mirror @param {any} world */
  constructor(device, mirror, world) {
    this.#device = device;
    this.#mirror = mirror;
    this.#world = world;
    this.#store = world.store;
  }

  /** @param {Pass[]} passes @param {(passes: Pass[]) => { run: (steps: number) => number }} onCpu */
  bind(passes, onCpu) {
    const [store, world, mirror] = [this.#store, this.#world, this.#mirror];
    // Outside a step, the core reads at once what it has had worked out from numbers.
    const isStep = passes.some(({ action }) => action === "tick");
    const firstOnGpu = isStep ? 0 : passes.findIndex((pass) => !usesOnlyNumbers(pass));
    const split = firstOnGpu < 0 ? passes.length : firstOnGpu;
    const first = onCpu(passes.slice(0, split));
    const dispatches = passes.slice(split).flatMap((pass) => this.#link(pass));
    const { version } = store;
    return {
      get is_outdated() {
        return version !== store.version;
      },
      /** @param {number} steps */
      run: (steps) => {
        if (dispatches.length) this.#listColumns();
        for (let step = 0; step < steps; step++) {
          first.run(1);
          if (dispatches.length) mirror.run(dispatches);
        }
        if (isStep) mirror.foresee(world.store.find("field.steps", new Map()), steps);
        return steps;
      },
    };
  }

  /** @param {Pass} pass @returns {Dispatch[]} */
  #link(pass) {
    const [device, mirror, store] = [this.#device, this.#mirror, this.#store];
    const { action, kernel, rows, blocks } = pass;
    if (!canRun(device, store.program, pass)) throw new GpuError("a law has no shader");
    const { constants: at, dispatches } = device.library;
    const routines = Object.entries(dispatches[action]);
    if (!kernel.module && !routines.length) return [];
    const roles = new Map(blocks);
    /** The log is read with the numbers. Neighbours are not copied in order. @param {string} name */
    const find = (name) =>
      /_sorted_|_cell_of/.test(name)
        ? 0
        : mirror.addressOf(store.find(name, roles), /\.|^log\//.test(name));
    const words = new Uint32Array(at.RECORD_WORDS);
    kernel.words.forEach((word, place) => {
      if (typeof word === "string") words[place] = find(word);
      else words[place] = typeof word === "number" ? word : this.#tableAt(word);
    });
    const groups = mirror.groupsFor(store.find(`${rows}.capacity`, roles).item(0));
    words[at.GROUPS] = action === "once" ? 0 : groups;
    words[at.FIELD] = find("field.count");
    [words[at.XS], words[at.YS]] = [find("x"), find("y")];
    if (action === "remove") words[at.GAPS] = find("_order");
    const record = mirror.record(words);
    /** @type {Dispatch[]} */
    const found = routines.map(([name, own]) => [device.routine(name), record, own || groups]);
    const source = kernel.module && shaderOf(device, store.program, kernel.module);
    const { run, finish } = source ? device.kernel(source) : {};
    if (run && action !== "once") found.push([run, record, groups]);
    if (finish) found.push([finish, record, 1]);
    return found;
  }

  /** @param {Uint8Array<ArrayBuffer>} table */
  #tableAt(table) {
    if (!this.#tables.has(table)) {
      const array = this.#store.allocate(table.length / 4);
      array.assign(0, new Float32Array(table.slice().buffer));
      this.#tables.set(table, this.#mirror.addressOf(array));
    }
    return /** @type {number} */ (this.#tables.get(table));
  }

  /** The store's table of columns, with their addresses on the GPU. */
  #listColumns() {
    /** @type {Numbers[]} */
    const columns = [...this.#store.kept.values()];
    const addresses = columns.map((column) => this.#mirror.addressOf(column));
    if (String(addresses) === this.#listed) return;
    this.#listed = String(addresses);
    const table = this.#store.bits(this.#store.table).copy();
    for (const [row, address] of addresses.entries()) table[3 * row] = address;
    this.#mirror.write(this.#device.library.constants.TABLE, table);
  }
}
