// The painter for machines without a GPU. It writes pixels itself and hands them to putImageData,
// which costs less than drawing calls, an ImageBitmap or a VideoFrame. It paints one band of rows
// at a time: a band stays in the processor's cache until it is copied, and an empty one is skipped.
import { Band, copyIn, loadAtlas, rasteriser } from "./rasteriser.js";
import { columnsAt, sizeCanvas } from "./shapes.js";
import { MASK_CELL, View } from "./view.js";

const BAND_ROWS = 64;

/**
 * @param {import("./index.js").Canvas} canvas
 * @returns {import("./index.js").Painter}
 */
export function createPixelPainter(canvas) {
  // The flag keeps the canvas in main memory, where its pixels come from.
  const settings = { willReadFrequently: true };
  const context = /** @type {OffscreenCanvas} */ (canvas).getContext("2d", settings);
  if (!context) throw new Error("The browser gave the canvas no 2D context.");
  const raster = rasteriser();
  const view = new View();
  const [backdrop, eraser] = [new OffscreenCanvas(1, 1), new OffscreenCanvas(1, 1)];
  let band = new Band(canvas.width, BAND_ROWS);
  /** @type {ReturnType<typeof loadAtlas> | undefined} */
  let atlas;
  /** @type {{ address: number, paint: () => number }[]} */
  const batches = [];
  /** @type {Set<number>} the top rows of the bands in which the canvas has ink */
  const inked = new Set();
  let hasBackdrop = false;

  /**
   * @param {Float32Array[]} columns
   * @param {(address: number, pitch: number) => number} paint
   */
  function add(columns, paint) {
    const [address, pitch] = copyIn(columns);
    batches.push({ address, paint: () => paint(address, pitch) });
  }

  function dropBatches() {
    for (const { address } of batches.splice(0)) raster.free(address);
  }

  /** @param {OffscreenCanvasRenderingContext2D} context @param {ImageData | null} mask */
  function paintBands(context, mask) {
    const { left, scale } = view;
    const [maskAt] = mask ? copyIn([mask.data]) : [0];
    for (let top = 0, { width, height } = canvas; top < height; top += BAND_ROWS) {
      const rows = Math.min(BAND_ROWS, height - top);
      raster.startBand(band.address, width, rows, left * scale, view.top * scale + top, scale);
      let touched = 0;
      for (const { paint } of batches) touched |= paint();
      if (touched && mask) raster.dim(maskAt, mask.width, mask.height, MASK_CELL * scale, top);
      if (touched || inked.has(top)) band.copyTo(context, top, rows);
      if (touched) raster.clearBand();
      if (touched || hasBackdrop) inked.add(top);
      else inked.delete(top);
    }
    raster.free(maskAt);
  }

  return {
    name: "canvas2d",
    resize(cssWidth, cssHeight, scale) {
      view.resize(cssWidth, cssHeight, scale);
      if (!sizeCanvas(canvas, cssWidth, cssHeight, scale)) return;
      band.free();
      band = new Band(canvas.width, BAND_ROWS);
      inked.clear();
    },
    view: view.move.bind(view),
    dim: view.dim.bind(view),
    atlas(given) {
      atlas?.free();
      atlas = loadAtlas(given);
    },
    begin() {
      dropBatches();
      hasBackdrop = false;
    },
    image(memory, address, width, height) {
      const bytes = new Uint8ClampedArray(memory.buffer, address, 4 * width * height).slice();
      fill(backdrop, new ImageData(bytes, width, height));
      hasBackdrop = true;
    },
    segments(memory, count, ...addresses) {
      add(columnsAt(memory, count, addresses), raster.segments);
    },
    points(memory, count, softness, ...addresses) {
      add(columnsAt(memory, count, addresses), (at, pitch) => raster.points(at, pitch, softness));
    },
    sprites(memory, count, ...addresses) {
      add(columnsAt(memory, count, addresses), (at, pitch) => {
        atlas ??= loadAtlas([]);
        return raster.sprites(at, pitch, atlas.address, atlas.count);
      });
    },
    end() {
      const { mask } = view;
      paintBands(context, hasBackdrop ? null : mask);
      dropBatches();
      if (!hasBackdrop) return;
      context.globalCompositeOperation = "destination-over";
      context.drawImage(backdrop, ...view.fieldBox);
      if (!mask) return;
      fill(eraser, mask);
      context.globalCompositeOperation = "destination-out";
      context.drawImage(eraser, ...view.maskBox);
    },
    destroy() {
      dropBatches();
      band.free();
      atlas?.free();
      atlas = undefined;
      // Frees the canvas's pixels now, not when it is collected.
      canvas.width = canvas.height = 0;
    },
  };
}

/** @param {OffscreenCanvas} canvas @param {ImageData} image */
function fill(canvas, image) {
  sizeCanvas(canvas, image.width, image.height, 1);
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
}
