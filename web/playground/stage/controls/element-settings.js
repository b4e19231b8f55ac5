// The forces of the selected element, with inputs made from the catalog.

import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { words } from "../outline.js";
import { attributeBinding } from "./bindings.js";
import { choice, flag, menu, named, slider, textInput } from "./inputs.js";

/** @import { StageState } from "../state.js" @import { Catalog, Force } from "../../scenes/types.js" */

// A preset sets these for each of its forces, whatever the element says.
const FIXED_BY_PRESETS = ["strength", "range", "angle"];

/** @param {StageState} state @param {Catalog} catalog @param {string[]} names */
function forceChooser(state, catalog, names) {
  /** @param {string[]} list */
  const write = (list) => state.setAttribute("body", list.join(" ") || null);
  /** @param {string} name */
  function add(name) {
    // Some forces do nothing until they are given more, such as a formula or data-active.
    const needs = catalog.forces.find((force) => force.name === name)?.example.at(-1) ?? {};
    state.setAttribute("body", [...names, name].join(" "), `add ${name}`);
    for (const [attribute, value] of Object.entries(needs)) {
      const isNew = !state.tag?.attributes.has(attribute) && attribute !== "data-pair";
      if (isNew) state.setAttribute(attribute.replace("data-", ""), value, `add ${name}`);
    }
  }
  const unused = catalog.forces.filter(({ name }) => !names.includes(name));
  const yoursFirst = unused.toSorted(
    (a, b) => Number(b.group === "Yours") - Number(a.group === "Yours"),
  );
  const { problem } = attributeBinding(state, "body");
  return html`<div class="forces">
      ${names.map(
        (name, place) => html`<button class="tag" type="button" aria-label="Remove force ${name}"
          title=${catalog.forces.find((force) => force.name === name)?.summary ?? nothing}
          @click=${() => write(names.toSpliced(place, 1))}>${name}<i class="icon close"></i></button>`,
      )}
      ${menu(
        "Add force",
        Map.groupBy(yoursFirst, ({ group }) => group),
        add,
      )}
    </div>
    ${problem ? html`<p class="error-text">${problem}</p>` : nothing}`;
}

/** One input for each attribute, though several forces may read it. @param {Force[]} own @param {Force[]} ofPreset */
function paramsOf(own, ofPreset) {
  const params = [
    ...own.flatMap(({ params }) => params),
    ...ofPreset
      .flatMap(({ params }) => params)
      .filter(({ name }) => !FIXED_BY_PRESETS.includes(name)),
  ];
  return params.filter(
    ({ name }, place) => params.findIndex((other) => other.name === name) === place,
  );
}

/** @param {StageState} state @param {Catalog} catalog */
export function elementSettings(state, catalog) {
  if (!state.tag) return nothing;
  /** @param {string} name */
  const bind = (name) => attributeBinding(state, name);
  /** @param {string[]} names */
  const forces = (names) =>
    names.flatMap((name) => catalog.forces.filter((one) => one.name === name));
  const names = words(bind("body").value);
  const preset = catalog.presets.find(({ name }) => name === words(bind("preset").value)[0]);
  const params = paramsOf(forces(names), forces(preset?.bodies.map(({ force }) => force) ?? []));

  return keyed(
    state.selected,
    html`<section aria-labelledby="element-title">
      <header><h2 class="eyebrow" id="element-title">Forces</h2></header>
      ${forceChooser(state, catalog, names)}
      ${params.map((param) =>
        keyed(
          param.name,
          param.type === "number"
            ? slider(param, bind(param.name))
            : textInput(param.name, String(param.default), bind(param.name)),
        ),
      )}
      ${names.includes("morph") ? choice("target", named(["its outline", ...catalog.marks]), bind("target")) : nothing}
      ${names.includes("warp") ? textInput("pair", "#exit", bind("pair")) : nothing}
      ${names.includes("pigment") ? textInput("color", "hotpink", bind("color")) : nothing}
      ${choice("preset", [...named(["none"]), ...catalog.presets], bind("preset"))}
      ${choice("when", named(["always", ...catalog.conditions]), bind("when"))}
      <div class="flags">
        ${flag("Engaged", bind("active"))} ${flag("On hover", bind("hot"))}
        ${flag("From its edges", bind("shaped"))} ${flag("CSS feedback", bind("feedback"))}
      </div>
    </section>`,
  );
}
