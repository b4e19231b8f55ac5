// Writes the rest of the drop-in folder, around what runtime.js wrote. build_wheel.py runs this.

import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { Folder } from "./folder.js";
import { addScripts, addTypes } from "./scripts.js";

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
const kernels = await dropIn.addGzipped("kernels", await readFile(options.kernels), "core");
const facts = JSON.parse(await readFile(options.facts, "utf8"));
await addScripts(dropIn, runtime, kernels.file, facts);
await dropIn.addCompressedCopies();
dropIn.addManifest();
await dropIn.write(join(options.out, "pyfield"));
