// What lies over the scene's picture: the camera's controls, the clock, the axes and the news.

import { html, nothing, svg } from "lit-html";
import { AXES, iconButtonView, segmentedView } from "./controls.js";
import { figure } from "./figures.js";

/** @import { ViewSettings } from "../../motion/methods.js" */
/** @import { Lab } from "./lab.js" */

/** @type {[ViewSettings["view"], string][]} */
const VIEWS = [
  ["side", "Side"],
  ["above", "Above"],
  ["perspective", "3D"],
];
/** @type {Record<string, [yaw: number, pitch: number]>} */
const FIXED_ANGLES = { side: [0, 0], above: [0, 90] };
/** @type {Record<string, [yaw: number, pitch: number]>} */
const TURNS = { ArrowLeft: [10, 0], ArrowRight: [-10, 0], ArrowUp: [0, -6], ArrowDown: [0, 6] };
const ZOOM_STEP = 1.25;
/** @type {Record<string, number>} */
const ZOOMS = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
/** @param {ViewSettings} view */
const anglesOf = (view) => FIXED_ANGLES[view.view] ?? [view.yaw, view.pitch];
/** @param {Lab} lab @param {number} factor */
const zoom = (lab, factor) => lab.look((view) => ({ zoom: clamp(view.zoom * factor, 0.1, 20) }));

/** @param {Lab} lab @param {HTMLElement} picture */
export function offerCameraKeys(lab, picture) {
  picture.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ZOOMS) zoom(lab, ZOOMS[event.key]);
    if (!(event.key in TURNS)) return;
    event.preventDefault();
    lab.look((view) => {
      const [yaw, pitch] = anglesOf(view).map((angle, index) => angle + TURNS[event.key][index]);
      return { view: "perspective", yaw: yaw % 360, pitch: clamp(pitch, -90, 90) };
    });
  });
}

/** @param {Lab} lab */
export function overlayView(lab) {
  const { view, time, dt } = lab.state;
  /** @param {"notice" | "note"} kind */
  const messageView = (kind) =>
    lab[kind]
      ? html`<div class="notice ${kind === "notice" ? "bad" : ""}">
          <p>${lab[kind]}</p>
          ${iconButtonView("close", "Dismiss", () => lab.run(() => Object.assign(lab, { [kind]: "" })))}
        </div>`
      : nothing;
  const news = lab.crossings.map(({ when, name, time, age, position, velocity }) => {
    const speed = Math.hypot(...velocity);
    // The moment is found to a tiny part of a step, and the place is given to four figures.
    const least = Math.max(1e-7 * speed * dt, 1e-4 * Math.hypot(...position));
    const place = position.map((axis) => figure(Math.abs(axis) < least ? 0 : axis, 4));
    return html`<li>${name}: <code>${when}</code>, at ${age.toFixed(4)} s${age === time ? "" : " after its launch"}
      <span>and (${place.join(", ")}) m, ${figure(speed, 4)} m/s</span></li>`;
  });
  return html`<p class="clock"><span class="quiet">t =</span> ${time.toFixed(2)} s</p>
    <div class="camera" data-view=${view.view}>
      <button class="button ghost square" type="button" aria-label="Zoom out" title="Zoom out"
        @click=${() => zoom(lab, 1 / ZOOM_STEP)}>−</button>
      <button class="button ghost square" type="button" aria-label="Zoom in" title="Zoom in"
        @click=${() => zoom(lab, ZOOM_STEP)}>+</button>
      ${segmentedView("View", VIEWS, view.view, (view) => lab.look(() => ({ view })))}
    </div>
    <div class="alert">
      <div role="alert">${messageView("notice")}</div>
      <div role="status">${messageView("note")}</div>
    </div>
    <ul class="news">${news}</ul>
    <div class="scale quiet">
      <p>
        ${view.view === "perspective" ? html`<span>Drag to orbit</span>` : nothing}
        1 square = ${figure(view.cell)} m
      </p>
      ${axesView(view)}
    </div>`;
}

/** The three axes as the camera sees them. @param {ViewSettings} view */
function axesView(view) {
  const [yaw, pitch] = anglesOf(view).map((degrees) => (degrees * Math.PI) / 180);
  const tips = [
    [Math.cos(yaw), Math.sin(yaw) * Math.sin(pitch)],
    [Math.sin(yaw), -Math.cos(yaw) * Math.sin(pitch)],
    [0, -Math.cos(pitch)],
  ];
  const axes = tips.map(([x, y], index) => {
    const length = Math.hypot(x, y);
    const label = 20 + 8 / length;
    return length < 0.15
      ? nothing
      : svg`<g class="axis-${AXES[index]}">
        <line x2=${20 * x} y2=${20 * y}></line>
        <text x=${label * x} y=${label * y}>${AXES[index]}</text>
      </g>`;
  });
  return html`<svg viewBox="-36 -36 72 72" aria-hidden="true">${axes}</svg>`;
}
