// The object that scripts hold for a field. It is fetched when one first asks.

import { METHODS as MOTION_METHODS } from "../../motion/triggers.js";
import { centreOf } from "../dom/geometry.js";
import { copyOptions } from "./confetti.js";
import { copyGlobals } from "./python-values.js";

/** @import { BurstOptions, FieldHandle } from "../../pyfield.js" */

/**
 * @param {import("../lifecycle/field.js").Field} field
 * @param {() => void} destroy
 * @returns {FieldHandle}
 */
export function createHandle(field, destroy) {
  /** @type {(...args: any[]) => Promise<void>} */
  async function burst(...args) {
    if (!field.isLive) await field.whenOpen();
    if (args[0] instanceof Element) {
      args = [...centreOf(args[0].getBoundingClientRect(), field.canvases.main.measure()), args[1]];
    }
    const [x, y, /** @type {BurstOptions} */ options = {}] = args;
    if (x === undefined || y === undefined) {
      throw new TypeError("pyfield: burst needs x and y, or an element.");
    }
    await field.call("burst", [x, y, field.options.resolve(options)]);
  }

  const motionMethods = MOTION_METHODS.map((name) => [
    name,
    (/** @type {unknown[]} */ ...args) =>
      field.whenOpen().then(() => field.motion.invoke(name, args)),
  ]);

  return {
    .../** @type {any} */ (Object.fromEntries(motionMethods)),
    id: field.id,
    get element() {
      return field.container;
    },
    get canvas() {
      return field.canvases.main.canvas.element;
    },
    get paused() {
      return field.paused;
    },
    pause: () => field.setPaused(true),
    resume: () => field.setPaused(false),
    step: (steps = 1) => field.call("step", [steps]),
    set: (options) => field.set(options),
    burst,
    add: async (dots) => (await field.effects()).add({ ...dots }),
    confetti: (options) => field.confetti.throw(copyOptions(options)),
    stats: () => field.call("stats", [], { measure: false }),
    async snapshot() {
      const { x, y, vx, vy, bodies } = await field.call("snapshot", []);
      return {
        x: Array.from(x),
        y: Array.from(y),
        vx: Array.from(vx),
        vy: Array.from(vy),
        bodies: bodies.flatMap((/** @type {{ id: number }} */ { id, ...body }) => {
          const element = field.bodies.elementOf(id);
          return element ? [{ element, ...body }] : [];
        }),
      };
    },
    async runPython(source, { filename = "<python>", globals = {}, onOutput } = {}) {
      if (typeof source !== "string") throw new TypeError("pyfield: runPython needs a string.");
      return field.call("run", [source, filename, { globals: copyGlobals(globals) }], { onOutput });
    },
    destroy,
  };
}
