// What both painters agree on, so that they give the same picture. Lengths are device pixels.

/** A point's edge fades over at least this much on either side, or it would shimmer. */
export const LEAST_FEATHER = 0.7;

/** Anything fainter cannot change an 8-bit pixel. */
export const LEAST_ALPHA = 1 / 255;

/**
 * Memory growth empties old views, so they are made afresh for each batch.
 * @param {import("./index.js").Memory} memory
 * @param {number} count
 * @param {number[]} addresses
 */
export function columnsAt(memory, count, addresses) {
  return addresses.map((address) => new Float32Array(memory.buffer, address, count));
}

/**
 * @param {import("./index.js").Canvas} canvas
 * @param {number} cssWidth
 * @param {number} cssHeight
 * @param {number} scale
 * @returns {boolean} whether the size changed; setting it blanks the canvas even when it does not
 */
export function sizeCanvas(canvas, cssWidth, cssHeight, scale) {
  const width = Math.max(1, Math.round(cssWidth * scale));
  const height = Math.max(1, Math.round(cssHeight * scale));
  if (width === canvas.width && height === canvas.height) return false;
  canvas.width = width;
  canvas.height = height;
  return true;
}
