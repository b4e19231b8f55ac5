// A canvas is painted one band of rows at a time. A band stays in the processor's cache from its
// clearing to its copying, which a whole frame does not, and empty bands cost nothing.

export const BAND_ROWS = 64;
/** Spare pixels on every side of a band, so that a hairline needs no test at each pixel. */
export const MARGIN = 2;
/** The numbers in one queued shape: its kind, and what its rasteriser needs. */
export const RECORD = 9;

/** The rows from `top` up to `bottom`, as RGBA pixels whose alpha is not premultiplied. */
export class Band {
  top = 0;
  bottom = 0;
  /** Where the canvas's pixel (0, 0) would be in `pixels`. */
  origin = 0;

  /** @param {number} width */
  constructor(width) {
    this.width = width;
    this.stride = width + 2 * MARGIN;
    this.image = new ImageData(this.stride, BAND_ROWS + 2 * MARGIN);
    this.pixels = new Int32Array(this.image.data.buffer);
  }

  /** @param {number} top @param {number} bottom */
  start(top, bottom) {
    this.top = top;
    this.bottom = bottom;
    this.origin = (MARGIN - top) * this.stride + MARGIN;
    this.pixels.fill(0);
  }

  /** @param {OffscreenCanvasRenderingContext2D} context */
  copyTo(context) {
    const { image, top, bottom, width } = this;
    context.putImageData(image, -MARGIN, top - MARGIN, MARGIN, MARGIN, width, bottom - top);
  }
}

/** The shapes that touch one band, in the order they are painted. */
export class Queue {
  records = new Float32Array(64 * RECORD);
  length = 0;
  /** Whether the canvas has ink in these rows. */
  inked = false;

  /** Make room for one more shape, and give its index in `records`. */
  add() {
    if (this.length === this.records.length) {
      const records = new Float32Array(2 * this.length);
      records.set(this.records);
      this.records = records;
    }
    this.length += RECORD;
    return this.length - RECORD;
  }
}

/** 65536 × 256 / alpha, to spare a division for each pixel. */
const INVERSES = Int32Array.from({ length: 256 }, (_, alpha) => alpha && 2 ** 24 / alpha);

/**
 * @param {number} under the pixel so far
 * @param {number} color red in the low byte
 * @param {number} alpha 0 to 255
 */
export function over(under, color, alpha) {
  if (under === 0) return color | (alpha << 24);
  const total =
    (alpha + ((Math.imul(under >>> 24, Math.imul(255 - alpha, 257)) + 32896) >> 16)) | 0;
  const share = (Math.imul(alpha, INVERSES[total]) + 32768) >> 16;
  const rest = 256 - share;
  // Red and blue are far enough apart to be mixed by one multiplication.
  const redBlue = Math.imul(color & 0xff00ff, share) + Math.imul(under & 0xff00ff, rest) + 0x800080;
  const green = Math.imul(color & 0xff00, share) + Math.imul(under & 0xff00, rest) + 0x8000;
  return ((redBlue >> 8) & 0xff00ff) | ((green >> 8) & 0xff00) | (total << 24);
}
