// Writes the modules that the wheels carry, for pyfield.mount() and notebooks:
// node modules.js OUT FACTS

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, WEB } from "./scripts.js";

const ENTRIES = { "in-place.js": "in-place.js", "notebook.js": "notebook/index.js" };
const facts = JSON.parse(await readFile(process.argv[3], "utf8"));

for (const [name, entry] of Object.entries(ENTRIES)) {
  await writeFile(join(process.argv[2], name), await bundle(join(WEB, entry), facts));
}
