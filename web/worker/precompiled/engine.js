// Does a field's jobs without Python, as pyfield/browser/field_host.py does them with it. What it
// cannot read it leaves out, and keeps for Python.

import { Body, readSettings } from "./body.js";
import { Elements } from "./elements.js";
import { Field } from "./field.js";
import {
  isNearMiss,
  NeedsPython,
  needPython,
  readColor,
  readNumber,
  readOption,
  spelled,
} from "./plain.js";

/**
 * @import { Update } from "../../page/protocol.js"
 * @import { Answer, Job, View } from "../engine.js"
 * @import { Markup } from "./catalog.js"
 * @import { Machine } from "./machine.js"
 */

// Attributes that may stand beside a field's options.
const NOT_OPTIONS = ["field", "body", "preset"];
const STEPS = { low: 0, high: 1e6, whole: true };

export class PrecompiledEngine {
  /** Whether something is left out until Python takes over. */
  isIncomplete = false;
  #hasUnknownOption = false;
  /** Whether the particles are anywhere but where Python would start them. */
  hasMoved = false;
  /** @type {Job[]} what Python has to be told, in order, besides the options and bodies */
  #backlog = [];
  /** @type {{ markup: Markup, script: Markup, read: Markup }} */
  #options = { markup: {}, script: {}, read: {} };
  /** @type {Elements} */
  #elements;
  /** @type {Body | undefined} */
  #pointer;
  #pointerMarkup = "{}";
  /** @type {Update} */
  #latest;
  #field;

  /** @param {Machine} machine @param {Update} update @param {Markup} options from a script */
  constructor(machine, update, options) {
    this.catalog = machine.catalog;
    const strict = this.#readStrictly(options);
    this.#latest = { field: update.field, size: update.size ?? [300, 150, 1] };
    const bodies = () => this.#elements.bodies.concat(this.#pointer ?? []);
    this.#field = new Field(machine, bodies, this.#size);
    this.#elements = new Elements(this.#field.world, (read) => this.#orWait(read));
    this.#readMarkup(update.options ?? {});
    this.#setOptions(options, strict);
    this.#receive({ ...update, options: undefined });
  }

  /** Whether there is an attribute that Python might have a warning for. */
  get hasUnknown() {
    return this.#hasUnknownOption || this.#elements.hasUnknown;
  }

  /**
   * Throws NeedsPython, having changed nothing but what the update says, if it cannot make the call.
   * @param {Job} job
   * @returns {Answer}
   */
  do({ update, method, args = [], steps = 0, budgetMs = Infinity, density = 1, draw }) {
    const field = this.#field;
    const { field: numbers } = field.store;
    this.#receive(update);
    if (numbers.get("density") !== Math.fround(density)) {
      numbers.set({ density });
      field.fit(field.size);
    }
    if (method === "step") steps = readNumber(args[0], STEPS);
    const result = method && method !== "step" ? this.#call(method, args) : undefined;
    const started = performance.now();
    let taken = 0;
    while (taken < steps && performance.now() - started < budgetMs) {
      const some = budgetMs < Infinity ? Math.min(10, steps - taken) : steps;
      field.step(some);
      taken += some;
    }
    this.hasMoved ||= taken > 0;
    const stepMs = performance.now() - started;
    const quiet =
      !field.store.count && !field.world.atWork.some(({ force }) => force.kind === "source");
    const drawn = draw && !(draw.unlessQuiet && quiet);
    return {
      result,
      steps: taken,
      stepMs,
      quiet,
      bursting: numbers.get("thrown") > 0,
      pictureOf: drawn ? (/** @type {View} */ view) => field.draw(draw.blend, view) : undefined,
      ...this.#news(),
    };
  }

