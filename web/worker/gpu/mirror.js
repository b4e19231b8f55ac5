// A field's arrays in one buffer on the GPU. Addresses here count words.
//
// Both sides write to blocks of numbers, so each takes the words that the other has changed. Any
// other array is sent when a pass first names it, and the CPU's copy is stale from then on.

import { GpuError } from "./device.js";

/**
 * @import { Numbers } from "../loader/memory.js"
 * @import { Device } from "./device.js"
 * @typedef {[pipeline: GPUComputePipeline, record: GPUBindGroup, groups: number]} Dispatch
 */

/** @type {WeakMap<Numbers, Mirror>} which has each array that is not a block */
const mirrors = new WeakMap();

/** @type {(part: Numbers) => Numbers} */
const wholeOf = (part) => (part.whole ? wholeOf(part.whole) : part);
/** @param {Numbers} array */
const wordsOf = ({ memory, address, length }) =>
  memory.words.subarray(address / 4, address / 4 + length);

/** Repeat on the GPU what the core has just done to an array. @type {(part: Numbers, source?: any) => void} */
export function followWrite(part, source) {
  const from = source?.memory && mirrors.get(wholeOf(source));
  if (from) from.copy(source, part);
  else mirrors.get(wholeOf(part))?.send(part);
}

export class Mirror {
  /** Whether the GPU has been given work since this was last cleared. */
  hasWorked = false;
  /** @type {Map<Numbers, number>} */
  #blocks = new Map();
  /** @type {Map<Numbers, number>} */
  #arrays = new Map();
  /** The blocks as the GPU was last known to have them. */
  #known;
  #blocksEnd = 0;
  #arraysEnd = 0;
  /** @type {GPUBuffer | undefined} */
  #staging;
  #device;
  #at;
  #group;

