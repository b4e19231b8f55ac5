// A sprite's picture at every size. Width and height are halved apart (a ripmap), so that a sprite
// seen edge on is smooth across and still sharp along.

/**
 * One shape. `image` is TEXTURE_SIDE pixels square, and is stretched to `extent` times the radius
 * on either side of the sprite's centre. A tinted one uses only the image's alpha.
 * @typedef {{ image: ImageData, extent: number[], tinted: boolean }} Cell
 * @typedef {(Cell | null)[]} Atlas a shape without a cell is painted as a dot
 */

/** Level n is 2ⁿ texels across. */
export const TOP_LEVEL = 8;
export const TEXTURE_SIDE = 2 ** TOP_LEVEL;

/** @type {Cell | undefined} */
let dot;

/** The cells of an atlas, and last the dot that stands for any other index. @param {Atlas} atlas */
export function cellsOf(atlas) {
  if (!dot) {
    const image = new ImageData(TEXTURE_SIDE, TEXTURE_SIDE);
    const radius = TEXTURE_SIDE / 2;
    for (let at = 0; at < TEXTURE_SIDE ** 2; at++) {
      const [x, y] = [(at % TEXTURE_SIDE) + 0.5 - radius, (at >> TOP_LEVEL) + 0.5 - radius];
      image.data[4 * at + 3] = 255 * (radius + 0.5 - Math.sqrt(x * x + y * y));
    }
    dot = { image, extent: [1, 1], tinted: true };
  }
  return [...atlas, dot].map((cell) => cell ?? /** @type {Cell} */ (dot));
}

/**
 * A level with a clear border two texels wide. Each texel is premultiplied RGBA or, when tinted,
 * the four alphas that a bilinear sample there needs.
 * @param {Cell} cell @param {number} levelX @param {number} levelY
 */
export function shrink({ image: { data }, tinted }, levelX, levelY) {
  const [width, height] = [1 << levelX, 1 << levelY];
  const [shiftX, shiftY] = [TOP_LEVEL - levelX, TOP_LEVEL - levelY];
  const stride = width + 4;
  const sums = new Uint32Array(4 * stride * (height + 4));
  for (let y = 0, from = 0; y < TEXTURE_SIDE; y++) {
    for (let x = 0; x < TEXTURE_SIDE; x++, from += 4) {
      const alpha = data[from + 3];
      const to = 4 * (((y >> shiftY) + 2) * stride + (x >> shiftX) + 2);
      sums[to + 3] += 255 * alpha;
      if (!tinted) for (let c = 0; c < 3; c++) sums[to + c] += data[from + c] * alpha;
    }
  }
  const bytes = new Uint8ClampedArray(sums.length);
  const share = 1 / (255 << (shiftX + shiftY));
  for (let at = 0; at < sums.length; at++) bytes[at] = sums[at] * share;
  const texels = new Int32Array(bytes.buffer);
  if (tinted) {
    for (let at = 0; at < texels.length - stride - 1; at++) {
      const upper = (texels[at] >>> 24) | ((texels[at + 1] >>> 24) << 16);
      const lower = (texels[at + stride] >>> 24) | ((texels[at + stride + 1] >>> 24) << 16);
      texels[at] = upper | (lower << 8);
    }
  }
  return texels;
}
