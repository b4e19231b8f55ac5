// Undo, share, copy and export.

import { showingProgress, zipOf } from "../scenes/archive.js";
import { isExample } from "../scenes/laws.js";
import { shareLink } from "../scenes/share-link.js";
import { copy, download, find, toast } from "../shell/dom.js";
import { showBanner, showFailure } from "./banner.js";
import { showTab } from "./controls/tabs.js";
import { markupToPaste, pageFiles } from "./export.js";
import { PYTHON_FILE } from "./frame/protocol.js";

/** @import { Session } from "./session.js" @import { StageState } from "./state.js" */

/** @param {StageState} state */
function share(state) {
  let link;
  try {
    link = shareLink(state.scene);
  } catch (error) {
    return showFailure(state, /** @type {Error} */ (error).message);
  }
  const box = /** @type {HTMLInputElement} */ (find("#share-link"));
  box.value = link;
  find("#share-box").showPopover();
  box.select();
  box.scrollLeft = 0;
  copy(link, "Link");
}

/** @param {StageState} state */
function copyMarkup({ scene, ran, usesItsPython }) {
  const python = usesItsPython ? scene.python : ran;
  const more = python.trim() && `Save the Python beside it as ${PYTHON_FILE}.`;
  copy(markupToPaste({ html: scene.html, python }), "HTML", more);
}

/** What the stage shows: its HTML, and the Python that has run. @param {StageState} state */
async function takeHome(state) {
  const { scene, ran } = state;
  try {
    await showingProgress(find("#export"), async (onProgress) => {
      const files = await pageFiles({ html: scene.html, python: ran }, onProgress);
      download("pyfield-page.zip", await zipOf(files));
      toast("Unzip it, and serve the folder");
    });
  } catch (error) {
    showFailure(state, `The export failed: ${/** @type {Error} */ (error).message}.`);
  }
}

/** @param {Session} session */
function offerExport({ state, python }) {
  const text = state.scene.python;
  const isIdleExample = isExample(text) && !state.ran && !state.usesItsPython;
  const isShown = () => state.scene.python.trim() === state.ran.trim();
  if (isShown() || isIdleExample) return takeHome(state);
  showBanner("The Python has not been run as it now stands, so the stage does not show it.", {
    until: isShown,
    actions: {
      "Run, then export": async () => ((await python.run()) ? takeHome(state) : showTab("python")),
      "Export what is shown": () => takeHome(state),
    },
  });
}

/** @param {Session} session */
export function connectToolbar(session) {
  const { state } = session;
  /** @param {string} selector @param {() => unknown} act */
  const onClick = (selector, act) => find(selector).addEventListener("click", act);
  onClick("#undo", () => state.history.undo());
  onClick("#redo", () => state.history.redo());
  onClick("#arrange", () => state.set({ arranging: true }));
  onClick("#try", () => state.set({ arranging: false }));
  onClick("#share", () => share(state));
  onClick("#copy-html", () => copyMarkup(state));
  onClick("#export", () => offerExport(session));
  state.on("view", () => {
    find("#undo").ariaDisabled = String(!state.history.canUndo);
    find("#redo").ariaDisabled = String(!state.history.canRedo);
    find("#arrange").ariaPressed = String(state.arranging);
    find("#try").ariaPressed = String(!state.arranging);
  });
}
