// The list of movers, and the settings of the chosen one.

import { html, nothing } from "lit-html";
import { keyed } from "lit-html/directives/keyed.js";
import { find } from "../shell/dom.js";
import {
  AXES,
  addButtonView,
  boxView,
  colorView,
  iconButtonView,
  rowView,
  segmentedView,
} from "./controls.js";

/** @import { MoverSettings, SceneState } from "../../motion/methods.js" */
/** @import { Lab } from "./lab.js" */
/** @typedef {SceneState["movers"][number]} Mover */

/** @type {[MoverSettings["mode"], string][]} */
const MODES = [
  ["dynamic", "Dynamic"],
  ["kinematic", "Kinematic"],
];
const LAWS = {
  dynamic: "a = ΣF / m − g ẑ",
  kinematic: "p = p₀ + path + v₀t − ½gt² ẑ",
};

/**
 * Change a mover as it is when the edit's turn comes, which may be later than it was drawn.
 * @param {Lab} lab @param {Mover} mover @param {(current: Mover) => object} changes
 */
function update(lab, { id }, changes) {
  const current = lab.state.movers.find((mover) => mover.id === id);
  return current && lab.scene.setMover(id, changes(current));
}

/** @param {Lab} lab */
export function moversView(lab) {
  const { movers } = lab.state;
  const add = () =>
    lab.edit(async () => {
      // Each goes its own way, so that it does not hide behind the last.
      const velocity = `4 ${(movers.length % 5) - 2} 9`;
      lab.chosen = await lab.scene.addMover({ position: [0, 0, 1], velocity, trail: 6 });
    });
  /** @param {Mover} mover */
  const chipView = ({ id, name, color }) =>
    html`<button class="button chip" type="button" aria-pressed=${id === lab.mover?.id}
      @click=${() => lab.run(() => Object.assign(lab, { chosen: id }))}>
      <i style="background: ${color}"></i><span>${name}</span>
    </button>`;
  return html`<section aria-label="Movers">
    <div class="section-heading">
      <h2 class="eyebrow">Movers</h2>
      ${addButtonView("add-mover", "Add mover", add)}
    </div>
    ${
      lab.mover
        ? html`<div class="chips">${movers.map(chipView)}</div>
          ${keyed(lab.mover.id, moverView(lab, lab.mover))}`
        : html`<p class="quiet">Nothing moves yet. Add a mover, or choose an example.</p>`
    }
  </section>`;
}

/** @param {Lab} lab @param {Mover} mover */
function moverView(lab, mover) {
  /** @param {"name" | "mass" | "trail" | "radius"} name @param {string} label @param {string} [unit] */
  const box = (name, label, unit) => ({ key: `${mover.id}/${name}`, label, unit });
  /** @param {MoverSettings["mode"]} mode */
  const setMode = (mode) =>
    lab.edit(async () => {
      await update(lab, mover, () => ({ mode }));
      if (mode === "kinematic" && mover.mode !== mode && lab.state.time) {
        lab.note = `${mover.name} joins its path where it is now. Restart follows the path from the launch.`;
      }
    });
  const remove = async () => {
    await lab.edit(async () => {
      const events = lab.state.events.filter((event) => event.mover === mover.name);
      await lab.scene.removeMover(mover.id);
      if (events.length) {
        const conditions = events.map(({ when }) => `"${when}"`).join(", ");
        lab.note = `The events of ${mover.name} went with it: ${conditions}. Undo brings them all back.`;
      }
    });
    find("#add-mover").focus();
  };
  return html`<div class="title-row">
      ${colorView("Colour", mover.color, (color) => lab.edit(() => update(lab, mover, () => ({ color }))))}
      <div>${boxView(lab, box("name", "Name"))}</div>
      ${iconButtonView("trash", "Remove this mover", remove)}
    </div>
    <div class="mode">
      ${segmentedView("Mode", MODES, mover.mode, setMode)}
      <p class="quiet">${LAWS[mover.mode]}</p>
    </div>
    ${launchView(lab, mover, "position", "Launch position", "m")}
    ${launchView(lab, mover, "velocity", "Launch velocity", "m/s")}
    ${rowView(lab, [box("mass", "Mass", "kg"), box("radius", "Size", "px"), box("trail", "Trail", "s")])}
    ${mover.mode === "dynamic" ? forcesView(lab, mover) : pathView(lab, mover)}
    <p class="hint quiet">
      Formulas read <code>t x y z vx vy vz</code> and your constants, as in <code>-kx</code> or
      <code>2cos(t)</code>. z is up.
    </p>`;
}

/**
 * @param {Lab} lab @param {Mover} mover @param {"position" | "velocity"} name
 * @param {string} label @param {string} unit
 */
function launchView(lab, mover, name, label, unit) {
  const boxes = AXES.map((axis, index) => ({
    key: `${mover.id}/${name}/${index}`,
    label: `${label} ${axis}`,
    prefix: axis,
    unit,
  }));
  return html`<div class="control"><span>${label} (${unit})</span>${rowView(lab, boxes)}</div>`;
}

/** @param {Lab} lab @param {string} key @param {string} label @param {string} symbol */
const formulasView = (lab, key, label, symbol) =>
  html`<div class="formulas">
    ${AXES.map((axis, index) =>
      boxView(lab, { key: `${key}/${index}`, label: `${label} ${axis}`, prefix: symbol + axis }),
    )}
  </div>`;

/** @param {Lab} lab @param {Mover} mover */
const pathView = (lab, mover) =>
  html`<div class="control">
    <span>Path (m)</span>${formulasView(lab, `${mover.id}/path`, "Path", "Δ")}
  </div>`;

/** @param {Lab} lab @param {Mover} mover */
function forcesView(lab, mover) {
  const list = `${mover.id}/forces/`;
  const add = async () => {
    await lab.edit(() => update(lab, mover, ({ forces }) => ({ forces: [...forces, [0, 0, 0]] })));
    /** @type {HTMLInputElement} */ (find(".force:last-child input"))?.select();
  };
  /** @param {unknown} _ @param {number} index */
  const forceView = (_, index) => {
    const remove = async () => {
      await lab.edit(async () => {
        await update(lab, mover, ({ forces }) => ({ forces: forces.toSpliced(index, 1) }));
        lab.typing.removeRow(list, index);
      });
      find("#add-force").focus();
    };
    return html`<div class="force">
      ${formulasView(lab, list + index, `Force ${index + 1}`, "F")}
      ${iconButtonView("close", `Remove force ${index + 1}`, remove)}
    </div>`;
  };
  return html`<div class="section-heading">
      <span class="quiet">${mover.forces.length ? "Forces (N)" : "No force but its weight"}</span>
      ${addButtonView("add-force", "Add force", add)}
    </div>
    ${mover.forces.length ? html`<div class="forces">${mover.forces.map(forceView)}</div>` : nothing}`;
}
