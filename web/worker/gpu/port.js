// What `pyfield.core.gpu.Gpu` asks of a GPU for one field, whichever loader runs the core.

import { GpuPainter } from "../../paint/webgpu.js";
import { fetchUnpacked } from "../../runtime/gzip.js";
import { Device, isSoftware } from "./device.js";
import { Dispatches } from "./dispatches.js";
import { Link } from "./link.js";
import { Mirror } from "./mirror.js";
import { Readback } from "./readback.js";
import { calling, groupsFor } from "./writer.js";

/**
 * @import { Picture } from "../engine.js"
 * @import { Action } from "./device.js"
 * @import { Named, Place } from "./mirror.js"
 * @typedef {[action: string, shader: string, capacity: number, words: (Named | number)[],
 *   more: Named[]]} Described
 */

// At first, no pass has a shader of its own to fall back on.
const PATIENT_FRAMES = 4;

/** @type {Promise<GPUAdapter | null> | undefined} */
let adapterFound;
/** @type {Promise<Device | undefined> | undefined} */
let deviceOpened;

/** @param {GPUAdapter} adapter @param {string} url */
async function openDevice(adapter, url) {
  const text = new TextDecoder().decode(await fetchUnpacked(url));
  return Device.open(adapter, JSON.parse(text));
}

export class GpuPort {
  actions = "";
  mostWords = 0;
  /** Whether a frame can do without the new count, as no user's program looks between frames. */
  mayCountLate = false;
  /** @type {Device | undefined} */
  device;
  /** What keeps the field off the GPU for good, or "". */
  #obstacle = "";
  /** @type {Readback | undefined} */
  #readback;
  /** @type {Mirror | undefined} present while the field is on the GPU */
  #present;
  /** @type {Promise<void> | undefined} */
  #reading;
  /** @type {WeakMap<object, GpuPainter>} */
  #painters = new WeakMap();
  /** @type {Place | undefined} the field's own block */
  #block;
  #table = 0;
  #tableSent = "";
  #frames = 0;
  /** @type {object | undefined} the column whose extremes the counters have */
  #measured;
  #memory;
  #adapter;
  #isSoftware;
  #shaders;

  /** @param {WebAssembly.Memory} memory the core's @param {string} shaders their URL */
  static async open(memory, shaders) {
    adapterFound ??= navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
    return new GpuPort(memory, await adapterFound, shaders);
  }

  /** @param {WebAssembly.Memory} memory @param {GPUAdapter | null} adapter @param {string} shaders */
  constructor(memory, adapter, shaders) {
    this.#memory = memory;
    this.#adapter = adapter;
    this.#shaders = shaders;
    this.#isSoftware = adapter && isSoftware(adapter.info);
    if (!adapter) this.#obstacle = "this browser offers no GPU";
  }

  get isReady() {
    return this.device !== undefined;
  }

  /** Why the particles that were on the GPU are gone, or "". */
  get failure() {
    return this.device?.failure || this.#present?.failure || "";
  }

  /** Why no field with this value of `engine` can run here, or "". @param {string} choice */
  refusal(choice) {
    const isSlow = choice === "auto" && this.#isSoftware;
    return this.#obstacle || this.failure || (isSlow ? "the GPU is simulated in software" : "");
  }

