// The WebAssembly memory that the worker's fields share, and arrays in it.

const PAGE_BYTES = 65536;

export class Memory {
  wasm = new WebAssembly.Memory({ initial: 8 });
  floats = new Float32Array(this.wasm.buffer);
  words = new Uint32Array(this.wasm.buffer);
  /** @type {Set<{ forget: (address: number) => void }>} they have copies of arrays on a GPU */
  ports = new Set();
  /** @type {Map<number, number[]>} free addresses, by their size */
  #free = new Map();
  // Address 0 means "none".
  #end = 64;
  /** @type {FinalizationRegistry<() => void>} */
  #unreachable = new FinalizationRegistry((release) => release());

  /**
   * Zeros, which are freed when nothing refers to them, or sooner by a function in `releases`.
   * @param {number} length
   * @param {Set<() => void>} [releases]
   */
  allocate(length, releases) {
    const size = 2 ** Math.ceil(Math.log2(Math.max(4 * length, 64)));
    const address = this.#free.get(size)?.pop() ?? this.#grow(size);
    this.words.fill(0, address / 4, address / 4 + length);
    const array = new Numbers(this, address, length);
    if (releases) this.#unreachable.register(array, this.#release(address, size, releases));
    return array;
  }

  /** @type {(address: number, size: number, releases: Set<() => void>) => () => void} */
  #release(address, size, releases) {
    const release = () => {
      if (!releases.delete(release)) return;
      for (const port of this.ports) port.forget(address);
      if (!this.#free.get(size)?.push(address)) this.#free.set(size, [address]);
    };
    releases.add(release);
    return release;
  }

  /** @param {number} size */
  #grow(size) {
    this.#end += size;
    const missing = this.#end - this.wasm.buffer.byteLength;
    if (missing > 0) {
      this.wasm.grow(Math.ceil(missing / PAGE_BYTES) + 8);
      this.floats = new Float32Array(this.wasm.buffer);
      this.words = new Uint32Array(this.wasm.buffer);
    }
    return this.#end - size;
  }
}

/** What pyfield.core uses of a numpy array. A typed array would be lost when the memory grows. */
export class Numbers {
  /**
   * @param {Memory} memory
   * @param {number} address
   * @param {number} length
   * @param {"floats" | "words"} [kind]
   * @param {Numbers} [whole] the array that this is part of, which must stay
   */
  constructor(memory, address, length, kind = "floats", whole = undefined) {
    this.memory = memory;
    this.address = address;
    this.length = length;
    this.kind = kind;
    this.whole = whole;
  }

  /** Valid until the next allocation. */
  get view() {
    return this.memory[this.kind].subarray(this.address / 4, this.address / 4 + this.length);
  }

  /** @param {number} index */
  item(index) {
    return this.memory[this.kind][this.address / 4 + index];
  }

  /** @param {number} index @param {number} value */
  __setitem__(index, value) {
    this.memory[this.kind][this.address / 4 + index] = value;
  }

  /** @param {number} start @param {number} [end] */
  slice(start, end = this.length) {
    return new Numbers(this.memory, this.address + 4 * start, end - start, this.kind, this);
  }

  /** @param {number} start @param {Numbers | ArrayLike<number>} values */
  assign(start, values) {
    const from = values instanceof Numbers ? values.view : values;
    this.memory[this.kind].set(from, this.address / 4 + start);
  }

  /** @param {number} value */
  fill(value) {
    this.view.fill(value);
  }

  copy() {
    return this.view.slice();
  }

  tolist() {
    return [...this.view];
  }
}
