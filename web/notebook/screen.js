// The canvas, with the page's own painter.

import { makeAtlas } from "../paint/atlas.js";
import { createPainter } from "../paint/index.js";

/**
 * @typedef {object} Frame
 * @property {[method: string, ...args: unknown[]][]} calls see pyfield/notebook/frames.py
 * @property {import("../paint/painter.js").Light} light
 * @property {number[]} size
 * @property {number[]} background
 */

export class Screen {
  #stage;
  #onStale;
  #observer;
  #canvas = document.createElement("canvas");
  #painter;
  #width = 0;
  #painted = "";
  #isDestroyed = false;
  /** @type {ReturnType<typeof makeAtlas> | undefined} */
  #atlas;

  /** @param {HTMLElement} stage @param {number[]} size the field's @param {() => void} onStale */
  constructor(stage, size, onStale) {
    this.#stage = stage;
    this.#onStale = onStale;
    this.size = size;
    this.#fit();
    this.#painter = this.#attach("auto");
    this.#observer = new ResizeObserver(([{ contentRect }]) => {
      this.#width = contentRect.width;
      onStale();
    });
    this.#observer.observe(stage);
  }

  /** @param {string[]} shapes @param {(message: string) => void} warn */
  setShapes(shapes, warn) {
    this.#atlas = makeAtlas(shapes, this.#stage, warn);
    this.#loadAtlas();
  }

  /** @param {Frame} frame @param {DataView} bytes */
  paint({ calls, light, size, background }, bytes) {
    const scale = (devicePixelRatio * (this.#width || size[0])) / size[0];
    const layout = String([size, scale, background]);
    if (layout !== this.#painted) {
      this.#painted = layout;
      this.size = size;
      this.#fit();
      this.#stage.style.backgroundColor = `rgb(${background})`;
      this.#painter.resize(size[0], size[1], scale);
    }
    // Addresses count from the start of these bytes, which lie inside a larger message.
    const { buffer, byteOffset, byteLength } = bytes;
    const memory = { buffer: buffer.slice(byteOffset, byteOffset + byteLength) };
    this.#painter.begin(light);
    for (const [method, ...args] of calls)
      Reflect.get(this.#painter, method).call(this.#painter, memory, ...args);
    this.#painter.end();
  }

  /** Call it right after `paint`, while a WebGL canvas still has its picture. @param {number} scale */
  async toPng(scale) {
    const [width, height] = this.size.map((side) => Math.ceil(side * scale));
    const copy = new OffscreenCanvas(width, height);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (copy.getContext("2d"));
    context.fillStyle = this.#stage.style.backgroundColor;
    context.fillRect(0, 0, width, height);
    context.drawImage(this.#canvas, 0, 0, width, height);
    return (await copy.convertToBlob()).arrayBuffer();
  }

  destroy() {
    this.#isDestroyed = true;
    this.#observer.disconnect();
    this.#painter.destroy();
  }

  async #loadAtlas() {
    const making = this.#atlas;
    const atlas = await making;
    if (!atlas || making !== this.#atlas || this.#isDestroyed) return;
    this.#painter.atlas(atlas);
    this.#onStale();
  }

  /** The whole field shows, and its buttons with it. */
  #fit() {
    const [width, height] = this.size;
    this.#stage.style.aspectRatio = `${width} / ${height}`;
    this.#stage.style.maxWidth = `min(${width}px, ${(0.7 * screen.height * width) / height}px)`;
  }

  /** @param {string} prefer */
  #attach(prefer) {
    this.#stage.replaceChildren(this.#canvas);
    return createPainter(this.#canvas, {
      prefer,
      // A browser takes the oldest WebGL context away when a notebook has many views.
      onLost: () => {
        if (this.#isDestroyed) return;
        this.#canvas = document.createElement("canvas");
        this.#painter = this.#attach("canvas2d");
        this.#painted = "";
        this.#loadAtlas();
      },
    });
  }
}
