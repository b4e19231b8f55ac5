// The canvases that one field is painted on. The page says where each is and what it shows.

/**
 * @import { Placement } from "../page/protocol.js"
 * @import { Painter } from "../paint/painter.js"
 * @import { Atlas } from "../paint/textures.js"
 * @typedef {{ placements: Placement[], size: number[], atlas?: Atlas, share: number }} Layout
 * @typedef {import("./engine.js").View} View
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
  /** @type {Atlas | undefined} */
  #atlas;

  /** What other canvases need to show the same. */
  get layout() {
    return { placements: this.#placements, size: this.#size, atlas: this.#atlas };
  }

  /** The main canvas's kind of painter. */
  get name() {
    return this.#painters.get(MAIN)?.name;
  }

  /** Whether a trail has yet to fade. */
  get hasTrails() {
    return [...this.#painters.values()].some(({ hasTrails }) => hasTrails);
  }

  /** How long the slowest GPU took over a recent frame. */
  get delayMs() {
    return Math.max(0, ...[...this.#painters.values()].map(({ delayMs }) => delayMs));
  }

  /** The pictures that are still on their way from a GPU. */
  get arriving() {
    return [...this.#painters.values()].flatMap(({ guest }) => guest?.shown ?? []);
  }

  get webGLContexts() {
    return [...this.#painters.values()].filter(({ name }) => name === "webgl2").length;
  }

  /** @param {number} id @param {Painter} painter */
  has(id, painter) {
    return this.#painters.get(id) === painter;
  }

  /** @param {number} id @param {Painter} painter */
  add(id, painter) {
    this.#painters.set(id, painter);
    this.#blank.add(painter);
    if (this.#atlas) painter.atlas(this.#atlas);
  }

  /** @param {Atlas} atlas */
  setAtlas(atlas) {
    this.#atlas = atlas;
    for (const painter of this.#painters.values()) painter.atlas(atlas);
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
   * The different pictures that the canvases show.
   * @param {boolean} hasBursts whether the particles of a burst are in flight
   */
  views(hasBursts) {
    return [...this.#byView(hasBursts).values()].map(({ view }) => view);
  }

  /**
   * @param {boolean} hasBursts
   * @param {NonNullable<import("./engine.js").Answer["pictureOf"]>} pictureOf
   * @param {number} share how much of the trails' length to keep; below 1 there is no bloom
   * @param {boolean} isShown false for a step that only adds to the trails
   */
  paint(hasBursts, pictureOf, share, isShown) {
    const unused = new Set(this.#painters.values());
    for (const { view, shown } of this.#byView(hasBursts).values()) {
      const picture = pictureOf(view);
      for (const [painter, placement] of shown) {
        unused.delete(painter);
        // A canvas that was placed while Python drew gets its picture with the next frame.
        if (!picture) continue;
        this.#arrange(painter, placement);
        this.#blank.delete(painter);
        const { trail = 0, bloom = 0 } = picture.light;
        painter.guest = picture.painterFor?.(painter, this.#atlas, placement.id);
        /** @type {any} */
        const used = painter.guest ?? painter;
        used.begin({ ...picture.light, trail: trail * share, bloom: share < 1 ? 0 : bloom });
        for (const [method, ...numbers] of picture.calls) {
          used[method](picture.memory, ...numbers);
        }
        used.end(isShown);
      }
    }
    for (const painter of isShown ? unused : []) this.#clear(painter);
  }

  /** @param {boolean} hasBursts */
  #byView(hasBursts) {
    const apart = hasBursts && this.#placements.some(({ bursts }) => bursts);
    /** @type {Map<string, { view: View, shown: [Painter, Placement][] }>} */
    const found = new Map();
    for (const placement of this.#placements) {
      const { id, background = null, bursts = false, covered } = placement;
      const painter = this.#painters.get(id);
      if (!painter || covered || (bursts && !hasBursts)) continue;
      /** @type {View} */
      const view = [background, apart ? bursts : null];
      if (!found.has(String(view))) found.set(String(view), { view, shown: [] });
      found.get(String(view))?.shown.push([painter, placement]);
    }
    return found;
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
