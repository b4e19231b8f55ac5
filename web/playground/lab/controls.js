// The lab's boxes, with their mistakes shown in place.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";

/** @import { Lab } from "./lab.js" */

/**
 * @typedef {object} Box
 * @property {string} key see typing.js
 * @property {string} label
 * @property {string | number} value what the scene holds
 * @property {(text: string) => unknown} apply
 * @property {string} [prefix] shown inside the box, in place of the label
 * @property {string} [unit]
 * @property {boolean} [code]
 */

export const AXES = ["x", "y", "z"];
const TYPING_PAUSE_MS = 350;
const CONTEXT_LETTERS = 18;
/** @type {Map<string, number>} */
const timers = new Map();

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** @param {Lab} lab @param {Box} box */
function inputView(lab, { key, label, value, apply, prefix, unit, code }) {
  const typed = lab.typing.boxes.get(key);
  const submit = () => {
    clearTimeout(timers.get(key));
    if (timers.delete(key)) lab.submit(key, apply);
  };
  /** @param {Event} event */
  const type = (event) => {
    lab.typing.boxes.set(key, { ...lab.typing.boxes.get(key), text: inputOf(event).value });
    clearTimeout(timers.get(key));
    timers.set(key, window.setTimeout(submit, TYPING_PAUSE_MS));
  };
  return html`<label class="box">
    ${prefix ? html`<span class="prefix" aria-hidden="true">${prefix}</span>` : nothing}
    <input class="input ${code ? "code" : ""}" aria-label=${label} autocomplete="off"
      autocapitalize="off" spellcheck="false" .value=${live(typed?.text ?? String(value))}
      aria-invalid=${Boolean(typed?.reason)} aria-describedby="mistake-${key}"
      @input=${type} @change=${submit}>
    ${unit ? html`<span class="unit">${unit}</span>` : nothing}
  </label>`;
}

/** The reason, after the text with its column marked. @param {Lab} lab @param {Box} box */
function mistakeView(lab, { key }) {
  const { text = "", reason, column } = lab.typing.boxes.get(key) ?? {};
  const letters = [...text];
  const at = (column ?? 1) - 1;
  const before = letters.slice(Math.max(0, at - CONTEXT_LETTERS), at).join("");
  const after = letters.slice(at + 1, at + CONTEXT_LETTERS).join("");
  const marked = html`<code aria-hidden="true">${before}<mark>${letters[at] ?? " "}</mark>${after}</code>`;
  const message = column ? html`${marked}Column ${column}: ${reason}` : reason;
  return html`<p id="mistake-${key}" class="mistake error-text" aria-live="polite">${message}</p>`;
}

/** One box that explains itself, or has a heading above it. @param {Lab} lab @param {Box} box */
export const boxView = (lab, box) => html`${inputView(lab, box)}${mistakeView(lab, box)}`;

/** Boxes side by side, each under its label. @param {Lab} lab @param {Box[]} boxes */
export const rowView = (lab, boxes) =>
  html`<div>
    <div class="row">
      ${boxes.map(
        (box) => html`<div class="control">
          ${box.prefix ? nothing : html`<span aria-hidden="true">${box.label}</span>`}
          ${inputView(lab, box)}
        </div>`,
      )}
    </div>
    ${boxes.map((box) => mistakeView(lab, box))}
  </div>`;

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => unknown} change */
export const checkView = (label, checked, change) =>
  html`<label class="check">
    <input type="checkbox" .checked=${checked}
      @change=${(/** @type {Event} */ event) => change(inputOf(event).checked)}>
    ${label}
  </label>`;

/** @param {string} label @param {string} color @param {(color: string) => unknown} change */
export const colorView = (label, color, change) =>
  html`<input class="swatch" type="color" aria-label=${label} title=${label} .value=${color}
    @change=${(/** @type {Event} */ event) => change(inputOf(event).value)}>`;

/**
 * @template {string | number} Value
 * @param {string} label
 * @param {[Value, string][]} choices
 * @param {Value} current
 * @param {(value: Value) => unknown} choose
 */
export const segmentedView = (label, choices, current, choose) =>
  html`<div class="segmented" role="group" aria-label=${label}>
    ${choices.map(
      ([value, text]) => html`<button type="button" aria-pressed=${value === current}
        @click=${() => choose(value)}>${text}</button>`,
    )}
  </div>`;

/** @param {string} icon @param {string} label @param {() => unknown} act */
export const iconButtonView = (icon, label, act) =>
  html`<button class="button ghost square" type="button" aria-label=${label} title=${label}
    @click=${act}><i class="icon ${icon}"></i></button>`;

/** @param {string} id @param {string} label @param {() => unknown} act */
export const addButtonView = (id, label, act) =>
  html`<button id=${id} class="button ghost" type="button" @click=${act}>
    <i class="icon plus"></i>${label}
  </button>`;
