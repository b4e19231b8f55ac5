// Running the scene, and moving it to and from files.

import { html } from "lit-html";
import { download, find } from "../shell/dom.js";
import { iconButtonView, inputOf } from "./controls.js";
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
    if (example) lab.replace(example.draft);
  };
  /** @param {Event} event */
  const open = async (event) => {
    const input = inputOf(event);
    if (input.files?.length) await lab.open(input.files[0]);
    input.value = "";
  };
  return html`<div class="tools">
      <button class="button primary play-button" type="button" @click=${toggle}>
        <i class="icon ${paused ? "play" : "pause"}"></i>${paused ? "Play" : "Pause"}
      </button>
      ${iconButtonView("step", "Step", step)}
      ${iconButtonView("reset", "Restart", () => lab.run(() => scene.reset()))}
      <button class="button ghost square" type="button" aria-label="Undo" title="Undo"
        aria-disabled=${!lab.undos.length} @click=${() => lab.undo()}>
        <i class="icon undo"></i>
      </button>
      <select class="input" aria-label="Example" @change=${chooseExample}
        @blur=${(/** @type {Event} */ event) => Object.assign(inputOf(event), { value: "" })}>
        <option value="" hidden>Examples</option>
        ${SCENES.map(({ title }, index) => html`<option value=${index}>${title}</option>`)}
      </select>
    </div>
    <div class="tools files">
      <input id="scene-file" type="file" accept=".json,application/json" hidden @change=${open}>
      <button class="button" type="button" @click=${() => find("#scene-file").click()}>
        <i class="icon upload"></i>Open
      </button>
      <button class="button" type="button" @click=${saver("scene.json", "application/json", scene.save)}>
        <i class="icon download"></i>Save
      </button>
      <button class="button" type="button" @click=${saver("run.csv", "text/csv", csv)}>
        <i class="icon download"></i>Export CSV
      </button>
    </div>`;
}
