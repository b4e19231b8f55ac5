// The part of a field that one canvas shows, and the parts of it that are dimmed.

/** The side of one cell of the mask, in CSS pixels. */
export const MASK_CELL = 8;
/** A little over two thirds of 255, so that rounding never leaves more than a third of the ink. */
const MOST_ERASED = 178;
/** How far outside a rectangle the ink takes to come back, in CSS pixels. */
const FADE = 24;
const HOLE_FADE = 4;

export class View {
  /** The field coordinates of the canvas's top left. */
  left = 0;
  top = 0;
  /** Device pixels for each CSS pixel. */
  scale = 1;
  /** In CSS pixels. */
  width = 1;
  height = 1;
  /** @type {(number | undefined)[]} */
  #fieldSize = [];
  /** @type {{ rects: number[], most: number, fade: number }[]} */
  #erasers = [];
  /** @type {ImageData | null | undefined} undefined when it is out of date */
  #mask;

  /** @param {number} width @param {number} height @param {number} scale */
  resize(width, height, scale) {
    [this.width, this.height, this.scale] = [width, height, scale];
    this.#mask = undefined;
  }

  /** @param {number} left @param {number} top @param {(number | undefined)[]} fieldSize */
  move(left, top, ...fieldSize) {
    if (left !== this.left || top !== this.top) this.#mask = undefined;
    [this.left, this.top, this.#fieldSize] = [left, top, fieldSize];
  }

  /** @param {ArrayLike<number>} rects @param {ArrayLike<number>} holes */
  dim(rects, holes = []) {
    this.#erasers = [
      { rects: Array.from(rects), most: MOST_ERASED, fade: FADE },
      { rects: Array.from(holes), most: 255, fade: HOLE_FADE },
    ];
    this.#mask = undefined;
  }

  /** The whole field's x, y, width and height on the canvas, in device pixels. */
  get fieldBox() {
    const [width = this.width, height = this.height] = this.#fieldSize;
    return this.#scaled(-this.left, -this.top, width, height);
  }

  /** The box that the mask is stretched over, in device pixels. */
  get maskBox() {
    return this.#scaled(0, 0, MASK_CELL * cells(this.width), MASK_CELL * cells(this.height));
  }

  /** Its alpha is the share of the finished picture to erase. Null when nothing is dimmed. */
  get mask() {
    if (this.#mask === undefined) this.#mask = this.#makeMask();
    return this.#mask;
  }

  /** @param {[number, number, number, number]} box @returns {[number, number, number, number]} */
  #scaled(...box) {
    return /** @type {typeof box} */ (box.map((length) => length * this.scale));
  }

  #makeMask() {
    const [columns, rows] = [cells(this.width), cells(this.height)];
    let mask = null;
    for (const { rects, most, fade } of this.#erasers) {
      for (let i = 0; i + 3 < rects.length; i += 4) {
        const [firstRow, down] = profile(rects[i + 1] - this.top, rects[i + 3], rows, fade);
        const [firstColumn, across] = profile(rects[i] - this.left, rects[i + 2], columns, fade);
        if (!down.length || !across.length) continue;
        mask ??= new ImageData(columns, rows);
        const { data } = mask;
        for (let row = 0; row < down.length; row++) {
          let at = 4 * ((firstRow + row) * columns + firstColumn) + 3;
          for (let column = 0; column < across.length; column++, at += 4) {
            const erased = (most * down[row] * across[column]) | 0;
            if (erased > data[at]) data[at] = erased;
          }
        }
      }
    }
    return mask;
  }
}

/** @param {number} length */
const cells = (length) => Math.max(1, Math.ceil(length / MASK_CELL));

/**
 * How strongly a rectangle dims each cell along one axis. Full strength reaches a cell past the
 * rectangle, so that interpolation cannot weaken it inside.
 * @param {number} start @param {number} length @param {number} count @param {number} fade
 * @returns {[number, number[]]} the first cell, and the strengths from there on
 */
function profile(start, length, count, fade) {
  const [low, high] = [start - MASK_CELL - fade, start + length + MASK_CELL + fade];
  const first = Math.max(0, Math.ceil(low / MASK_CELL - 0.5));
  const strengths = [];
  for (let cell = first; length > 0 && cell < count; cell++) {
    const middle = (cell + 0.5) * MASK_CELL;
    const depth = Math.min(middle - low, high - middle, fade) / fade;
    if (!(middle < high)) break;
    strengths.push(depth * depth * (3 - 2 * depth));
  }
  return [first, strengths];
}
