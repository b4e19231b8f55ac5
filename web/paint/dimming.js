// Applies a view's mask to a painted band.
import { MASK_CELL } from "./view.js";

/**
 * Goes by the squares between four cells' centres, and skips those that dim nothing.
 * @param {import("./bands.js").Band} band
 * @param {ImageData} mask
 * @param {number} scale
 */
export function dimBand({ pixels, width, stride, origin, top, bottom }, mask, scale) {
  const { data, width: columns, height: rows } = mask;
  const side = MASK_CELL * scale;
  for (let row = Math.floor((top + 0.5) / side - 0.5) | 0, y0 = top; y0 < bottom; row++) {
    const y1 = Math.min(bottom, Math.ceil((row + 1.5) * side - 0.5)) | 0;
    const upper = 4 * columns * Math.min(rows - 1, Math.max(0, row)) + 3;
    const lower = 4 * columns * Math.min(rows - 1, row + 1) + 3;
    let b = data[upper];
    let d = data[lower];
    for (let column = -1, x0 = 0, x1 = 0; x0 < width; column++, x0 = x1) {
      x1 = Math.min(width, Math.ceil((column + 1.5) * side - 0.5)) | 0;
      const a = b;
      const c = d;
      b = data[upper + 4 * Math.min(columns - 1, column + 1)];
      d = data[lower + 4 * Math.min(columns - 1, column + 1)];
      if ((a | b | c | d) === 0) continue;
      for (let y = y0; y < y1; y++) {
        const start = (origin + Math.imul(y, stride)) | 0;
        for (let x = x0; x < x1; x++) {
          const pixel = pixels[(start + x) | 0];
          if (pixel === 0) continue;
          const right = (x + 0.5) / side - 0.5 - column;
          const below = (y + 0.5) / side - 0.5 - row;
          const erased = (a + (b - a) * right) * (1 - below) + (c + (d - c) * right) * below;
          const alpha = ((pixel >>> 24) * (1 - erased / 255) + 0.3) | 0;
          pixels[start + x] = (pixel & 0xffffff) | (alpha << 24);
        }
      }
    }
    y0 = y1;
  }
}
