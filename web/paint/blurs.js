// The soft parts of a picture: bloom, and maps of density. They are small images, which the
// rasteriser makes for both painters. pyfield/render/blurs.py does the same sums.
import { copyIn, rasteriser } from "./rasteriser.js";
import { BLOOM_CELL, BLOOM_GAIN, FADES, LONGEST_STRETCH, WIDENING } from "./shapes.js";

/**
 * @import { Layer, Light, Marks } from "./painter.js"
 * @import { Batch } from "./rasteriser.js"
 */

/** The density that is in the middle of the table of colours. */
const MIDDLE = 2;
const RAMP_STOPS = 8;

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
    const { grid, place, box } = this.#grid(BLOOM_CELL, 4, 2);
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
    const { grid, place, box } = this.#grid(Math.max(spread, 4), 1, 4);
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

  /**
   * One that covers the view and a margin. Its cells lie alike on every canvas of a field.
   * @param {number} side of a cell
   * @param {number} cells its corner and its size are multiples of this many
   * @param {number} margin in those multiples
   */
  #grid(side, cells, margin) {
    const { left, top, width, height, scale } = this.#view;
    const unit = side * cells;
    const [x, y] = [left, top].map((edge) => unit * (Math.floor(edge / unit) - margin));
    const [columns, rows] = [left + width - x, top + height - y].map(
      (length) => cells * (Math.ceil(length / unit) + margin),
    );
    const grid = new Grid(columns, rows);
    return {
      grid,
      place: [grid.address, columns, rows, x + side / 2, y + side / 2, side],
      box: [x - left, y - top, columns * side, rows * side].map((length) => length * scale),
    };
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

/** Premultiplied RGBA for each of 256 levels. @param {number} low @param {number} high @param {Light} light */
function densityColors(low, high, light) {
  const table = new Uint8ClampedArray(4 * 256);
  /** @param {number} value */
  const share = (value) => Math.min(Math.max(value, 0), 1);
  for (let index = 0; index < 256; index++) {
    const level = (index + 0.5) / 256;
    const inside = share(((MIDDLE * level) / (1 - level) - low) / (high - low));
    const alpha = inside * (2 - inside) * (0.4 + 0.55 * level);
    const place = share(2.5 * level - 1.25) * (RAMP_STOPS - 1.001);
    const stop = Math.floor(place);
    for (let channel = 0; channel < 3; channel++) {
      const [a, b] = [stop, stop + 1].map((at) => (light[`ramp${at}`] >> (8 * channel)) & 255);
      table[4 * index + channel] = alpha * (a + (b - a) * (place - stop));
    }
    table[4 * index + 3] = 255 * alpha;
  }
  return table;
}
