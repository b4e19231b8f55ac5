// Writes the notebook view's module, which the full wheel carries: node notebook.js OUT

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, WEB } from "./scripts.js";

await writeFile(process.argv[2], await bundle(join(WEB, "notebook/index.js"), {}));
