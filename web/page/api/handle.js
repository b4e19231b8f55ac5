// The object that scripts hold for a field.

import { METHODS as MOTION_METHODS } from "../../motion/triggers.js";
import { centreOf } from "../dom/geometry.js";
import { resolveColorOptions } from "../observe/colors.js";
import { copyGlobals } from "./python-values.js";

/** @import { BurstOptions, FieldHandle } from "../../pyfield.js" */

const CHILDLESS = "canvas, img, video, audio, iframe, input, textarea, select, br, hr";

/**
 * @param {unknown} target an element, a selector, or nothing for the page
 * @returns {HTMLElement | null} null for the page
 */
export function findContainer(target) {
  if (target === undefined || target === document) return null;
  const element = typeof target === "string" ? document.querySelector(target) : target;
  if (element === document.body || element === document.documentElement) return null;
  if (!(element instanceof Element)) {
    const given = typeof target === "string" ? `nothing matches "${target}"` : `it got ${target}`;
    throw new TypeError(`pyfield: mount needs an element or a selector, but ${given}.`);
  }
  if (!(element instanceof HTMLElement) || element.matches(CHILDLESS)) {
    throw new TypeError(
      `pyfield: a <${element.localName}> cannot hold a field's canvas. Use a <div> around it.`,
    );
  }
  return element;
}

/**
 * @param {import("../lifecycle/field.js").View} view
 * @param {boolean} [superseded] a later mount has taken the field over
 * @returns {FieldHandle}
 */
export function createHandle(view, superseded = false) {
  /** @type {(...args: any[]) => Promise<void>} */
  async function burst(...args) {
    if (!view.isLive) await view.whenOpen();
    if (args[0] instanceof Element) {
      args = [...centreOf(args[0].getBoundingClientRect(), view.surface.measure()), args[1]];
    }
    const [x, y, /** @type {BurstOptions} */ options = {}] = args;
    if (x === undefined || y === undefined) {
      throw new TypeError("pyfield: burst needs x and y, or an element.");
    }
    await view.callNow("burst", [x, y, resolveColorOptions(options, view.styleContext)]);
  }

  const motionMethods = MOTION_METHODS.map((name) => [
    name,
    (/** @type {unknown[]} */ ...args) => view.motion.invoke(name, args),
  ]);

  return {
    .../** @type {any} */ (Object.fromEntries(motionMethods)),
    id: view.id,
    get element() {
      return view.container;
    },
    get canvas() {
      return view.surface.canvas;
    },
    get paused() {
      return view.paused;
    },
    pause: () => view.setPaused(true),
    resume: () => view.setPaused(false),
    step: (steps = 1) => view.call("step", [steps]),
    set: (options) => view.set(options),
    burst,
    confetti: (options) => view.confetti.throw(options),
    stats: () => view.call("stats", [], { measure: false }),
    async snapshot() {
      const { x, y, vx, vy, bodies } = await view.call("snapshot", []);
      return {
        x: Array.from(x),
        y: Array.from(y),
        vx: Array.from(vx),
        vy: Array.from(vy),
        bodies: bodies.flatMap((/** @type {{ id: number }} */ { id, ...body }) => {
          const element = view.bodies.elementOf(id);
          return element ? [{ element, ...body }] : [];
        }),
      };
    },
    async runPython(source, { filename = "<python>", globals = {}, onOutput } = {}) {
      if (typeof source !== "string") throw new TypeError("pyfield: runPython needs a string.");
      return view.call("run", [source, filename, { globals: copyGlobals(globals) }], { onOutput });
    },
    destroy() {
      if (!superseded) view.site.remove(view, true);
    },
  };
}
