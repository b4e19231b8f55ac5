// The lab's draft: a scene as it is launched, its view, and the text that the scene does not hold.

import { Store } from "../scenes/store.js";
import { mentions } from "./keys.js";

/** @import { MoverSettings, SceneSettings, ViewSettings } from "../../motion/methods.js" */
/** @import { Typed } from "./typing.js" */

/**
 * @typedef {object} Draft
 * @property {Partial<SceneSettings> & { format?: string, version?: number, movers?: MoverSettings[] }} scene a scene file's contents
 * @property {Partial<ViewSettings>} view
 * @property {[key: string, typed: Typed][]} [typed] keyed by place, not by id
 */

/** @type {import("../scenes/store.js").Format<Draft>} */
const FORMAT = {
  prefix: "pyfield.lab",
  read: ({ scene, view, typed, mistakes }) =>
    scene?.format ? { scene, view: Object(view), typed: typed ?? mistakes } : undefined,
  work: ({ scene, view, typed }) => [scene, view.speed, view.loop, typed],
  describe({ scene: { movers, constants } }) {
    const names = Array.isArray(movers) ? movers.map((mover) => mover?.name).join(", ") : "";
    return { title: names || "Untitled", detail: Object.keys(constants ?? {}).join(" ") };
  },
};

export const store = new Store(FORMAT);

/** A saved scene without the state of its run. @param {string} file @returns {Draft["scene"]} */
export function atLaunch(file) {
  const { time: _time, paused: _paused, ...scene } = JSON.parse(file);
  for (const mover of scene.movers) delete mover.now;
  for (const event of scene.events) delete event.fired;
  return scene;
}

/** @param {Draft} before @param {Draft} after */
export function changedConstants(before, after) {
  const [old, now] = [before, after].map(({ scene }) => scene.constants ?? {});
  return Object.keys({ ...old, ...now }).filter((name) => now[name] !== old[name]);
}

/** Whether a mover starts elsewhere, or has another path. @param {Draft} before @param {Draft} after */
export function changesLaunch(before, after) {
  const [old, now] = [before, after].map(({ scene }) => scene.movers ?? []);
  const changed = changedConstants(before, after);
  /** @param {MoverSettings} mover */
  const launch = ({ position, velocity, path }) => JSON.stringify([position, velocity, path]);
  /** @param {MoverSettings} mover @param {number} index */
  const differs = (mover, index) =>
    launch(mover) !== launch(old[index]) ||
    (mover.mode === "kinematic" && mentions(mover.path.join(), changed));
  return old.length === now.length && now.some(differs);
}
