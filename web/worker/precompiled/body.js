// A body's numbers, from plainly spelt attributes, as in pyfield/field/body.py.

import {
  colorNumbers,
  isNearMiss,
  listOf,
  lookUp,
  needPython,
  readColors,
  readFlag,
  readNames,
  readNumber,
  spelled,
} from "./plain.js";
import { Block } from "./store.js";

/**
 * @import { Catalog, Force, Markup, Numbers } from "./catalog.js"
 * @import { World } from "./world.js"
 * @typedef {{ name: string, values: Numbers, given?: string[], alwaysEngaged?: boolean }} ForceSettings
 * @typedef {ReturnType<typeof readSettings>} Settings
 */

/** @type {WeakMap<Force, Numbers>} */
const templates = new WeakMap();

/** @param {Force} force @param {Catalog} catalog */
const paramsOf = (force, catalog) => Object.entries({ ...catalog.standard, ...force.params });

/** One force on one body. */
export class AppliedForce {
  engaged = false;

  /** @param {World} world @param {string} name @param {Body} body */
  constructor(world, name, body) {
    const { catalog } = world;
    this.name = name;
    this.body = body;
    this.force = catalog.forces[name];
    if (!templates.has(this.force)) {
      const params = paramsOf(this.force, catalog).flatMap(([param]) => [param, `_given_${param}`]);
      const zeros = [...catalog.ofEveryForce, ...params].map((entry) => [entry, 0]);
      templates.set(this.force, { ...Object.fromEntries(zeros), ...this.force.numbers });
    }
    this.numbers = new Block(world.store.machine, templates.get(this.force) ?? {});
    this.key = world.keyFor(this);
    this.numbers.set({ _key: this.key });
  }

  get groups() {
    return this.force.variants[Number(this.engaged)];
  }

  /** @param {ForceSettings} settings @param {boolean} engaged */
  configure({ values, given = [], alwaysEngaged = false }, engaged) {
    const { catalog, store } = this.body.world;
    this.engaged = engaged || alwaysEngaged;
    for (const [name, param] of paramsOf(this.force, catalog)) {
      this.numbers.set({
        [name]: values[name] ?? param.default,
        [`_given_${name}`]: given.includes(name),
      });
    }
    store.runOnce([[this.groups.derive, { force: this.numbers }]]);
  }
}

/**
 * Throws NeedsPython unless all that its forces read is plain.
 * @param {Markup} markup
 * @param {Catalog} catalog
 * @param {boolean} [interactive]
 */
export function readSettings(markup, catalog, interactive = false) {
  const unread = new Set(Object.keys(markup));
  const missing = ["target"];
  /** @template T @param {string} name @param {(value: any) => T} read */
  const one = (name, read) => {
    const attribute = name.replaceAll("_", "-");
    const value = markup[attribute];
    unread.delete(attribute);
    if (value === undefined && attribute.length > 5) missing.push(attribute);
    if (value === undefined || value === null || (value === "" && read !== readFlag))
      return undefined;
    return read(value);
  };
  /** @param {string} name */
  const names = (name) => one(name, (value) => readNames(value, catalog)) ?? [];
  /** @returns {ForceSettings} */
  const use = (
    /** @type {string} */ name,
    preset = /** @type {Numbers} */ ({}),
    alwaysEngaged = false,
  ) => {
    const settings = {
      name,
      values: { ...preset },
      given: /** @type {string[]} */ ([]),
      alwaysEngaged,
    };
    for (const [key, param] of paramsOf(lookUp(catalog.forces, name[0] !== "$" && name), catalog)) {
      const value = one(key, (text) => readNumber(text, param));
      if (value === undefined || (key in preset && catalog.presetKeeps.includes(key))) continue;
      settings.values[key] = value;
      settings.given.push(key);
    }
    return settings;
  };

  const own = names("body").map((name) => use(name));
  const entries = names("preset").flatMap((name) => lookUp(catalog.presets, name));
  // A box has one factor for its modifiers, which a preset beside them must not take.
  if (entries.length && own.some(({ name }) => catalog.forces[name].kind === "modifier"))
    needPython();
  const conditions = ["active", "scrolling", ...catalog.conditions];
  const species = { low: 0, high: catalog.limits.species - 1, whole: true };
  one("origin", (value) => lookUp({ words: 1, box: 1 }, value));
  one("pair", listOf);
  const settings = {
    stacks: [own, ...entries.map((entry) => [use(...entry)])].filter((stack) => stack.length),
    range: one("range", (value) => readNumber(value, catalog.standard.range)) ?? 0,
    active: one("active", readFlag) ?? false,
    hot: one("hot", readFlag) ?? interactive,
    feedback: one("feedback", readFlag) ?? false,
    shaped: one("shaped", readFlag) ?? false,
    when: names("when").map((name) => (conditions.includes(name) ? name : needPython())),
    affects: names("affects").map((text) => readNumber(text, species)),
    colors: one("color", (value) => readColors(value, catalog)) ?? [],
  };
  // Most unread attributes are another library's, and no reason to load Python.
  const isMisspelt = [...unread].some((name) => isNearMiss(spelled(name, "-"), missing, 0.86));
  return { ...settings, hasUnknown: unread.size > 0, isMisspelt };
}

