// Points and segments, written straight into RGBA pixels whose alpha is not premultiplied.
import { LEAST_ALPHA, LEAST_FEATHER } from "./shapes.js";

/** @typedef {{ pixels: Int32Array, width: number, height: number, view: import("./view.js").View }} Surface */

/** The new colour's share, out of 256, indexed by (its alpha << 8 | the resulting alpha). */
const SHARES = Uint16Array.from({ length: 65536 }, (_, index) =>
  Math.min(256, Math.round((256 * (index >> 8)) / Math.max(1, index & 255))),
);

/**
 * @param {number} under the pixel so far
 * @param {number} color red in the low byte
 * @param {number} alpha 1 to 255
 */
function over(under, color, alpha) {
  if (under === 0) return color | (alpha << 24);
  const total = alpha + (((under >>> 24) * (255 - alpha) * 257 + 32896) >>> 16);
  const share = SHARES[(alpha << 8) | total];
  const rest = 256 - share;
  // Red and blue are far enough apart to be mixed by one multiplication.
  const redBlue = Math.imul(color & 0xff00ff, share) + Math.imul(under & 0xff00ff, rest) + 0x800080;
  const green = (color & 0xff00) * share + (under & 0xff00) * rest + 0x8000;
  return ((redBlue >>> 8) & 0xff00ff) | ((green >>> 8) & 0xff00) | (total << 24);
}

/**
 * @param {Surface} surface
 * @param {Float32Array[]} columns x, y, radius, colour, alpha
 * @param {number} softness
 */
export function rasterPoints({ pixels, width, height, view }, columns, softness) {
  const { scale } = view;
  const [xs, ys, radii, colors, alphas] = columns;
  for (let i = 0; i < xs.length; i++) {
    if (!(alphas[i] > LEAST_ALPHA)) continue;
    const radius = radii[i] * scale;
    const feather = Math.max(LEAST_FEATHER, softness * radius);
    const outer = radius + feather;
    const x = (xs[i] - view.left) * scale - 0.5;
    const y = (ys[i] - view.top) * scale - 0.5;
    if (!(x > -outer && y > -outer && x < width + outer && y < height + outer)) continue;
    const left = Math.max(0, Math.ceil(x - outer)) | 0;
    const right = Math.min(width - 1, Math.floor(x + outer)) | 0;
    const bottom = Math.min(height - 1, Math.floor(y + outer)) | 0;
    const color = colors[i] | 0;
    const opacity = Math.min(1, alphas[i]) * 255;
    // The fade is a function of the squared distance, which spares a root for every pixel.
    const inner = Math.max(0, radius - feather);
    const rim = outer * outer;
    const slope = 1 / (rim - inner * inner);
    for (let row = Math.max(0, Math.ceil(y - outer)) | 0; row <= bottom; row++) {
      const room = rim - (row - y) * (row - y);
      for (let column = left, at = row * width + left; column <= right; column++, at++) {
        let cover = (room - (column - x) * (column - x)) * slope;
        if (cover <= 0) continue;
        if (cover > 1) cover = 1;
        const alpha = (cover * cover * opacity + 0.5) | 0;
        if (alpha > 0) pixels[at] = over(pixels[at], color, alpha);
      }
    }
  }
}

/**
 * Walks along each segment's longer axis, and covers the few pixels across it at each stop.
 * @param {Surface} surface
 * @param {Float32Array[]} columns x0, y0, x1, y1, width, colour, alpha at each end
 */
export function rasterSegments({ pixels, width, height, view }, columns) {
  const { scale } = view;
  const [x0s, y0s, x1s, y1s, widths, colors, alpha0s, alpha1s] = columns;
  for (let i = 0; i < x0s.length; i++) {
    const startAlpha = Math.min(1, alpha0s[i]);
    const endAlpha = Math.min(1, alpha1s[i]);
    const dx = (x1s[i] - x0s[i]) * scale;
    const dy = (y1s[i] - y0s[i]) * scale;
    const length = Math.sqrt(dx * dx + dy * dy);
    if (!(Math.max(startAlpha, endAlpha) > LEAST_ALPHA && length > 0.01 && length < 1e7)) continue;

    // u is the longer axis, v the other.
    const steep = Math.abs(dy) > Math.abs(dx);
    const u0 = (steep ? y0s[i] - view.top : x0s[i] - view.left) * scale - 0.5;
    const v0 = (steep ? x0s[i] - view.left : y0s[i] - view.top) * scale - 0.5;
    const du = steep ? dy : dx;
    const alongU = du / length;
    const alongV = (steep ? dx : dy) / length;
    const uStride = steep ? width : 1;
    const vStride = steep ? 1 : width;
    const vLast = (steep ? width : height) - 1;

    const thickness = widths[i] * scale;
    const half = Math.max(thickness, 1) / 2 + 0.5;
    const opacity = Math.min(thickness, 1) * 255;
    const fade = (endAlpha - startAlpha) / length;
    const color = colors[i] | 0;
    const overhang = half * Math.abs(alongV);
    const spread = half / Math.abs(alongU);
    const incline = alongV / alongU;
    const first = Math.max(0, Math.ceil(Math.min(u0, u0 + du) - overhang));
    const last = Math.min((steep ? height : width) - 1, Math.max(u0, u0 + du) + overhang);
    if (!(first <= last)) continue;
    for (let u = first | 0; u <= last; u++) {
      const middle = v0 + (u - u0) * incline;
      if (middle < -spread || middle > vLast + spread) continue;
      const end = Math.min(vLast, middle + spread);
      for (let v = Math.max(0, Math.ceil(middle - spread)) | 0; v <= end; v++) {
        const along = (u - u0) * alongU + (v - v0) * alongV;
        if (along < 0 || along >= length) continue;
        const cover = Math.min(1, half - Math.abs((v - middle) * alongU));
        const alpha = (cover * (startAlpha + fade * along) * opacity + 0.5) | 0;
        const at = u * uStride + v * vStride;
        if (alpha > 0) pixels[at] = over(pixels[at], color, alpha);
      }
    }
  }
}
