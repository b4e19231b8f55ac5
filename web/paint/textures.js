// The atlas: the pictures of sprites' shapes, as both painters take them.

/**
 * One shape. `image` is TEXTURE_SIDE pixels square, and is stretched to `extent` times the radius
 * on either side of the sprite's centre. A tinted one uses only the image's alpha.
 * @typedef {{ image: ImageData, extent: number[], tinted: boolean }} Cell
 * @typedef {(Cell | null)[]} Atlas a shape without a cell is painted as a dot
 */

/** The most shapes in an atlas, as in pyfield.markup.shapes, and the dot. */
export const MOST_CELLS = 65;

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
      image.data[4 * at + 3] = 255 * (radius - Math.sqrt(x * x + y * y));
    }
    dot = { image, extent: [1, 1], tinted: true };
  }
  return [...atlas, dot].map((cell) => cell ?? /** @type {Cell} */ (dot));
}
