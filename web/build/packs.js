// Precompiles the runtime's Python, and splits it into what the engine imports and the rest.

import { readFile } from "node:fs/promises";
import { devNull } from "node:os";
import { fileURLToPath } from "node:url";
import { strToU8, zipSync } from "fflate";
import { loadPyodide, version } from "pyodide";
import { install, pack, unpack } from "../runtime/pack.js";
import { cached } from "./cache.js";
import { fetchWheel, pins } from "./wheels.js";

/** @typedef {import("../runtime/pack.js").Files} Files */

export const LIBRARY = `/lib/python${pins.python}`;
const SITE = `${LIBRARY}/site-packages`;
const START_UP = `${LIBRARY}/sitecustomize.pyc`;
const TRACED = "/traced.json";

/** @param {string} name */
export const pyodideFile = (name) =>
  readFile(fileURLToPath(import.meta.resolve(`pyodide/${name}`)));
/** @param {string} name */
const script = (name) => readFile(new URL(name, import.meta.url), "utf8");
const [precompileSource, traceSource, startUpSource, ownSource] = await Promise.all(
  ["precompile.py", "trace_imports.py", "../runtime/start_up.py", "packs.js"].map(script),
);

/**
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {Uint8Array} archive @param {string} folder @param {boolean} keepSource
 * @returns {Files}
 */
function precompile(pyodide, archive, folder, keepSource) {
  const run = pyodide.runPython(`${precompileSource}\nprecompile`);
  const files = run(pyodide.toPy(new Uint8Array(archive)), folder, keepSource);
  return new Map(Object.entries(files.toJs()));
}

/** The standard library, numpy and micropip, as bytecode. @param {string} python */
async function compileLibraries(python) {
  const inputs = [version, JSON.stringify(pins), precompileSource, startUpSource];
  const packed = await cached("libraries", inputs, async () => {
    const wheels = [await fetchWheel("numpy", python), await fetchWheel("micropip", python)];
    console.log("Precompiling the standard library and numpy (once)");
    const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
    const standard = precompile(pyodide, await pyodideFile("python_stdlib.zip"), LIBRARY, false);
    const others = wheels.flatMap((wheel) => [...precompile(pyodide, wheel, SITE, false)]);
    const startUp = zipSync({ "sitecustomize.py": strToU8(startUpSource) });
    return pack(new Map([...standard, ...others, ...precompile(pyodide, startUp, LIBRARY, false)]));
  });
  return unpack(new Uint8Array(packed));
}

/** The engine's files, and the library paths it imports. @param {Uint8Array} wheel @param {Files} libraries */
async function compileEngine(wheel, libraries) {
  const inputs = [wheel, version, JSON.stringify(pins), precompileSource, traceSource, ownSource];
  const packed = await cached("engine", inputs, async () => {
    const pyodide = await loadPyodide({
      stdLibURL: devNull,
      env: { PYTHONHASHSEED: "0", PYTHONPATH: LIBRARY },
      fsInit: async (fileSystem) =>
        install(
          fileSystem,
          only(libraries, (path) => !isMicropip(path) && path !== START_UP),
        ),
    });
    const files = precompile(pyodide, wheel, SITE, true);
    install(pyodide.FS, files);
    const trace = pyodide.runPython(`${traceSource}\ntrace_imports`);
    const traced = JSON.stringify(trace(`${SITE}/pyfield`).toJs());
    return pack(files.set(TRACED, new TextEncoder().encode(traced)));
  });
  const files = unpack(new Uint8Array(packed));
  const imported = new Set(JSON.parse(new TextDecoder().decode(files.get(TRACED))));
  files.delete(TRACED);
  return { files, imported };
}

/** @param {Files} files @param {(path: string) => boolean} test */
const only = (files, test) => new Map([...files].filter(([path]) => test(path)));
/** @param {string} path */
const isNumpy = (path) => path.startsWith(`${SITE}/numpy`);
/** @param {string} path */
const isMicropip = (path) => path.startsWith(`${SITE}/micropip`);
/** @param {string} path */
const isLicense = (path) => path.includes(".dist-info/licenses/");

/** @param {string} path */
function moduleName(path) {
  const relative = path.replace(`${SITE}/`, "").replace(`${LIBRARY}/`, "");
  const stem = relative.replace("/__pycache__", "").replace(/(\/__init__)?\..*/, "");
  return stem.replaceAll("/", ".");
}

/** The importable names in a pack, less those inside a package that it holds whole. @param {Files} files */
export function moduleNames(files) {
  const names = [...files.keys()].filter((path) => /\.(pyc|so)$/.test(path)).map(moduleName);
  return names.filter((name) => !names.some((parent) => name.startsWith(`${parent}.`)));
}

/**
 * @param {Uint8Array} wheel the engine
 * @param {string} python
 * @returns {Promise<{ eager: Record<string, Files>, lazy: Record<string, Files>, licenses: Files }>}
 */
export async function planPacks(wheel, python) {
  const libraries = await compileLibraries(python);
  const engine = await compileEngine(wheel, libraries);
  // micropip reads the metadata to learn that numpy is installed already.
  /** @param {string} path */
  const isNeeded = (path) =>
    engine.imported.has(path) || path === START_UP || /numpy-.*\/METADATA$/.test(path);
  const needed = only(libraries, isNeeded);
  const rest = only(libraries, (path) => !isNeeded(path) && !isLicense(path));
  const index = [...needed.keys(), ...engine.files.keys()]
    .filter((path) => path.endsWith(".pyc"))
    .map((path) => `${moduleName(path)} ${path}\n`);
  const stdlib = only(needed, (path) => !isNumpy(path)).set(
    `${START_UP}.index`,
    strToU8(index.join("")),
  );
  return {
    eager: {
      stdlib,
      numpy: only(needed, isNumpy),
      engine: engine.files,
    },
    lazy: {
      "stdlib-rest": only(rest, (path) => !isNumpy(path) && !isMicropip(path)),
      "numpy-rest": only(rest, isNumpy),
      micropip: only(rest, isMicropip),
    },
    licenses: only(libraries, isLicense),
  };
}
