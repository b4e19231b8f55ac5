// The scene's elements: add, select and remove.

import { html, nothing } from "lit-html";
import { live } from "lit-html/directives/live.js";
import { find } from "../../shell/dom.js";
import { attribute, words } from "../tags.js";
import { menu, typed } from "./inputs.js";

/** @import { StageState } from "../state.js" @import { Tag } from "../tags.js" */

/** @type {{ name: Parameters<StageState["add"]>[0], summary: string, text: string, force: string }[]} */
const KINDS = [
  { name: "card", summary: "A box that attracts.", text: "Card", force: "attract" },
  { name: "heading", summary: "Large text with a swirl.", text: "Hello", force: "swirl" },
  { name: "button", summary: "Repels, and harder when hovered.", text: "Button", force: "repel" },
  { name: "orb", summary: "A small sun with gravity.", text: "", force: "gravity" },
  {
    name: "panel",
    summary: "A large box that keeps its surroundings calm.",
    text: "Panel",
    force: "viscosity",
  },
  { name: "bar", summary: "A solid wall.", text: "", force: "wall" },
];
const MOST_LISTED = 200;
// The cursor in the HTML selects those beyond.
const MOST_OFFERED = 2000;

/** @param {Tag} tag */
const nameOf = (tag) =>
  tag.text || words(attribute(tag, "class")).at(-1)?.replace("piece-", "") || tag.name;

/** @param {StageState} state @param {Tag} tag */
function row(state, tag) {
  const acts = ["body", "preset", "move", "mover"].flatMap((name) =>
    words(attribute(tag, `data-${name}`)),
  );
  const remove = () => {
    state.set({ selected: tag.index });
    state.remove();
    find('[popovertarget="add-element"]').focus();
  };
  return html`<li>
    <button class="pick" type="button" aria-pressed=${tag.index === state.selected}
      aria-describedby="arrange-hint" @click=${() => state.set({ selected: tag.index })}>
      <span>${nameOf(tag)}</span><code>${acts.join(" ")}</code>
    </button>
    <button class="button ghost square" type="button" aria-label="Remove ${nameOf(tag)}"
      title="Remove" @click=${remove}><i class="icon trash"></i></button>
  </li>`;
}

/** Every element of the HTML, nested as it is there. @param {StageState} state */
function anyElement(state) {
  /** @param {Tag} tag */
  const option = ({ index, depth, name, text }) =>
    html`<option value=${index} .selected=${live(index === state.selected)}>${"\u2003".repeat(depth)}${`<${name}>`} ${text}</option>`;
  /** @param {Event} event */
  const choose = (event) => state.set({ selected: Number(typed(event)) });
  return html`<div class="setting">
    <label for="any-element">any element</label>
    <select class="input" id="any-element" @change=${choose}>
      <option value="-1" .selected=${live(!state.tag)}>none</option>
      ${state.outline.shown.slice(0, MOST_OFFERED).map(option)}
    </select>
  </div>`;
}

/** @param {StageState} state */
export function elementList(state) {
  const { pieces, shown } = state.outline;
  const listed = new Set([...pieces.slice(0, MOST_LISTED), state.tag]);
  /** @param {string} chosen */
  const add = (chosen) => {
    for (const { name, text, force } of KINDS) {
      if (name === chosen) state.add(name, text, { "data-body": force });
    }
  };
  return html`<section aria-labelledby="elements-title">
    <header>
      <h2 class="eyebrow" id="elements-title">Elements</h2>
      ${menu("Add element", new Map([["Elements", KINDS]]), add)}
    </header>
    ${shown.length > Math.min(pieces.length, MOST_LISTED) ? anyElement(state) : nothing}
    <ul class="elements">${shown.filter((tag) => listed.has(tag)).map((tag) => row(state, tag))}</ul>
    <p class="hint" id="arrange-hint">
      ${shown.length ? "Arrow keys move an element, and resize it with Shift." : "Add an element, or write one in the HTML."}
    </p>
  </section>`;
}
