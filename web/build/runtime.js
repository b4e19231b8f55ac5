// Writes Python's part of the drop-in folder, and runtime.json: node runtime.js WHEEL PYTHON OUT

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pack } from "../runtime/pack.js";
import { Folder } from "./folder.js";
import { runtimeLicenses } from "./licenses.js";
import { LIBRARY, moduleNames, planPacks, pyodideFile } from "./packs.js";

const [wheel, python, out] = process.argv.slice(2);
const folder = new Folder();
const plan = await planPacks(await readFile(wheel), python);
folder.add("LICENSES.txt", await runtimeLicenses(plan.licenses), "notices");
const packs = [];
for (const [name, files] of Object.entries(plan.eager)) {
  packs.push(await folder.addGzipped(name, await pack(files), "python"));
}
const lazyPacks = [];
for (const [name, files] of Object.entries(plan.lazy)) {
  const asset = await folder.addGzipped(name, await pack(files), "lazy");
  lazyPacks.push({ ...asset, modules: moduleNames(files) });
}
/** @type {import("pyfield:build").Runtime} */
const runtime = {
  // Named .js because many hosts do not know that .mjs is JavaScript.
  glue: folder.addHashed("pyodide.js", await pyodideFile("pyodide.asm.mjs"), "python"),
  wasm: await folder.addGzipped("pyodide", await pyodideFile("pyodide.asm.wasm"), "python"),
  lockInfo: JSON.parse(String(await pyodideFile("pyodide-lock.json"))).info,
  library: LIBRARY,
  packs,
  lazyPacks,
};
await folder.addCompressedCopies();
await folder.write(join(out, "pyfield"));
await writeFile(join(out, "runtime.json"), JSON.stringify({ runtime, parts: [...folder.parts] }));
