// Does a field's jobs without Python, as pyfield/browser/field_host.py does them with it. What it
// cannot read it leaves out, and keeps for Python.

import { Body, readSettings } from "./body.js";
import { Field } from "./field.js";
import { NeedsPython, needPython, readColor, readNumber, readOption, spelled } from "./plain.js";

/**
 * @import { Update } from "../../page/protocol.js"
 * @import { Answer, Job, View } from "../engine.js"
 * @import { Markup } from "./catalog.js"
 * @import { Machine } from "./machine.js"
 *
 * @typedef {object} Element
 * @property {Body} body
 * @property {Record<string, any[]>} rows the latest row of each kind that the page sent for it
 */

const ROWS = /** @type {const} */ (["markup", "styles", "pairs", "boxes"]);
// Attributes that may stand beside a field's options.
const NOT_OPTIONS = ["field", "body", "preset"];
const FARTHEST_REACH = 1e6;
const STEPS = { low: 0, high: 1e6, whole: true };

export class PrecompiledEngine {
  /** Whether something is left out until Python takes over. */
  isIncomplete = false;
  /** Whether there is an attribute that Python might have a warning for. */
  hasUnknown = false;
  /** Whether the particles are anywhere but where Python would start them. */
  hasMoved = false;
  /** @type {Job[]} what Python has to be told, in order, besides the options and bodies */
  #backlog = [];
  /** @type {{ markup: Markup, script: Markup, read: Markup }} */
  #options = { markup: {}, script: {}, read: {} };
  /** @type {Map<number, Element>} */
  #elements = new Map();
  /** @type {Set<number>} */
  #edited = new Set();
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
    const bodies = () =>
      [...this.#elements.values()].map(({ body }) => body).concat(this.#pointer ?? []);
    this.#field = new Field(machine, bodies, this.#size);
    this.#readMarkup(update.options ?? {});
    this.#setOptions(options, strict);
    this.#receive({ ...update, options: undefined });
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
    const elements = [...this.#elements];
    /** @type {Record<string, unknown>} */
    const rows = { order: elements.map(([id]) => id) };
    for (const kind of ROWS) {
      rows[kind] = elements.flatMap(([id, { rows }]) => (rows[kind] ? [[id, ...rows[kind]]] : []));
    }
    rows.hidden = elements.flatMap(([id, { body }]) => (body.visible ? [] : [id]));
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
      elements: [...this.#elements].map(([id, { body }]) => [id, kept(body)]),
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
        bodies: this.#elements.size,
        steps: field.store.field.bits().steps,
        kernels: Object.fromEntries(
          names.map((name) => [name, { path: "kernel", reason: "traced" }]),
        ),
      };
    }
    if (method === "burst") field.readBurst(args[0], args[1], args[2])();
    else if (method === "confetti") field.readConfetti(args[0] ?? {})();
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
    const bodies = [...this.#elements].map(([id, { body, rows }]) => {
      const [x, y, width, height] = rows.boxes?.[0] ?? [0, 0, 0, 0];
      const forces = body.stacks.flat().map(({ name }) => name);
      return {
        id,
        forces,
        rect: { x, y, width, height },
        visible: body.visible,
        engaged: body.engaged,
      };
    });
    return { ...Object.fromEntries(columns), bodies };
  }

  #news() {
    const { options, world, shapes } = this.#field;
    const { variables, settings } = this.catalog;
    const needs = [...this.#edited].map((id) => [
      id,
      Math.min(this.#elements.get(id)?.body.reach ?? 0, FARTHEST_REACH),
      false,
    ]);
    this.#edited.clear();
    /** @type {Map<Body, number>} */
    const ids = new Map();
    /** @type {Answer["feedback"] & { values: number[] }} */
    const feedback = { names: Object.keys(variables), ids: [], values: [] };
    for (const [id, { body }] of this.#elements) {
      if (world.events.length) ids.set(body, id);
      if (!body.sensor) continue;
      feedback.ids.push(id);
      for (const name in variables) feedback.values.push(body.sensor.numbers.get(variables[name]));
    }
    const events = world.events.splice(0).map(([body, ...event]) => [ids.get(body) ?? 0, ...event]);
    return {
      settings: /** @type {Answer["settings"]} */ ({
        ...Object.fromEntries([...settings, "speed"].map((name) => [name, options[name]])),
        click: options.click === "burst",
        pointer: Boolean(options.pointer),
      }),
      shapes,
      feedback,
      report: /** @type {Answer["report"]} */ ({ needs, events }),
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
    if (order) this.#reorder(order);
    for (const kind of ROWS) {
      for (const [number, ...row] of update[kind] ?? []) this.#takeRow(number, kind, row);
    }
    for (const number of hidden ?? []) this.#elements.get(number)?.body.show(false, false);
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
        this.hasUnknown = true;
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

  /** @param {number[]} order */
  #reorder(order) {
    const before = this.#elements;
    this.#elements = new Map();
    for (const id of order) {
      const fresh = () => ({
        body: Object.assign(new Body(this.#field.world), { visible: false }),
        rows: {},
      });
      this.#elements.set(id, before.get(id) ?? fresh());
    }
    for (const [id, { body }] of before) if (!this.#elements.has(id)) body.release();
    this.#field.world.replan();
  }

  /** @type {(id: number, kind: (typeof ROWS)[number], row: any[]) => void} */
  #takeRow(id, kind, row) {
    const element = this.#elements.get(id);
    if (!element) return;
    const { body, rows } = element;
    rows[kind] = row;
    if (kind === "markup") {
      const settings = this.#orWait(() => readSettings(row[0], this.catalog, row[1]));
      this.hasUnknown ||= Boolean(settings?.hasUnknown);
      body.take(settings ?? readSettings({}, this.catalog));
      this.#edited.add(id);
    } else if (kind === "pairs") {
      body.pair = this.#elements.get(row[0])?.body;
      // Python has the warning for a name that names no body.
      this.hasUnknown ||= !body.pair;
      body.world.replan();
    } else {
      const [red, green, blue] = kind === "styles" ? readColor(row[0]) : [];
      if (kind === "styles") body.box.set({ own_red: red, own_green: green, own_blue: blue });
      const [rect, touched, lines, origin] = rows.boxes ?? [[0, 0, 0, 0]];
      const side = Math.min(rect[2], rect[3]);
      const radii = rows.styles?.[1].map((/** @type {string} */ text) => cornerRadius(text, side));
      body.place(rect, radii, lines, origin);
      if (kind === "boxes") body.show(true, touched && body.settings.hot);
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

/** A computed `border-radius` in pixels. @param {string} text @param {number} side */
function cornerRadius(text, side) {
  const [first] = text.split(" ");
  return parseFloat(first) * (first.endsWith("%") ? side / 100 : 1) || 0;
}