  /** The job that opens this field in Python, as it is now. */
  opening() {
    const { markup, script } = this.#options;
    return { update: { ...this.#latest, options: markup }, method: "open", args: [script] };
  }

  /** @returns {Job[]} what Python needs after `opening` to have this field's bodies */
  catchingUp() {
    const rows = this.#elements.asUpdate();
    return [{ update: { ...this.#latest, ...rows } }, ...this.#backlog.splice(0)];
  }

  /** The particles, the clock and what the forces keep, for pyfield/browser/handover.py. */
  state() {
    const { store, scenery, forThrown, extraShapes, world, options } = this.#field;
    /** @param {Body | undefined} body */
    const kept = (body) => ({
      load: body?.box.get("load") ?? 0,
      forces:
        body?.forces.map(({ name, numbers }) => [name.replace("$", ""), numbers.bits()]) ?? [],
    });
    const numbers = {
      field: store.field.bits(),
      size: options.size,
      lastKey: world.lastKey,
      extraShapes,
      elements: [...this.#elements.byId].map(([id, { body }]) => [id, kept(body)]),
      pointer: kept(this.#pointer),
      scenery: scenery.map(kept),
      thrown: forThrown.map(kept),
    };
    return { numbers, columns: store.readAll() };
  }

  close() {
    this.#field.release();
  }

  get #size() {
    return (this.#latest.size ?? []).slice(0, 2).map((side) => Math.max(side, 1));
  }

  /** @type {(method: string, args: any[]) => unknown} */
  #call(method, args) {
    const field = this.#field;
    if (method === "set") return this.#setOptions(args[0], this.#readStrictly(args[0]));
    if (method === "snapshot") return this.#snapshot();
    if (method === "stats") {
      const names = field.world.atWork.map(({ name }) => name).filter((name) => name[0] !== "$");
      return {
        particles: field.store.count,
        bodies: this.#elements.byId.size,
        steps: field.store.field.bits().steps,
        kernels: Object.fromEntries(
          names.map((name) => [name, { path: "kernel", reason: "traced" }]),
        ),
      };
    }
    if (method === "burst") field.readBurst(args[0], args[1], args[2])();
    else if (method === "confetti") field.readConfetti(args[0] ?? {})();
    else if (method === "clearBursts") field.store.runOnce([[this.catalog.groups.clear]]);
    else needPython();
    this.hasMoved = true;
    return undefined;
  }

  #snapshot() {
    const { store } = this.#field;
    const ids = store.read("id");
    const order = Uint32Array.from(ids.keys()).sort((a, b) => ids[a] - ids[b]);
    const columns = ["x", "y", "vx", "vy"].map((name) => {
      const values = new Float32Array(store.read(name).buffer);
      return [name, Float32Array.from(order, (row) => values[row])];
    });
    const bodies = this.#elements.describe();
    return { ...Object.fromEntries(columns), bodies };
  }

  #news() {
    const { options, shapes } = this.#field;
    const { settings } = this.catalog;
    return {
      settings: /** @type {Answer["settings"]} */ ({
        ...Object.fromEntries(
          [...settings, "speed", "scenery"].map((name) => [name, options[name]]),
        ),
        click: options.click === "burst",
        pointer: Boolean(options.pointer),
      }),
      shapes,
      feedback: this.#elements.feedback(),
      report: this.#elements.takeReport(),
    };
  }

  /** @param {Update} update */
  #receive(update) {
    const {
      field: id,
      now,
      size,
      options,
      background,
      still,
      repaint,
      order,
      hidden,
      keeps,
      ...rest
    } = update;
    const {
      pointer,
      clicks,
      scrolled,
      scrolling = false,
      markup,
      styles,
      pairs,
      boxes,
      ...unknown
    } = rest;
    const field = this.#field;
    if (size && String(size) !== String(this.#latest.size)) {
      this.#latest.size = size;
      field.fit(this.#size);
    }
    if (background) this.#latest.background = background;
    this.#latest.still = still ?? this.#latest.still;
    if (background || options) {
      this.#readMarkup(options ?? {});
      this.#setOptions({}, {});
    }
    this.#elements.update(update);
    if (!keeps) Object.assign(this.#latest, { pointer, scrolling });
    this.#followPointer(this.#latest.pointer);
    if (!keeps && scrolling !== field.world.scrolling)
      Object.assign(field.world, { scrolling }).replan();
    if (scrolled && field.options.anchor === "page") {
      field.store.field.set({ shift_x: -scrolled[0], shift_y: -scrolled[1] });
      field.store.runOnce([[this.catalog.groups.shift]]);
      this.hasMoved = true;
    }
    for (const click of clicks ?? []) this.#call("burst", click);
    if (Object.values(unknown).some((value) => value !== undefined && value !== null)) {
      this.isIncomplete = true;
      this.#backlog.push({ update: { field: id, keeps: true, ...unknown } });
    }
  }

  /** For when Python will not come. */
  dropBacklog() {
    this.#backlog = [];
  }

  /** @param {Markup} given */
  #readStrictly(given) {
    const names = Object.keys(given).map((key) => [spelled(key, "-"), given[key]]);
    const read = Object.fromEntries(
      names.map(([name, value]) => [
        name,
        name === "background" ? needPython() : readOption(String(name), value, this.catalog),
      ]),
    );
    const numbers = this.#latest && this.#field.store.field;
    const others = numbers ? numbers.get("count") - numbers.get("ambient") : 0;
    return read.count + others > this.catalog.limits.particles ? needPython() : read;
  }

  /** @param {Markup} changes */
  #readMarkup(changes) {
    const { markup, script, read } = this.#options;
    for (const [key, value] of Object.entries(changes)) {
      const name = spelled(key, "-");
      markup[name] = value;
      delete script[name];
      if (name !== "background" && Object.hasOwn(this.catalog.options, name)) {
        read[name] = this.#orWait(() => readOption(name, value, this.catalog)) ?? null;
      } else if (![...NOT_OPTIONS, ...this.catalog.tagOnly].includes(name)) {
        this.#hasUnknownOption = true;
        const known = [...Object.keys(this.catalog.options), ...this.catalog.tagOnly];
        this.isIncomplete ||= value !== null && isNearMiss(name, known, 0.8);
      }
    }
  }

  /** @param {Markup} given by a script @param {Markup} values as read */
  #setOptions(given, values) {
    const { script, read } = this.#options;
    for (const [key, value] of Object.entries(given)) script[spelled(key, "-")] = value;
    const { background } = this.#latest;
    this.#field.setOptions(
      Object.assign(read, values, background && { background: readColor(background) }),
    );
  }

  /** @template T @param {() => T} read */
  #orWait(read) {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof NeedsPython)) throw error;
      this.isIncomplete = true;
      return undefined;
    }
  }

  /** @param {Update["pointer"]} pointer */
  #followPointer(pointer) {
    const { options, world } = this.#field;
    const markup = {
      body: options.pointer,
      strength: options["pointer-strength"],
      range: options["pointer-range"],
    };
    const text = JSON.stringify(options.pointer ? markup : {});
    if (text !== this.#pointerMarkup) {
      this.#pointerMarkup = text;
      this.#pointer?.release();
      const settings =
        options.pointer && this.#orWait(() => readSettings(markup, this.catalog, true));
      this.#pointer = settings ? new Body(world) : undefined;
      this.#pointer?.take(settings);
    }
    if (pointer) this.#pointer?.place([pointer[0], pointer[1], 0, 0]);
    this.#pointer?.show(Boolean(pointer), pointer ? pointer[2] : this.#pointer.engaged);
  }
}
