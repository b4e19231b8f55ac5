// Loads the WebAssembly rasteriser, and moves bands, batches and atlases in and out of its memory.
import { CODE } from "./raster/compiled.js";
import { cellsOf } from "./textures.js";

/** @type {import("./raster/compiled.js").Raster} */
let raster;

/** All painters share one, since browsers allow few WebAssembly memories. */
export function rasteriser() {
  if (!raster) {
    const code = Uint8Array.from(CODE.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
    raster = /** @type {any} */ (new WebAssembly.Instance(new WebAssembly.Module(code)).exports);
  }
  return raster;
}

/**
 * Copies arrays of one size to new memory, each padded with zeros to a multiple of 16 bytes.
 * @param {ArrayBufferView[]} arrays
 * @returns {[address: number, pitch: number]}
 */
export function copyIn(arrays) {
  const pitch = 16 * Math.ceil(arrays[0].byteLength / 16);
  const address = raster.allocate(pitch * arrays.length);
  const bytes = new Uint8Array(raster.memory.buffer, address);
  arrays.forEach(({ buffer, byteOffset, byteLength }, index) => {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), index * pitch);
    bytes.fill(0, index * pitch + byteLength, (index + 1) * pitch);
  });
  return [address, pitch];
}

/** The columns of one kind of mark. */
export class Batch {
  /** @type {[address: number, pitch: number] | undefined} */
  #copied;
  #memory;
  #addresses;

  /** @param {import("./index.js").Memory} memory @param {number} count @param {number[]} addresses */
  constructor(memory, count, addresses) {
    this.#memory = memory;
    this.count = count;
    this.#addresses = addresses;
  }

  /** Memory growth empties old views, so they are made afresh. */
  get columns() {
    return this.#addresses.map((at) => new Float32Array(this.#memory.buffer, at, this.count));
  }

  /** Where they are in the rasteriser's memory. */
  get copied() {
    this.#copied ??= copyIn(this.columns);
    return this.#copied;
  }

  free() {
    if (this.#copied) raster.free(this.#copied[0]);
  }
}

/** @param {import("./textures.js").Atlas} atlas */
export function loadAtlas(atlas) {
  const cells = cellsOf(atlas);
  const address = raster.newAtlas(cells.length);
  cells.forEach(({ image, extent, tinted }, index) => {
    const imageAt = raster.setCell(address, index, extent[0], extent[1], tinted);
    new Uint8Array(raster.memory.buffer).set(image.data, imageAt);
  });
  return { address, count: cells.length, free: () => raster.freeAtlas(address, cells.length) };
}

/** Some rows of a canvas, with the margin that the rasteriser needs. It starts clear. */
export class Band {
  #margin = /** @type {number} */ (raster.MARGIN.value);
  #bytes;
  /** @type {ImageData | undefined} */
  #image;

  /** @param {number} width @param {number} rows */
  constructor(width, rows) {
    this.width = width;
    this.#bytes = 4 * (width + 2 * this.#margin) * (rows + 2 * this.#margin);
    this.address = raster.allocate(this.#bytes);
    this.#pixels().fill(0);
  }

  /** @param {OffscreenCanvasRenderingContext2D} context @param {number} top @param {number} rows */
  copyTo(context, top, rows) {
    const margin = this.#margin;
    // Memory growth empties old views.
    if (!this.#image?.data.length) {
      this.#image = new ImageData(this.#pixels(), this.width + 2 * margin);
    }
    context.putImageData(this.#image, -margin, top - margin, margin, margin, this.width, rows);
  }

  free() {
    raster.free(this.address);
    this.address = 0;
  }

  #pixels() {
    return new Uint8ClampedArray(raster.memory.buffer, this.address, this.#bytes);
  }
}
