// What both painters agree on, so that they give the same picture. Lengths are device pixels.

/** A point's edge fades over at least this much on either side, or it would shimmer. */
export const LEAST_FEATHER = 0.7;

/** Anything fainter cannot change an 8-bit pixel. */
export const LEAST_ALPHA = 1 / 255;

/** Over the length of a trail, its light falls by a factor of e this many times. */
export const FADES = 5;

/** A pixel of a trail holds no more light than this, and is then opaque. */
export const MOST_LIGHT = 3;

/** The side of bloom's finest cell, in CSS pixels. Each of the two coarser grids doubles it. */
export const BLOOM_CELL = 8;
/** Each coarser grid's light, against that of the one before. */
export const WIDENING = [1.1, 1.1];
export const BLOOM_GAIN = { light: 0.55, ink: 0.08 };
/** A stroke stands for this many steps of its trail at most. */
export const LONGEST_STRETCH = 30;

/**
 * Setting a size blanks the canvas, even the size that it has.
 * @param {import("./index.js").Canvas} canvas
 * @param {number} cssWidth
 * @param {number} cssHeight
 * @param {number} scale
 */
export function sizeCanvas(canvas, cssWidth, cssHeight, scale) {
  const width = Math.max(1, Math.round(cssWidth * scale));
  const height = Math.max(1, Math.round(cssHeight * scale));
  if (width === canvas.width && height === canvas.height) return;
  canvas.width = width;
  canvas.height = height;
}
