// Keyboard shortcuts, from the stage and from inside its frame.

import { find } from "../../shell/dom.js";
import { keyOf } from "../frame/protocol.js";

/** @import { Key } from "../frame/protocol.js" */

const NUDGE_PIXELS = 10;
/** @type {Map<string, [number, number]>} */
const ARROWS = new Map([
  ["arrowleft", [-NUDGE_PIXELS, 0]],
  ["arrowright", [NUDGE_PIXELS, 0]],
  ["arrowup", [0, -NUDGE_PIXELS]],
  ["arrowdown", [0, NUDGE_PIXELS]],
]);

/** @param {import("../state.js").StageState} state @param {import("../preview.js").Preview} preview */
export function listenForKeys(state, preview) {
  /** @param {Key} key @returns {boolean} whether it meant something */
  function travel({ key, shift, command }) {
    if (!command || (key !== "z" && key !== "y")) return false;
    state.history[key === "z" && !shift ? "undo" : "redo"]();
    return true;
  }

  /** @param {Key} key */
  function arrange({ key, shift, command }) {
    const arrow = ARROWS.get(key);
    if (command) return false;
    if (arrow) preview.call("nudge", shift ? "resize" : "move", ...arrow);
    else if (key === "delete" || key === "backspace") state.remove();
    else return false;
    return true;
  }

  preview.on("key", (key) => travel(key) || (state.arranging && arrange(key)));
  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target.matches("input:read-write") || !event.key) return;
    const key = keyOf(event);
    const onElement = target.matches('.pick[aria-pressed="true"]');
    if (travel(key) || (onElement && arrange(key))) event.preventDefault();
    if (!target.isConnected) find('[popovertarget="add-element"]').focus();
  });
}
