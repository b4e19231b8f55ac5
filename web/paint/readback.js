// Reads a canvas's pixels, unless the browser gives noise in their place.

/** @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} context */
export function readPixels(context) {
  // A browser that resists fingerprinting gives noise even for a blank canvas.
  const blank = new OffscreenCanvas(8, 8).getContext("2d", { willReadFrequently: true });
  if (blank?.getImageData(0, 0, 8, 8).data.some((value) => value > 32)) {
    throw new Error("this browser's privacy settings do not let a page read a canvas");
  }
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}
