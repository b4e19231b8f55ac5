// Compiles the pixel painter's rasteriser, for web/paint/raster/compiled.js: node raster.js OUT

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cached } from "./cache.js";

const SOURCE = fileURLToPath(new URL("../paint/raster", import.meta.url));
// Shrinking spares only the inlining that the source has not asked for.
const FLAGS = [
  "-O3",
  "--shrinkLevel",
  "1",
  "--enable",
  "simd",
  "--runtime",
  "minimal",
  "--noAssert",
  "--use",
  "abort=",
];

async function compile() {
  const { main } = await import("assemblyscript/asc");
  let code = new Uint8Array();
  const { error } = await main(["index.ts", "--baseDir", SOURCE, "-o", "raster.wasm", ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_, contents) => {
      code = new Uint8Array(/** @type {Uint8Array} */ (contents));
    },
  });
  if (error) throw error;
  return code;
}

const sources = readdirSync(SOURCE)
  .filter((name) => name.endsWith(".ts"))
  .map((name) => readFileSync(join(SOURCE, name)));
const compiler = readFileSync(new URL(import.meta.resolve("assemblyscript/package.json")));
const code = await cached("raster", [...sources, ...FLAGS, compiler], compile);
writeFileSync(process.argv[2], `export const CODE = "${code.toString("hex")}";\n`);
