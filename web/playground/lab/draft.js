// The lab's draft: a scene as it is launched, its view, and any text that was refused.

/** @import { ViewSettings } from "../../motion/methods.js" */
/** @import { Typed } from "./typing.js" */

/**
 * @typedef {object} Draft
 * @property {object} scene the contents of a scene file
 * @property {Partial<ViewSettings>} view
 * @property {[key: string, typed: Typed][]} [mistakes] keyed by place, not by id
 */

const KEY = "pyfield.lab";
const VERSION = 1;

/** A saved scene without the state of its run. @param {string} file */
export function atLaunch(file) {
  const ofTheRun = ["time", "paused", "now", "fired"];
  return JSON.parse(file, (key, value) => (ofTheRun.includes(key) ? undefined : value));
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
  return draft;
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
