// Where the pointer is, what it presses on the canvas, and which bursts it sets off.

import { EDITABLE } from "./dragging.js";

/** @import { Dragging } from "./dragging.js" */
/** @import { Items } from "./items.js" */
/** @import { Frame, Port } from "./protocol.js" */
/** @typedef {[x: number, y: number]} Point in client pixels */

const CONTROLS = `a[href], button, label, summary, ${EDITABLE}`;
const MOST_CLICKS = 8;

export class Pointer {
  /** Whether anything follows a pointer that is not pressed. If not, its moves are no news. */
  isFollowed = false;
  /** @type {Point | null} */
  #at = null;
  /** @type {Point | null} */
  #press = null;
  /** @type {[id: number, at: Point][]} */
  #clicks = [];
  #isDown = false;
  #lifted = false;
  #leaves = false;
  #isPanning = false;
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
      [this.#at, this.#leaves] = [[event.clientX, event.clientY], false];
      const path = event.composedPath();
      const onControl = path.some((node) => node instanceof Element && node.matches(CONTROLS));
      if (dragging.grip || onControl || (port.container && !path.includes(port.container))) return;
      [this.#press, this.#isDown, this.#lifted] = [this.#at, true, false];
    });
    /** @param {boolean} leaves as a finger does, while a mouse stays where it is */
    const lift = (leaves) => {
      this.#lifted ||= this.#isDown;
      [this.#isDown, this.#leaves, this.#isPanning] = [false, leaves, false];
      port.wake();
    };
    on("pointerup", (event) => event.isPrimary && lift(event.pointerType === "touch"));
    // Once the browser takes a touch for panning, only touch events still tell where it is.
    on("pointercancel", (event) => {
      if (event.pointerType === "touch") this.#isPanning = true;
      else lift(false);
    });
    on("touchmove", ({ touches: [{ clientX, clientY }] }) => {
      this.#at = [clientX, clientY];
      port.wake();
    });
    on("scroll", () => this.#isPanning && lift(false));
    on("touchend", ({ touches }) => touches.length || lift(true));
    on("touchcancel", () => lift(true));
    on("pointerout", ({ relatedTarget, pointerType }) => {
      if (!relatedTarget && !this.#isDown && pointerType !== "touch") this.#at = null;
    });
    on("click", (event) => {
      const item = event
        .composedPath()
        .map((node) => items.of(node))
        .find((each) => each?.element?.hasAttribute(port.attribute("burst")));
      if (!item?.element || !port.takesClicks() || this.#clicks.length >= MOST_CLICKS) return;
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

  /** @param {Frame} frame @param {boolean} newMarkup which may have begun to follow the pointer */
  read({ left, top, scale, width, height }, newMarkup) {
    /** @param {Point} point */
    const inField = ([x, y]) => [(x - left) / scale, (y - top) / scale];
    /** @type {Record<string, unknown>} */
    const news = {};
    const [x, y] = this.#at ? inField(this.#at) : [NaN, NaN];
    const inside = x >= 0 && y >= 0 && x <= width && y <= height;
    const drags = this.#at && (this.#isDown || this.#lifted);
    const pointer = drags || (inside && (this.isFollowed || newMarkup)) ? [x, y] : null;
    if (String(pointer) !== this.#sent || this.#press) news.pointer = pointer;
    if (this.#press) news.press = inField(this.#press);
    if (this.#lifted) news.lifted = true;
    if (this.#leaves && pointer) news.left = true;
    if (this.#clicks.length) news.clicks = this.#clicks.map(([id, at]) => [id, ...inField(at)]);
    [this.#sent, this.#press, this.#lifted, this.#clicks] = [String(pointer), null, false, []];
    // A finger's last place has been sent, or the end of its drag would be lost.
    if (this.#leaves) [this.#at, this.#sent, this.#leaves] = [null, "null", false];
    return news;
  }
}
