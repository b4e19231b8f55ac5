// A field that runs on precompiled kernels: its options, its bursts and its picture.

import { Body, readSettings } from "./body.js";
import { Drawing } from "./drawing.js";
import {
  colorNumbers,
  lookUp,
  needPython,
  optionNumbers,
  readColors,
  readFlag,
  readNumber,
  readShapes,
  spelled,
} from "./plain.js";
import { World } from "./world.js";

/**
 * @import { View } from "../engine.js"
 * @import { Markup, Numbers } from "./catalog.js"
 * @import { Machine } from "./machine.js"
 */

const ANYWHERE = { low: -1e6, high: 1e6 };

export class Field {
  /** @type {Record<string, any>} every option's value */
  options = {};
  /** @type {Body[]} */
  scenery = [];
  /** @type {Body[]} the one that moves confetti, while there is any */
  forThrown = [];
  /** @type {string[]} the shapes of confetti */
  extraShapes = [];
  #drawing;

  /** @param {Machine} machine @param {() => Body[]} bodies @param {number[]} size */
  constructor(machine, bodies, [width, height]) {
    this.world = new World(machine, () => [...this.scenery, ...this.forThrown, ...bodies()]);
    this.catalog = machine.catalog;
    this.store = this.world.store;
    this.#drawing = new Drawing(this.store);
    this.store.field.set({ width, height });
  }

  get size() {
    return ["width", "height"].map((side) => this.store.field.get(side));
  }

  get shapes() {
    return [...(this.options.shape ?? []), ...this.extraShapes];
  }

  /** @param {Markup} given the options that are not at their defaults, as read */
  setOptions(given) {
    const { catalog, store, world, options: before } = this;
    const [readyMade, sceneryBodies] = catalog.sceneries[String(given.scenery)] ?? [{}, []];
    for (const [name, option] of Object.entries(catalog.options)) {
      const hidden = given.color && catalog.ofColor.includes(name);
      const value = given[name] ?? (hidden ? null : readyMade[name]) ?? option.default;
      this.options = { ...this.options, [name]: value };
      const [block, entry] = option.number.split(".");
      if (entry)
        store[block === "field" ? "field" : "style"].set(
          optionNumbers(entry, option, value, catalog),
        );
    }
    const { options } = this;
    /** @param {string[]} names */
    const changed = (...names) =>
      names.some((name) => String(options[name]) !== String(before[name]));
    if (changed("seed")) {
      store.field.set({ seed_low: options.seed });
      store.runOnce([[catalog.groups.reseed]]);
    }
    if (changed("count", "count-factor", "shape", "size")) this.fit(this.size);
    if (changed("size")) store.runOnce([[catalog.groups.resize]]);
    if (changed("formation")) {
      const formation = catalog.formations[options.formation];
      for (const name in formation) store.field.set({ [`goal_${name}`]: formation[name] });
      store.field.set(store.field.get("step") ? { easing: 1 } : formation);
    }
    if (changed("scenery")) {
      for (const body of this.scenery) body.release();
      this.scenery = sceneryBodies.map((markup) => {
        const body = new Body(world);
        body.place([0, 0, ...this.size]);
        body.take(readSettings(markup, catalog));
        return body;
      });
    }
    Object.assign(world, { edges: options.edges, look: catalog.looks[options.render] }).replan();
  }

  /** @param {number[]} size */
  fit([width, height]) {
    const { store, catalog } = this;
    store.field.set({ new_width: width, new_height: height });
    store.runOnce([[catalog.groups.aim]]);
    store.reserve(store.field.get("missing"));
    store.runOnce([[catalog.groups.fit]]);
    for (const body of this.scenery) body.place([0, 0, width, height]);
    for (const body of this.world.bodies()) body.settle();
  }

  /** @param {number} steps */
  step(steps) {
    this.#tidy();
    this.world.step(steps);
  }

