// Works out what a list of passes comes to in the field as it is now.
//
// A stock kernel serves every setting of a body, and most of those are off. So a number that is 0 or
// 1, and a column that is the same for all, count as constants unless one of the passes changes them.

import { apply, constant, inOrder, known, reading, resultsOf } from "./graph.js";

/**
 * @import { Action, Library } from "./device.js"
 * @import { Result, Value } from "./graph.js"
 * @import { Place } from "./mirror.js"
 *
 * @typedef {object} Pass
 * @property {string} name that of its action
 * @property {Action} action
 * @property {string} shader
 * @property {number} capacity the most rows that it can have
 * @property {(Place | number)[]} words its record
 * @property {Place[]} changes what its routines write
 *
 * @typedef {object} Work what is left of a pass
 * @property {Pass} pass
 * @property {Result[]} results
 * @property {Value} gate whether it runs at all
 * @property {Value} condition whether it runs for a row
 * @property {Set<number>} [needed] the scratch columns that are read later, if not all
 *
 * @typedef {(place: Place, isGate?: boolean) => number | undefined} ValueAt
 */

// Testing a row against a body's bounds pays only for a kernel with more operations than this.
const WORTH_SKIPPING = 48;

/** @param {Work} work @returns {Value[]} */
export const valuesOf = ({ results, gate, condition }) =>
  inOrder([gate, condition, ...results.flatMap(({ values }) => values)]);

/** @param {Pass} pass @param {number} word */
export const placeIn = (pass, word) => /** @type {Place} */ (pass.words[word]);

/** @type {(pass: Pass, at: Library["constants"], valueAt: ValueAt) => Work} */
export function workOf(pass, at, valueAt) {
  /** @param {"number" | "column"} kind @param {Place} place */
  const isSet = (kind, place) => {
    const number = valueAt(place, true);
    const value = number === undefined ? reading(kind, place) : constant(number);
    return apply("not", apply("eq", value, constant(0)));
  };
  const gate = isSet("number", placeIn(pass, at.WHEN));
  const only = placeIn(pass, at.ONLY);
  const condition = only && known(gate) !== 0 ? apply("and", gate, isSet("column", only)) : gate;
  const results = known(condition) === 0 ? [] : resultsOf(pass.shader, pass.words, valueAt);
  return { pass, results, gate, condition };
}

/** Have it skip the rows outside its bounds. @param {Work} work @param {Library["constants"]} at */
export function bounded(work, at) {
  const { pass, results } = work;
  const box = placeIn(pass, at.BOUNDS);
  const isPlaced = placeIn(pass, at.END_ROW).region === placeIn(pass, at.FIELD).region;
  // A later pass with no such test may read its scratch space anywhere.
  if (!box || !isPlaced || results.some(({ place }) => place.region.kind === "scratch"))
    return work;
  if (valuesOf(work).filter(({ level }) => level).length <= WORTH_SKIPPING) return work;
  const [x, y] = [at.XS, at.YS].map((word) => reading("column", placeIn(pass, word)));
  const [left, top, right, bottom] = [0, 1, 2, 3].map((side) =>
    reading("number", { region: box.region, address: box.address + 4 * side }),
  );
  const beyond = [apply("lt", x, left), apply("lt", y, top)];
  beyond.push(apply("lt", right, x), apply("lt", bottom, y));
  const isInside = apply(
    "not",
    beyond.reduce((a, b) => apply("or", a, b)),
  );
  return { ...work, condition: apply("and", work.condition, isInside) };
}

/**
 * @param {Pass[]} passes
 * @param {Library["constants"]} at
 * @param {ValueAt} valueAt
 * @param {(action: Action) => Place[]} columnsChanged those that a routine may give new values
 * @returns {{ works: Work[], assumed: Map<number, [Place, number]> }} those that run, and what that
 *   rests on
 */
export function specialise(passes, at, valueAt, columnsChanged) {
  /** @type {Set<number>} */
  const changing = new Set();
  for (;;) {
    const before = changing.size;
    /** @type {Map<number, [Place, number]>} */
    const assumed = new Map();
    /** @type {Map<number, number>} scratch columns that a pass has set to one number */
    const filled = new Map();
    /** @type {ValueAt} */
    const constantAt = (place, isGate) => {
      const number = changing.has(place.address) ? undefined : valueAt(place, isGate);
      if (number !== undefined) assumed.set(place.address, [place, number]);
      return number ?? filled.get(place.address);
    };
    /** @param {Result} result */
    const doesNothing = ({ kind, place, values: [value, amount = value] }) => {
      if (kind[0] === "+") return known(amount) === 0;
      if (kind !== "=column" && kind !== "=number") return false;
      if (value.op === kind.slice(1)) return value.place?.address === place.address;
      return known(value) !== undefined && known(value) === constantAt(place);
    };
    const works = passes.flatMap((pass) => {
      const work = workOf(pass, at, constantAt);
      if (known(work.condition) === 0) return [];
      work.results = work.results.filter((result) => !doesNothing(result));
      if (pass.action.columns) filled.clear();
      const placed = work.results.map(({ place }) => place);
      for (const { address } of [...placed, ...pass.changes, ...columnsChanged(pass.action)]) {
        changing.add(address);
        filled.delete(address);
      }
      for (const { kind, place, values } of isWhole(work, at) ? work.results : [])
        if (kind === "=column" && place.region.kind === "scratch" && known(values[0]) !== undefined)
          filled.set(place.address, values[0].low);
      return [work];
    });
    if (changing.size === before) return { works, assumed };
  }
}

/** Whether it runs for every row. @param {Work} work @param {Library["constants"]} at */
function isWhole({ pass, condition }, at) {
  const isOfNewRows = placeIn(pass, at.FIRST_ROW).address === placeIn(pass, at.END_ROW).address + 4;
  return known(condition) === 1 && !isOfNewRows;
}

/** Scratch space lasts for one step. @param {Work[]} works a step's @param {Library["constants"]} at */
export function withoutUnreadScratch(works, at) {
  /** @type {Set<number>} */
  const needed = new Set();
  const kept = works.toReversed().map((whole) => {
    const results = whole.results.filter(
      ({ kind, place }) =>
        kind !== "=column" || place.region.kind !== "scratch" || needed.has(place.address),
    );
    const work = { ...whole, results, needed: new Set(needed) };
    for (const { kind, place } of isWhole(work, at) ? results : [])
      if (kind === "=column") needed.delete(place.address);
    const hasRoutines = Object.keys(work.pass.action.routines).length > 0;
    const read = results.length ? valuesOf(work).map(({ place }) => place) : [];
    for (const place of [...read, ...(hasRoutines ? work.pass.words.slice(0, at.HEADER) : [])])
      if (typeof place === "object" && place.region.kind === "scratch") needed.add(place.address);
    return work;
  });
  return kept.reverse();
}
