#!/usr/bin/env node
// The `pyfield` command of the npm package.

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { bundle } from "./bundle.js";

const USAGE = `usage: pyfield bundle DIR [--no-python] [--precompressed]

Writes the drop-in folder as DIR, such as site/pyfield, or updates it.

  --no-python      leave out Python, for pages that use only what is built in
  --precompressed  also write .br and .gz copies, for a host that sends them

\`pyfield serve\` and \`--bake\` need Python, and come with the Python package.`;

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** @param {string} problem @returns {never} */
function refuse(problem) {
  console.error(`pyfield: ${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        "no-python": { type: "boolean" },
        precompressed: { type: "boolean" },
        help: { type: "boolean", short: "h" },
        version: { type: "boolean" },
      },
    });
  } catch (error) {
    return refuse(/** @type {Error} */ (error).message.split(". ")[0]);
  }
}

function main() {
  const { values, positionals } = readArguments();
  const [command, folder, ...rest] = positionals;
  if (values.help) return console.log(USAGE);
  if (values.version) {
    return console.log(JSON.parse(readFileSync(beside("package.json"), "utf8")).version);
  }
  if (command !== "bundle") refuse(command ? `there is no command "${command}"` : "name a command");
  if (!folder?.trim() || rest.length) refuse("bundle needs one folder");

  const target = resolve(folder.replace(/^~(?=$|[\\/])/, homedir));
  const options = { precompressed: values.precompressed, python: !values["no-python"] };
  const count = bundle(beside("folder"), target, options);
  console.log(`Wrote ${count} files to ${folder}. In a page beside that folder, add:`);
  console.log(`  <script src="${encodeURIComponent(basename(target))}/pyfield.js" defer></script>`);
}

try {
  main();
} catch (error) {
  console.error(`pyfield: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
