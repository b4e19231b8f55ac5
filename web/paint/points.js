// Round points for the pixel painter.
import { BAND_ROWS, over } from "./bands.js";
import { LEAST_ALPHA, LEAST_FEATHER } from "./shapes.js";

export const POINT = 0;

/**
 * @param {import("./pixels.js").Surface} surface
 * @param {Float32Array[]} columns x, y, radius, colour, alpha
 * @param {number} softness
 */
export function queuePoints({ queues, width, height, view }, columns, softness) {
  const [xs, ys, radii, colors, alphas] = columns;
  const { scale, left, top } = view;
  for (let i = 0; i < xs.length; i++) {
    if (!(alphas[i] > LEAST_ALPHA)) continue;
    const radius = radii[i] * scale;
    const feather = Math.max(LEAST_FEATHER, softness * radius);
    const outer = radius + feather;
    const x = (xs[i] - left) * scale - 0.5;
    const y = (ys[i] - top) * scale - 0.5;
    if (!(outer > 0 && x > -outer && y > -outer && x < width + outer && y < height + outer))
      continue;
    const inner = Math.max(0, radius - feather);
    const last = (Math.min(height - 1, y + outer) / BAND_ROWS) | 0;
    for (let band = (Math.max(0, y - outer) / BAND_ROWS) | 0; band <= last; band++) {
      const at = queues[band].add();
      const { records } = queues[band];
      records[at] = POINT;
      records[at + 1] = x;
      records[at + 2] = y;
      records[at + 3] = outer;
      // The fade is a function of the squared distance, which spares a root for every pixel.
      records[at + 4] = 1 / (outer * outer - inner * inner);
      records[at + 5] = colors[i];
      records[at + 6] = Math.min(1, alphas[i]) * 255;
    }
  }
}

/**
 * @param {import("./bands.js").Band} band
 * @param {Float32Array} records
 * @param {number} index
 */
export function paintPoint({ pixels, width, stride, origin, top, bottom }, records, index) {
  const x = records[index + 1];
  const y = records[index + 2];
  const outer = records[index + 3];
  const slope = records[index + 4];
  const color = records[index + 5] | 0;
  const opacity = records[index + 6];
  const left = Math.max(0, Math.ceil(x - outer)) | 0;
  const right = Math.min(width - 1, Math.floor(x + outer)) | 0;
  const lastRow = Math.min(bottom - 1, Math.floor(y + outer)) | 0;
  const rim = outer * outer;
  for (let row = Math.max(top, Math.ceil(y - outer)) | 0; row <= lastRow; row++) {
    const room = rim - (row - y) * (row - y);
    const start = (origin + Math.imul(row, stride)) | 0;
    for (let column = left; column <= right; column++) {
      let cover = (room - (column - x) * (column - x)) * slope;
      if (cover <= 0) continue;
      if (cover > 1) cover = 1;
      const at = (start + column) | 0;
      pixels[at] = over(pixels[at], color, (cover * cover * opacity + 0.5) | 0);
    }
  }
}
