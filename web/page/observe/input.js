// The pointer, clicks and scrolling. Every listener is passive and only takes a note.

const SCROLL_LINGERS_MS = 150;
const POINTER_EVENTS = ["move", "down", "up", "cancel", "out"].map((name) => `pointer${name}`);
const EVENTS = [...POINTER_EVENTS, "click", "keydown", "focusin", "focusout", "scroll"];

export class Input {
  /** @type {{ x: number, y: number, pressed: boolean } | null} */
  pointer = null;
  #touch = false;
  #scrolledAt = -Infinity;

  /** @param {(event: Event) => void} listener hears of each, once it has been noted */
  constructor(listener) {
    /** @param {any} event */
    const note = (event) => {
      const { type, buttons, clientX: x, clientY: y } = event;
      if (type === "scroll") this.#scrolledAt = performance.now();
      else if (type === "pointercancel" || type === "pointerout") {
        if (!event.relatedTarget) this.pointer = null;
      } else if (event.isPrimary && type !== "click") {
        this.#touch = event.pointerType === "touch";
        this.pointer = this.#touch && type === "pointerup" ? null : { x, y, pressed: buttons > 0 };
      }
      listener(event);
    };
    for (const type of EVENTS) addEventListener(type, note, { passive: true, capture: true });
  }

  get isScrolling() {
    return performance.now() - this.#scrolledAt < SCROLL_LINGERS_MS;
  }

  /** What counts as touching an element. After a tap, :hover sticks until the next one. */
  get touchSelector() {
    return this.#touch ? ":focus-within, :active" : ":hover, :focus-within, :active";
  }
}
