// `dissolve`, `assemble` and `fly`, which end as they should even if nothing else loads.

import { cover } from "../../effects/cover.js";

/** @typedef {Pick<import("../../pyfield.js").Pyfield, "dissolve" | "assemble" | "fly">} Effects */

const PATIENCE_MS = 3000;

/** @param {() => Promise<Effects>} load @returns {Effects} */
export function createEffects(load) {
  /** @type {(name: keyof Effects, visibility?: string) => (...args: any[]) => Promise<void>} */
  const effect =
    (name, visibility) =>
    async (target, ...rest) => {
      const element = typeof target === "string" ? document.querySelector(target) : target;
      // What is about to assemble must not show meanwhile.
      const covering = visibility === "" && element?.animate && cover(element);
      const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
      const effects = await Promise.race([load().catch(() => {}), late]);
      if (covering) covering.cancel();
      if (effects) return effects[name](target, ...rest);
      if (visibility !== undefined && element?.style) element.style.visibility = visibility;
    };
  return {
    dissolve: effect("dissolve", "hidden"),
    assemble: effect("assemble", ""),
    fly: effect("fly"),
  };
}
