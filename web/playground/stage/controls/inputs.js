// The inputs that edit one attribute each. Text goes to the engine as typed, and the engine judges it.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { find } from "../../shell/dom.js";
import { prose } from "../../shell/prose.js";

/**
 * @import { Named, Param } from "../../scenes/types.js"
 *
 * @typedef {object} Binding
 * @property {string} id
 * @property {string | undefined} value as written, if it is
 * @property {(value: string | null, gesture?: string) => void} write
 * @property {string} [problem]
 */

const WHOLE_UNITS = ["deg", "steps", "particles", "index", "fps"];

/** A slider stretches to a value outside its usual span, and must not shrink under the pointer. */
const stretched = /** @type {Map<string, number[]>} */ (new Map());

/** @param {Event} event */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** A box writes its text when it is left, which must be before it comes to stand for something else. */
export function finishTyping() {
  /** @type {HTMLElement | null} */ (document.querySelector("#controls input:focus"))?.blur();
}

/** @param {Binding} binding */
const problemView = ({ id, problem }) =>
  problem ? html`<p class="error-text" id="${id}-problem">${problem}</p>` : nothing;

/** @param {Binding} binding @param {string} placeholder @param {string} classes @param {string} [list] */
function textBox({ id, value = "", write, problem }, placeholder, classes, list) {
  return html`<input class="input ${classes}" id=${id} .value=${value} placeholder=${placeholder}
    list=${list ?? nothing} autocomplete="off" autocapitalize="off" spellcheck="false" aria-invalid=${Boolean(problem)}
    aria-describedby=${problem ? `${id}-problem` : nothing}
    @change=${(/** @type {Event} */ event) => write(typed(event).trim() || null)}>`;
}

/** @param {Param} param @param {Binding} binding @param {string} [unset] shown for the default */
export function slider({ name, unit = "", usual = [0, 1], about, ...param }, binding, unset) {
  const { id, value = "", write } = binding;
  const written = Number.parseFloat(value.replace(",", ".").replace("−", "-"));
  const number = Number.isFinite(written) ? written : Number(param.default);
  const key = `${id} ${usual}`;
  const [low, high] = (value && stretched.get(key)) || usual;
  const [min, max] = [Math.min(low, number), Math.max(high, number)];
  stretched.set(key, [min, max]);
  const fine = 10 ** Math.floor(Math.log10((max - min) / 100 || 1));
  const isWhole = WHOLE_UNITS.includes(unit) || (unit === "px" && max - min > 50);
  const step = isWhole ? Math.max(1, fine) : Number(fine.toPrecision(1));
  return html`<div class="setting" title=${about || nothing}>
    <label for=${id}>${name}</label>
    <span class="amount">
      ${textBox(binding, unset ?? String(param.default), "bare")}
      <span class="quiet">${["index", name].includes(unit) ? "" : unit}</span>
    </span>
    <input type="range" aria-label=${name} aria-valuetext="${number} ${unit}"
      min=${Number((Math.floor(min / step + 1e-6) * step).toPrecision(9))} max=${max} step=${step} .value=${live(String(number))}
      style="--filled: ${(100 * (number - min)) / (max - min)}%"
      @input=${(/** @type {Event} */ event) => write(typed(event), id)}>
    ${problemView(binding)}
  </div>`;
}

/** @param {string} label @param {string} placeholder @param {Binding} binding @param {Named[]} [suggestions] */
export function textInput(label, placeholder, binding, suggestions) {
  const list = suggestions && `${binding.id}-suggestions`;
  return html`<div class="setting">
    <label for=${binding.id}>${label}</label>
    ${textBox(binding, placeholder, "code", list)} ${problemView(binding)}
    ${suggestions && html`<datalist id=${list}>${suggestions.map(({ name }) => html`<option value=${name}></option>`)}</datalist>`}
  </div>`;
}

/** The first choice is the default. @param {string} label @param {Named[]} choices @param {Binding} binding */
export function choice(label, choices, binding) {
  const { id, value = "", write } = binding;
  const chosen = value.trim().toLowerCase() || choices[0].name;
  const known = choices.some(({ name }) => name === chosen);
  const all = known ? choices : [...choices, { name: chosen, summary: "" }];
  /** @param {Event} event */
  const choose = (event) => write(typed(event) === choices[0].name ? null : typed(event));
  return html`<div class="setting">
    <label for=${id}>${label}</label>
    <select class="input" id=${id} @change=${choose}>
      ${all.map(
        ({ name, summary }) =>
          html`<option value=${name} title=${summary} .selected=${live(name === chosen)}>${name}</option>`,
      )}
    </select>
    ${problemView(binding)}
  </div>`;
}

/**
 * @param {string} label @param {Binding} binding
 * @param {{ on?: string, isOnByDefault?: boolean }} [more] `on` is the value that turns it on
 */
export function flag(label, { value, write }, { on = "", isOnByDefault = false } = {}) {
  const isOn = value === undefined ? isOnByDefault : !/^\s*(false|0|no|off|none)\s*$/i.test(value);
  const toggle = () => write(isOn !== isOnByDefault ? null : isOn ? "false" : on);
  return html`<label class="check">
    <input type="checkbox" .checked=${live(isOn)} @change=${toggle}>${label}
  </label>`;
}

/**
 * A list that acts as soon as something is chosen from it.
 * @param {string} label @param {Map<string, Named[]>} groups @param {(name: string) => void} act
 */
export function menu(label, groups, act) {
  const id = label.toLowerCase().replace(/\W+/g, "-");
  /** @param {string} name */
  function choose(name) {
    // First, because acting may take the pressed button away.
    find(`#${id}`).hidePopover();
    act(name);
  }
  /** @param {Named} entry */
  const item = ({ name, summary }) => html`<button type="button" @click=${() => choose(name)}>
    <b>${name}</b><span>${prose(summary)}</span></button>`;
  return html`<button class="button small" type="button" popovertarget=${id}>
      <i class="icon plus"></i>${label}
    </button>
    <div class="menu card" id=${id} popover role="dialog" aria-label=${label}>
      ${[...groups].map(
        ([title, entries]) =>
          html`<h3 class="eyebrow">${title}</h3><div>${entries.map(item)}</div>`,
      )}
    </div>`;
}

/** @param {string[]} names @returns {Named[]} */
export const named = (names) => names.map((name) => ({ name, summary: "" }));
