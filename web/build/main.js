// Builds the drop-in folder and the site around it. build_wheel.py runs this.

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { pack } from "../runtime/pack.js";
import { Folder } from "./folder.js";
import { runtimeLicenses } from "./licenses.js";
import { LIBRARY, moduleNames, planPacks, pyodideFile } from "./packs.js";
import { addScripts, addTypes } from "./scripts.js";
import { addExamples, addPlayground } from "./site.js";

/**
 * @param {Folder} folder @param {Uint8Array} wheel @param {string} python
 * @returns {Promise<import("pyfield:build").Runtime>}
 */
async function addRuntime(folder, wheel, python) {
  const plan = await planPacks(wheel, python);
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
  return {
    // Named .js because many hosts do not know that .mjs is JavaScript.
    glue: folder.addHashed("pyodide.js", await pyodideFile("pyodide.asm.mjs"), "python"),
    wasm: await folder.addGzipped("pyodide", await pyodideFile("pyodide.asm.wasm"), "python"),
    lockInfo: JSON.parse(String(await pyodideFile("pyodide-lock.json"))).info,
    library: LIBRARY,
    packs,
    lazyPacks,
  };
}

const { values } = parseArgs({
  options: {
    wheel: { type: "string" },
    python: { type: "string" },
    kernels: { type: "string" },
    out: { type: "string" },
  },
});
const options = /** @type {Required<typeof values>} */ (values);

const dropIn = new Folder();
const wheel = await readFile(options.wheel);
dropIn.add(basename(options.wheel), wheel, "tools");
addTypes(dropIn);
const kernels = await dropIn.addGzipped("kernels", await readFile(options.kernels), "core");
await addScripts(dropIn, await addRuntime(dropIn, wheel, options.python), kernels.file);
await dropIn.addCompressedCopies();
dropIn.addManifest();
await dropIn.write(join(options.out, "pyfield"));

const site = new Folder();
await addExamples(site);
await addPlayground(site, options.python);
await site.write(options.out);
