// The time and the place of the light that particles leave on one canvas.
import { FADES } from "./shapes.js";

/**
 * @import { Batch } from "./rasteriser.js"
 *
 * @typedef {object} Film where a surface keeps that light
 * @property {(dx: number, dy: number) => void} move by whole pixels, and to the canvas's size
 * @property {(kept: number) => void} fade
 * @property {(batch: Batch, trails: Trails) => void} lay
 * @property {() => void} drop
 */

// Fading visits every pixel, so it waits until this much is left. New light is laid brighter
// meanwhile, and all of it is shown dimmer.
const LEAST_KEPT = 0.8;
// A stroke is carried back over at most this many steps that were not drawn.
const MOST_BRIDGED = 4;

export class Trails {
  /** Whether the film has any light, and whether that is added or is ink. */
  isLit = false;
  adds = false;
  /** The share of the film's light that has not faded. */
  kept = 1;
  /** The part of each stroke that is new since the last frame, as shares of its length. */
  from = 0;
  to = 0;
  /** The film's corner in the field, in device pixels. */
  left = 0;
  top = 0;
  #time = Number.NaN;
  #laidAt = 0;
  #scale = 0;
  /** The film's corner on the page that scrolls, in whole device pixels, and its size. */
  #place = [0, 0, 0, 0];
  #canvas;
  #view;
  #film;

  /** @param {import("./index.js").Canvas} canvas @param {import("./view.js").View} view @param {Film} film */
  constructor(canvas, view, film) {
    this.#canvas = canvas;
    this.#view = view;
    this.#film = film;
  }

  /** @param {import("./painter.js").Light} light */
  advance({ trail = 0, adds = 0, step = 0, blend = 1, shifted_x = 0, shifted_y = 0 }) {
    const { left, top, scale } = this.#view;
    const passed = step + blend - 1 - this.#time;
    // A paused field is drawn at the end of its step, a little ahead of the next frame.
    const isSameRun = passed > -1 && passed < trail;
    const hasFaded = step - this.#laidAt > 1.5 * trail;
    if (!isSameRun || !trail || hasFaded || scale !== this.#scale || adds > 0 !== this.adds) {
      if (this.isLit) this.#film.drop();
      [this.isLit, this.kept] = [false, 1];
    }
    if (!isSameRun || passed > 0) this.#time = step + blend - 1;
    [this.#scale, this.adds] = [scale, adds > 0];
    this.to = blend;
    this.from = blend - (trail ? Math.min(isSameRun ? passed : 1, MOST_BRIDGED) : 0);

    const [x, y] = [Math.round((left - shifted_x) * scale), Math.round((top - shifted_y) * scale)];
    const [before, place] = [this.#place, [x, y, this.#canvas.width, this.#canvas.height]];
    [this.#place, this.left, this.top] = [place, x + shifted_x * scale, y + shifted_y * scale];
    if (!this.isLit) return;
    if (String(place) !== String(before)) this.#film.move(before[0] - x, before[1] - y);
    this.kept *= Math.exp((-FADES * Math.max(passed, 0)) / trail);
    if (this.kept >= LEAST_KEPT) return;
    this.#film.fade(this.kept);
    this.kept = 1;
  }

  /** @param {Batch} batch */
  lay(batch) {
    if (!(this.to > this.from)) return;
    this.#film.lay(batch, this);
    [this.isLit, this.#laidAt] = [true, this.#time];
  }
}
