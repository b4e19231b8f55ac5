// The playground and the examples, which surround the drop-in folder.

import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import * as esbuild from "esbuild";
import { packageLicenses } from "./licenses.js";
import { COMMON, WEB } from "./scripts.js";

const PLAYGROUND = join(WEB, "playground");
/** @param {string} root @param {string} path */
const urlPath = (root, path) => relative(root, path).replaceAll(sep, "/");

/** @param {string} root */
async function filesUnder(root) {
  if (!existsSync(root)) return [];
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile() && !entry.name.endsWith(".pyc"))
    .map((entry) => join(entry.parentPath, entry.name));
}

/** @param {import("./folder.js").Folder} site */
export async function addExamples(site) {
  for (const path of await filesUnder(join(WEB, "examples"))) {
    site.add(urlPath(WEB, path), await readFile(path));
  }
}

/**
 * Bundles each script that has a page of its name beside it (index.html and index.js), with the
 * npm packages it imports. Files other than scripts are copied.
 * @param {import("./folder.js").Folder} site
 */
export async function addPlayground(site) {
  const paths = await filesUnder(PLAYGROUND);
  for (const path of paths.filter((path) => !/\.(js|ts)$/.test(path))) {
    site.add(urlPath(PLAYGROUND, path), await readFile(path));
  }
  const { outputFiles = [], metafile } = await esbuild.build({
    ...COMMON,
    entryPoints: paths.filter(
      (path) => /\.js$/.test(path) && paths.includes(`${path.slice(0, -3)}.html`),
    ),
    loader: { ".py": "text", ".html": "text" },
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    outbase: PLAYGROUND,
    outdir: PLAYGROUND,
    metafile: true,
  });
  for (const file of outputFiles) site.add(urlPath(PLAYGROUND, file.path), file.contents);
  site.add("licenses.txt", await packageLicenses(Object.keys(metafile?.inputs ?? {})));
}
