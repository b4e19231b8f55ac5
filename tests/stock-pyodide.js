// Writes Pyodide as its CDN serves it, with numpy and micropip: node stock-pyodide.js OUT PYTHON

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pyodideFile } from "../web/build/packs.js";
import { fetchWheel, pins } from "../web/build/wheels.js";

const [folder, python] = process.argv.slice(2);

for (const name of ["js", "mjs", "asm.mjs", "asm.wasm"].map((ending) => `pyodide.${ending}`)) {
  await writeFile(join(folder, name), await pyodideFile(name));
}
await writeFile(join(folder, "python_stdlib.zip"), await pyodideFile("python_stdlib.zip"));

const lock = JSON.parse(await pyodideFile("pyodide-lock.json"));
const packages = {};
for (const [name, { version, sha256 }] of Object.entries(pins.wheels)) {
  const entry = lock.packages[name];
  const fileName = entry.file_name.replace(entry.version, version);
  packages[name] = { ...entry, version, sha256, file_name: fileName };
  await writeFile(join(folder, fileName), await fetchWheel(name, python));
}
await writeFile(join(folder, "pyodide-lock.json"), JSON.stringify({ ...lock, packages }));
