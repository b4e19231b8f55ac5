// The lab's draft: a scene as it is launched, its view, and the text that the scene does not hold.

import { mentions } from "./keys.js";

/** @import { MoverSettings, SceneSettings, ViewSettings } from "../../motion/methods.js" */
/** @import { Typed } from "./typing.js" */

/**
 * @typedef {object} Draft
 * @property {Partial<SceneSettings> & { format?: string, version?: number, movers?: MoverSettings[] }} scene a scene file's contents
 * @property {Partial<ViewSettings>} view
 * @property {[key: string, typed: Typed][]} [typed] keyed by place, not by id
 */

const KEY = "pyfield.lab";
const VERSION = 1;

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
  return Object.keys(now).filter((name) => now[name] !== old[name]);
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

/** @returns {Draft | null} */
export function readDraft() {
  let text = null;
  try {
    text = localStorage.getItem(KEY);
  } catch {
    // Storage is turned off, so there is no draft.
  }
  if (text === null) return null;
  const draft = JSON.parse(text);
  if (draft?.version > VERSION) throw new Error("it is from a newer version of the lab");
  if (draft?.version !== VERSION) throw new Error("it is damaged");
  return { ...draft, typed: draft.typed ?? draft.mistakes };
}

/** @param {Draft} draft @returns {boolean} whether the browser kept it */
export function writeDraft(draft) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...draft, version: VERSION }));
    return true;
  } catch {
    return false;
  }
}
