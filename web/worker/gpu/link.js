// A list of passes on the GPU. It keeps their shaders fitted to the field as that changes.

import { Dispatches } from "./dispatches.js";
import { known } from "./graph.js";
import { schedule } from "./schedule.js";
import { bounded, placeIn, specialise, withoutUnreadScratch, workOf } from "./specialise.js";
import { write } from "./writer.js";

/**
 * @import { Action, Device } from "./device.js"
 * @import { Mirror, Place } from "./mirror.js"
 * @import { Pass, ValueAt, Work } from "./specialise.js"
 *
 * @typedef {object} Fitted
 * @property {Work[]} works the passes that run
 * @property {[Place, number][]} assumed what that rests on
 * @property {Place[]} openGates it would be simpler if one of these were 0
 * @property {Place[]} changes what it writes, but for what routines do to every column
 * @property {Action[]} actions those that work on every column
 * @property {Dispatches} fused
 * @property {Dispatches} [apart] a shader for each pass, which any other list shares
 * @property {number} runs
 */

// Any other number is likely to change, and saves little.
const WORTH_ASSUMING = [0, 1, Infinity];
// A hover or a scroll may soon change the plan again, so its shader is not compiled at once.
const RUNS_BEFORE_FUSING = 8;
const RUNS_BETWEEN_REVIEWS = 64;

export class Link {
  /** @type {Fitted | undefined} */
  #fitted;
  /** @type {Set<number>} numbers that were assumed, and changed */
  #unsteady = new Set();
  #device;
  #mirror;
  #passes;
  #columnsChanged;

  /**
   * @param {Device} device
   * @param {Mirror} mirror
   * @param {Pass[]} passes
   * @param {"step" | "draw" | "once"} job
   * @param {(action: Action) => Place[]} columnsChanged those that a routine may give new values
   */
  constructor(device, mirror, passes, job, columnsChanged) {
    this.#device = device;
    this.#mirror = mirror;
    this.#passes = passes;
    this.job = job;
    this.#columnsChanged = columnsChanged;
  }

  /** @param {boolean} canWait for a shader to compile */
  ready(canWait) {
    const fitted = this.#fit();
    const { fused, runs } = fitted;
    const isFused = canWait || fused.hasRun || (runs >= RUNS_BEFORE_FUSING && fused.compile());
    // The passes by themselves serve while the next plan compiles. In software that costs too much.
    if (runs === RUNS_BETWEEN_REVIEWS && !this.#device.isSoftware) this.#apart(fitted).compile();
    return { ...fitted, dispatches: isFused ? fused : this.#apart(fitted) };
  }

  #fit() {
    const [old, mirror] = [this.#fitted, this.#mirror];
    const broken = old?.assumed.filter(([place, value]) => mirror.valueAt(place) !== value) ?? [];
    for (const [{ address }] of broken) this.#unsteady.add(address);
    const isDue = old && ++old.runs % RUNS_BETWEEN_REVIEWS === 0;
    const hasClosed = isDue && old.openGates.some((gate) => mirror.valueAt(gate) === 0);
    this.#fitted = !old || broken.length || hasClosed ? this.#specialise() : old;
    return this.#fitted;
  }

  /** @returns {Fitted} */
  #specialise() {
    const [mirror, at] = [this.#mirror, this.#device.library.constants];
    /** @type {ValueAt} */
    const valueAt = (place, isGate) => {
      const value = mirror.valueAt(place);
      if (value === undefined || place.region.kind !== "block") return value;
      const isSteady = this.job !== "once" && !this.#unsteady.has(place.address);
      return (isGate || isSteady) && WORTH_ASSUMING.includes(value) ? value : undefined;
    };
    const { works, assumed } = specialise(this.#passes, at, valueAt, this.#columnsChanged);
    const needed = this.job === "step" ? withoutUnreadScratch(works, at) : works;
    const gates = works.flatMap(({ pass, gate }) => (known(gate) ? [] : placeIn(pass, at.WHEN)));
    return {
      works,
      assumed: [...assumed.values()],
      openGates: gates.filter((gate) => mirror.floats(gate.address)[0] !== 0),
      changes: needed.flatMap(({ pass, results }) => [
        ...pass.changes,
        ...results.map(({ place }) => place),
      ]),
      actions: works.map(({ pass }) => pass.action).filter(({ columns }) => columns),
      fused: this.#dispatches([needed]),
      runs: 0,
    };
  }

  /** @param {Fitted} fitted */
  #apart(fitted) {
    const at = this.#device.library.constants;
    const alone = (/** @type {Work} */ { pass }) => [workOf(pass, at, () => undefined)];
    fitted.apart ??= this.#dispatches(fitted.works.map(alone));
    return fitted.apart;
  }

  /** @param {Work[][]} lists each is fused by itself */
  #dispatches(lists) {
    const { library } = this.#device;
    const at = library.constants;
    const shaders = lists.flatMap((works) => {
      const skipping = works.map((work) => bounded(work, at));
      return write(library, schedule(skipping, at));
    });
    return new Dispatches(this.#device, this.#mirror, shaders);
  }
}
