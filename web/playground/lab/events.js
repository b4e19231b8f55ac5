// Events: a condition, whom it watches, and what it does.

import { html, nothing } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { find } from "../shell/dom.js";
import {
  addButtonView,
  boxView,
  checkView,
  colorView,
  iconButtonView,
  inputOf,
} from "./controls.js";

/** @import { EventSettings, SceneState } from "../../motion/methods.js" */
/** @import { Lab } from "./lab.js" */

const FIRST_COLOR = "#e11d48";

/** @param {Lab} lab */
export function eventsView(lab) {
  const add = async () => {
    await lab.edit(() => lab.scene.addEvent({ when: "z <= 0", color: FIRST_COLOR }));
    /** @type {HTMLInputElement} */ (find(".event:last-of-type input"))?.select();
  };
  return html`<section aria-label="Events">
    <div class="section-heading">
      <h2 class="eyebrow">Events</h2>
      ${addButtonView("add-event", "Add event", add)}
    </div>
    ${repeat(
      lab.state.events,
      ({ id }) => id,
      (event, index) => eventView(lab, event, index + 1),
    )}
    <p class="hint quiet">
      An event acts at the moment its condition turns true, as in <code>vz &lt; 0</code> or
      <code>z &lt;= 0 and speed &gt; 2</code>. One that starts out true waits until it has been false.
    </p>
  </section>`;
}

/** @param {Lab} lab @param {SceneState["events"][number]} event @param {number} number */
function eventView(lab, { id, mover, pause = false, color, once, hint }, number) {
  /** @param {Partial<EventSettings>} changes */
  const set = (changes) => lab.edit(() => lab.scene.setEvent(id, changes));
  const remove = async () => {
    await lab.edit(() => lab.scene.removeEvent(id));
    find("#add-event").focus();
  };
  const condition = boxView(lab, {
    key: `${id}/when`,
    label: `Condition ${number}`,
    prefix: "when",
  });
  return html`<div class="event" role="group" aria-label="Event ${number}">
    <div>${condition}<p class="caution" aria-live="polite">${hint ? `${hint}.` : ""}</p></div>
    ${iconButtonView("close", `Remove event ${number}`, remove)}
    <div class="row">
      <select class="input" aria-label="Mover to watch"
        @change=${(/** @type {Event} */ e) => set({ mover: Number(inputOf(e).value) || null })}>
        <option value="" .selected=${!mover}>Any mover</option>
        ${lab.state.movers.map(
          ({ id, name }) => html`<option value=${id} .selected=${name === mover}>${name}</option>`,
        )}
      </select>
      ${checkView("Every time", !once, (each) => set({ once: !each }))}
    </div>
    <div class="row">
      ${checkView("Pause", pause, (pause) => set({ pause }))}
      <div class="recolor">
        ${checkView("Recolour", Boolean(color), (on) => set({ color: on ? FIRST_COLOR : null }))}
        ${color ? colorView("New colour", color, (color) => set({ color })) : nothing}
      </div>
    </div>
  </div>`;
}
