// The soft parts of a picture: bloom, and maps of density. They are small images, which the
// rasteriser makes for both painters. pyfield/render/blurs.py does the same sums.
import { bloomGrid, densityColors, densityGrid, MIDDLE } from "./grids.js";
import { copyIn, rasteriser } from "./rasteriser.js";
import { BLOOM_GAIN, FADES, LONGEST_STRETCH, WIDENING } from "./shapes.js";

/**
 * @import { Layer, Light, Marks } from "./painter.js"
 * @import { Batch } from "./rasteriser.js"
 */

class Grid {
  /** @param {number} columns @param {number} rows */
  constructor(columns, rows) {
    const [raster, bytes] = [rasteriser(), 16 * columns * (rows + 1)];
    this.columns = columns;
    this.rows = rows;
    this.address = raster.allocate(bytes);
    new Uint8Array(raster.memory.buffer, this.address, bytes).fill(0);
  }

  blur() {
    const { address, columns, rows } = this;
    rasteriser().blur(address, columns, rows, address + 16 * columns * rows);
  }
}

export class Blurs {
  #raster = rasteriser();
  #view;

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.#view = view;
  }

  /**
   * @param {Uint8Array} bytes straight RGBA, to be stretched over the field
   * @param {number} width @param {number} height
   * @returns {Layer}
   */
  image(bytes, width, height) {
    const copy = Uint8ClampedArray.from(bytes);
    for (let at = 0; at < copy.length; at++) if (~at & 3) copy[at] *= bytes[at | 3] / 255;
    return { address: copyIn([copy])[0], width, height, box: this.#view.fieldBox, adds: false };
  }

  /** @type {(marks: Marks[], strokes: Batch[], light: Light) => Layer} */
  bloom(marks, strokes, { bloom, adds, trail }) {
    const raster = this.#raster;
    const { grid, place, box } = this.#grid(bloomGrid(this.#view));
    for (const { kind, batch, covers } of marks) {
      const add = kind === "segments" ? raster.addLines : raster.addSpots;
      if (!covers) add(...place, ...batch.copied, 1, adds);
    }
    const stretch = Math.min(trail / FADES, LONGEST_STRETCH);
    for (const batch of strokes) raster.addLines(...place, ...batch.copied, stretch, adds);
    grid.blur();
    this.#widen(grid, WIDENING);
    const { columns: width, rows: height } = grid;
    const address = raster.allocate(4 * width * height);
    const gain = bloom * (adds ? BLOOM_GAIN.light : BLOOM_GAIN.ink);
    raster.showBloom(grid.address, width * height, address, gain, adds);
    raster.free(grid.address);
    return { address, width, height, box, adds: adds > 0 };
  }

  /** @type {(batch: Batch, settings: number[], light: Light) => Layer} */
  density(batch, [spread, low, high], light) {
    const raster = this.#raster;
    const { grid, place, box } = this.#grid(densityGrid(this.#view, spread));
    raster.addSpots(...place, ...batch.copied, 1, 1);
    grid.blur();
    grid.blur();
    const [width, height] = [3 * grid.columns, 3 * grid.rows];
    const [table] = copyIn([densityColors(low, high, light)]);
    const address = raster.allocate(4 * width * height);
    raster.showDensity(grid.address, grid.columns, grid.rows, address, table, MIDDLE);
    raster.free(table);
    raster.free(grid.address);
    return { address, width, height, box, adds: false };
  }

  /** @param {Layer} layer */
  free(layer) {
    this.#raster.free(layer.address);
  }

  /** @param {import("./grids.js").Layout} layout */
  #grid({ x, y, side, columns, rows, box }) {
    const grid = new Grid(columns, rows);
    return { grid, place: [grid.address, columns, rows, x + side / 2, y + side / 2, side], box };
  }

  /** Adds ever wider blurs of a grid to it. @param {Grid} grid @param {number[]} gains */
  #widen(grid, [gain, ...further]) {
    const half = new Grid(grid.columns / 2, grid.rows / 2);
    this.#raster.halve(grid.address, half.address, half.columns, half.rows, gain);
    half.blur();
    if (further.length) this.#widen(half, further);
    else half.blur();
    this.#raster.enlarge(half.address, grid.address, half.columns, half.rows);
    this.#raster.free(half.address);
  }
}
