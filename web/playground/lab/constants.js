// Named numbers for formulas, each with a slider.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { repeat } from "lit-html/directives/repeat.js";
import { find } from "../shell/dom.js";
import { addConstant, iconButtonView, inputOf, inputView, remarkView } from "./controls.js";
import { constantOf } from "./keys.js";

/** @import { Lab } from "./lab.js" */

const SLIDER_STEPS = 200;
const MEASURE = /^\s*(-?[\d.]+(?:e-?\d+)?)(\s*(?:[°π]|(?!e)[a-z][^-+()]*))\s*$/i;
/** @type {Record<string, [setting: string, box: string]>} These names suggest a setting. */
const SUGGESTS = { m: ["mass", "Mass"], g: ["gravity", "Gravity"] };
/** @type {Map<string, { low: number, high: number, value: number, wanted?: string }>} */
const sliders = new Map();
let gesture = {};

/** @param {Lab} lab */
export function constantsView(lab) {
  /** @param {SubmitEvent} event */
  const add = async (event) => {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (find("#new-constant"));
    const [name, ...value] = input.value.split("=");
    if (await addConstant(lab, name.trim(), value.join("=").trim())) input.value = "";
  };
  const waiting = [...lab.typing.boxes.keys()].flatMap((key) => constantOf(key) ?? []);
  const names = new Set([...Object.keys(lab.state.constants), ...waiting]);
  return html`<section aria-label="Constants">
    <h2 class="eyebrow">Constants</h2>
    ${repeat(names, String, (name) => constantView(lab, name))}
    <form class="new-constant" @submit=${add}>
      <input id="new-constant" class="input code" aria-label="New constant" placeholder="k = 4"
        required autocomplete="off" autocapitalize="off" spellcheck="false">
      <button class="button"><i class="icon plus"></i>Add constant</button>
    </form>
  </section>`;
}

/** @param {Lab} lab @param {string} name */
function constantView(lab, name) {
  const box = { key: `0/constants/${name}`, label: `Constant ${name}` };
  const typed = lab.typing.boxes.get(box.key);
  const hasSlider = name in lab.state.constants && !typed?.uses?.length;
  const remove = async () => {
    await lab.edit(async () => {
      const user = [...lab.typing.boxes.values()].find(({ uses }) => uses?.includes(name));
      if (user) throw new Error(`${name} stays, as "${user.text}" uses it.`);
      const { [name]: _, ...constants } = lab.state.constants;
      await lab.scene.set({ constants }).catch(({ reason }) => {
        throw new Error(`${name} stays, as ${reason}.`);
      });
      lab.typing.boxes.delete(box.key);
    });
    find("#new-constant").focus();
  };
  const [setting, label] = SUGGESTS[name] ?? [];
  const isApart =
    setting &&
    ![...lab.typing.boxes].some(([key, { uses }]) => key.endsWith(setting) && uses?.includes(name));
  return html`<div>
    <div class="constant">
      <code>${name}</code>
      ${inputView(lab, box)} ${hasSlider ? sliderView(lab, name, typed?.reason ? undefined : typed?.text) : html`<span></span>`}
      ${iconButtonView("close", `Remove constant ${name}`, remove)}
    </div>
    ${remarkView(lab, box)}
    ${isApart ? html`<p class="hint quiet">Type ${name} under ${label} to make it the ${setting}.</p>` : nothing}
  </div>`;
}

/** It slides the number as it was typed, so `30°` stays in degrees. @param {Lab} lab @param {string} name */
function sliderView(lab, name, text = "") {
  const [, number, unit = ""] = MEASURE.exec(text.replace("−", "-").replace(",", ".")) ?? [];
  const value = number ? Number(number) : lab.state.constants[name];
  let slider = sliders.get(name);
  // A value that was typed gets a new range. One that was slid to keeps it.
  if (!slider || (slider.wanted === undefined && slider.value !== value)) {
    const decade = 10 ** Math.floor(Math.log10(Math.abs(value) || 1));
    const high = decade * ([2, 5, 10].find((top) => top * decade >= 2 * Math.abs(value)) ?? 20);
    slider = { low: value > 0 ? 0 : -high, high, value };
    sliders.set(name, slider);
  }
  const own = slider;
  /** Only the latest position waits its turn. @param {Event} event */
  const slide = (event) => {
    const isWaiting = own.wanted !== undefined;
    own.wanted = inputOf(event).value;
    if (isWaiting) return;
    const enter = async () => {
      for (let entered; entered !== own.wanted; ) {
        entered = String(own.wanted);
        await lab.typing.enter(`0/constants/${name}`, Number(entered) + unit);
      }
      [own.value, own.wanted] = [Number(own.wanted), undefined];
      if (!unit) lab.state.constants[name] = own.value;
    };
    lab.edit(enter, { gesture });
  };
  const end = () => {
    gesture = {};
  };
  return html`<input type="range" aria-label="Slider for ${name}" min=${own.low} max=${own.high}
    step=${(own.high / SLIDER_STEPS).toPrecision(3)} .value=${live(own.wanted ?? String(value))}
    @input=${slide} @change=${end}>`;
}
