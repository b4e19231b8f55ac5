// Where the grids of bloom and of density lie, and the colours of a density, for every painter.
import { BLOOM_CELL } from "./shapes.js";

/**
 * @import { Light } from "./painter.js"
 * @import { View } from "./view.js"
 * @typedef {ReturnType<typeof layOut>} Layout
 */

/** The density that is in the middle of the table of colours. */
export const MIDDLE = 2;
const RAMP_STOPS = 8;

/** @param {View} view */
export const bloomGrid = (view) => layOut(view, BLOOM_CELL, 4, 2);
/** @param {View} view @param {number} spread */
export const densityGrid = (view, spread) => layOut(view, Math.max(spread, 4), 1, 4);

/**
 * A grid that covers the view and a margin. Its cells lie alike on every canvas of a field.
 * `x` and `y` are its corner in the field, and `box` is its place on the canvas in device pixels.
 * @param {View} view
 * @param {number} side of a cell
 * @param {number} cells its corner and its size are multiples of this many
 * @param {number} margin in those multiples
 */
function layOut({ left, top, width, height, scale }, side, cells, margin) {
  const unit = side * cells;
  const [x, y] = [left, top].map((edge) => unit * (Math.floor(edge / unit) - margin));
  const [columns, rows] = [left + width - x, top + height - y].map(
    (length) => cells * (Math.ceil(length / unit) + margin),
  );
  const box = [x - left, y - top, columns * side, rows * side].map((length) => length * scale);
  return { x, y, side, columns, rows, box };
}

/** Premultiplied RGBA for each of 256 levels. @param {number} low @param {number} high @param {Light} light */
export function densityColors(low, high, light) {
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
