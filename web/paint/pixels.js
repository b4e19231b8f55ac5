// The surface for machines without a GPU. It writes pixels itself and hands them to putImageData,
// which costs less than drawing calls, an ImageBitmap or a VideoFrame. It paints one band of rows
// at a time: a band stays in the processor's cache until it is copied, and an empty one is skipped.
import { Band, copyIn, loadAtlas, rasteriser } from "./rasteriser.js";
import { MASK_CELL } from "./view.js";

/**
 * @import { Canvas } from "./index.js"
 * @import { Marks, Surface } from "./painter.js"
 * @import { View } from "./view.js"
 */

const BAND_ROWS = 64;

/** @type {(canvas: Canvas, view: View) => Surface} */
export function createPixelSurface(canvas, view) {
  // The flag keeps the canvas in main memory, where its pixels come from.
  const settings = { willReadFrequently: true };
  const context = /** @type {OffscreenCanvas} */ (canvas).getContext("2d", settings);
  if (!context) throw new Error("The browser gave the canvas no 2D context.");
  const raster = rasteriser();
  const film = new Film(canvas, view);
  let band = new Band(canvas.width, BAND_ROWS);
  /** @type {ReturnType<typeof loadAtlas> | undefined} */
  let atlas;
  /** @type {Set<number>} the top rows of the bands in which the canvas has no ink */
  const blank = new Set();

  /** @param {Marks} marks */
  function paintMarks({ kind, batch, adds, softness }) {
    if (kind === "segments") return raster.segments(...batch.copied, +adds);
    if (kind === "points") return raster.points(...batch.copied, softness, +adds);
    atlas ??= loadAtlas([]);
    return raster.sprites(...batch.copied, atlas.address, atlas.count, +adds);
  }

  return {
    name: "canvas2d",
    delayMs: 0,
    film,
    atlas(given) {
      atlas?.free();
      atlas = loadAtlas(given);
    },
    paint(layers, trails, marks) {
      const [{ width, height }, { left, scale, mask }] = [canvas, view];
      if (band.width !== width) {
        band.free();
        band = new Band(width, BAND_ROWS);
      }
      const [maskAt] = mask ? copyIn([mask.data]) : [0];
      for (let top = 0; top < height; top += BAND_ROWS) {
        const rows = Math.min(BAND_ROWS, height - top);
        raster.startBand(band.address, width, rows, left * scale, view.top * scale + top, scale);
        let touched = 0;
        for (const { address, width, height, box, adds } of layers) {
          const place = [box[0], box[1] - top, box[2] / width, box[3] / height];
          touched |= raster.stretch(address, width, height, ...place, +!touched, +adds);
        }
        if (trails.isLit)
          touched |= raster.showTrails(film.address, top, trails.kept, +trails.adds);
        for (const one of marks) touched |= paintMarks(one);
        if (touched && mask) raster.dim(maskAt, mask.width, mask.height, MASK_CELL * scale, top);
        if (touched) raster.straightenBand();
        if (touched || !blank.has(top)) band.copyTo(context, top, rows);
        if (touched) raster.clearBand();
        if (touched) blank.delete(top);
        else blank.add(top);
      }
      raster.free(maskAt);
    },
    show(picture) {
      if (!canvas.width) return;
      context.clearRect(0, 0, canvas.width, canvas.height);
      context.drawImage(picture, 0, 0);
      blank.clear();
    },
    destroy() {
      band.free();
      atlas?.free();
      atlas = undefined;
      // Frees the canvas's pixels now, not when it is collected.
      canvas.width = canvas.height = 0;
    },
  };
}

/** The trails' light, in the rasteriser's memory. */
class Film {
  address = 0;
  /** A dark one of the same size, which a scroll moves the light into. */
  #spare = 0;
  #size = "";
  #raster = rasteriser();
  #canvas;
  #view;

  /** @param {Canvas} canvas @param {View} view */
  constructor(canvas, view) {
    this.#canvas = canvas;
    this.#view = view;
  }

  /** @param {number} dx @param {number} dy */
  move(dx, dy) {
    const [old, spare, size] = [this.address, this.#spare, this.#size];
    const fits = size === `${this.#canvas.width} ${this.#canvas.height}`;
    if (!fits) this.#raster.free(spare);
    this.address = (fits && spare) || this.#make();
    this.#raster.moveTrails(old, this.address, dx, dy);
    this.#spare = fits ? old : 0;
    if (!fits) this.#raster.free(old);
  }

  /** @param {number} kept */
  fade(kept) {
    this.#raster.fadeTrails(this.address, kept);
  }

  /** @type {import("./trails.js").Film["lay"]} */
  lay(batch, { left, top, from, to, kept, adds }) {
    this.address ||= this.#make();
    const place = [left, top, this.#view.scale];
    this.#raster.layStrokes(this.address, ...batch.copied, ...place, from, to, 1 / kept, +adds);
  }

  drop() {
    this.#raster.free(this.address);
    this.#raster.free(this.#spare);
    this.address = this.#spare = 0;
  }

  #make() {
    const { width, height } = this.#canvas;
    this.#size = `${width} ${height}`;
    return this.#raster.newTrails(width, height);
  }
}
