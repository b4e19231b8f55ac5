// Writes or updates a copy of the drop-in folder, by the rules of pyfield/distribution/bundle.py.

import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import zlib from "node:zlib";

const MANIFEST = "manifest.json";
const DRAFT = ".pyfield-draft";
export const CONTENT_HASH = /\.[0-9a-f]{12}\./;

/** @typedef {Map<string, Buffer>} Contents */

/** @param {string} path */
const stat = (path) => fs.statSync(path, { throwIfNoEntry: false });

/** The files that a folder's manifest says are ours. @param {string} folder @returns {string[]} */
function listedFiles(folder) {
  try {
    const { generator, files } = JSON.parse(fs.readFileSync(join(folder, MANIFEST), "utf8").trim());
    if (generator !== "pyfield") return [];
    return files.filter((/** @type {string} */ name) => basename(name) === name);
  } catch {
    return [];
  }
}

/** A .bin file has gzip inside, and its brotli copy is of what that unpacks to. @param {Contents} contents */
function addCompressedCopies(contents) {
  const manifest = JSON.parse(String(contents.get(MANIFEST)));
  const originals = [...contents];
  // A folder without Python is kept small, and its further files go in gzip.
  const hasPython = manifest.parts.python?.length !== 0;
  for (const [name, bytes] of originals) {
    const params = {
      [zlib.constants.BROTLI_PARAM_LGWIN]: 24,
      // No first frame waits for a lazy file, so it is not worth the slowest compression.
      [zlib.constants.BROTLI_PARAM_QUALITY]: manifest.parts.lazy?.includes(name) ? 9 : 11,
    };
    if (/\.m?js$/.test(name)) {
      contents.set(`${name}.gz`, zlib.gzipSync(bytes, { level: 9 }));
      if (hasPython || !name.startsWith("gpu."))
        contents.set(`${name}.br`, zlib.brotliCompressSync(bytes, { params }));
    } else if (name.endsWith(".bin") && (hasPython || name.startsWith("kernels."))) {
      contents.set(`${name}.br`, zlib.brotliCompressSync(zlib.gunzipSync(bytes), { params }));
    }
  }
  manifest.parts.precompressed = [...contents.keys()].slice(originals.length).sort();
  manifest.files = [...contents.keys()].sort();
  contents.set(MANIFEST, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`));
}

/** The loaders know it by the empty name of Python's worker. @param {Contents} contents */
export function leavePythonOut(contents) {
  /** @type {{ files: string[], parts: Record<string, string[]> }} */
  const manifest = JSON.parse(String(contents.get(MANIFEST)));
  const { files, parts } = manifest;
  const worker = String(parts.python.find((name) => name.startsWith("python.")));
  const wheels = files.filter((name) => name.endsWith(".whl"));
  for (const name of [...parts.python, ...parts.lazy, ...wheels]) contents.delete(name);
  for (const name of ["pyfield.js", "pyfield.mjs"]) {
    contents.set(name, Buffer.from(String(contents.get(name)).replaceAll(worker, "")));
  }
  for (const part in parts) parts[part] = parts[part].filter((name) => contents.has(name));
  manifest.files = [...contents.keys()].sort();
  contents.set(MANIFEST, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`));
  return contents;
}

/** @param {string} folder @returns {Contents} */
export const readFolder = (folder) =>
  new Map(listedFiles(folder).map((name) => [name, fs.readFileSync(join(folder, name))]));

/** @param {string} target @param {Contents} contents @param {string[]} ours */
function checkFree(target, contents, ours) {
  for (const [name, content] of contents) {
    const path = join(target, name);
    const found = stat(path);
    if (!found) continue;
    if (found.isDirectory() || !(ours.includes(name) || fs.readFileSync(path).equals(content))) {
      throw new Error(
        `${path} is in the way, and pyfield did not write it. Move it, or bundle into a folder ` +
          `of its own, such as ${join(target, "pyfield")}. Nothing was changed.`,
      );
    }
  }
}

/**
 * At every moment the target holds a loader and all that this loader needs: everything is written
 * under draft names first, hashed files take their names before the loader does, and the previous
 * version's go after it. The manifest changes last, so that the next run can finish the job.
 * @param {string} source @param {string} target @returns {number} how many files were written
 */
export function bundle(source, target, { precompressed = false, python = true } = {}) {
  if (stat(target)?.isDirectory() === false) {
    throw new Error(
      `${target} is a file. Name a folder, such as ${join(dirname(target), "pyfield")}.`,
    );
  }
  const contents = readFolder(source);
  if (!python) leavePythonOut(contents);
  if (precompressed) addCompressedCopies(contents);
  const previous = listedFiles(target);
  checkFree(target, contents, previous);

  /** @param {string} name */
  const isHashed = (name) => CONTENT_HASH.test(name);
  /** @param {string} name */
  const draft = (name) => join(target, `.${name}${DRAFT}`);
  /** @param {string} name */
  const publish = (name) => fs.renameSync(draft(name), join(target, name));
  /** @param {string} name */
  const remove = (name) => fs.rmSync(join(target, name));
  const names = [...contents.keys()].filter((name) => name !== MANIFEST);
  const outdated = previous.filter(
    (name) => !contents.has(name) && stat(join(target, name))?.isFile(),
  );
  fs.mkdirSync(target, { recursive: true });
  try {
    for (const [name, content] of contents) {
      fs.rmSync(draft(name), { force: true });
      fs.writeFileSync(draft(name), content);
    }
    // A host would go on sending the old loader from its compressed copy.
    outdated.filter((name) => !isHashed(name)).forEach(remove);
    names.filter(isHashed).forEach(publish);
    names.filter((name) => !isHashed(name)).forEach(publish);
    outdated.filter(isHashed).forEach(remove);
    publish(MANIFEST);
  } finally {
    fs.readdirSync(target)
      .filter((name) => name.endsWith(DRAFT))
      .forEach(remove);
  }
  return contents.size;
}
