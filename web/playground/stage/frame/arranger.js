// Picking, dragging and resizing elements with the pointer.

import { elementAt, indexOf } from "./page.js";
import { placer } from "./placing.js";
import { INDEX } from "./protocol.js";

/** @import { Report } from "./protocol.js" */

const PIECE = ".piece, [data-body], [data-preset], [data-move], [data-scene], [data-balls]";
// A hand slips as it clicks, and a finger more so.
const SHORTEST_DRAG = { mouse: 8, touch: 14 };

export class Arranger {
  #box = Object.assign(document.createElement("div"), { id: "stage-selection", hidden: true });
  #grip = Object.assign(document.createElement("div"), { id: "stage-grip" });
  #selected = -1;
  #isOn = true;
  #request = 0;
  #report;

  /** @param {Report} report */
  constructor(report) {
    this.#report = report;
    this.#box.append(this.#grip);
    document.documentElement.append(this.#box);
    // Captured before pyfield's own listeners, so that arranging is not also playing.
    addEventListener("pointerdown", (event) => this.#press(event), { capture: true });
    /** @param {Event} event */
    const swallow = (event) => this.#isOn && event.isTrusted && event.stopImmediatePropagation();
    addEventListener("click", swallow, { capture: true });
    addEventListener("dragstart", (event) => this.#isOn && event.preventDefault());
  }

  /** @param {number} index @param {boolean} isOn */
  select(index, isOn) {
    this.#selected = index;
    this.#isOn = isOn;
    this.#box.toggleAttribute("stage-arranging", isOn);
    this.#follow();
  }

  /** @param {"move" | "resize"} how @param {number} dx @param {number} dy */
  nudge(how, dx, dy) {
    const element = elementAt(this.#selected);
    if (element) this.#place(element, placer(element, how)(dx, dy));
  }

  #follow() {
    cancelAnimationFrame(this.#request);
    const element = this.#isOn ? elementAt(this.#selected) : null;
    if (this.#box.hidden !== !element) this.#box.hidden = !element;
    if (!element) return;
    const { left, top, width, height } = element.getBoundingClientRect();
    const place = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
    if (this.#box.getAttribute("style") !== place) this.#box.setAttribute("style", place);
    this.#request = requestAnimationFrame(() => this.#follow());
  }

  /** @param {PointerEvent} press */
  #press(press) {
    if (!this.#isOn || press.button !== 0) return;
    press.stopImmediatePropagation();
    const target = /** @type {HTMLElement} */ (press.target);
    const how = target === this.#grip ? "resize" : "move";
    const pressed = /** @type {HTMLElement | null} */ (
      target.closest(`:is(${PIECE}):not([data-field])`) ?? target.closest(`[${INDEX}]`)
    );
    const element = how === "resize" ? elementAt(this.#selected) : pressed;
    if (!element || element.matches("html, body, [data-field]")) return this.#report("picked", -1);
    this.#report("picked", indexOf(element));

    const styleAt = placer(element, how);
    const released = new AbortController();
    const options = { signal: released.signal };
    const shortest = SHORTEST_DRAG[press.pointerType === "mouse" ? "mouse" : "touch"];
    let isDragging = false;
    target.setPointerCapture(press.pointerId);
    addEventListener("lostpointercapture", () => released.abort(), options);
    addEventListener("pointerup", () => released.abort(), options);
    addEventListener(
      "pointermove",
      ({ clientX, clientY }) => {
        const [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
        isDragging ||= Math.hypot(dx, dy) >= shortest;
        if (isDragging) this.#place(element, styleAt(dx, dy));
      },
      options,
    );
  }

  /** @param {HTMLElement} element @param {Record<string, string>} style */
  #place(element, style) {
    Object.assign(element.style, style);
    this.#report("placed", { index: indexOf(element), style });
  }
}
