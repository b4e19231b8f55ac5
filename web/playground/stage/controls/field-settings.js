// The field's options.

import { html } from "lit-html";
import { optionBinding } from "./bindings.js";
import { choice, flag, named, slider, textInput } from "./inputs.js";

/** @import { StageState } from "../state.js" @import { Param } from "../../scenes/types.js" */

/** @type {Param} */
const COUNT = {
  name: "count",
  type: "number",
  default: 1000,
  usual: [0, 50_000],
  unit: "particles",
  about: "",
};
const POINTER_FORCES = ["none", "repel", "attract", "swirl", "attract swirl", "thermal"];

/** @param {StageState} state */
export function fieldSettings(state) {
  const { catalog } = state;
  /** @param {string} name */
  const bind = (name) => optionBinding(state, name);
  return html`<section aria-labelledby="field-title">
    <header><h2 class="eyebrow" id="field-title">Field</h2></header>
    ${slider(COUNT, bind("count"), "auto")}
    ${choice("look", catalog.looks, bind("render"))}
    ${choice("formation", catalog.formations, bind("formation"))}
    ${choice("pointer", named(POINTER_FORCES), bind("pointer"))}
    ${textInput("colours", "gold, teal", bind("color"))}
    ${textInput("seed", "0", bind("seed"))}
    <div class="flags">
      ${flag("Show ranges", bind("inspect"))} ${flag("Burst on click", bind("click"), "burst")}
    </div>
  </section>`;
}