export class Body {
  /** @type {AppliedForce[][]} forces that act as one body */
  stacks = [];
  /** @type {AppliedForce | undefined} */
  sensor;
  /** @type {Block[]} the boxes of a wrapped inline's lines */
  lines = [];
  /** @type {Body | undefined} */
  pair;
  visible = true;
  isNear = false;
  #touched = false;
  /** @type {Parameters<Body["place"]>} */
  #place = [[0, 0, 0, 0]];

  /** @param {World} world */
  constructor(world) {
    this.world = world;
    this.box = new Block(world.store.machine, world.catalog.blocks.box);
    this.settings = readSettings({}, world.catalog);
  }

  get forces() {
    return [...this.stacks.flat(), ...(this.sensor ? [this.sensor] : [])];
  }

  get reach() {
    return Math.max(0, ...this.forces.map(({ numbers }) => numbers.get("_reach")));
  }

  get engaged() {
    return this.#touched || this.settings.active;
  }

  get acts() {
    const { when } = this.settings;
    const waits =
      (when.includes("active") && !this.engaged) ||
      (when.includes("scrolling") && !this.world.scrolling);
    return this.visible && this.isNear && !waits;
  }

  /** @param {boolean} visible @param {boolean} touched */
  show(visible, touched) {
    if (visible !== this.visible) this.world.replan();
    this.visible = visible;
    if (touched === this.#touched) return;
    this.#touched = touched;
    this.take(this.settings);
  }

  /** @param {Settings} settings */
  take(settings) {
    const { world, box } = this;
    this.settings = settings;
    this.#touched &&= settings.hot;
    // A force that stays keeps its state, such as what a sink holds.
    const known = this.forces;
    /** @param {ForceSettings} wanted */
    const applied = (wanted) => {
      const place = known.findIndex(({ name }) => name === wanted.name);
      const force =
        place < 0 ? new AppliedForce(world, wanted.name, this) : known.splice(place, 1)[0];
      force.configure(wanted, this.engaged);
      return force;
    };
    this.stacks = settings.stacks.map((stack) => stack.map(applied));
    const sensing = { name: "$feedback", values: { range: settings.range } };
    this.sensor = settings.feedback ? applied(sensing) : undefined;
    world.retire(known);
    for (const name of world.catalog.conditions) box.set({ [name]: settings.when.includes(name) });
    for (let species = 0; species < world.catalog.limits.species; species++) {
      box.set({
        [`affects${species}`]: !settings.affects.length || settings.affects.includes(species),
      });
    }
    box.set({ ...colorNumbers("color", settings.colors), shaped: settings.shaped });
    this.settle();
    world.replan();
  }

  /**
   * @param {number[]} rect
   * @param {number[]} [radii]
   * @param {number[][] | null} [lines]
   * @param {number[] | null} [origin]
   */
  place(rect, radii, lines, origin) {
    this.#place = [rect, radii, lines, origin];
    this.settle();
  }

  settle() {
    const { world, box, settings, reach } = this;
    const { machine, field } = world.store;
    const [rect, radii = [], wrapped, origin] = this.#place;
    const boxed = settings.shaped || this.forces.some(({ force }) => force.boxed);
    const [left, top, right, bottom] = write(
      box,
      rect,
      radii,
      settings.shaped ? null : origin,
      reach,
      boxed,
    );
    const lines = wrapped && wrapped.length > 1 ? wrapped : [];
    const inside = Math.min(right, bottom, field.get("width") - left, field.get("height") - top);
    const isNear = inside >= -world.catalog.limits.margin;
    if (isNear !== this.isNear || lines.length !== this.lines.length) world.replan();
    this.isNear = isNear;
    for (const line of this.lines.splice(lines.length)) line.release();
    lines.forEach((line, index) => {
      this.lines[index] ??= new Block(machine, world.catalog.blocks.box);
      machine.words.copyWithin(
        this.lines[index].address / 4,
        box.address / 4,
        box.address / 4 + box.index.size,
      );
      write(this.lines[index], line, radii, null, reach, true);
    });
  }

  release() {
    this.world.retire(this.forces);
    for (const block of [this.box, ...this.lines]) block.release();
    this.visible = false;
    this.world.replan();
  }
}

/**
 * @param {Block} box
 * @param {number[]} rect
 * @param {number[]} radii
 * @param {number[] | null | undefined} origin
 * @param {number} reach
 * @param {boolean} boxed whether it reaches that far from its edge
 */
function write(box, [left, top, width, height], radii, origin, reach, boxed) {
  const centre = [left + width / 2, top + height / 2];
  const [x, y] = origin ?? centre;
  const around = boxed
    ? [Math.min(left, x), Math.min(top, y), Math.max(left + width, x), Math.max(top + height, y)]
    : [x, y, x, y];
  const bounds = around.map((edge, side) => edge + (side < 2 ? -reach : reach));
  const corners = [0, 1, 2, 3].map((corner) => Math.min(radii[corner] ?? 0, width / 2, height / 2));
  box.machine.floats.set(
    [...centre, width / 2, height / 2, x, y, ...corners, ...bounds],
    box.address / 4,
  );
  return bounds;
}
