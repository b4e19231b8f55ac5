// Lists the precompiled passes of a field's bodies and look, and has the driver run them.

import { AppliedForce, Body } from "./body.js";
import { Store } from "./store.js";

/**
 * @import { Look, Numbers } from "./catalog.js"
 * @import { Machine } from "./machine.js"
 * @import { Assigned, Block, Program } from "./store.js"
 */

// The log of events is emptied this often.
const STEPS_PER_RUN = 64;
const MOST_EVENTS = 4096;
const KEYS = 2 ** 17;

export class World {
  /** @type {() => Body[]} in the order they act */
  bodies;
  scrolling = false;
  edges = "wrap";
  /** @type {Look | undefined} */
  look;
  /** @type {[body: Body, name: string, detail: Numbers][]} */
  events = [];
  lastKey = 0;
  /** @type {Map<number, AppliedForce>} */
  #byKey = new Map();
  /** @type {Set<AppliedForce>} */
  #atWork = new Set();
  /** @type {Program | undefined} */
  #plan;
  #plannedFor = -1;
  #births = 0;

  /** @param {Machine} machine @param {() => Body[]} bodies */
  constructor(machine, bodies) {
    this.catalog = machine.catalog;
    this.store = new Store(machine);
    this.bodies = bodies;
  }

  /** @param {AppliedForce} force */
  keyFor(force) {
    do this.lastKey = (this.lastKey % KEYS) + 1;
    while (this.#byKey.has(this.lastKey));
    this.#byKey.set(this.lastKey, force);
    return this.lastKey;
  }

  replan() {
    this.#plannedFor = -1;
  }

  /** The forces in the plan. */
  get atWork() {
    if (this.#plannedFor !== this.store.version) this.#makePlan();
    return [...this.#atWork];
  }

  /** @param {number} steps */
  step(steps) {
    for (let left = steps; left > 0; left -= STEPS_PER_RUN) {
      if (this.#plannedFor !== this.store.version) this.#makePlan();
      this.store.reserve(this.#births);
      if (this.#plannedFor !== this.store.version) this.#makePlan();
      if (this.#plan) this.store.run(this.#plan, Math.min(left, STEPS_PER_RUN));
      this.#collectEvents();
    }
  }

  /**
   * Apply a force at a point, or have a source there throw `count` particles.
   * @param {string} name
   * @param {Numbers} values
   * @param {number[]} point
   * @param {Numbers} [box]
   */
  applyOnce(name, values, [x, y], box = {}, count = 0) {
    const body = new Body(this);
    const force = new AppliedForce(this, name, body);
    force.configure({ name, values }, false);
    force.numbers.set({ _amount: count });
    body.stacks = [[force]];
    body.box.set(box);
    body.place([x, y, 0, 0]);
    this.store.reserve(count);
    this.store.runOnce([[force.groups.once, rolesOf(force)]]);
    body.release();
  }

  /** @param {AppliedForce[]} forces that no body has any more */
  retire(forces) {
    for (const force of forces) {
      if (this.#atWork.delete(force)) this.#dismiss(force);
      this.#byKey.delete(force.key);
      force.numbers.release();
    }
  }

  release() {
    this.#atWork.clear();
    for (const body of this.bodies()) body.release();
    this.store.unbind(this.#plan);
    this.store.release();
  }

  #makePlan() {
    const { catalog, store } = this;
    const bodies = this.bodies();
    const stacks = bodies.flatMap((body) => (body.acts ? body.stacks : []));
    const forces = stacks.flat();
    const before = this.#atWork;
    this.#atWork = new Set(forces);
    for (const force of before) if (!this.#atWork.has(force)) this.#dismiss(force);

    const names = [...new Set(forces.map(({ name }) => name))];
    const holder = forces.find(({ force }) => force.holds);
    const sensors = bodies.flatMap(({ sensor, visible }) => (sensor && visible ? [sensor] : []));
    /** @type {Assigned[]} */
    const groups = [
      [catalog.groups.everyStep],
      [catalog.groups.shield],
      ...names.map((name) => /** @type {Assigned} */ ([catalog.forces[name].scratch])),
      ...stacks.flatMap((stack) => this.#groupsOf(stack, names)),
      ...sensors.map((sensor) => /** @type {Assigned} */ ([sensor.groups.steps, rolesOf(sensor)])),
      [catalog.groups[this.edges], { box: holder?.body.box ?? store.nowhere }],
      [this.look?.follow],
    ];
    store.field.set({ has_holder: Boolean(holder) });
    store.unbind(this.#plan);
    this.#plan = store.bind(groups, catalog.phases);
    this.#plannedFor = store.version;
    const sources = forces.filter(({ force }) => force.kind === "source");
    this.#births = sources.reduce((sum, { numbers }) => sum + numbers.get("cap"), 0);
  }

  /** @type {(stack: AppliedForce[], names: string[]) => Assigned[]} */
  #groupsOf(stack, names) {
    /** @type {Assigned[]} */
    const groups = [[this.catalog.groups.open, rolesOf(stack[0])]];
    for (const force of stack) groups.push([force.groups.modify, rolesOf(force)]);
    for (const force of stack) {
      const { steps, shield } = force.groups;
      const fed = names.flatMap((name) => force.groups[`for ${name}`] ?? []);
      const { lines } = force.body;
      // On a wrapped inline, a force that acts on the box acts on each line.
      for (const pass of [...steps, ...(shield ?? []), ...fed]) {
        const byLine =
          force.force.boxed && lines.length && this.catalog.passes[pass][0] === "forces";
        for (const box of byLine ? lines : [force.body.box])
          groups.push([[pass], { ...rolesOf(force), box }]);
      }
    }
    return groups;
  }

  /** @param {AppliedForce} force whose body was removed, hidden or moved far away */
  #dismiss(force) {
    this.store.runOnce([[force.groups.steps, rolesOf(force)]], ["leave"]);
    this.#collectEvents();
  }

  #collectEvents() {
    const { store } = this;
    const { eventWords } = this.catalog.limits;
    for (let logged = 0; logged < store.field.get("events"); logged++) {
      const start = store.column("_log") / 4 + logged * eventWords;
      const [index, key, ...values] = store.machine.floats.subarray(start, start + eventWords);
      const force = this.#byKey.get(key);
      if (!force) continue;
      const [name, details] = force.force.events[index];
      this.events.push([
        force.body,
        name,
        Object.fromEntries(details.map((d, i) => [d, values[i]])),
      ]);
    }
    store.field.set({ events: 0 });
    this.events.splice(0, this.events.length - MOST_EVENTS);
  }
}

/** @param {AppliedForce} force @returns {Record<string, Block>} */
function rolesOf(force) {
  const { body, numbers } = force;
  if (!force.force.needs.includes("pair")) return { box: body.box, force: numbers };
  const pair = body.pair?.visible ? body.pair : body;
  const partner = pair.forces.find(({ name }) => name === force.name) ?? force;
  body.box.set({ paired: pair !== body });
  return { box: body.box, force: numbers, pair: pair.box, partner: partner.numbers };
}
