// Paints a field of Python's in Python's worker, where its particles are. The canvases belong to
// the other worker, which gets a finished picture for each.

import { sizeCanvas } from "../../paint/shapes.js";
import { View } from "../../paint/view.js";
import { Canvases } from "../canvases.js";

/**
 * @import { Layout } from "../canvases.js"
 * @import { Picture } from "../engine.js"
 */

export class Screens {
  /** @type {Map<number, Promise<ImageBitmap>>} */
  #pictures = new Map();
  /** @type {Set<number>} */
  #ids = new Set();
  #canvases = new Canvases();
  #share = 1;

  /** @param {Partial<Layout>} changes */
  arrange({ placements, size, atlas, share = this.#share }) {
    if (placements) {
      for (const { id } of placements)
        if (!this.#ids.has(id)) this.#canvases.add(id, this.#standIn(id));
      this.#ids = new Set(placements.map(({ id }) => id));
      this.#canvases.place(placements);
    }
    if (size) this.#canvases.resize(size[0], size[1], size[2]);
    if (atlas) this.#canvases.setAtlas(atlas);
    this.#share = share;
  }

  /** @type {(hasBursts: boolean, pictureOf: (view: string) => Picture | undefined, isShown: boolean) => void} */
  paint(hasBursts, pictureOf, isShown) {
    this.#canvases.paint(
      hasBursts,
      (view) => pictureOf(JSON.stringify(view)),
      this.#share,
      isShown,
    );
  }

  /** What has been painted since the last call. */
  async take() {
    await Promise.all(this.#canvases.arriving);
    const pictures = new Map();
    // A GPU that has just been lost may give none.
    for (const [id, made] of this.#pictures)
      await made.then(
        (one) => pictures.set(id, one),
        () => {},
      );
    this.#pictures.clear();
    return pictures.size ? { pictures, hasTrails: this.#canvases.hasTrails } : undefined;
  }

  /** As much of a painter as one needs whose guest does all the work. @param {number} id */
  #standIn(id) {
    const [canvas, view] = [new OffscreenCanvas(1, 1), new View()];
    /** In Firefox, `transferToImageBitmap` would undo the canvas's set-up. @param {OffscreenCanvas} picture */
    const show = (picture) => void this.#pictures.set(id, createImageBitmap(picture));
    const nothing = () => {};
    return /** @type {any} */ ({
      screen: { canvas, view, show, isOnGpu: true },
      /** @type {(width: number, height: number, scale: number) => void} */
      resize(width, height, scale) {
        sizeCanvas(canvas, width, height, scale);
        view.resize(width, height, scale);
      },
      view: view.move.bind(view),
      dim: view.dim.bind(view),
      get hasTrails() {
        return this.guest?.hasTrails;
      },
      ...{ atlas: nothing, begin: nothing, end: nothing, destroy: nothing },
    });
  }
}
