// Writes the rest of the drop-in folder, around what runtime.js wrote. build_wheel.py runs this.

import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { Folder } from "./folder.js";
import { addScripts, addTypes, bundle, WEB } from "./scripts.js";

const { values } = parseArgs({
  options: {
    wheel: { type: "string" },
    runtime: { type: "string" },
    kernels: { type: "string" },
    facts: { type: "string" },
    out: { type: "string" },
  },
});
const options = /** @type {Required<typeof values>} */ (values);
const { runtime, parts } = JSON.parse(await readFile(options.runtime, "utf8"));

const dropIn = new Folder();
dropIn.parts = new Map(parts);
dropIn.add(basename(options.wheel), await readFile(options.wheel), "tools");
addTypes(dropIn);
const facts = JSON.parse(await readFile(options.facts, "utf8"));
/** @type {[part: string, file: string][]} */
const programParts = [];
let kernels = "";
for (const part of (await readdir(options.kernels)).sort()) {
  const content = await readFile(join(options.kernels, part));
  const { file } = await dropIn.addGzipped(part, content, "core");
  if (part === "kernels") kernels = file;
  else programParts.push([part, file]);
}
// The worker imports this by its address, as it fetches a further file.
const gpu = await bundle(join(WEB, "worker/gpu/index.js"), {});
programParts.push(["gpu", dropIn.addHashed("gpu.js", gpu).file]);
await addScripts(dropIn, runtime, kernels, { ...facts, parts: programParts });
await dropIn.addCompressedCopies();
dropIn.addManifest();
await dropIn.write(join(options.out, "pyfield"));
