// Drags an element right here, so that it keeps up with the pointer whatever Python is doing.

import { parentOf } from "../page/dom/tree.js";

/** @import { Item } from "./item.js" */
/** @import { Items } from "./items.js" */
/** @import { Port } from "./protocol.js" */

// A press that moves less than this is a click.
const SLOP_PX = 4;
export const EDITABLE = "input, textarea, select, [contenteditable]:not([contenteditable=false])";

/** @param {EventTarget} node */
export const isEditable = (node) => node instanceof Element && node.matches(EDITABLE);

/**
 * @typedef {object} Grip
 * @property {Item} item
 * @property {number} pointerId
 * @property {[number, number]} pressed where, in client pixels
 * @property {[number, number]} hold from the element's top left to the pointer, in field pixels
 * @property {[number, number]} client where the pointer is now
 * @property {boolean} started
 */

export class Dragging {
  /** @type {Grip | null} */
  grip = null;
  /** @type {Item | null} Held by the keyboard. */
  #nudged = null;
  /** @type {Set<Item>} */
  #released = new Set();
  #swallowClick = false;
  #port;

  /**
   * @param {Port} port
   * @param {AbortSignal} signal
   * @param {Items} items
   */
  constructor(port, signal, items) {
    this.#port = port;
    const active = { capture: true, signal };
    const passive = { ...active, passive: true };
    addEventListener("pointerdown", (event) => this.#press(event, items), passive);
    addEventListener("pointermove", (event) => this.#move(event), passive);
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(type, (e) => e.pointerId === this.grip?.pointerId && this.end(), passive);
    }
    for (const type of ["selectstart", "dragstart"]) {
      addEventListener(type, (event) => this.grip && event.preventDefault(), active);
    }
    addEventListener("click", (event) => this.#click(event), active);
  }

  /** @param {number} tick the number of the message that this goes in */
  read(tick) {
    const drags = [...this.#released].map((item) => [item.id, item.offset, true]);
    for (const item of this.#released) item.heldUntil = tick;
    this.#released.clear();
    // The page may have scrolled under a pointer that is still.
    if (this.grip?.started) this.#follow(this.grip);
    const item = this.grip?.started ? this.grip.item : this.#nudged;
    if (item) {
      item.heldUntil = Infinity;
      drags.push([item.id, item.offset, false]);
    }
    return drags.length ? { drags } : {};
  }

  /** @param {Item} item @param {number[]} by in field pixels */
  nudge(item, by) {
    if (this.#nudged !== item) this.end();
    this.#nudged = item;
    item.heldUntil = Infinity;
    this.#place(item, [item.offset[0] + by[0], item.offset[1] + by[1]]);
  }

  drop() {
    if (this.#nudged) this.#released.add(this.#nudged);
    this.#nudged = null;
  }

  end() {
    this.drop();
    if (this.grip?.started) {
      this.#released.add(this.grip.item);
      this.#swallowClick = true;
      setTimeout(() => {
        this.#swallowClick = false;
      });
      this.#port.wake();
    }
    this.grip = null;
  }

  /**
   * @param {PointerEvent} event
   * @param {Items} items
   */
  #press(event, items) {
    if (!event.isPrimary || event.button !== 0) return;
    this.end();
    this.#swallowClick = false;
    for (const node of event.composedPath()) {
      if (isEditable(node)) return;
      const item = items.of(node);
      if (!item?.role?.drag) continue;
      const frame = this.#port.frame();
      item.measure(frame);
      const [left, top] = item.box ?? [0, 0];
      const { clientX: x, clientY: y, pointerId } = event;
      /** @type {[number, number]} */
      const hold = [
        (x - frame.left) / frame.scale - left - item.offset[0],
        (y - frame.top) / frame.scale - top - item.offset[1],
      ];
      this.grip = { item, pointerId, pressed: [x, y], client: [x, y], hold, started: false };
      return;
    }
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, clientX, clientY, buttons }) {
    const { grip } = this;
    if (pointerId !== grip?.pointerId) return;
    if (!buttons || !grip.item.role?.drag) {
      this.end();
      return;
    }
    grip.client = [clientX, clientY];
    if (!grip.started) {
      if (Math.hypot(clientX - grip.pressed[0], clientY - grip.pressed[1]) < SLOP_PX) return;
      grip.started = true;
      grip.item.heldUntil = Infinity;
      // Not at the press, when it would take a plain click away from a link inside.
      grip.item.element?.setPointerCapture(pointerId);
    }
    this.#follow(grip);
    this.#port.wake();
  }

  /** @param {Grip} grip */
  #follow({ item, client, hold }) {
    const { left, top, scale } = this.#port.frame();
    const home = item.box ?? [0, 0];
    const offset = [left, top].map(
      (origin, axis) => (client[axis] - origin) / scale - hold[axis] - home[axis],
    );
    this.#place(item, offset);
  }

  /**
   * As near to `offset` as its axis and its bounds allow, and no further out of sight than it is.
   * @param {Item} item @param {number[]} offset
   */
  #place(item, offset) {
    const { box, role, element } = item;
    if (!box || !role || !element) return;
    const { left, top, scale } = this.#port.frame();
    const bounds = role.bounded ? item.bounds?.box : null;
    const [x, y] = [left, top].map((origin, axis) => {
      if (role.axis === "yx"[axis]) return 0;
      const [from, to] = sightOf(element, axis).map((edge) => (edge - origin) / scale);
      const [now, size] = [box[axis] + item.offset[axis], box[axis + 2]];
      // One that fills the view, as a block does, could not move at all unless it may overhang.
      const kept = size < 0.8 * (to - from) ? size : (to - from) / 4;
      const [low, high] = [Math.min(from + kept - size, now), Math.max(to - kept, now)];
      const seen = clamp(box[axis] + offset[axis], low, high);
      const inside = bounds
        ? clamp(seen, bounds[axis], bounds[axis] + bounds[axis + 2] - size)
        : seen;
      return inside - box[axis];
    });
    item.moveTo(x, y);
  }

  /** @param {MouseEvent} event the end of a drag is not a click */
  #click(event) {
    if (!this.#swallowClick || event.detail === 0) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** @param {number} value @param {number} low which wins over `high` @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/**
 * From where to where an element can be seen along an axis, in client pixels.
 * @param {Element} element @param {number} axis
 */
function sightOf(element, axis) {
  let [from, to] = [0, axis ? innerHeight : document.documentElement.clientWidth];
  for (let box = parentOf(element); box && box !== document.body; box = parentOf(box)) {
    if (getComputedStyle(box)[axis ? "overflowY" : "overflowX"] === "visible") continue;
    const { left, top, right, bottom } = box.getBoundingClientRect();
    [from, to] = [Math.max(from, axis ? top : left), Math.min(to, axis ? bottom : right)];
  }
  return [from, to];
}
