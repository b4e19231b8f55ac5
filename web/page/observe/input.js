// The pointer, clicks and scrolling. Every listener is passive and only takes a note.

const SCROLL_LINGERS_MS = 150;
const EVENTS =
  "pointermove pointerdown pointerup pointerout click keydown focusin focusout scroll".split(" ");

export class Input {
  /** @type {{ x: number, y: number, pressed: boolean } | null} */
  pointer = null;
  #touch = false;
  #scrolledAt = -Infinity;

  /**
   * @param {(event: MouseEvent) => void} onClick
   * @param {(type: string) => void} onAny called after any of them, for fields that have stopped
   */
  constructor(onClick, onAny) {
    const passive = { passive: true, capture: true };
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (!event.isPrimary) return;
      this.#touch = event.pointerType === "touch";
      const lifted = this.#touch && event.type === "pointerup";
      const pressed = event.buttons > 0;
      this.pointer = lifted ? null : { x: event.clientX, y: event.clientY, pressed };
    };
    const leave = () => (this.pointer = null);
    addEventListener("pointermove", follow, passive);
    addEventListener("pointerdown", follow, passive);
    addEventListener("pointerup", follow, passive);
    addEventListener("pointercancel", leave, passive);
    addEventListener("pointerout", (event) => event.relatedTarget || leave(), passive);
    addEventListener("click", onClick, passive);
    addEventListener("scroll", () => (this.#scrolledAt = performance.now()), passive);
    for (const type of EVENTS) addEventListener(type, () => onAny(type), passive);
  }

  get isScrolling() {
    return performance.now() - this.#scrolledAt < SCROLL_LINGERS_MS;
  }

  /** What counts as touching an element. After a tap, :hover sticks until the next one. */
  get touchSelector() {
    return this.#touch ? ":focus-within, :active" : ":hover, :focus-within, :active";
  }
}
