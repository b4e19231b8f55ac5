// Writes the WGSL and the record of each dispatch of a schedule.
//
// Addresses are in the record and not in the text, so that a shader serves any bodies of its kinds.

import { apply, constant, inOrder, known, reading } from "./graph.js";
import { placeIn, valuesOf } from "./specialise.js";

/**
 * @import { Library } from "./device.js"
 * @import { Result, Value } from "./graph.js"
 * @import { Place } from "./mirror.js"
 * @import { Call, Stage } from "./schedule.js"
 * @import { Pass, Work } from "./specialise.js"
 */

/** One dispatch. */
export class Shader {
  code = "";
  /** Whether it writes to the record of the one after it. */
  preparesNext = false;
  /** @type {Map<number, number>} by the address of each place */
  #slots = new Map();
  /** @type {Set<number>} */
  #used = new Set();
  #at;

  /**
   * @param {Library["constants"]} at
   * @param {number} groups
   * @param {boolean} isAtomic whether it makes deposits or calls a routine
   * @param {(Place | number)[]} [header]
   */
  constructor(at, groups, isAtomic, header = Array(at.HEADER).fill(0)) {
    this.#at = at;
    this.words = header.slice(0, at.HEADER);
    this.words[at.GROUPS] = groups;
    this.groups = groups;
    this.isAtomic = isAtomic;
  }

  /** WGSL for a word of its record. @param {number} slot */
  word(slot) {
    this.#used.add(slot);
    return `w${slot}`;
  }

