// One piece of the gallery's first shelf: runs its scene at a count that suits the machine.

import { render } from "lit-html";
import { fewer, firstChoice, isSlow } from "./million/counts.js";
import pieces from "./million/index.json" with { type: "json" };
import { copy, find } from "./shell/dom.js";
import { failureView } from "./shell/loading.js";
import "./shell/theme.js";

/**
 * @import { FieldHandle, Stats } from "../pyfield.js"
 * @import { Choice } from "./million/counts.js"
 * @typedef {{ count?: string, engine?: string }} Asked what the address says, as it was typed
 */

// The least count for which `engine="auto"` looks for a GPU. The CPU holds it without a warning.
const LEAST_FOR_GPU = 100_001;
// One or two may be shaders that compile, or a pause.
const SLOW_READINGS = 3;

const [{ counts }] = pieces.filter(({ name }) => name === find("main").dataset.piece);
const box = find("#scene");

/** @param {{ message: string }} problem */
const complain = ({ message }) => render(failureView(message), find("#problem"));

function readAddress() {
  const query = new URLSearchParams(location.search);
  /** @type {Asked} */
  const asked = {};
  for (const name of /** @type {const} */ (["count", "engine"])) {
    const value = query.get(name)?.trim().toLowerCase() ?? "";
    /** @type {HTMLInputElement} */ (find(`[name=${name}]`)).value = value;
    if (value) asked[name] = value;
  }
  return asked;
}

/** What pyfield makes of a request on this machine, found with a field that never plays. @param {Asked} asked */
async function tryOut(asked) {
  const options = /** @type {object} */ ({ count: LEAST_FOR_GPU, ...asked });
  const field = await pyfield.mount(box, { ...options, render: "none", paused: true });
  return field.stats().finally(() => field.destroy());
}

/** @param {Stats} stats @param {string} why it is not on the GPU, or has fewer @param {number} rate */
function showFigures({ particles, engine }, why, rate) {
  const text = `${particles.toLocaleString("en")} particles on the ${engine.toUpperCase()}`;
  const [figures, whole] = [find("#figures"), why ? `${text}, because ${why}.` : `${text}.`];
  // A screen reader speaks at every change.
  if (figures.textContent !== whole) figures.textContent = whole;
  find("#rate").textContent = rate ? `${Math.round(rate)} fps` : "";
}

/**
 * Fewer particles look better than a blurred picture with no bloom. So pyfield adapts only on the
 * CPU, with a screen that has pixels to spare or a count that cannot fall further.
 * @param {Choice} choice
 */
const optionsOf = (choice) => ({
  ...choice,
  adaptive:
    choice.engine === "cpu" &&
    (devicePixelRatio > 1 || fewer(counts, choice, 0).count >= choice.count),
});

/** Watches the field for a second. @param {FieldHandle} field */
async function measure(field) {
  const [before, then] = [await field.stats(), performance.now()];
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const stats = await field.stats();
  const frames = stats.steps > before.steps ? stats.frames - before.frames : 0;
  return { stats, rate: (1000 * frames) / (performance.now() - then) };
}

/** @param {FieldHandle} field @param {Asked} asked @param {Choice} choice @param {string} why */
async function follow(field, asked, choice, why) {
  let slow = 0;
  /** @param {Choice} next */
  const change = async (next) => {
    await field.set(optionsOf(next));
    [choice, slow] = [next, 0];
    showFigures(await field.stats(), why, 0);
  };
  const adapt = async () => {
    const { stats, rate } = await measure(field);
    const hasLeftGpu = stats.engine !== choice.engine;
    if (hasLeftGpu) why = stats.engineReason;
    showFigures(stats, why, rate);
    if (asked.count) return;
    if (hasLeftGpu) return change(firstChoice(counts, "cpu"));
    slow = rate && isSlow(rate, stats.frameMs) ? slow + 1 : 0;
    const next = slow < SLOW_READINGS ? choice : fewer(counts, choice, rate);
    if (next.count === choice.count || (asked.engine === "gpu" && next.engine === "cpu")) return;
    if (choice.engine === "gpu") why = "frames came slowly with more";
    return change(next);
  };
  showFigures(await field.stats(), why, 0);
  for (;;) {
    // If pyfield restarts a worker that is overloaded, calls fail but the field goes on.
    await adapt().catch((error) => {
      if (error.name !== "AbortError") throw error;
    });
  }
}

async function play() {
  let asked = readAddress();
  const found = await tryOut(asked).catch((error) => {
    complain(error);
    asked = {};
    return tryOut(asked);
  });
  const choice = firstChoice(counts, found.engine);
  if (asked.count) choice.count = found.particles;

  box.append(/** @type {HTMLTemplateElement} */ (find("template", box)).content);
  const scene = find("[data-field]", box);
  Object.assign(scene.dataset, optionsOf(choice), asked.count && { adaptive: false });
  const field = await pyfield.mount(scene);
  const scatter = /** @type {HTMLButtonElement} */ (find("#scatter"));
  scatter.addEventListener("click", () =>
    field.burst(scene, { radius: scene.clientWidth / 3, power: 40 }),
  );
  scatter.disabled = false;
  const isOwnChoice = found.engine === "gpu" || asked.engine === "cpu";
  await follow(field, asked, choice, isOwnChoice ? "" : found.engineReason);
}

for (const [id, what] of Object.entries({ python: "Python", markup: "Markup" })) {
  find(`#${id} button`).addEventListener("click", () => copy(find(`#${id} pre`).textContent, what));
}
pyfield.on("warning", complain);
play().catch((error) => {
  find("#figures").textContent = "It is not running.";
  complain(error);
});
