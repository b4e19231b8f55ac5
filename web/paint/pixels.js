// The painter for machines without a GPU: one pixel buffer, and one putImageData a frame.
import { rasterPoints, rasterSegments } from "./raster.js";
import { columnsAt, sizeCanvas } from "./shapes.js";
import { View } from "./view.js";

/**
 * @param {import("./index.js").Canvas} canvas
 * @returns {import("./index.js").Painter}
 */
export function createPixelPainter(canvas) {
  const context = /** @type {OffscreenCanvas} */ (canvas).getContext("2d");
  if (!context) throw new Error("The browser gave the canvas no 2D context.");
  const view = new View();
  let frame = new ImageData(1, 1);
  /** @type {import("./raster.js").Surface} */
  let surface = { pixels: new Int32Array(frame.data.buffer), width: 1, height: 1, view };
  const [backdrop, eraser] = [new OffscreenCanvas(1, 1), new OffscreenCanvas(1, 1)];
  let hasBackdrop = false;
  let hasShapes = false;

  return {
    name: "canvas2d",
    resize(cssWidth, cssHeight, scale) {
      sizeCanvas(canvas, cssWidth, cssHeight, scale);
      const { width, height } = canvas;
      if (width !== frame.width || height !== frame.height) frame = new ImageData(width, height);
      surface = { pixels: new Int32Array(frame.data.buffer), width, height, view };
      view.resize(cssWidth, cssHeight, scale);
    },
    view: view.move.bind(view),
    dim: view.dim.bind(view),
    begin() {
      if (hasShapes) surface.pixels.fill(0);
      hasBackdrop = hasShapes = false;
    },
    image(memory, address, width, height) {
      const bytes = new Uint8ClampedArray(memory.buffer, address, 4 * width * height).slice();
      fill(backdrop, new ImageData(bytes, width, height));
      hasBackdrop = true;
    },
    segments(memory, count, ...addresses) {
      rasterSegments(surface, columnsAt(memory, count, addresses));
      hasShapes = true;
    },
    points(memory, count, softness, ...addresses) {
      rasterPoints(surface, columnsAt(memory, count, addresses), softness);
      hasShapes = true;
    },
    end() {
      if (hasShapes) context.putImageData(frame, 0, 0);
      else context.clearRect(0, 0, canvas.width, canvas.height);
      if (hasBackdrop) {
        context.globalCompositeOperation = "destination-over";
        context.drawImage(backdrop, ...view.fieldBox);
      }
      if (view.mask) {
        fill(eraser, view.mask);
        context.globalCompositeOperation = "destination-out";
        context.drawImage(eraser, ...view.maskBox);
      }
    },
    destroy() {
      // Frees the canvas's pixels now, not when it is collected.
      canvas.width = canvas.height = 0;
    },
  };
}

/** @param {OffscreenCanvas} canvas @param {ImageData} image */
function fill(canvas, image) {
  sizeCanvas(canvas, image.width, image.height, 1);
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
