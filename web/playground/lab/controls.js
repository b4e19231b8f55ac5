// The lab's boxes, each with how it was read or why it was not.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { find } from "../shell/dom.js";
import { figure } from "./figures.js";
import { kindOf, valueAt } from "./keys.js";

/** @import { Reading } from "../../motion/methods.js" */
/** @import { Lab } from "./lab.js" */

/**
 * @typedef {object} Box
 * @property {string} key see keys.js
 * @property {string} label
 * @property {string} [prefix] shown inside the box, in place of the label
 * @property {string} [unit]
 */

export const AXES = ["x", "y", "z"];
const BAD_NAME = /is not a name|already has a meaning|limit/;
const CONTEXT_LETTERS = 18;

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** @param {Lab} lab @param {string} key */
const textOf = ({ typing, state }, key) =>
  typing.unfinished.get(key) ?? typing.boxes.get(key)?.text ?? String(valueAt(state, key) ?? "");

/** @param {Lab} lab @param {Box} box */
export function inputView(lab, { key, label, prefix, unit }) {
  const { unfinished, boxes } = lab.typing;
  /** @param {Event} event */
  const type = (event) => {
    unfinished.set(key, inputOf(event).value);
    lab.draw();
  };
  /** @param {KeyboardEvent} event */
  const press = ({ key: pressed, isComposing }) => {
    if (pressed === "Enter" && !isComposing) lab.submit(key);
    if (pressed === "Escape" && unfinished.delete(key)) lab.draw();
  };
  // Going to another window also blurs the box, but leaves it the active element.
  const leave = (/** @type {Event} */ { target }) =>
    document.activeElement !== target && lab.submit(key);
  const isCode = ["formula", "condition"].includes(kindOf(key));
  return html`<label class="box">
    ${prefix ? html`<span class="prefix" aria-hidden="true">${prefix}</span>` : nothing}
    <input class="input ${isCode ? "code" : ""}" aria-label=${label} autocomplete="off"
      autocapitalize="off" spellcheck="false" enterkeyhint="done" .value=${live(textOf(lab, key))}
      aria-invalid=${Boolean(boxes.get(key)?.reason)} aria-describedby="remark-${key}"
      ?data-unfinished=${unfinished.has(key)} @input=${type} @keydown=${press} @blur=${leave}>
    ${unit && !prefix ? html`<span class="unit">${unit}</span>` : nothing}
  </label>`;
}

/** What stands under a box: how its text was read, or why it was not. @param {Lab} lab @param {Box} box */
export function remarkView(lab, { key, label, prefix, unit = "" }) {
  const { typing, state } = lab;
  const [text, kind, typed] = [textOf(lab, key), kindOf(key), typing.boxes.get(key)];
  const isUnfinished = typing.unfinished.has(key);
  const isCode = kind === "formula" || kind === "condition";
  const isRefused = typed?.reason && !isUnfinished;
  const isPlain = kind === "name" || (!isCode && text === String(Number(text)));
  /** @type {Reading} */
  const {
    reading,
    notes = [],
    constant,
  } = (!isPlain && typing.reading(text.trim() || "0", key, state)) || {};
  const cautions = notes.map((note) => html`<span class="caution">${note}</span>`);
  /** @type {unknown} */
  let remark = nothing;
  if (isRefused) remark = mistakeView(typed);
  // Unfinished, it holds the place of the value, or the controls below would move under a click.
  else if (isUnfinished ? !isPlain : isCode && text !== "0") {
    remark = html`${isUnfinished ? "Enter applies" : "Read as"} <code>${reading ?? "…"}</code>${cautions}`;
  } else if (!isUnfinished && typed?.value !== undefined) {
    const value = `${figure(typed.value, 6)} ${unit}`.trim();
    const formula = reading && reading !== value ? html`<code>${reading}</code> = ` : nothing;
    remark = html`${prefix ?? label.replace("Constant ", "")} = ${formula}${value}${cautions}`;
  }
  return html`<div class="remark">
    <p id="remark-${key}" class=${isRefused ? "mistake error-text" : "reading"}
      aria-live=${isUnfinished ? "off" : "polite"}>${remark}</p>
    ${
      isRefused && constant
        ? html`<button class="button" type="button" @click=${() => addConstant(lab, constant)}>
            <i class="icon plus"></i>Add constant ${constant}</button>`
        : nothing
    }
  </div>`;
}

/** The reason, after the text with its column marked. @param {import("./typing.js").Typed} typed */
function mistakeView({ text, reason, column }) {
  if (!column) return reason;
  const letters = [...text];
  const at = column - 1;
  const before = letters.slice(Math.max(0, at - CONTEXT_LETTERS), at).join("");
  const after = letters.slice(at + 1, at + CONTEXT_LETTERS).join("");
  const marked = html`<code aria-hidden="true">${before}<mark>${letters[at] ?? " "}</mark>${after}</code>`;
  return html`${marked}Column ${column}: ${reason}`;
}

/** @param {Lab} lab @param {string} name @param {string} [text] @returns whether it was added */
export async function addConstant(lab, name, text = "") {
  let key = "";
  await lab.edit(async () => {
    const { constants, gravity } = lab.state;
    const usual = name === "g" ? gravity || 9.80665 : name === "m" ? lab.mover?.mass : 1;
    await lab.scene
      .set({ constants: { ...constants, [name]: text || (constants[name] ?? usual ?? 1) } })
      .catch(({ reason }) => {
        // A refused value waits in its box, and acts on nothing.
        if (!text || BAD_NAME.test(reason)) throw new Error(`${reason}.`);
      });
    key = `0/constants/${name.normalize("NFKC")}`;
    if (text) await lab.typing.enter(key, text);
  });
  if (key && !text) find(`[aria-describedby="remark-${key}"]`).focus();
  return Boolean(key);
}

/** One box that explains itself, or has a heading above it. @param {Lab} lab @param {Box} box */
export const boxView = (lab, box) => html`${inputView(lab, box)}${remarkView(lab, box)}`;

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
    ${boxes.map((box) => remarkView(lab, box))}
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
