// Sprites for the pixel painter.
import { BAND_ROWS, over } from "./bands.js";
import { LEAST_ALPHA } from "./shapes.js";
import { cellsOf, shrink, TOP_LEVEL } from "./textures.js";

export const SPRITE = 3;
const LEVELS = TOP_LEVEL + 1;

/** An atlas, and those of its levels that have been needed so far. */
export class Textures {
  /** @param {import("./textures.js").Atlas} atlas */
  constructor(atlas) {
    this.cells = cellsOf(atlas);
    /** @type {(Int32Array | null)[]} */
    this.levels = new Array(this.cells.length * LEVELS * LEVELS).fill(null);
  }

  /** @param {number} shape @param {number} levelX @param {number} levelY */
  level(shape, levelX, levelY) {
    const key = (shape * LEVELS + levelX) * LEVELS + levelY;
    this.levels[key] ??= shrink(this.cells[shape], levelX, levelY);
    return this.levels[key];
  }
}

/** The smallest level with a texel for each pixel. @param {number} half pixels, at least 0.5 */
const levelFor = (half) => Math.min(TOP_LEVEL, 32 - Math.clz32(Math.ceil(2 * half) - 1));

/**
 * @param {import("./pixels.js").Surface} surface
 * @param {Float32Array[]} columns x, y, radius, colour, alpha, angle, flip, shape
 * @param {Textures} textures
 */
export function queueSprites({ queues, width, height, view }, columns, { cells }) {
  const [xs, ys, radii, colors, alphas, angles, flips, shapes] = columns;
  const { scale, left, top } = view;
  for (let i = 0; i < xs.length; i++) {
    const shape = shapes[i] >= 0 && shapes[i] < cells.length ? shapes[i] | 0 : cells.length - 1;
    const { extent } = cells[shape];
    const trueWidth = radii[i] * scale * extent[0];
    const trueHeight = radii[i] * scale * extent[1] * Math.abs(flips[i]);
    // What is thinner than a pixel is painted a pixel thick, and fainter.
    const halfWidth = Math.max(0.5, trueWidth);
    const halfHeight = Math.max(0.5, trueHeight);
    const alpha = Math.min(1, alphas[i]) * (trueWidth / halfWidth) * (trueHeight / halfHeight);
    if (!(alpha > LEAST_ALPHA && trueWidth > 0)) continue;
    const x = (xs[i] - left) * scale - 0.5;
    const y = (ys[i] - top) * scale - 0.5;
    const cos = Math.cos(angles[i]);
    const sin = Math.sin(angles[i]);
    const reach = Math.abs(sin) * halfWidth + Math.abs(cos) * halfHeight + 1;
    const side = halfWidth + halfHeight + 1;
    if (!(x > -side && y > -reach && x < width + side && y < height + reach)) continue;
    const last = (Math.min(height - 1, y + reach) / BAND_ROWS) | 0;
    for (let band = (Math.max(0, y - reach) / BAND_ROWS) | 0; band <= last; band++) {
      const at = queues[band].add();
      const { records } = queues[band];
      records[at] = SPRITE + shape;
      records[at + 1] = x;
      records[at + 2] = y;
      records[at + 3] = halfWidth;
      records[at + 4] = flips[i] < 0 ? -halfHeight : halfHeight;
      records[at + 5] = colors[i];
      records[at + 6] = alpha;
      records[at + 7] = cos;
      records[at + 8] = sin;
    }
  }
}

/**
 * Each row is cut to the turned rectangle, and walked in texel coordinates, u and v.
 * @param {import("./bands.js").Band} band
 * @param {Float32Array} records
 * @param {number} index
 * @param {Textures} textures
 */
