// What both painters share: it collects a picture's marks, keeps the time of the trails, and has a
// surface paint them.
import { Blurs } from "./blurs.js";
import { Batch } from "./rasteriser.js";
import { sizeCanvas } from "./shapes.js";
import { Trails } from "./trails.js";

/**
 * @import { Canvas, Memory } from "./index.js"
 * @import { Atlas } from "./textures.js"
 *
 * @typedef {Record<string, number>} Light `Light` in pyfield.render.sketch
 *
 * @typedef {object} Layer premultiplied RGBA in the rasteriser's memory
 * @property {number} address
 * @property {number} width
 * @property {number} height
 * @property {number[]} box the x, y, width and height that it covers, in device pixels
 * @property {boolean} adds
 *
 * @typedef {{ kind: "segments" | "points" | "sprites", batch: Batch, adds: boolean, covers: boolean,
 *   softness: number }} Marks
 *
 * @typedef {object} Surface
 * @property {"webgl2" | "canvas2d"} name
 * @property {number} delayMs how long a recent frame took after it was handed over
 * @property {import("./trails.js").Film} film
 * @property {(atlas: Atlas) => void} atlas
 * @property {(layers: Layer[], trails: Trails, marks: Marks[]) => void} paint in that order
 * @property {(picture: OffscreenCanvas | ImageBitmap) => void} show in place of painting
 * @property {() => void} destroy
 *
 * @typedef {{ canvas: Canvas, view: import("./view.js").View, show: Surface["show"],
 *   isOnGpu: boolean }} Screen
 * @typedef {{ hasTrails: boolean, shown?: Promise<void> }} Guest it has a painter's methods too
 */

/**
 * A frame is `begin`, the picture's marks, and `end`. Each mark's method takes its fields in the
 * order of `pyfield.render.sketch`, with columns as the addresses of float32 arrays in `memory`.
 */
export class Painter {
  /** @type {Guest | undefined} paints instead, while the marks are on a GPU */
  guest;
  /** @type {Light} */
  #light = {};
  /** @type {Layer[]} */
  #layers = [];
  /** @type {Marks[]} */
  #marks = [];
  /** @type {Batch[]} */
  #strokes = [];
  #canvas;
  #view;
  #surface;
  #trails;
  #blurs;

  /** @param {Canvas} canvas @param {import("./view.js").View} view @param {Surface} surface */
  constructor(canvas, view, surface) {
    this.#canvas = canvas;
    this.#view = view;
    this.#surface = surface;
    this.#trails = new Trails(canvas, view, surface.film);
    this.#blurs = new Blurs(view);
    this.name = surface.name;
    /** @type {Screen} */
    this.screen = { canvas, view, show: surface.show, isOnGpu: surface.name === "webgl2" };
    /** Takes the field coordinates of the canvas's top left, and the field's size if not its own. */
    this.view = view.move.bind(view);
    /** Takes the rectangles of the field that keep at most a third of their ink, and none. */
    this.dim = view.dim.bind(view);
    this.atlas = surface.atlas;
  }

  get hasTrails() {
    return this.guest?.hasTrails ?? this.#trails.isLit;
  }

  get delayMs() {
    return this.#surface.delayMs;
  }

  /** @param {number} cssWidth @param {number} cssHeight @param {number} pixelsPerCssPixel */
  resize(cssWidth, cssHeight, pixelsPerCssPixel) {
    sizeCanvas(this.#canvas, cssWidth, cssHeight, pixelsPerCssPixel);
    this.#view.resize(cssWidth, cssHeight, pixelsPerCssPixel);
  }

  /** @param {Light} light */
  begin(light = {}) {
    this.#light = light;
    this.#trails.advance(light);
  }

  /** @type {(memory: Memory, address: number, width: number, height: number) => void} */
  image(memory, address, width, height) {
    const bytes = new Uint8Array(memory.buffer, address, 4 * width * height);
    this.#layers.push(this.#blurs.image(bytes, width, height));
  }

  /** @param {Memory} memory @param {number} count @param {number[]} fields */
  density(memory, count, ...[x, y, radius, alpha, ...settings]) {
    const batch = new Batch(memory, count, [x, y, radius, x, alpha]);
    this.#layers.push(this.#blurs.density(batch, settings, this.#light));
    batch.free();
  }

  /** @param {Memory} memory @param {number} count @param {number[]} fields */
  strokes(memory, count, ...fields) {
    if (!this.#light.trail) return;
    const batch = new Batch(memory, count, fields);
    this.#strokes.push(batch);
    this.#trails.lay(batch);
  }

  /** @param {Memory} memory @param {number} count @param {number[]} fields */
  segments(memory, count, ...fields) {
    this.#add("segments", new Batch(memory, count, fields.slice(0, 8)), fields[8]);
  }

  /** @param {Memory} memory @param {number} count @param {number[]} fields */
  points(memory, count, ...fields) {
    this.#add("points", new Batch(memory, count, fields.slice(0, 5)), fields[6], fields[5]);
  }

  /** @param {Memory} memory @param {number} count @param {number[]} fields */
  sprites(memory, count, ...fields) {
    this.#add("sprites", new Batch(memory, count, fields.slice(0, 8)), fields[8]);
  }

  /** @param {boolean} isShown false for a step between two frames, which only adds to the trails */
  end(isShown = true) {
    const [layers, marks, strokes] = [this.#layers, this.#marks, this.#strokes];
    [this.#layers, this.#marks, this.#strokes] = [[], [], []];
    if (isShown) {
      if (this.#light.bloom > 0) layers.push(this.#blurs.bloom(marks, strokes, this.#light));
      this.#surface.paint(layers, this.#trails, marks);
    }
    for (const layer of layers) this.#blurs.free(layer);
    for (const batch of [...strokes, ...marks.map(({ batch }) => batch)]) batch.free();
  }

  destroy() {
    this.end(false);
    this.#surface.film.drop();
    this.#surface.destroy();
  }

  /** @param {Marks["kind"]} kind @param {Batch} batch */
  #add(kind, batch, covers = 0, softness = 0) {
    const adds = !covers && this.#light.adds > 0;
    this.#marks.push({ kind, batch, adds, covers: covers > 0, softness });
  }
}
