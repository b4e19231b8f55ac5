// A key says which value a box holds: the id of a mover or an event (0 for the world), then a path.
// "3/forces/0/2" is the z of the first force on mover 3.

/** @import { SceneHandle, SceneState } from "../../motion/methods.js" */

const BLANK_IS_ZERO = ["position", "velocity", "speed", "loop"];

/** @param {string} key @returns {"formula" | "condition" | "name" | "number"} */
export function kindOf(key) {
  const name = key.split("/")[1];
  if (name === "forces" || name === "path") return "formula";
  return name === "when" ? "condition" : name === "name" ? "name" : "number";
}

/** The constant that a key holds, if it holds one. @param {string} key */
export const constantOf = (key) => /^0\/constants\/(.*)/s.exec(key)?.[1];

/** As `scene.read` names it. @param {string} key */
export const settingOf = (key) => (constantOf(key) ? key.slice(2) : key.split("/")[1]);

/** A refused constant has a box, though the scene does not have it. @param {SceneState} state @param {string} key */
export const hasBox = (state, key) => Boolean(constantOf(key)) || valueAt(state, key) !== undefined;

/** @param {SceneState} state @param {string} key @returns {any} undefined if it has gone */
export function valueAt(state, key) {
  const [id, ...path] = key.split("/");
  /** @type {any} */
  const owner = Number(id)
    ? [...state.movers, ...state.events].find((each) => each.id === Number(id))
    : { ...state, ...state.view };
  return path.reduce((value, step) => value?.[step], owner);
}

/** @param {SceneHandle} scene @param {SceneState} state @param {string} key @param {string} text */
export function write(scene, state, key, text) {
  const [id, name, ...path] = key.split("/");
  const typed = BLANK_IS_ZERO.includes(name) ? text.trim() || "0" : text;
  const changes = { [name]: replaced(valueAt(state, `${id}/${name}`), path, typed) };
  if (!Number(id)) return name in state.view ? scene.setView(changes) : scene.set(changes);
  return (name === "when" ? scene.setEvent : scene.setMover)(Number(id), changes);
}

/** @param {any} whole @param {string[]} path @param {string} text @returns {any} */
function replaced(whole, [step, ...rest], text) {
  if (step === undefined) return text;
  return Object.assign(structuredClone(whole), { [step]: replaced(whole[step], rest, text) });
}

/** It errs toward yes: the `m` of `max` counts. @param {string} text @param {string[]} names */
export const mentions = (text, names) =>
  names.some((name) => text.normalize("NFKC").includes(name));