export function paintSprite(band, records, index, textures) {
  const { pixels, width, stride, origin, top, bottom } = band;
  const shape = (records[index] - SPRITE) | 0;
  const x = records[index + 1];
  const y = records[index + 2];
  const halfWidth = records[index + 3];
  const halfHeight = records[index + 4];
  const color = records[index + 5] | 0;
  const opacity = (records[index + 6] * 256 + 0.5) | 0;
  // The tiny additions keep an upright sprite from dividing by zero.
  const cos = records[index + 7] + 1e-12;
  const sin = records[index + 8] + 1e-12;

  const levelX = levelFor(halfWidth);
  const levelY = levelFor(Math.abs(halfHeight));
  const texels = textures.level(shape, levelX, levelY);
  const { tinted } = textures.cells[shape];
  const columns = 1 << levelX;
  const rows = 1 << levelY;
  const texelStride = columns + 4;
  const uScale = columns / (2 * halfWidth);
  const vScale = rows / (2 * halfHeight);
  const uStep = Math.floor(cos * uScale * 65536 + 0.5) | 0;
  const vStep = Math.floor(-sin * vScale * 65536 + 0.5) | 0;
  // Interpolation carries the picture half a texel past its edge.
  const uReach = halfWidth + 0.5 / uScale;
  const vReach = Math.abs(halfHeight + 0.5 / vScale);
  const uSpan = uReach / Math.abs(cos);
  const vSpan = vReach / Math.abs(sin);
  const uLean = -sin / cos;
  const vLean = cos / sin;

  const reach = Math.abs(sin) * uReach + Math.abs(cos) * vReach;
  const lastRow = Math.min(bottom - 1, Math.floor(y + reach)) | 0;
  for (let row = Math.max(top, Math.ceil(y - reach)) | 0; row <= lastRow; row++) {
    const down = row - y;
    const from = Math.max(0, x + Math.max(down * uLean - uSpan, down * vLean - vSpan));
    const to = Math.min(width - 1, x + Math.min(down * uLean + uSpan, down * vLean + vSpan));
    if (!(from <= to)) continue;
    const first = Math.ceil(from) | 0;
    const across = first - x;
    // These are 16.16 fixed point, and count from the middle of the border's first texel.
    let u = (((across * cos + down * sin) * uScale + columns / 2 + 1.502) * 65536) | 0;
    let v = (((down * cos - across * sin) * vScale + rows / 2 + 1.502) * 65536) | 0;
    const start = (origin + Math.imul(row, stride)) | 0;
    const end = (start + (to | 0)) | 0;
    for (let at = (start + first) | 0; at <= end; at++) {
      const texel = (Math.imul(v >> 16, texelStride) + (u >> 16)) | 0;
      const right = (u >> 8) & 255;
      const below = (v >> 8) & 255;
      u = (u + uStep) | 0;
      v = (v + vStep) | 0;
      if (tinted) {
        const four = texels[texel];
        if (four === 0) continue;
        const two = mix(four, four >> 8, below);
        const cover = Math.imul(two & 255, 256 - right) + Math.imul(two >> 16, right);
        pixels[at] = over(pixels[at], color, (Math.imul(cover, opacity) + 32768) >> 16);
      } else {
        const sample = sampleColor(texels, texel, texelStride, right, below);
        const alpha = (Math.imul(sample >>> 24, opacity) + 128) >> 8;
        if (alpha > 0) pixels[at] = over(pixels[at], straight(sample), alpha);
      }
    }
  }
}

/**
 * Interpolate bytes 0 and 2 of two numbers at once.
 * @param {number} from @param {number} to @param {number} share out of 256
 */
function mix(from, to, share) {
  const sum = Math.imul(from & 0xff00ff, 256 - share) + Math.imul(to & 0xff00ff, share) + 0x800080;
  return (sum >> 8) & 0xff00ff;
}

/**
 * @param {Int32Array} texels @param {number} at @param {number} stride
 * @param {number} right @param {number} below
 */
function sampleColor(texels, at, stride, right, below) {
  const a = texels[at];
  const b = texels[at + 1];
  const c = texels[at + stride];
  const d = texels[at + stride + 1];
  if ((a | b | c | d) === 0) return 0;
  const redBlue = mix(mix(a, b, right), mix(c, d, right), below);
  return redBlue | (mix(mix(a >> 8, b >> 8, right), mix(c >> 8, d >> 8, right), below) << 8);
}

/** The colour of a premultiplied pixel that is not clear. @param {number} pixel */
function straight(pixel) {
  if (pixel >>> 24 === 255) return pixel & 0xffffff;
  const factor = (65408 / (pixel >>> 24)) | 0;
  const redBlue = (Math.imul(pixel & 0xff00ff, factor) >> 8) & 0xff00ff;
  return redBlue | ((Math.imul(pixel & 0xff00, factor) >> 8) & 0xff00);
}