  /** @param {Place} place */
  address(place) {
    if (!this.#slots.has(place.address)) this.#slots.set(place.address, this.words.push(place) - 1);
    return this.word(/** @type {number} */ (this.#slots.get(place.address)));
  }

  /** @param {Place} place @param {string} offset */
  load(place, offset = "") {
    const at = this.address(place) + offset;
    return this.isAtomic ? `number(${at})` : `bitcast<f32>(memory[${at}])`;
  }

  /** @param {Place} place @param {string} offset @param {string | undefined} value */
  store(place, offset, value) {
    const at = this.address(place) + offset;
    return this.isAtomic ? `store(${at},${value});` : `memory[${at}]=bitcast<u32>(${value});`;
  }

  /** WGSL has no literal for infinity or NaN. @param {Value} value */
  literal({ type, low: number }) {
    if (type !== "f32") return type === "u32" ? `${number}u` : `${Boolean(number)}`;
    if (Math.abs(number) < 1e38 && !Object.is(number, -0)) return `${number}f`;
    const [bits] = new Uint32Array(Float32Array.of(number).buffer);
    return `bitcast<f32>(${bits}u|${this.word(this.#at.ZERO)})`;
  }

  /** Not every compiler takes the record's words out of a loop by itself. @param {string} body */
  finish(body, threads = "THREADS") {
    const words = [...this.#used].map((slot) => `let w${slot}=record[${slot >> 2}][${slot & 3}];`);
    this.code = `const RECORD_VECTORS=${Math.ceil(this.words.length / 4)};
      @compute @workgroup_size(${threads})
      fn main(@builtin(global_invocation_id) thread:vec3u){${words.join("")}${body}}`;
    return this;
  }
}

/** @param {Library["constants"]} at @param {number} rows */
export const groupsFor = (at, rows) =>
  Math.min(Math.ceil(rows / (at.ROWS_PER_THREAD * at.THREADS)) || 1, at.MOST_GROUPS);

/** Gives each value a `let`, so that no compiler refuses a constant that overflows. */
class Block {
  /** The statements of each level. */
  lines = ["", "", ""];
  /** @type {Map<Value, string>} */
  #names = new Map();
  #library;
  #shader;
  #read;

  /**
   * @param {Library} library
   * @param {Shader} shader
   * @param {(value: Value) => string | undefined} [read] WGSL for one that is kept elsewhere
   */
  constructor(library, shader, read = () => undefined) {
    this.#library = library;
    this.#shader = shader;
    this.#read = read;
  }

  /** The statements since the last call. */
  take(levels = 3) {
    const taken = this.lines.slice(0, levels).join("");
    this.lines.fill("", 0, levels);
    return taken;
  }

  /** @param {Value} root */
  name(root) {
    // A long sum is too deep for recursion.
    for (const waiting = [root]; !this.#names.has(root); ) {
      const value = waiting[waiting.length - 1];
      const kept = value.op === "constant" ? this.#shader.literal(value) : this.#read(value);
      const missing = kept ? undefined : value.args.find((arg) => !this.#names.has(arg));
      if (missing) waiting.push(missing);
      else {
        const name = `v${this.#names.size}`;
        this.lines[value.level] += `let ${name}=${kept ?? this.#text(value)};`;
        this.#names.set(/** @type {Value} */ (waiting.pop()), name);
      }
    }
    return this.#names.get(root);
  }

  /** @param {Result} deposit */
  deposit({ place, values: [index, amount] }) {
    return `deposit(${this.#shader.address(place)}+u32(${this.name(index)}),${this.name(amount)});`;
  }

  /** @param {Value} value */
  #text({ op, args, place }) {
    const names = args.map((arg) => this.#names.get(arg));
    if (!place) return this.#library.operations[op].replace(/\{(\d)\}/g, (_, i) => `${names[i]}`);
    const offsets = { number: "", column: "+row", other: "+other", gather: `+u32(${names[0]})` };
    return this.#shader.load(place, Reflect.get(offsets, op));
  }
}

/** @param {Work} work @param {string[]} kinds */
const having = (work, ...kinds) => work.results.filter(({ kind }) => kinds.includes(kind));

/** @param {Work} work */
const sumsOf = (work) => (work.pass.name === "pairs" ? [] : having(work, "=sum", "+sum"));

/** Writes a stage's loop, and what prepares the values that are the same for all its rows. */
class Loop {
  /** @type {Map<Value, string>} */
  #prepared = new Map();
  #stores = "";
  #library;
  #stage;
  #before;

  /** @param {Library} library @param {Stage} stage @param {Shader} before */
  constructor(library, stage, before) {
    const { constants: at } = library;
    const [{ pass }] = stage.loop;
    this.#library = library;
    this.#stage = stage;
    this.#before = new Block(library, before);
    const isAtomic = stage.loop.some((work) => having(work, "+row").length);
    const header = pass.name === "pairs" ? pass.words : undefined;
    this.shader = new Shader(at, groupsFor(at, pass.capacity), isAtomic, header);
    this.shader.finish(pass.name === "pairs" ? this.#pairs(stage.loop[0]) : this.#rows());
  }

  get preparation() {
    return this.#before.take() + this.#stores;
  }

  /** @param {Value} value */
  #uniform(value) {
    if (!this.#prepared.has(value)) {
      const [slot, name] = [this.shader.words.push(0) - 1, this.#before.name(value)];
      const word = this.shader.word(slot);
      const bits = { f32: `bitcast<u32>(${name})`, u32: name, bool: `u32(${name})` };
      const read = { f32: `bitcast<f32>(${word})`, u32: word, bool: `${word}>0` };
      this.#stores += `atomicStore(&prepared[${slot}],${bits[value.type]});`;
      this.#prepared.set(value, read[value.type]);
    }
    return this.#prepared.get(value);
  }

  /** @param {Map<number, string>} [held] the variable that each column is in */
  #block(held) {
    return new Block(this.#library, this.shader, (value) => {
      if (!value.level) return this.#uniform(value);
      return value.op === "column" ? held?.get(value.place?.address ?? 0) : undefined;
    });
  }

  /** A column is held in a variable, unless only passes that skip rows use it. */
  #heldColumns() {
    const { loop, lookedUp } = this.#stage;
    /** @type {Map<number, { place: Place, isRead: boolean, isStored: boolean }>} */
    const columns = new Map();
    /** @type {Map<number, string>} */
    const held = new Map();
    for (const work of loop) {
      const isAlways = known(work.condition) === 1;
      /** @type {(place: Place, isRead: boolean, holds: boolean) => { isStored: boolean }} */
      const use = (place, isRead, holds) => {
        const column = columns.get(place.address) ?? { place, isRead, isStored: false };
        columns.set(place.address, column);
        if (holds && !held.has(place.address)) held.set(place.address, `c${held.size}`);
        return column;
      };
      const tested = inOrder([work.condition]);
      for (const value of valuesOf(work))
        if (value.op === "column" && value.place)
          use(value.place, true, isAlways || tested.includes(value));
      for (const { place } of having(work, "=column"))
        use(place, !isAlways, isAlways).isStored = true;
    }
    const { needed } = loop[loop.length - 1];
    let [loads, stores] = ["", ""];
    for (const [address, { place, isRead, isStored }] of columns) {
      const name = held.get(address);
      if (!name) continue;
      const isLeft = needed && place.region.kind === "scratch" && !needed.has(address);
      loads += `var ${name}=${isRead ? this.shader.load(place, "+row") : "0f"};`;
      if (isStored && (!isLeft || lookedUp.has(address)))
        stores += this.shader.store(place, "+row", name);
    }
    return { held, loads, stores };
  }

  #rows() {
    const [{ loop }, { constants: at }] = [this.#stage, this.#library];
    const { held, loads, stores } = this.#heldColumns();
    const sums = loop.flatMap(sumsOf);
    const passes = loop.map((work) => {
      const block = this.#block(held);
      const test = known(work.condition) ? "" : `if(${block.name(work.condition)})`;
      const testing = block.take();
      const writes = having(work, "=column").map(({ place, values: [value] }) => {
        const [own, name] = [held.get(place.address), block.name(value)];
        return own ? `${own}=${name};` : this.shader.store(place, "+row", name);
      });
      for (const sum of sumsOf(work))
        writes.push(`s${sums.indexOf(sum)}+=${block.name(sum.values[0])};`);
      writes.push(...having(work, "+row").map((result) => block.deposit(result)));
      return `{${testing}${test}{${block.take()}${writes.join("")}}}`;
    });
    const isOpen = loop.map(({ gate }) => gate).reduce((a, b) => apply("or", a, b));
    const [first, end] = [at.FIRST_ROW, at.END_ROW].map((word) =>
      reading("number", placeIn(loop[0].pass, word)),
    );
    const totals = loop.flatMap((work) =>
      sumsOf(work).map((sum) => {
        const keep = `keep_sum(${sums.indexOf(sum)},s${sums.indexOf(sum)},thread.x);`;
        return known(work.gate) ? keep : `if(${this.#uniform(work.gate)}){${keep}}`;
      }),
    );
    return `${sums.map((_, i) => `var s${i}=0f;`).join("")}
      let end=u32(${this.#uniform(apply("where", isOpen, end, constant(0)))});
      for(var row=u32(${this.#uniform(first)})+thread.x;row<end;row+=${this.shader.word(at.GROUPS)}*THREADS){
        ${loads}${passes.join("\n")}${stores}
      }${totals.join("")}`;
  }

  /** @param {Work} work */
  #pairs(work) {
    const [block, sums] = [this.#block(), having(work, "=sum", "least")];
    const least = sums.findIndex(({ kind }) => kind === "least");
    const names = sums.map(({ values: [value] }) => block.name(value));
    const take = names.map((name, i) => `s${i}${least < 0 ? "+=" : "="}${name};`).join("");
    return `let end=end_row();if(thread.x>=end){return;}let cells=lattice();
      for(var row=thread.x;row<end;row+=stride()){if(!seeks(row)){continue;}
        ${block.take(2)}
        ${sums.map((_, i) => `var s${i}=${this.shader.literal(constant(i === least ? Infinity : 0))};`).join("")}
        var walk=start_walk(cells,row);
        loop{let other=next_neighbour(cells,&walk);if(other==NONE){break;}if(other==row){continue;}
          ${block.take()}${least < 0 ? take : `if(${names[least]}<s${least}){${take}}`}
        }
        ${sums.map(({ place }, i) => this.shader.store(place, "+row", `s${i}`)).join("")}
      }`;
  }
}

/** @type {(library: Library, shader: Shader, item: Work | Call, sums: Result[]) => string} */
function doneOnce(library, shader, item, sums) {
  const { HEADER, FIELD } = library.constants;
  if ("routine" in item) {
    shader.words[FIELD] = item.pass.words[FIELD];
    return `${item.routine}(${shader.words.push(...item.pass.words.slice(0, HEADER)) - HEADER});`;
  }
  const block = new Block(library, shader);
  const test = `if(${block.name(item.gate)})`;
  const testing = block.take();
  const writes = sumsOf(item).map((sum) => {
    const earlier = sum.kind === "+sum" ? `+${shader.load(sum.place)}` : "";
    return shader.store(sum.place, "", `s${sums.indexOf(sum)}${earlier}`);
  });
  for (const { place, values } of having(item, "=number"))
    writes.push(shader.store(place, "", block.name(values[0])));
  writes.push(...having(item, "+once").map((result) => block.deposit(result)));
  return `{${testing}${test}{${block.take()}${writes.join("")}}}`;
}

/** @type {(at: Library["constants"], routine: string, header: Pass["words"], groups: number) => Shader} */
export const calling = (at, routine, header, groups) =>
  new Shader(at, groups, true, header).finish(`${routine}(thread.x);`);

/** @param {Library} library @param {Stage[]} stages @returns {Shader[]} */
export function write(library, stages) {
  const { constants: at } = library;
  /** @type {Shader[]} */
  const shaders = [];
  stages.forEach((stage, index) => {
    const { once, call } = stage;
    const sums = stages[index - 1]?.loop.flatMap(sumsOf) ?? [];
    const isAtomic = once.some((item) => "routine" in item || having(item, "+once").length);
    // Its record has the number of groups whose sums it adds up.
    const single = new Shader(at, shaders.at(-1)?.groups ?? 1, isAtomic);
    const items = once.map((item) => doneOnce(library, single, item, sums));
    const loop = stage.loop.length ? new Loop(library, stage, single) : undefined;
    const body = `${sums.map((_, i) => `let s${i}=whole_sum(${i},thread.x);`).join("")}
      if(thread.x>0){return;}${items.join("\n")}${loop?.preparation ?? ""}`;
    Object.assign(single, { groups: 1, preparesNext: Boolean(loop) });
    if (once.length || loop) shaders.push(single.finish(body, sums.length ? "THREADS" : "1"));
    if (loop) shaders.push(loop.shader);
    if (!call) return;
    const groups = call.groups || groupsFor(at, call.pass.capacity);
    shaders.push(calling(at, call.routine, call.pass.words, groups));
  });
  return shaders;
}
