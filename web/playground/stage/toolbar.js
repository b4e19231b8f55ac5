// Undo, share and export.

import { shareLink } from "../scenes/share-link.js";
import { copy, download, find, toast } from "../shell/dom.js";
import { showFailure } from "./banner.js";
import { exportZip } from "./export.js";

/** @import { StageState } from "./state.js" */

/** @param {StageState} state */
function share(state) {
  let link;
  try {
    link = shareLink(state.scene);
  } catch (error) {
    return showFailure(error);
  }
  const box = /** @type {HTMLInputElement} */ (find("#share-link"));
  box.value = link;
  find("#share-box").showPopover();
  box.select();
  box.scrollLeft = 0;
  copy(link, "Link");
}

/** @param {StageState} state */
async function takeHome(state) {
  const button = find("#export");
  const label = find("span", button);
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  try {
    const archive = await exportZip(state.scene, (share) => {
      label.textContent = share < 1 ? `${Math.round(100 * share)}%` : "Zipping";
    });
    download("pyfield-page.zip", archive);
    toast("Unzip it, and serve the folder");
  } catch (error) {
    showFailure(new Error(`The export failed: ${/** @type {Error} */ (error).message}.`));
  } finally {
    button.ariaDisabled = "false";
    label.textContent = "Export";
  }
}

/** @param {StageState} state */
export function connectToolbar(state) {
  /** @param {string} selector @param {() => unknown} act */
  const onClick = (selector, act) => find(selector).addEventListener("click", act);
  onClick("#undo", () => state.history.undo());
  onClick("#redo", () => state.history.redo());
  onClick("#arrange", () => state.set({ arranging: true }));
  onClick("#try", () => state.set({ arranging: false }));
  onClick("#share", () => share(state));
  onClick("#export", () => takeHome(state));
  state.on("view", () => {
    find("#undo").ariaDisabled = String(!state.history.canUndo);
    find("#redo").ariaDisabled = String(!state.history.canRedo);
    find("#arrange").ariaPressed = String(state.arranging);
    find("#try").ariaPressed = String(!state.arranging);
  });
}
