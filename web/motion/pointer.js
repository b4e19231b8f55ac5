// Where the pointer is, what it presses on the canvas, and which bursts it sets off.

import { EDITABLE } from "./dragging.js";

/** @import { Dragging } from "./dragging.js" */
/** @import { Items } from "./items.js" */
/** @import { Frame, Port } from "./protocol.js" */
/** @typedef {[x: number, y: number]} Point in client pixels */

const CONTROLS = `a[href], button, label, summary, ${EDITABLE}`;
const MOST_CLICKS = 8;

export class Pointer {
  /** @type {Point | null} */
  #at = null;
  /** @type {Point | null} */
  #press = null;
  /** @type {[id: number, at: Point][]} */
  #clicks = [];
  #isDown = false;
  #lifted = false;
  #sent = "null";

  /**
   * @param {Port} port
   * @param {AbortSignal} signal
   * @param {Items} items
   * @param {Dragging} dragging which has seen each event first
   */
  constructor(port, signal, items, dragging) {
    /**
     * @template {keyof WindowEventMap} Type
     * @param {Type} type
     * @param {(event: WindowEventMap[Type]) => void} listener
     */
    const on = (type, listener) =>
      addEventListener(type, listener, { capture: true, passive: true, signal });

    on("pointermove", (event) => {
      if (event.isPrimary) this.#at = [event.clientX, event.clientY];
    });
    on("pointerdown", (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      this.#at = [event.clientX, event.clientY];
      const path = event.composedPath();
      const onControl = path.some((node) => node instanceof Element && node.matches(CONTROLS));
      if (dragging.grip || onControl || (port.container && !path.includes(port.container))) return;
      [this.#press, this.#isDown, this.#lifted] = [this.#at, true, false];
    });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      on(type, (event) => {
        if (!event.isPrimary) return;
        this.#lifted ||= this.#isDown;
        this.#isDown = false;
        if (event.pointerType === "touch") this.#at = null;
      });
    }
    on("pointerout", (event) => {
      if (!event.relatedTarget && !this.#isDown) this.#at = null;
    });
    on("click", (event) => {
      const item = event
        .composedPath()
        .map((node) => items.of(node))
        .find((each) => each?.element?.hasAttribute("data-burst"));
      if (!item?.element || !port.moving() || this.#clicks.length >= MOST_CLICKS) return;
      // A click from the keyboard has no position of its own.
      const { left, top, width, height } = item.element.getBoundingClientRect();
      /** @type {Point} */
      const middle = [left + width / 2, top + height / 2];
      this.#clicks.push([item.id, event.detail ? [event.clientX, event.clientY] : middle]);
    });
  }

  forgetSent() {
    this.#sent = "null";
  }

  /** @param {Frame} frame */
  read({ left, top, scale, width, height }) {
    /** @param {Point} point */
    const inField = ([x, y]) => [(x - left) / scale, (y - top) / scale];
    /** @type {Record<string, unknown>} */
    const news = {};
    const [x, y] = this.#at ? inField(this.#at) : [NaN, NaN];
    const inside = x >= 0 && y >= 0 && x <= width && y <= height;
    const pointer = inside || (this.#at && (this.#isDown || this.#lifted)) ? [x, y] : null;
    if (String(pointer) !== this.#sent || this.#press) news.pointer = pointer;
    if (this.#press) news.press = inField(this.#press);
    if (this.#lifted) news.lifted = true;
    if (this.#clicks.length) news.clicks = this.#clicks.map(([id, at]) => [id, ...inField(at)]);
    [this.#sent, this.#press, this.#lifted, this.#clicks] = [String(pointer), null, false, []];
    return news;
  }
}
