// Ways to get going: example laws, and buttons that put a new force to work.

import { html, nothing, render } from "lit-html";
import { LAWS } from "../../scenes/laws.js";
import { find } from "../../shell/dom.js";
import { menu } from "../controls/inputs.js";

/** @import { StageState } from "../state.js" @import { Force } from "../../scenes/types.js" */

/** @param {StageState} state */
export function offerExamples(state) {
  /** @param {string} chosen */
  function open(chosen) {
    for (const { name, scene } of LAWS)
      if (name === chosen) state.history.edit({ python: scene.python });
  }
  render(
    menu("Example", new Map([["Replace the Python with", LAWS]]), open),
    find("#python-examples"),
  );
}

/** @param {StageState} state @param {Force} force */
function offer(state, { name, example }) {
  const attributes = example[example.length - 1];
  const add = () => state.add("card", name, attributes);
  const replace = () => (state.tag ? state.setForces({ body: [name] }) : add());
  const onSelection = html`<button class="button primary" type="button" @click=${replace}>Try ${name} on the selection</button>`;
  return html`${state.tag ? onSelection : nothing}
    <button class="button" type="button" aria-label="Add an element with ${name}" @click=${add}>
      <i class="icon plus"></i>Add an element
    </button>`;
}

/**
 * For each of these forces that no element uses yet.
 * @param {StageState} state @param {Force[]} forces
 */
export function offers(state, forces) {
  const inUse = state.outline.forces;
  return forces.filter(({ name }) => !inUse.includes(name)).map((force) => offer(state, force));
}
