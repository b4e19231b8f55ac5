// The canvas for bursts, which are seen over everything: cards, modal dialogs and full screen.

import { clientRectOf } from "../dom/geometry.js";
import { createCanvas, FOREMOST, removeCanvas, setStyles, unzoom } from "./canvas.js";
import { seat } from "./seat.js";

/** What is in the browser's top layer, where no z-index reaches. */
function topLayer() {
  return [...document.querySelectorAll(":is(:modal, :popover-open):not([data-pyfield])")];
}

export class Overlay {
  canvas = createCanvas();
  /** @type {Element[]} */
  #over = [];
  #container;

  /** @param {Element | null} container */
  constructor(container) {
    this.#container = container;
  }

  /** Get in front, again if a dialog has opened since. */
  raise() {
    const { canvas } = this;
    const container = this.#container;
    // A container's bursts stay under the page's bars and dialogs, unless the dialog is its own.
    const over = topLayer().filter((e) => !container || (e !== container && container.contains(e)));
    if (canvas.isConnected && over.every((element) => this.#over.includes(element))) {
      this.#over = over;
      return;
    }
    this.#over = over;
    if (container && !over.length) {
      setStyles(canvas, { position: "absolute", "z-index": FOREMOST, "border-radius": "inherit" });
      seat(canvas, container);
      return;
    }
    const html = document.documentElement;
    setStyles(canvas, { position: "fixed", "z-index": FOREMOST, zoom: unzoom(html) });
    // The last to enter the top layer is in front, and leaving the document takes it out.
    html.append(canvas);
    if (over.length && "showPopover" in canvas) {
      canvas.popover = "manual";
      canvas.showPopover();
    }
  }

  /**
   * @param {import("./main-canvas.js").Frame} frame
   * @param {HTMLCanvasElement} main
   */
  follow(frame, main) {
    if (this.canvas.style.position === "absolute") {
      const { left, top, width, height, translate } = main.style;
      return setStyles(this.canvas, { left, top, width, height, translate });
    }
    const { left, top, width, height } = clientRectOf(frame);
    const sides = Object.entries({ left, top, width, height });
    setStyles(this.canvas, Object.fromEntries(sides.map(([name, px]) => [name, `${px}px`])));
  }

  remove() {
    removeCanvas(this.canvas);
  }
}
