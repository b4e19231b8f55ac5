// A copy of a field's arrays and blocks, in one buffer on the GPU.
//
// Both sides write to blocks, so each takes the words that the other has changed. An array is sent
// when a pass first needs it, and comes back only when it is fetched.

/**
 * @import { Device } from "./device.js"
 * @import { Readback } from "./readback.js"
 *
 * @typedef {object} Region a whole array or block
 * @property {number} address in the CPU's memory, in bytes
 * @property {number} length
 * @property {"array" | "block" | "scratch"} kind
 * @property {number} start in the buffer, in words; 0 until it is there
 * @property {boolean} isNewer whether the GPU has changed it
 * @property {number} [value] what every entry of an array is, if they are all the same
 * @property {Uint32Array} [known] a block as the GPU was last known to have it
 *
 * @typedef {{ region: Region, address: number }} Place a number in a block, or an array
 * @typedef {[address: number, length: number, offset: number, kind: Region["kind"]]} Named
 *   a place as `pyfield.core.gpu.Gpu.place` gives it
 */

const BLOCK_WORDS = 2 ** 20;
// The blocks of bodies that are gone are read with the rest, until they come to so many words.
const MOST_WASTED = 2 ** 15;
// Room for so many columns is made at once, as the buffer is copied whenever it grows.
const USUAL_COLUMNS = 44;

export class Mirror {
  /** Why it can no longer be used, or "". */
  failure = "";
  /** Goes up when regions move. */
  version = 0;
  /** The flag and the counters that come before the table of columns, as last read. */
  counters = new Uint32Array(16);
  /** @type {Map<number, Region>} */
  #regions = new Map();
  /** @type {Set<Region>} those that are on the GPU */
  #blocks = new Set();
  /** @type {Set<number>} the arrays that the CPU may be writing to */
  #lent = new Set();
  /** @type {Set<number>} the numbers that the GPU has changed since they were read */
  #unread = new Set();
  /** Goes up whenever a reading that is under way becomes useless. */
  #turn = 0;
  #wasted = 0;
  #ends;
  #device;
  #readback;
  #memory;
  #at;

  /** @param {Device} device @param {Readback} readback @param {WebAssembly.Memory} memory */
  constructor(device, readback, memory) {
    this.#device = device;
    this.#readback = readback;
    this.#memory = memory;
    const at = device.library.constants;
    this.#at = at;
    this.#ends = { blocks: at.BLOCKS, arrays: at.BLOCKS + BLOCK_WORDS };
    this.buffer = this.#newBuffer(this.#ends.arrays);
    this.group = device.bindMemory(this.buffer);
  }

  get isSettled() {
    return this.#unread.size === 0;
  }

