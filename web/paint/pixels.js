// The painter for machines without a GPU. It writes pixels itself and hands them to putImageData,
// which costs less than drawing calls, an ImageBitmap or a VideoFrame.
import { BAND_ROWS, Band, Queue, RECORD } from "./bands.js";
import { dimBand } from "./dimming.js";
import { POINT, paintPoint, queuePoints } from "./points.js";
import { HAIRLINE, paintHairline, paintSegment, queueSegments, SEGMENT } from "./segments.js";
import { columnsAt, sizeCanvas } from "./shapes.js";
import { paintSprite, queueSprites, Textures } from "./sprites.js";
import { View } from "./view.js";

/** @typedef {{ queues: Queue[], width: number, height: number, view: View }} Surface */

/**
 * @param {import("./index.js").Canvas} canvas
 * @returns {import("./index.js").Painter}
 */
export function createPixelPainter(canvas) {
  // The flag keeps the canvas in main memory, where its pixels come from.
  const settings = { willReadFrequently: true };
  const context = /** @type {OffscreenCanvas} */ (canvas).getContext("2d", settings);
  if (!context) throw new Error("The browser gave the canvas no 2D context.");
  const view = new View();
  const [backdrop, eraser] = [new OffscreenCanvas(1, 1), new OffscreenCanvas(1, 1)];
  /** @type {Surface} */
  let surface = { queues: [new Queue()], width: 1, height: 1, view };
  let band = new Band(1);
  /** @type {Textures | undefined} */
  let textures;
  let hasBackdrop = false;

  return {
    name: "canvas2d",
    resize(cssWidth, cssHeight, scale) {
      view.resize(cssWidth, cssHeight, scale);
      const wasBlanked = sizeCanvas(canvas, cssWidth, cssHeight, scale);
      const { width, height } = canvas;
      if (!wasBlanked && width === surface.width && height === surface.height) return;
      const queues = Array.from({ length: Math.ceil(height / BAND_ROWS) }, () => new Queue());
      surface = { queues, width, height, view };
      band = new Band(width);
    },
    view: view.move.bind(view),
    dim: view.dim.bind(view),
    atlas(atlas) {
      textures = new Textures(atlas);
    },
    begin() {
      for (const queue of surface.queues) queue.length = 0;
      hasBackdrop = false;
    },
    image(memory, address, width, height) {
      const bytes = new Uint8ClampedArray(memory.buffer, address, 4 * width * height).slice();
      fill(backdrop, new ImageData(bytes, width, height));
      hasBackdrop = true;
    },
    segments(memory, count, ...addresses) {
      queueSegments(surface, columnsAt(memory, count, addresses));
    },
    points(memory, count, softness, ...addresses) {
      queuePoints(surface, columnsAt(memory, count, addresses), softness);
    },
    sprites(memory, count, ...addresses) {
      textures ??= new Textures([]);
      queueSprites(surface, columnsAt(memory, count, addresses), textures);
    },
    end() {
      const { mask } = view;
      surface.queues.forEach((queue, index) => {
        if (queue.length || queue.inked) {
          band.start(index * BAND_ROWS, Math.min(surface.height, (index + 1) * BAND_ROWS));
          paintQueue(band, queue, /** @type {Textures} */ (textures));
          if (mask && queue.length && !hasBackdrop) dimBand(band, mask, view.scale);
          band.copyTo(context);
        }
        queue.inked = queue.length > 0 || hasBackdrop;
      });
      if (!hasBackdrop) return;
      context.globalCompositeOperation = "destination-over";
      context.drawImage(backdrop, ...view.fieldBox);
      if (!mask) return;
      fill(eraser, mask);
      context.globalCompositeOperation = "destination-out";
      context.drawImage(eraser, ...view.maskBox);
    },
    destroy() {
      // Frees the canvas's pixels now, not when it is collected.
      canvas.width = canvas.height = 0;
    },
  };
}

/** @param {Band} band @param {Queue} queue @param {Textures} textures */
function paintQueue(band, { records, length }, textures) {
  for (let at = 0; at < length; at += RECORD) {
    const kind = records[at];
    if (kind === POINT) paintPoint(band, records, at);
    else if (kind === HAIRLINE) paintHairline(band, records, at);
    else if (kind === SEGMENT) paintSegment(band, records, at);
    else paintSprite(band, records, at, textures);
  }
}

/** @param {OffscreenCanvas} canvas @param {ImageData} image */
function fill(canvas, image) {
  sizeCanvas(canvas, image.width, image.height, 1);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
}
