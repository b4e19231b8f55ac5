// The canvases that one field is painted on. The page says where each is and what it shows.

import { createPainter } from "../paint/index.js";

/**
 * @import { Canvas, Placement } from "../page/protocol.js"
 * @typedef {ReturnType<typeof createPainter>} Painter
 *
 * @callback Draw paints one picture of the field with each of the painters
 * @param {Painter[]} painters
 * @param {number[] | undefined} background red, green and blue, unless it is the field's own
 * @param {boolean | undefined} thrown true for bursts alone, and false for all but bursts
 * @returns {void}
 */

/** The id of the canvas that covers the whole field. */
const MAIN = 0;

export class Canvases {
  /** @type {Map<number, Painter>} */
  #painters = new Map();
  /** @type {Placement[]} */
  #placements = [{ id: MAIN }];
  /** @type {WeakMap<Painter, Placement>} what each was last given */
  #arranged = new WeakMap();
  /** @type {WeakSet<Painter>} */
  #blank = new WeakSet();
  #size = [1, 1, 1];

  /** The main canvas's kind of painter. */
  get name() {
    return this.#painters.get(MAIN)?.name;
  }

  get webGLContexts() {
    return [...this.#painters.values()].filter(({ name }) => name === "webgl2").length;
  }

  /**
   * @param {number} id
   * @param {Canvas} canvas
   * @param {string} prefer
   * @param {() => void} onLost
   */
  add(id, canvas, prefer, onLost) {
    const painter = createPainter(canvas, {
      prefer,
      onLost: () => this.#painters.get(id) === painter && onLost(),
    });
    this.#painters.set(id, painter);
    this.#blank.add(painter);
  }

  /** @param {number} id */
  remove(id) {
    const painter = this.#painters.get(id);
    this.#painters.delete(id);
    painter?.destroy();
  }

  destroy() {
    for (const id of this.#painters.keys()) this.remove(id);
  }

  /** @param {Placement[]} placements a canvas that is left out is gone from the page */
  place(placements) {
    this.#placements = placements;
    for (const id of this.#painters.keys()) {
      if (!placements.some((placement) => placement.id === id)) this.remove(id);
    }
  }

  /**
   * @param {number} width the field's, in CSS pixels
   * @param {number} height
   * @param {number} pixelRatio
   */
  resize(width, height, pixelRatio) {
    this.#size = [width, height, pixelRatio];
    this.#arranged = new WeakMap();
  }

  /**
   * Canvases that show the same picture share one call of `draw`.
   * @param {boolean} hasBursts whether the particles of a burst are in flight
   * @param {Draw} draw
   */
  paint(hasBursts, draw) {
    const apart = hasBursts && this.#placements.some(({ bursts }) => bursts);
    /** @type {Map<string, Parameters<Draw>>} */
    const pictures = new Map();
    for (const placement of this.#placements) {
      const { id, background, bursts = false, covered } = placement;
      const painter = this.#painters.get(id);
      if (!painter) continue;
      if (covered || (bursts && !hasBursts)) {
        this.#clear(painter);
        continue;
      }
      this.#arrange(painter, placement);
      this.#blank.delete(painter);
      const key = `${background} ${bursts}`;
      if (!pictures.has(key)) pictures.set(key, [[], background, apart ? bursts : undefined]);
      pictures.get(key)?.[0].push(painter);
    }
    for (const picture of pictures.values()) draw(...picture);
  }

  /** @type {(painter: Painter, placement: Placement) => void} */
  #arrange(painter, placement) {
    if (this.#arranged.get(painter) === placement) return;
    this.#arranged.set(painter, placement);
    const { box, dim = [], holes = [] } = placement;
    const [fieldWidth, fieldHeight, pixelRatio] = this.#size;
    const [left, top, width, height] = box ?? [0, 0, fieldWidth, fieldHeight];
    painter.resize(width, height, pixelRatio);
    painter.view(left, top, fieldWidth, fieldHeight);
    painter.dim(dim, holes);
  }

  /** @param {Painter} painter */
  #clear(painter) {
    if (this.#blank.has(painter)) return;
    this.#blank.add(painter);
    painter.begin();
    painter.end();
  }
}
