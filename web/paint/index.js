import { Painter } from "./painter.js";
import { createPixelSurface } from "./pixels.js";
import { View } from "./view.js";
import { createWebGLSurface, hasRealGPU } from "./webgl.js";

/** @typedef {{ buffer: ArrayBuffer }} Memory */
/** @typedef {OffscreenCanvas | HTMLCanvasElement} Canvas */

/**
 * WebGL in software is several times slower than writing pixels, so "auto" wants a real GPU.
 * @param {Canvas} canvas
 * @param {{ prefer?: string, onLost?: () => void }} [options] `onLost`: this canvas is dead
 */
export function createPainter(canvas, { prefer = "auto", onLost = () => {} } = {}) {
  const view = new View();
  const wantsWebGL = prefer === "webgl2" || (prefer === "auto" && hasRealGPU());
  const surface = wantsWebGL && createWebGLSurface(canvas, view, onLost);
  return new Painter(canvas, view, surface || createPixelSurface(canvas, view));
}