  /** The CPU's copy. @param {number} address @param {number} length */
  words(address, length) {
    return new Uint32Array(this.#memory.buffer, address, length);
  }

  /** @param {number} address @param {number} length */
  floats(address, length = 1) {
    return new Float32Array(this.#memory.buffer, address, length);
  }

  /** @param {Named} named @returns {Place} */
  place([address, length, offset, kind]) {
    let region = this.#regions.get(address);
    if (!region) {
      region = { address, length, kind, start: 0, isNewer: false };
      this.#regions.set(address, region);
      this.#survey(region);
    }
    return { region, address: address + 4 * offset };
  }

  /** What a number is, or every entry of an array, if the CPU can tell. @param {Place} place */
  valueAt({ region, address }) {
    if (region.kind !== "block") return region.value;
    return this.#unread.has(address) ? undefined : this.floats(address)[0];
  }

  /** Where it is in the buffer, once it has been added. @param {Place} place */
  addressOf({ region, address }) {
    return region.start + (address - region.address) / 4;
  }

  /** Put them on the GPU. That may move others. @param {Place[]} places */
  add(places) {
    const fresh = [...new Set(places.map(({ region }) => region))].filter(({ start }) => !start);
    const [blocks, arrays] = [true, false].map((isBlock) =>
      total(fresh.filter(({ kind }) => (kind === "block") === isBlock)),
    );
    const fit = () =>
      this.#ends.blocks + blocks <= this.#at.BLOCKS + BLOCK_WORDS &&
      4 * (this.#ends.arrays + arrays) <= this.buffer.size;
    if (!fit() || this.#wasted > MOST_WASTED) this.#rearrange(fresh);
    if (!fit()) this.failure ||= "the GPU has too little memory";
    for (const region of this.failure ? [] : fresh) {
      this.#allocate(region);
      const words = this.words(region.address, region.length);
      if (region.kind === "block") {
        region.known = words.slice();
        this.#blocks.add(region);
      }
      // New room on the GPU is all zeros.
      const isUnused = region.kind === "scratch" && !this.#lent.has(region.address);
      if (!isUnused && !Object.is(region.value, 0)) this.write(region.start, words);
    }
  }

  /** @param {number} start @param {Uint32Array<ArrayBuffer>} words */
  write(start, words) {
    this.#device.gpu.queue.writeBuffer(this.buffer, 4 * start, words);
  }

  /** Send what the CPU has changed. @param {boolean} isStep which ends the CPU's turn with arrays */
  send(isStep) {
    for (const address of this.#lent) {
      const region = this.#regions.get(address);
      if (region) this.#survey(region);
      if (region?.start) this.write(region.start, this.words(address, region.length));
    }
    if (isStep) this.#lent.clear();
    for (const { address, length, start, known = [] } of this.#blocks) {
      const own = this.words(address, length);
      for (let i = 0; i < length; i++) {
        const first = i;
        for (; i < length && own[i] !== known[i]; i++) known[i] = own[i];
        if (i > first) this.write(start + first, own.subarray(first, i));
      }
    }
  }

  /** The GPU has been told to write to it. @param {Place} place */
  note({ region, address }) {
    region.isNewer = true;
    region.value = undefined;
    if (region.kind === "block") this.#unread.add(address);
    else this.#lent.delete(address);
    this.#turn++;
  }

  /** The CPU has made the same change to a number as the GPU will. @param {Place} place */
  agree({ region, address }) {
    if (region.known) region.known[(address - region.address) / 4] = this.words(address, 1)[0];
  }

  /** Take the numbers that the GPU has changed, without holding up the thread. */
  async read() {
    const [turn, words] = [this.#turn, this.#roomForBlocks()];
    await this.#readback.later(this.buffer, this.#at.TOO_DENSE, words);
    if (turn === this.#turn) this.#merge(words);
  }

  readNow() {
    const words = this.#roomForBlocks();
    this.#readback.now(this.buffer, this.#at.TOO_DENSE, words);
    this.#merge(words);
  }

  /**
   * Bring an array up to date, for the CPU to read and write.
   * @param {number} address @param {number} [length] if only its start is in use
   */
  fetch(address, length) {
    const region = this.#regions.get(address);
    if (region?.kind === "block") return;
    if (region?.isNewer) {
      this.#readback.now(this.buffer, region.start, this.words(address, length ?? region.length));
      region.isNewer = false;
    }
    this.#lent.add(address);
  }

  /** The addresses of those that last beyond a step. */
  get arrays() {
    return [...this.#regions.values()].flatMap((one) => (one.kind === "array" ? one.address : []));
  }

  /** The CPU has freed it. @param {number} address */
  forget(address) {
    const region = this.#regions.get(address);
    if (region && this.#blocks.delete(region)) this.#wasted += region.length;
    this.#regions.delete(address);
    this.#lent.delete(address);
  }

  forgetScratch() {
    for (const { address, kind } of this.#regions.values())
      if (kind === "scratch") this.forget(address);
  }

  destroy() {
    this.#turn++;
    this.buffer.destroy();
  }

  /** @param {Region} region */
  #survey(region) {
    if (region.kind !== "array") return;
    const words = this.words(region.address, region.length);
    let same = 1;
    while (same < words.length && words[same] === words[0]) same++;
    const [value] = this.floats(region.address);
    region.value = same < words.length || Number.isNaN(value) ? undefined : value;
  }

  #roomForBlocks() {
    return new Uint32Array(this.#ends.blocks - this.#at.TOO_DENSE);
  }

  /** @param {Uint32Array} words from the counters to the end of the blocks */
  #merge(words) {
    if (this.#device.failure) return;
    this.counters.set(words.subarray(0, this.counters.length));
    for (const region of this.#blocks) {
      if (!region.isNewer) continue;
      const { address, length, start, known = [] } = region;
      const [own, theirs] = [
        this.words(address, length),
        words.subarray(start - this.#at.TOO_DENSE),
      ];
      for (let i = 0; i < length; i++) {
        // What the CPU has written since is the later.
        if (own[i] === known[i]) own[i] = theirs[i];
        known[i] = theirs[i];
      }
      region.isNewer = false;
    }
    this.#unread.clear();
    this.#turn++;
  }

  /** @param {Region} region */
  #allocate(region) {
    const part = region.kind === "block" ? "blocks" : "arrays";
    region.start = this.#ends[part];
    this.#ends[part] += region.length;
  }

  /** Move what is in use to a new buffer, which has room for these too. @param {Region[]} fresh */
  #rearrange(fresh) {
    const [old, at] = [this.buffer, this.#at];
    const placed = [...this.#regions.values()].filter(({ start }) => start);
    const arrays = [...placed, ...fresh].filter(({ kind }) => kind !== "block");
    const scratch = arrays.filter(({ kind }) => kind === "scratch").map(({ length }) => length);
    const column = scratch.length ? Math.min(...scratch) : 0;
    this.#ends = { blocks: at.BLOCKS, arrays: at.BLOCKS + BLOCK_WORDS };
    const wanted = Math.max(Math.ceil(1.25 * total(arrays)), USUAL_COLUMNS * column);
    this.buffer = this.#newBuffer(Math.max(this.#ends.arrays + wanted, old.size / 4));
    this.group = this.#device.bindMemory(this.buffer);
    this.#device.submit((encoder) => {
      /** @type {(from: number, to: number, length: number) => void} */
      const copy = (from, to, length) =>
        encoder.copyBufferToBuffer(old, 4 * from, this.buffer, 4 * to, 4 * length);
      copy(at.TOO_DENSE, at.TOO_DENSE, this.counters.length);
      for (const region of placed) {
        const { start } = region;
        this.#allocate(region);
        copy(start, region.start, region.length);
      }
    });
    old.destroy();
    this.#wasted = 0;
    this.#turn++;
    this.version++;
  }

  /** @param {number} words */
  #newBuffer(words) {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const size = 4 * Math.min(words, this.#device.mostWords);
    return this.#device.gpu.createBuffer({ size, usage });
  }
}

/** @param {Region[]} regions */
const total = (regions) => regions.reduce((sum, { length }) => sum + length, 0);
