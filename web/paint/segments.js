// Lines for the pixel painter. It walks along a line's longer axis, u, and at each stop covers the
// few pixels across it, in v.
import { BAND_ROWS, over } from "./bands.js";
import { LEAST_ALPHA } from "./shapes.js";

export const HAIRLINE = 1;
export const SEGMENT = 2;

/**
 * @param {import("./pixels.js").Surface} surface
 * @param {Float32Array[]} columns x0, y0, x1, y1, width, colour, alpha at each end
 */
export function queueSegments({ queues, height, view }, columns) {
  const [x0s, y0s, x1s, y1s, widths, colors, alpha0s, alpha1s] = columns;
  const { scale, left, top } = view;
  for (let i = 0; i < x0s.length; i++) {
    const startAlpha = Math.min(1, alpha0s[i]);
    const endAlpha = Math.min(1, alpha1s[i]);
    const alpha = Math.max(startAlpha, endAlpha);
    const dx = (x1s[i] - x0s[i]) * scale;
    const dy = (y1s[i] - y0s[i]) * scale;
    const length = Math.sqrt(dx * dx + dy * dy);
    const thickness = widths[i] * scale;
    if (!(alpha > LEAST_ALPHA && thickness > 0 && length > 0.01 && length < 1e7)) continue;
    const y = (y0s[i] - top) * scale - 0.5;
    const reach = (Math.abs(dy) + thickness) / 2 + 1;
    const middle = y + dy / 2;
    if (!(middle > -reach && middle < height + reach)) continue;

    // The ink at one stop of a thin line, if two pixels can hold it.
    const ink = (thickness * length) / Math.max(Math.abs(dx), Math.abs(dy));
    const isHairline = thickness <= 1 && ink * alpha <= 1;
    const opacity = 255 * (isHairline ? ink : Math.min(thickness, 1));
    const last = (Math.min(height - 1, middle + reach) / BAND_ROWS) | 0;
    for (let band = (Math.max(0, middle - reach) / BAND_ROWS) | 0; band <= last; band++) {
      const at = queues[band].add();
      const { records } = queues[band];
      records[at] = isHairline ? HAIRLINE : SEGMENT;
      records[at + 1] = (x0s[i] - left) * scale - 0.5;
      records[at + 2] = y;
      records[at + 3] = dx;
      records[at + 4] = dy;
      records[at + 5] = colors[i];
      records[at + 6] = Math.max(0, startAlpha) * opacity;
      records[at + 7] = Math.max(0, endAlpha) * opacity;
      records[at + 8] = thickness;
    }
  }
}

/**
 * Xiaolin Wu's line: each stop shares its ink between two pixels. Numbers are 16.16 fixed point.
 * @param {import("./bands.js").Band} band
 * @param {Float32Array} records
 * @param {number} index
 */
export function paintHairline({ pixels, width, stride, origin, top, bottom }, records, index) {
  const steep = Math.abs(records[index + 4]) > Math.abs(records[index + 3]) ? 1 : 0;
  const u0 = records[index + 1 + steep];
  const du = records[index + 3 + steep];
  const vFirst = steep ? 0 : top;
  const vCount = steep ? width : bottom - top;
  const v0 = records[index + 2 - steep] - vFirst;
  // The tiny addition keeps a level line from dividing by zero.
  const incline = records[index + 4 - steep] / du + 1e-12;
  const enters = u0 + (-1 - v0) / incline;
  const leaves = u0 + (vCount - v0) / incline;
  const from = Math.max(Math.min(u0, u0 + du), Math.min(enters, leaves), steep ? top : 0);
  const to = Math.min(Math.max(u0, u0 + du), Math.max(enters, leaves), steep ? bottom : width);
  if (!(from < to)) return;

  const first = Math.ceil(from) | 0;
  const uStride = steep ? stride : 1;
  const vStride = steep ? 1 : stride;
  const color = records[index + 5] | 0;
  const fade = (records[index + 7] - records[index + 6]) / du;
  const vStep = Math.floor(incline * 65536 + 0.5) | 0;
  const alphaStep = (fade * 65536) | 0;
  let v = ((v0 + (first - u0) * incline) * 65536) | 0;
  let alpha = ((records[index + 6] + (first - u0) * fade + 0.5) * 65536) | 0;
  let start = (origin + Math.imul(first, uStride) + Math.imul(vFirst, vStride)) | 0;
  for (let stops = (Math.ceil(to) - first) | 0; stops > 0; stops--) {
    const near = (start + Math.imul(v >> 16, vStride)) | 0;
    const far = (near + vStride) | 0;
    const share = (Math.imul(v & 0xffff, alpha >> 16) + 32768) >> 16;
    pixels[near] = over(pixels[near], color, (alpha >> 16) - share);
    pixels[far] = over(pixels[far], color, share);
    start = (start + uStride) | 0;
    v = (v + vStep) | 0;
    alpha = (alpha + alphaStep) | 0;
  }
}

/**
 * @param {import("./bands.js").Band} band
 * @param {Float32Array} records
 * @param {number} index
 */
export function paintSegment({ pixels, width, stride, origin, top, bottom }, records, index) {
  const steep = Math.abs(records[index + 4]) > Math.abs(records[index + 3]) ? 1 : 0;
  const u0 = records[index + 1 + steep];
  const v0 = records[index + 2 - steep];
  const du = records[index + 3 + steep];
  const dv = records[index + 4 - steep];
  const length = Math.sqrt(du * du + dv * dv);
  const alongU = du / length;
  const alongV = dv / length;
  const incline = dv / du;
  const uStride = steep ? stride : 1;
  const vStride = steep ? 1 : stride;
  const vFirst = steep ? 0 : top;
  const vLast = (steep ? width : bottom) - 1;

  const color = records[index + 5] | 0;
  const startAlpha = records[index + 6];
  const fade = (records[index + 7] - startAlpha) / length;
  const half = Math.max(records[index + 8], 1) / 2 + 0.5;
  const overhang = half * Math.abs(alongV);
  const spread = half / Math.abs(alongU);
  const first = Math.max(steep ? top : 0, Math.ceil(Math.min(u0, u0 + du) - overhang));
  const last = Math.min((steep ? bottom : width) - 1, Math.max(u0, u0 + du) + overhang);
  if (!(first <= last)) return;
  for (let u = first | 0; u <= last; u++) {
    const middle = v0 + (u - u0) * incline;
    if (middle < vFirst - spread || middle > vLast + spread) continue;
    const end = Math.floor(Math.min(vLast, middle + spread)) | 0;
    const start = (origin + Math.imul(u, uStride)) | 0;
    for (let v = Math.max(vFirst, Math.ceil(middle - spread)) | 0; v <= end; v++) {
      const along = (u - u0) * alongU + (v - v0) * alongV;
      if (along < 0 || along >= length) continue;
      let cover = half - Math.abs((v - middle) * alongU);
      if (cover > 1) cover = 1;
      const at = (start + Math.imul(v, vStride)) | 0;
      pixels[at] = over(pixels[at], color, (cover * (startAlpha + fade * along) + 0.5) | 0);
    }
  }
}
