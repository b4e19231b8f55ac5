// The keyboard's way to drag: arrows take hold and move, and Escape or leaving lets go.

import { isEditable } from "./dragging.js";

/** @import { Dragging } from "./dragging.js" */
/** @import { Items } from "./items.js" */
/** @import { Port } from "./protocol.js" */

/** @type {Record<string, [x: number, y: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE_PX = 12;
const SHIFT_FACTOR = 5;

export class Keys {
  /** @type {[id: number, action: "next" | "drop" | number[]][]} For what is drawn on the canvas. */
  #actions = [];

  /**
   * @param {Port} port
   * @param {AbortSignal} signal
   * @param {Items} items
   * @param {Dragging} dragging
   */
  constructor(port, signal, items, dragging) {
    /** @param {Event} event @param {"next" | "drop" | number[]} action */
    const act = (event, action) => {
      const [target] = event.composedPath();
      const item = items.of(target);
      const picture = items.pictureAt(target);
      if (item?.role?.drag) {
        if (!Array.isArray(action)) dragging.drop();
        else dragging.nudge(item, action);
      } else if (picture !== undefined) this.#actions.push([picture, action]);
      else return false;
      port.wake();
      return true;
    };
    // Not while capturing, so that the page's own use of a key comes first.
    addEventListener(
      "keydown",
      (event) => {
        if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
        if (event.key === "Escape") act(event, "drop");
        if (event.key === "Enter") act(event, "next");
        const stride = STRIDE_PX * (event.shiftKey ? SHIFT_FACTOR : 1);
        const move = ARROWS[event.key]?.map((sign) => sign * stride);
        if (move && !isEditable(event.composedPath()[0]) && act(event, move))
          event.preventDefault();
      },
      { signal },
    );
    addEventListener("focusout", (event) => act(event, "drop"), { capture: true, signal });
  }

  read() {
    return this.#actions.length ? { keys: this.#actions.splice(0) } : {};
  }
}