  /** Open the device, if such a field can use it. @param {string} choice */
  async load(choice) {
    if (this.device || !this.#adapter || this.refusal(choice)) return;
    deviceOpened ??= openDevice(this.#adapter, this.#shaders).catch(() => undefined);
    const device = await deviceOpened;
    if (!device) this.#obstacle = "the GPU or its shaders did not load";
    else Object.assign(this, { device, mostWords: device.mostWords });
    this.actions = Object.keys(device?.library.actions ?? {}).join(" ");
  }

  /** @param {Named} block the field's @param {number} table the address of its table of columns */
  enter(block, table) {
    this.#readback ??= new Readback(this.#device);
    this.#present = new Mirror(this.#device, this.#readback, this.#memory);
    this.#block = this.#mirror.place(block);
    [this.#table, this.#tableSent, this.#frames, this.#measured] = [table, "", 0, undefined];
  }

  /** @returns {boolean} whether the CPU now has everything */
  leave() {
    this.settle();
    for (const address of this.#mirror.arrays) this.fetch(address);
    const isWhole = !this.failure;
    this.close();
    return isWhole;
  }

  close() {
    this.#obstacle ||= this.failure;
    this.#present?.destroy();
    this.#present = undefined;
    this.#painters = new WeakMap();
  }

  /** @param {Described[]} passes @param {Link["job"]} job */
  link(passes, job) {
    const [mirror, { actions, constants: at }] = [this.#mirror, this.#device.library];
    const linked = passes.map(([name, shader, capacity, named, more]) => {
      const words = named.map((word) => (Array.isArray(word) ? mirror.place(word) : word));
      const [action, [x, y, order]] = [actions[name], more.map((one) => mirror.place(one))];
      Object.assign(words, { [at.FIELD]: this.#number(0), [at.XS]: x, [at.YS]: y });
      if (action.words.includes(at.GAPS)) words[at.GAPS] = order;
      const changes = /** @type {Place[]} */ (action.words.map((word) => words[word]));
      // The log's entries are read with its count.
      if (name === "event") changes.push(/** @type {Place} */ (words[at.ARGUMENTS]));
      changes.push(...action.numbers.map((entry) => this.#number(entry)));
      return { name, action, shader, capacity, words, changes };
    });
    /** @param {Action} action */
    const changed = (action) => (action.columns ? changedBy(action, this.#columns()) : []);
    return new Link(this.#device, mirror, linked, job, changed);
  }

  /** @param {Link} link @param {number} steps @param {boolean} isFrame */
  run(link, steps, isFrame) {
    const [mirror, { COUNT }, isStep] = [this.#mirror, this.#at, link.job === "step"];
    mirror.send(isStep);
    this.#frames += Number(isStep && isFrame);
    const canWait = !isFrame || link.job === "once" || this.#frames <= PATIENT_FRAMES;
    const { dispatches, changes, actions } = link.ready(canWait);
    const columns = actions.length ? this.#columns() : [];
    mirror.add([...dispatches.places, ...columns.map(({ place }) => place)]);
    if (actions.length) this.#sendTable(columns);
    dispatches.run(steps);
    const moved = actions.flatMap((action) => changedBy(action, columns));
    for (const place of [...changes, ...moved]) if (place.region.start) mirror.note(place);
    if (isStep) this.#tick(steps);
    // A frame's numbers are read before the next job, which holds up no thread.
    const numbers = changes.filter(({ region }) => region.kind === "block");
    const isCounted = numbers.some(({ address }) => address === this.#number(COUNT).address);
    const isLate = isStep ? isFrame && (this.mayCountLate || !isCounted) : link.job === "draw";
    if (numbers.length && !isLate) this.settle();
  }

  /** Between jobs, so that `settle` need not hold up the thread. @returns {Promise<void> | undefined} */
  readAhead() {
    if (this.#present?.isSettled === false && !this.failure)
      this.#reading ??= this.#present.read().finally(() => (this.#reading = undefined));
    return this.#reading;
  }

  settle() {
    if (!this.#mirror.isSettled) this.#mirror.readNow();
    if (this.#mirror.counters[0])
      this.#obstacle = "its particles have too many neighbours for the GPU";
  }

  /** @param {number} address */
  fetch(address) {
    const isColumn = this.#rows().some((row) => row[0] === address);
    const count = this.#mirror.valueAt(this.#number(this.#at.COUNT));
    this.#mirror.fetch(address, isColumn ? count : undefined);
  }

  /** @param {number} address */
  forget(address) {
    this.#present?.forget(address);
  }

  /** @param {number} address */
  outgrow(address) {
    this.#mirror.forget(address);
    this.#mirror.forgetScratch();
  }

  /** @param {Named} source @param {Named} target @param {number} length */
  copy(source, target, length) {
    const mirror = this.#mirror;
    const [from, to] = [mirror.place(source), mirror.place(target)];
    mirror.send(false);
    if (from.region.value !== undefined && from.region.value === to.region.value) return;
    this.#call("copy", [from, to, length], length);
    mirror.note(to);
  }

  /** The least and the greatest entry. @param {Named} named @param {number} rows @param {boolean} isFrame */
  extremes(named, rows, isFrame) {
    const [mirror, at] = [this.#mirror, this.#at];
    const column = mirror.place(named);
    mirror.send(false);
    mirror.write(at.HIGHEST, new Uint32Array(2));
    this.#call("find_extremes", [column, rows], rows);
    if (!isFrame || this.#measured !== column.region) mirror.readNow();
    this.#measured = column.region;
    const [highest, lowest] = mirror.counters.subarray(at.HIGHEST - at.TOO_DENSE);
    const bits = [~lowest, highest].map((ordered) =>
      ordered >>> 31 ? (ordered << 1) >>> 1 : ~ordered,
    );
    return highest ? [...new Float32Array(Uint32Array.from(bits).buffer)] : [0, 0];
  }

  /**
   * @param {[method: Picture["calls"][0][0], ...values: (Named | number)[]][]} marks
   * @param {Picture["light"]} light
   * @returns {Picture | undefined}
   */
  picture(marks, light) {
    const mirror = this.#mirror;
    mirror.send(false);
    mirror.add(marks.flat().flatMap((one) => (Array.isArray(one) ? mirror.place(one) : [])));
    if (this.failure) return undefined;
    const count = this.#number(this.#at.COUNT);
    const alive = mirror.valueAt(count) === undefined ? mirror.addressOf(count) : 0;
    /** @param {Named | number} value */
    const located = (value) =>
      Array.isArray(value) ? mirror.addressOf(mirror.place(value)) : value;
    return {
      light,
      memory: this.#memory,
      calls: marks.map(([method, ...values]) => [method, ...values.map(located)]),
      painterFor: (owner, atlas) => {
        const painter = this.#painters.get(owner) ?? new GpuPainter(this.#device.gpu, owner.screen);
        this.#painters.set(owner, painter);
        return painter.use(mirror.buffer, atlas, alive);
      },
    };
  }

  get #device() {
    return /** @type {Device} */ (this.device);
  }

  get #mirror() {
    return /** @type {Mirror} */ (this.#present);
  }

  get #at() {
    return this.#device.library.constants;
  }

  /** One of the field's numbers. @param {number} entry @returns {Place} */
  #number(entry) {
    const { region, address } = /** @type {Place} */ (this.#block);
    return { region, address: address + 4 * entry };
  }

  /** @param {string} routine @param {(Place | number)[]} given @param {number} rows */
  #call(routine, given, rows) {
    const header = Array(this.#at.HEADER).fill(0);
    header.splice(this.#at.ARGUMENTS, given.length, ...given);
    const shader = calling(this.#at, routine, header, groupsFor(this.#at, rows));
    const dispatches = new Dispatches(this.#device, this.#mirror, [shader]);
    this.#mirror.add(dispatches.places);
    dispatches.run(1);
  }

  /** The CPU keeps the clock too, so that a picture need not wait for it. @param {number} steps */
  #tick(steps) {
    const [mirror, at] = [this.#mirror, this.#at];
    const places = [at.STEPS, at.STEP, at.BEAT].map((entry) => this.#number(entry));
    const [counter] = places.map(({ address }) => mirror.words(address, 1));
    counter[0] += steps;
    mirror.floats(places[1].address)[0] = counter[0];
    mirror.floats(places[2].address)[0] = counter[0] & 0xffffff;
    for (const place of places) mirror.agree(place);
  }

  /** The store's table: the address, first value and renewal of each column that is kept. */
  #rows() {
    const rows = [];
    for (let at = this.#table; this.#mirror.words(at, 1)[0]; at += 12)
      rows.push(this.#mirror.words(at, 3));
    return rows;
  }

  #columns() {
    const [mirror, rows] = [this.#mirror, this.#rows()];
    // Every link names the third, and all are as long as that.
    const { length } = mirror.place([rows[2][0], 0, 0, "array"]).region;
    return rows.map((row) => {
      const [, initial] = mirror.floats(row.byteOffset, 2);
      return { place: mirror.place([row[0], length, 0, "array"]), row, initial };
    });
  }

  /** @param {{ place: Place, row: Uint32Array }[]} columns */
  #sendTable(columns) {
    const mirror = this.#mirror;
    const words = columns.flatMap(({ place, row }) => [mirror.addressOf(place), row[1], row[2]]);
    const text = `${mirror.version} ${words}`;
    if (text !== this.#tableSent) mirror.write(this.#at.TABLE, Uint32Array.from([...words, 0]));
    this.#tableSent = text;
  }
}

/**
 * The columns that a routine may give new values. The first two are ids and seeds.
 * @param {Action} action @param {{ place: Place, initial: number }[]} columns
 */
function changedBy(action, columns) {
  const moves = action.columns === "moves";
  return columns
    .filter(({ place: { region }, initial }, index) =>
      moves ? region.value === undefined : index < 2 || region.value !== initial,
    )
    .map(({ place }) => place);
}
