// Running the scene, and moving it to and from files.

import { html } from "lit-html";
import { download, find } from "../shell/dom.js";
import { iconButtonView, inputOf } from "./controls.js";
import { store } from "./draft.js";
import { SCENES } from "./scenes.js";

/** @import { Lab } from "./lab.js" */

/** @param {Lab} lab */
export function toolbarView(lab) {
  const { scene, playback } = lab;
  const { paused } = lab.state;
  const toggle = () => lab.run(() => (lab.state.paused ? playback.play() : playback.pause()));
  const step = () => lab.run(() => playback.pause().then(() => scene.step()));
  /** @param {string} name @param {string} type @param {() => Promise<string>} write */
  const saver = (name, type, write) => () =>
    lab.run(async () => download(name, new Blob([await write()], { type })));
  // The byte-order mark is what makes a spreadsheet read names as UTF-8.
  const csv = async () => `\ufeff${await scene.csv()}`;
  /** @param {Event} event */
  const chooseExample = (event) => {
    const example = SCENES[Number.parseInt(inputOf(event).value, 10)];
    if (example) lab.open(store.create(example.draft, example.title));
  };
  /** @param {Event} event */
  const open = async (event) => {
    const input = inputOf(event);
    if (input.files?.length) await lab.openFile(input.files[0]);
    input.value = "";
  };
  /** @param {string} icon @param {string} label @param {"undos" | "redos"} from */
  const historyView = (icon, label, from) =>
    html`<button class="button ghost square" type="button" aria-label=${label} title=${label}
      aria-disabled=${!lab[from].length} @click=${() => lab.go(from)}><i class="icon ${icon}"></i></button>`;
  return html`<div class="tools">
      <button class="button primary play-button" type="button" @click=${toggle}>
        <i class="icon ${paused ? "play" : "pause"}"></i>${paused ? "Play" : "Pause"}
      </button>
      ${iconButtonView("step", "Step", step)}
      ${iconButtonView("reset", "Restart", () => lab.run(() => scene.reset()))}
      ${historyView("undo", "Undo", "undos")}${historyView("redo", "Redo", "redos")}
      <button class="button" type="button" popovertarget="scene-list">Scenes</button>
    </div>
    <div class="tools files">
      <select class="input" aria-label="Example" @change=${chooseExample}
        @blur=${(/** @type {Event} */ event) => Object.assign(inputOf(event), { value: "" })}>
        <option value="" hidden>Examples</option>
        ${SCENES.map(({ title }, index) => html`<option value=${index}>${title}</option>`)}
      </select>
      <input id="scene-file" type="file" accept=".json,application/json" hidden @change=${open}>
      <button class="button" type="button" @click=${() => find("#scene-file").click()}>
        <i class="icon upload"></i><span>Open</span>
      </button>
      <button class="button" type="button" @click=${saver("scene.json", "application/json", () => lab.file())}>
        <i class="icon download"></i><span>Save</span>
      </button>
      <button class="button" type="button" aria-label="Export CSV" @click=${saver("run.csv", "text/csv", csv)}>
        <i class="icon download"></i><span><span class="long">Export </span>CSV</span>
      </button>
    </div>`;
}

/** @param {Lab} lab */
export function offerUndoKeys(lab) {
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const target = inputOf(event);
    // In text that has not been entered, they are the browser's own.
    const isTyping =
      lab.typing.unfinished.size > 0 ||
      (target.form && target.value) ||
      target.closest?.("[popover]");
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping) return;
    event.preventDefault();
    lab.go(key === "y" || event.shiftKey ? "redos" : "undos");
  });
}
