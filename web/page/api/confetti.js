// The `confetti` function, with the helpers that canvas-confetti hangs on it.

/**
 * @import { Options } from "../protocol.js"
 * @import { Confetti } from "../../pyfield.js"
 */

/** @param {any} options a copy, as a loop may change and reuse them before the field has opened */
export function copyOptions(options) {
  // As a listener, `confetti` is given the event.
  const given = typeof options === "object" && !(options instanceof Event) ? { ...options } : {};
  for (const [name, value] of Object.entries(given)) {
    if (Array.isArray(value)) given[name] = [...value];
    else if (name === "origin" && typeof value === "object")
      given[name] = { x: value?.x, y: value?.y };
  }
  return given;
}

/**
 * @param {(canvas: HTMLCanvasElement | null, options: Options) => Promise<void>} fire
 * @param {(canvas: HTMLCanvasElement | null) => Promise<unknown>} clear
 * @returns {Confetti}
 */
export function createConfetti(fire, clear) {
  /** @type {Confetti["create"]} */
  const create = (canvas) =>
    Object.assign((/** @type {unknown} */ options) => fire(canvas ?? null, copyOptions(options)), {
      // A runtime that did not load has said so already.
      reset: () => void clear(canvas ?? null).catch(() => {}),
    });
  /** @type {Pick<Confetti, "shapeFromPath" | "shapeFromText">} */
  const shapes = {
    shapeFromPath: (path) => ({ type: "path", ...(typeof path === "string" ? { path } : path) }),
    shapeFromText: (text) => ({ type: "text", ...(typeof text === "string" ? { text } : text) }),
  };
  return Object.assign(create(null), { create }, shapes);
}
