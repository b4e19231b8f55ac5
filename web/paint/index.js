import { createPixelPainter } from "./pixels.js";
import { createWebGLPainter, hasRealGPU } from "./webgl.js";

/**
 * A frame is `begin`, then an image, segments, points and sprites, then `end`. Columns are given as the
 * addresses of float32 arrays in `memory`, in the order of `pyfield.render.sketch`.
 * @typedef {object} Painter
 * @property {"webgl2" | "canvas2d"} name
 * @property {(cssWidth: number, cssHeight: number, pixelsPerCssPixel: number) => void} resize
 * @property {(left: number, top: number, fieldWidth?: number, fieldHeight?: number) => void} view
 *   the field coordinates of the canvas's top left, and the field's size if it is not the canvas's
 * @property {(rects: ArrayLike<number>, holes?: ArrayLike<number>) => void} dim x, y, width and
 *   height of each rectangle of the field that keeps at most a third of its ink, and that keeps none
 * @property {(atlas: import("./textures.js").Atlas) => void} atlas the shapes of sprites
 * @property {() => void} begin
 * @property {(memory: Memory, address: number, width: number, height: number) => void} image
 * @property {(memory: Memory, count: number, ...addresses: number[]) => void} segments
 * @property {(memory: Memory, count: number, softness: number, ...addresses: number[]) => void} points
 * @property {(memory: Memory, count: number, ...addresses: number[]) => void} sprites
 * @property {() => void} end
 * @property {() => void} destroy
 */

/** @typedef {{ buffer: ArrayBuffer }} Memory */
/** @typedef {OffscreenCanvas | HTMLCanvasElement} Canvas */

/**
 * WebGL in software is several times slower than writing pixels, so "auto" wants a real GPU.
 * @param {Canvas} canvas
 * @param {{ prefer?: string, onLost?: () => void }} [options] `onLost`: this canvas is dead
 * @returns {Painter}
 */
export function createPainter(canvas, { prefer = "auto", onLost = () => {} } = {}) {
  const wantsWebGL = prefer === "webgl2" || (prefer === "auto" && hasRealGPU());
  return (wantsWebGL && createWebGLPainter(canvas, onLost)) || createPixelPainter(canvas);
}
