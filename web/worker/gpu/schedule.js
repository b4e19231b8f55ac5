// Joins passes into as few dispatches as their order allows.
//
// Passes over the same rows become one loop, in which a particle stays in registers. What is done
// once, before and after such a loop, becomes one dispatch of a single thread.

import { placeIn, valuesOf } from "./specialise.js";

/**
 * @import { Library } from "./device.js"
 * @import { Pass, Work } from "./specialise.js"
 *
 * @typedef {{ routine: string, pass: Pass }} Call
 * @typedef {object} Stage
 * @property {(Work | Call)[]} once comes first, in one thread. It ends the loop before it
 * @property {Work[]} loop
 * @property {Set<number>} lookedUp the arrays that are read out of turn in the loop or just after it
 * @property {Call & { groups: number }} [call] a routine for many threads, in place of a loop
 */

// A longer shader is slow to compile.
const MOST_VALUES = 2500;
const MOST_ONCE = 48;
const PER_ROW = ["=column", "=sum", "+sum", "least", "+row"];

/** The addresses that passes touch. A lookup in a block goes by the negative of the block's. */
class Access {
  /** @type {number[]} the numbers that are read */
  numbers = [];
  /** @type {number[]} */
  lookedUp = [];
  /** @type {number[]} */
  loaded = [];
  /** @type {number[]} */
  stored = [];
  /** @type {number[]} what has its new value only when the loop is over */
  late = [];
  size = 0;
  sums = 0;

  /** @param {Work} work @param {Library["constants"]} at */
  static of(work, at) {
    const [access, values] = [new Access(), valuesOf(work)];
    access.size = values.length;
    access.numbers = [at.FIRST_ROW, at.END_ROW].map((word) => placeIn(work.pass, word).address);
    for (const { op, place } of values) {
      if (!place) continue;
      const { kind, address } = place.region;
      if (op === "gather") access.lookedUp.push(kind === "block" ? -address : address);
      else access[op === "number" ? "numbers" : "loaded"].push(place.address);
    }
    for (const { kind, place } of work.results) {
      if (kind === "=column") access.stored.push(place.address);
      else access.late.push(place.address, -place.region.address);
      access.sums += Number(kind.endsWith("sum"));
    }
    return access;
  }

  /** @param {Access} other */
  add(other) {
    for (const name of /** @type {const} */ (["numbers", "lookedUp", "loaded", "stored", "late"]))
      this[name].push(...other[name]);
    this.size += other.size;
    this.sums += other.sums;
  }

  /** Whether it must see the end of the loop that has these. @param {Access} earlier */
  waitsFor(earlier) {
    return (
      meet([...this.numbers, ...this.lookedUp, ...this.loaded, ...this.stored], earlier.late) ||
      meet(this.lookedUp, earlier.stored) ||
      meet(this.stored, earlier.lookedUp)
    );
  }

  /** Whether what it has late is something that those read or store. @param {Access} earlier */
  disturbs(earlier, isOnce = false) {
    const arrays = [...earlier.lookedUp, ...earlier.loaded, ...earlier.stored];
    if (!isOnce) return meet(this.late, arrays.filter(isArray));
    return meet(this.late, [...arrays, ...earlier.numbers, ...earlier.late.filter(isArray)]);
  }
}

/** @param {number} address */
const isArray = (address) => address > 0;

/** @param {number[]} some @param {number[]} others */
function meet(some, others) {
  const own = new Set(some);
  return others.some((one) => own.has(one));
}

/** @param {Work[]} works @param {Library["constants"]} at @returns {Stage[]} */
export function schedule(works, at) {
  /** @type {Stage[]} */
  const stages = [];
  /** @type {Stage["once"][]} what comes before the loop, and after it */
  let [once, after] = [[], []];
  /** @type {Work[]} */
  let loop = [];
  // Of the loop and what comes after it.
  let access = new Access();

  /** @param {Stage["call"]} [call] */
  const end = (call) => {
    if (once.length || loop.length || call)
      stages.push({ once, loop, call, lookedUp: new Set(access.lookedUp) });
    [once, after, loop, access] = [after, [], [], new Access()];
  };
  /** @param {Work | Call} item @param {Access} own @param {boolean} mayGoFirst */
  const addOnce = (item, own, mayGoFirst) => {
    if (Math.max(once.length, after.length) >= MOST_ONCE) end();
    const isFree = mayGoFirst && !own.waitsFor(access) && !own.disturbs(access, true);
    if (!loop.length || (isFree && after.every((one) => "results" in one))) once.push(item);
    else {
      after.push(item);
      access.add(own);
    }
  };

  for (const work of works) {
    const { pass, results } = work;
    for (const [routine, groups] of Object.entries(pass.action.routines)) {
      const late = pass.changes.flatMap(({ address, region }) => [address, -region.address]);
      if (groups < 0) addOnce({ routine, pass }, Object.assign(new Access(), { late }), false);
      else {
        if (loop.length) end();
        end({ routine, pass, groups });
      }
    }
    if (!results.length) continue;
    const own = Access.of(work, at);
    if (!results.some(({ kind }) => PER_ROW.includes(kind))) {
      addOnce(work, own, true);
      continue;
    }
    /** @param {Work} other */
    const isAlike = (other) =>
      [at.FIRST_ROW, at.END_ROW].every(
        (word) => placeIn(other.pass, word).address === placeIn(pass, word).address,
      );
    const fits = access.size + own.size <= MOST_VALUES && access.sums + own.sums <= at.MOST_SUMS;
    if (
      loop.length &&
      !(fits && isAlike(loop[0]) && !own.waitsFor(access) && !own.disturbs(access))
    )
      end();
    loop.push(work);
    if (results.some(({ kind }) => kind !== "=column" && kind !== "+row")) after.push(work);
    access.add(own);
    if (pass.name === "pairs") end();
  }
  end();
  end();
  return stages;
}
