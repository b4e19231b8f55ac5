// Play and pause. Under reduced motion a field has no clock, so the lab is one when Play is pressed.

/** @import { FieldHandle } from "../../pyfield.js" */
/** @import { SceneHandle } from "../../motion/methods.js" */

const STEP_MS = 1000 / 60;
const MOST_STEPS_PER_FRAME = 6;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Playback {
  #field;
  #scene;
  /** @type {object | null} Stands for the loop that is keeping time. */
  #driver = null;

  /** @param {FieldHandle} field @param {SceneHandle} scene */
  constructor(field, scene) {
    this.#field = field;
    this.#scene = scene;
    reducedMotion.addEventListener("change", () => this.begin());
  }

  /** A new scene runs by itself, unless the visitor has asked for less motion. */
  async begin() {
    if (reducedMotion.matches) await this.pause();
  }

  async play() {
    await this.#scene.resume();
    if (reducedMotion.matches && !this.#driver) this.#drive();
  }

  async pause() {
    this.#driver = null;
    await this.#scene.pause();
  }

  async repaint() {
    if (reducedMotion.matches) await this.#field.step(0);
  }

  async #drive() {
    const driver = {};
    this.#driver = driver;
    let reached = performance.now();
    while (this.#driver === driver && reducedMotion.matches) {
      const due = Math.floor(((await new Promise(requestAnimationFrame)) - reached) / STEP_MS);
      reached += due * STEP_MS;
      if (due > 0) await this.#field.step(Math.min(due, MOST_STEPS_PER_FRAME));
    }
  }
}