  /** @param {unknown} x @param {unknown} y @param {Markup} [options] */
  readBurst(x, y, { count = 0, color = null, ...others } = {}) {
    const { $shock: shock, $shell: shell } = this.catalog.forces;
    const params = {
      radius: shock.params.radius,
      power: shock.params.power,
      life: shell.params.life,
    };
    const values = mapValues(others, (value, name) => readNumber(value, lookUp(params, name)));
    const point = [x, y].map((value) => readNumber(value, ANYWHERE));
    const colors = colorNumbers("color", color === null ? [] : readColors(color, this.catalog));
    const thrown = this.#readCount(count);
    return () => {
      this.world.applyOnce("$shock", values, point);
      if (thrown) this.world.applyOnce("$shell", values, point, colors, thrown);
    };
  }

  /** @param {Markup} written canvas-confetti's options */
  readConfetti(written) {
    const { catalog } = this;
    const usual = catalog.confetti;
    /** @type {Record<string, any>} */
    const given = {};
    for (const [key, value] of Object.entries(written)) {
      const name = spelled(key, "_");
      if (value !== null && !usual.ignored.includes(name))
        given[usual.aliases[name] ?? name] = value;
    }
    const {
      particle_count = usual.count,
      origin = {},
      colors,
      shapes,
      flat = false,
      ...numbers
    } = given;
    const { params } = catalog.forces.$confetti;
    const values = mapValues(numbers, (value, name) =>
      readNumber(value, lookUp(params, usual.numbers.includes(name) && name)),
    );
    const place =
      Array.isArray(origin) && origin.length === 2 ? { x: origin[0], y: origin[1] } : origin;
    const { x = 0.5, y = 0.5, ...others } = place.constructor === Object ? place : needPython();
    if (Object.keys(others).length) needPython();
    const shares = [x, y].map((share) => readNumber(share, { low: -100, high: 100 }));
    const box = colorNumbers("color", colors ? readColors(colors, catalog) : usual.colors);
    const own = shapes ? readShapes(shapes, catalog) : usual.shapes;
    const count = this.#readCount(particle_count);
    Object.assign(values, { flat: Number(readFlag(flat)), shape_count: own.length });
    this.#tidy();
    const known = this.extraShapes;
    const found = known.findIndex((_, at) => own.every((shape, i) => known[at + i] === shape));
    if (found < 0 && this.shapes.length + own.length > catalog.limits.shapes) needPython();
    return () => {
      values.first_shape = found < 0 ? known.push(...own) - own.length : found;
      if (!this.forThrown.length) {
        this.forThrown = [new Body(this.world)];
        const flutter = [[{ name: "$flutter", values: {} }]];
        this.forThrown[0].take({ ...readSettings({}, catalog), stacks: flutter });
      }
      const point = shares.map((share, axis) => share * this.size[axis]);
      this.world.applyOnce("$confetti", values, point, box, count);
    };
  }

  /** @param {number} blend @param {View} view */
  draw(blend, view) {
    const { options, catalog, world } = this;
    const ofForces = world.atWork
      .map(({ name }) => `$of_${name}`)
      .filter((name) => catalog.looks[name]);
    const particles = options.shape ? "$shapes" : options.size ? "$sharp_dots" : "$soft_dots";
    const looks = [...(view[1] ? [] : new Set(ofForces)), options.render, particles];
    if (options.depth && !options.shape) looks.push("$blurred_dots");
    if (catalog.looks[options.render].dots === false && !view[1])
      looks.splice(0, 9, options.render);
    looks.push("$paths");
    if (this.extraShapes.length) looks.push("$own_sprites");
    return this.#drawing.draw(options.render === "none" ? [] : looks, blend, view);
  }

  release() {
    this.#drawing.release();
    this.world.release();
  }

  /** @param {unknown} count */
  #readCount(count) {
    return readNumber(count, {
      low: 0,
      high: this.catalog.limits.particles - this.store.count,
      whole: true,
    });
  }

  #tidy() {
    if (!this.forThrown.length || this.store.field.get("thrown")) return;
    this.forThrown.pop()?.release();
    this.extraShapes = [];
  }
}

/** @type {(given: Markup, read: (value: unknown, name: string) => number) => Numbers} */
const mapValues = (given, read) =>
  Object.fromEntries(Object.entries(given).map(([name, value]) => [name, read(value, name)]));
