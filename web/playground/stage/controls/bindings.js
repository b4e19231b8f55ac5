// Ties an input to an attribute of the selected element, or to an option of the field.

import { attribute } from "../tags.js";

/** @import { StageState } from "../state.js" @import { Binding } from "./inputs.js" */

/** @param {StageState} state @param {(number | undefined)[]} indices @param {string} name */
function problemWith(state, indices, name) {
  const found = state.problems.find(
    ({ index, attribute }) => indices.includes(index) && attribute === `data-${name}`,
  );
  return found?.message.replace(/^data-[\w-]+=".*?": /s, "");
}

/** @param {StageState} state @param {string} name @returns {Binding} */
export const attributeBinding = (state, name) => ({
  id: `element-${state.selected}-${name}`,
  value: attribute(state.tag, `data-${name}`),
  write: (value, gesture) => state.setAttributes({ [`data-${name}`]: value }, gesture),
  problem: problemWith(state, [state.selected], name),
});

/** @param {StageState} state @param {string} name @returns {Binding} */
export function optionBinding(state, name) {
  const holder = state.outline.optionHolder;
  return {
    id: `field-${name}`,
    value: attribute(holder, `data-${name}`),
    write: (value, gesture) => state.setOption(name, value, gesture),
    problem: problemWith(state, [-1, holder?.index], name),
  };
}
