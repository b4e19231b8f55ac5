// What all the movers share: gravity, the time step and the ground.

import { html, nothing } from "lit-html";
import { checkView, rowView } from "./controls.js";

/** @import { Lab } from "./lab.js" */

/** @param {Lab} lab */
export function worldView(lab) {
  const { scene, state } = lab;
  /** @param {string} name @param {string} label @param {string} [unit] */
  const setting = (name, label, unit) => ({ key: `0/${name}`, label, unit });
  const surface = [setting("friction", "Friction"), setting("restitution", "Bounce (0 to 1)")];
  return html`<section aria-label="World">
    <h2 class="eyebrow">World</h2>
    ${rowView(lab, [setting("gravity", "Gravity", "m/s²"), setting("dt", "Time step", "s")])}
    ${rowView(lab, [setting("speed", "Playback", "×"), setting("loop", "Repeat after (0 is never)", "s")])}
    <div class="row">
      ${checkView("Ground at z = 0", state.ground, (ground) => lab.edit(() => scene.set({ ground })))}
      ${checkView("Force arrows", state.view.arrows, (arrows) => lab.look(() => ({ arrows })))}
    </div>
    ${state.ground ? rowView(lab, surface) : nothing}
  </section>`;
}