  /** @param {Device} device @param {number} words how many its arrays are likely to need */
  constructor(device, words) {
    this.#device = device;
    this.#at = device.library.constants;
    this.#known = new Uint32Array(this.#at.SPARE);
    [this.#blocksEnd, this.#arraysEnd] = [this.#at.BLOCKS, this.#at.ARRAYS];
    this.buffer = this.#newBuffer(this.#at.ARRAYS + words);
    this.#group = device.bind(0, this.buffer);
  }

  /** The words that blocks take up, and those that arrays do. Nothing is ever freed. */
  get used() {
    return [this.#blocksEnd, this.#arraysEnd];
  }

  /** @param {Numbers} part @param {boolean} [isBlock] */
  addressOf(part, isBlock = false) {
    const whole = wholeOf(part);
    const start = this.#blocks.get(whole) ?? this.#arrays.get(whole) ?? this.#add(whole, isBlock);
    return start + (part.address - whole.address) / 4;
  }

  /** @param {Numbers} part */
  send(part) {
    this.write(this.addressOf(part), wordsOf(part));
  }

  /** @param {number} at @param {Uint32Array<ArrayBuffer>} words */
  write(at, words) {
    this.#device.gpu.queue.writeBuffer(this.buffer, 4 * at, words);
  }

  /** A buffer cannot be copied to itself but by a shader. @param {Numbers} from @param {Numbers} to */
  copy(from, to) {
    const { ARGUMENTS, GROUPS, RECORD_WORDS } = this.#at;
    const words = new Uint32Array(RECORD_WORDS);
    words.set([this.addressOf(from), this.addressOf(to), to.length], ARGUMENTS);
    words[GROUPS] = this.groupsFor(to.length);
    this.run([[this.#device.routine("copy"), this.record(words), words[GROUPS]]]);
  }

  /** @param {number} rows */
  groupsFor(rows) {
    return Math.min(Math.ceil(rows / (4 * this.#at.THREADS)) || 1, this.#at.MOST_GROUPS);
  }

  /** @param {Uint32Array<ArrayBuffer>} words */
  record(words) {
    const { gpu } = this.#device;
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const buffer = gpu.createBuffer({ size: words.byteLength, usage });
    gpu.queue.writeBuffer(buffer, 0, words);
    return this.#device.bind(1, buffer);
  }

  /** @param {Dispatch[]} dispatches */
  run(dispatches) {
    this.#sendChanges();
    this.#submit((encoder) => {
      const pass = encoder.beginComputePass();
      pass.setBindGroup(0, this.#group);
      for (const [pipeline, record, groups] of dispatches) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(1, record);
        pass.dispatchWorkgroups(groups);
      }
      pass.end();
    });
    this.hasWorked = true;
  }

  /** The GPU is adding to this integer, and the CPU must know at once. @param {Numbers} counter @param {number} amount */
  foresee(counter, amount) {
    this.#known[this.addressOf(counter, true)] += amount;
    wordsOf(counter)[0] += amount;
  }

  /** Waits for the GPU. @returns {Promise<boolean>} whether a search has given up on a crowd */
  async readBlocks() {
    const before = this.#known.slice(0, this.#blocksEnd);
    const blocks = [...this.#blocks];
    let isTooDense = false;
    await this.#read(0, before.length, (words) => {
      isTooDense = words[this.#at.TOO_DENSE] > 0;
      for (const [block, start] of blocks) {
        const own = wordsOf(block);
        for (let i = 0, at = start; i < own.length; i++, at++) {
          if (words[at] === before[at]) continue;
          // What the CPU has written since is the later.
          if (own[i] === before[at]) own[i] = words[at];
          this.#known[at] = words[at];
        }
      }
    });
    return isTooDense;
  }

  /** Bring the CPU's copy of everything up to date. */
  async readAll() {
    await this.readBlocks();
    const first = this.#at.ARRAYS;
    await this.#read(first, this.#arraysEnd - first, (words) => {
      for (const [array, start] of this.#arrays)
        wordsOf(array).set(words.subarray(start - first, start - first + array.length));
    });
  }

  destroy() {
    for (const array of this.#arrays.keys()) mirrors.delete(array);
    this.#arrays.clear();
    this.#blocks.clear();
    this.buffer.destroy();
    this.#staging?.destroy();
  }

  /** @param {Numbers} whole @param {boolean} isBlock */
  #add(whole, isBlock) {
    const start = isBlock ? this.#blocksEnd : this.#arraysEnd;
    const end = start + whole.length;
    if (end > (isBlock ? this.#at.SPARE : this.#device.mostWords))
      throw new GpuError("the GPU has too little memory");
    if (isBlock) {
      this.#blocksEnd = end;
      this.#blocks.set(whole, start);
      this.#known.set(wordsOf(whole), start);
    } else {
      if (4 * end > this.buffer.size) this.#grow(Math.ceil(1.25 * end));
      this.#arraysEnd = end;
      this.#arrays.set(whole, start);
      mirrors.set(whole, this);
    }
    this.write(start, wordsOf(whole));
    return start;
  }

  #sendChanges() {
    const known = this.#known;
    for (const [block, start] of this.#blocks) {
      const own = wordsOf(block);
      for (let i = 0; i < own.length; i++) {
        const first = i;
        for (; i < own.length && own[i] !== known[start + i]; i++) known[start + i] = own[i];
        if (i > first) this.write(start + first, own.subarray(first, i));
      }
    }
  }

  /** @param {number} words */
  #grow(words) {
    const old = this.buffer;
    this.buffer = this.#newBuffer(words);
    this.#group = this.#device.bind(0, this.buffer);
    this.#submit((encoder) => encoder.copyBufferToBuffer(old, 0, this.buffer, 0, old.size));
    old.destroy();
  }

  /** @param {number} words */
  #newBuffer(words) {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return this.#device.gpu.createBuffer({
      size: 4 * Math.min(words, this.#device.mostWords),
      usage,
    });
  }

  /** @type {(at: number, length: number, take: (words: Uint32Array) => void) => Promise<void>} */
  async #read(at, length, take) {
    const [device, size] = [this.#device, 4 * length];
    if (this.#staging?.size !== size) {
      this.#staging?.destroy();
      const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
      this.#staging = device.gpu.createBuffer({ size, usage });
    }
    const staging = this.#staging;
    this.#submit((encoder) => encoder.copyBufferToBuffer(this.buffer, 4 * at, staging, 0, size));
    await staging.mapAsync(GPUMapMode.READ).catch(() => (device.failure ||= "the GPU was lost"));
    if (device.failure) throw new GpuError(device.failure);
    take(new Uint32Array(staging.getMappedRange()));
    staging.unmap();
  }

  /** @param {(encoder: GPUCommandEncoder) => void} encode */
  #submit(encode) {
    const encoder = this.#device.gpu.createCommandEncoder();
    encode(encoder);
    this.#device.gpu.queue.submit([encoder.finish()]);
  }
}
