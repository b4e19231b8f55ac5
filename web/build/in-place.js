// Writes the one module that the wheel carries for pyfield.mount(): node in-place.js OUT

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle, WEB } from "./scripts.js";

await writeFile(process.argv[2], await bundle(join(WEB, "in-place.js"), {}));
