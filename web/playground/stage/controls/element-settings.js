// The forces of the selected element, with inputs made from the catalog.

import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { actingOf, paramsOf } from "../forces.js";
import { attributeBinding } from "./bindings.js";
import { choice, flag, menu, named, slider, textInput } from "./inputs.js";

/** @import { StageState } from "../state.js" */

/** @param {StageState} state @param {string[]} names */
function forceChooser(state, names) {
  const { catalog } = state;
  const unused = catalog.forces.filter(({ name }) => !names.includes(name));
  const yoursFirst = unused.toSorted(
    (a, b) => Number(b.group === "Yours") - Number(a.group === "Yours"),
  );
  const { problem } = attributeBinding(state, "body");
  return html`<div class="forces">
      ${names.map(
        (name, place) => html`<button class="tag" type="button" aria-label="Remove force ${name}"
          title=${catalog.forces.find((force) => force.name === name)?.summary ?? nothing}
          @click=${() => state.setForces({ body: names.toSpliced(place, 1) })}>${name}<i class="icon close"></i></button>`,
      )}
      ${menu(
        "Add force",
        Map.groupBy(yoursFirst, ({ group }) => group),
        (name) => state.setForces({ body: [...names, name] }),
      )}
    </div>
    ${problem ? html`<p class="error-text">${problem}</p>` : nothing}`;
}

/** @param {StageState} state */
export function elementSettings(state) {
  const { catalog } = state;
  if (!state.tag) return nothing;
  /** @param {string} name */
  const bind = (name) => attributeBinding(state, name);
  const acting = actingOf(state.tag);
  const names = acting.body;
  const params = paramsOf(catalog, acting);
  /** @param {string | null} preset */
  const writePreset = (preset) => state.setForces({ preset: preset ?? "" });

  return keyed(
    state.selected,
    html`<section aria-labelledby="element-title">
      <header><h2 class="eyebrow" id="element-title">Forces</h2></header>
      ${forceChooser(state, names)}
      ${params.map((param) =>
        keyed(
          param.name,
          param.type === "number"
            ? slider(param, bind(param.name))
            : textInput(param.name, String(param.default), bind(param.name)),
        ),
      )}
      ${names.includes("morph") ? choice("target", named(["its own shape", ...catalog.marks]), bind("target")) : nothing}
      ${names.includes("warp") ? textInput("pair", "#exit", bind("pair")) : nothing}
      ${names.includes("pigment") ? textInput("color", "hotpink", bind("color")) : nothing}
      ${choice("preset", [...named(["none"]), ...catalog.presets], { ...bind("preset"), write: writePreset })}
      ${choice("when", named(["always", ...catalog.conditions]), bind("when"))}
      ${choice("origin", named(["auto", "words", "box"]), bind("origin"))}
      <div class="flags">
        ${flag("Engaged", bind("active"))} ${flag("On hover", bind("hot"))}
        ${flag("From its edges", bind("shaped"))} ${flag("CSS feedback", bind("feedback"))}
        ${flag("Confetti", bind("confetti"))}
      </div>
    </section>`,
  );
}
