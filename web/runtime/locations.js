// Where the folder's files are. A bundler moves and renames them, and the npm package says where to.

// Chunks share no module state, so this is global. Two versions can share it, as names are hashed.
const KEY = Symbol.for("pyfield.renamed");

/** @returns {Record<string, string>} absolute URLs, by the names that the files have in the folder */
export const renamedFiles = () => Reflect.get(globalThis, KEY) ?? {};

/** @param {Record<string, string>} urls */
export function addRenamedFiles(urls) {
  Reflect.set(globalThis, KEY, { ...renamedFiles(), ...urls });
}

/** @param {string} base the folder's absolute URL @param {string} file a name in the folder */
export const fileUrl = (base, file) => renamedFiles()[file] ?? new URL(file, base).href;
