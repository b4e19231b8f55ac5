// The values that a script passes to runPython.

/**
 * A copy that can be posted, taken now, so that later changes to the original do not count.
 * structuredClone would refuse a framework's reactive objects, and not say which value it was.
 * @param {unknown} globals
 * @returns {Record<string, unknown>}
 */
export function copyGlobals(globals) {
  if (kindOf(globals) !== "Object") {
    throw new TypeError("pyfield: runPython's globals must be an object, such as { gain: 2 }.");
  }
  return copy(globals, "globals", []);
}

/** Unlike instanceof, it also knows the values of other frames. @param {unknown} value */
const kindOf = (value) => Object.prototype.toString.call(value).slice("[object ".length, -1);

/** @param {any} value @param {string} path @param {unknown[]} parents @returns {any} */
function copy(value, path, parents) {
  // Pyodide turns undefined into None, and null into an object of its own.
  if (value === null || value === undefined) return undefined;
  if (["boolean", "number", "bigint", "string"].includes(typeof value)) return value;
  if (parents.includes(value)) throw new TypeError(`pyfield: ${path} contains itself.`);
  const kind = kindOf(value);
  /** @type {(item: unknown, key: unknown) => unknown} */
  const inner = (item, key) => copy(item, `${path}.${key}`, [...parents, value]);
  if (kind === "ArrayBuffer") return new Uint8Array(value.slice());
  if (kind === "Float16Array") return Float32Array.from(value);
  if (ArrayBuffer.isView(value) && kind !== "DataView") {
    return /** @type {Uint8Array} */ (value).slice();
  }
  if (kind === "Array" || kind === "Set") return Array.from(value, inner);
  if (kind === "Map") return new Map(Array.from(value, ([key, item]) => [key, inner(item, key)]));
  // Dates, URLs and DOMRects say how they look as data.
  if (typeof value.toJSON === "function") return copy(value.toJSON(), path, [...parents, value]);
  if (kind === "Object") {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key)]));
  }
  throw new TypeError(
    `pyfield: ${path} (${kind}) cannot be passed to Python. ` +
      "Pass numbers, text, arrays, typed arrays and plain objects.",
  );
}
