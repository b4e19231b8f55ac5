// What the stage and its sandboxed frame say to each other. The stage calls the frame's methods;
// the frame only reports, and the stage treats what it reports as text.

/** The attribute that ties an element in the frame to its tag in the source. */
export const INDEX = "stage-index";

/**
 * @typedef {{ index: number, attribute?: string, message: string }} Warning index -1 has no element
 * @typedef {{ key: string, shift: boolean, command: boolean }} Key
 *
 * @typedef {object} Reports
 * @property {import("../../../pyfield.js").Progress} progress
 * @property {string} failed
 * @property {string} restarted
 * @property {Warning[]} warnings
 * @property {{ text: string, stream: string }} output
 * @property {number} picked
 * @property {{ index: number, style: Record<string, string> }} placed
 * @property {Key} key
 *
 * @typedef {<Kind extends keyof Reports>(kind: Kind, detail: Reports[Kind]) => void} Report
 *
 * @typedef {{ status: number, headers: [string, string][] } | Uint8Array | "end" | "failed"} FilePart
 */

export const PYTHON_FILE = "forces.py";

/** @param {KeyboardEvent} event @returns {Key} */
export const keyOf = ({ key, shiftKey, ctrlKey, metaKey }) => ({
  key: key.toLowerCase(),
  shift: shiftKey,
  command: ctrlKey || metaKey,
});
