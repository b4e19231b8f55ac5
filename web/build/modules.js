// Writes the modules that the wheels carry, for pyfield.mount() and notebooks: node modules.js OUT

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, WEB } from "./scripts.js";

const ENTRIES = { "in-place.js": "in-place.js", "notebook.js": "notebook/index.js" };

for (const [name, entry] of Object.entries(ENTRIES)) {
  await writeFile(join(process.argv[2], name), await bundle(join(WEB, entry), {}));
}
