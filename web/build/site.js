// The playground and the examples, which surround the drop-in folder: node site.js CATALOG OUT

import { existsSync, readFileSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import * as esbuild from "esbuild";
import { Folder } from "./folder.js";
import { addFonts } from "./fonts.js";
import { packageLicenses } from "./licenses.js";
import { addManual } from "./manual.js";
import { addPieces } from "./pieces.js";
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

/** @param {Folder} site */
async function addExamples(site) {
  for (const path of await filesUnder(join(WEB, "examples"))) {
    site.add(urlPath(WEB, path), await readFile(path));
  }
}

/** Fills in the parts that every screen shares. @param {string} page @param {string} name */
function withShell(page, name) {
  return page
    .replace(/<!-- shell:(\w+) -->/g, (_, part) =>
      readFileSync(join(PLAYGROUND, "shell", `${part}.html`), "utf8"),
    )
    .replace(`<a href="${name}">`, `<a href="${name}" aria-current="page">`);
}

/**
 * Makes `import text from "./script.js?bundled"` give that script as text, for a frame or a worker
 * that cannot load files. @param {string[]} inputs receives its source files @returns {esbuild.Plugin}
 */
function bundledAsText(inputs) {
  return {
    name: "bundled-as-text",
    setup(build) {
      build.onLoad({ filter: /\.js$/ }, async ({ path, suffix }) => {
        if (suffix !== "?bundled") return null;
        const { outputFiles = [], metafile } = await esbuild.build({
          ...COMMON,
          entryPoints: [path],
          metafile: true,
          plugins: [bundledAsText(inputs)],
        });
        inputs.push(...Object.keys(metafile?.inputs ?? {}));
        return { contents: outputFiles[0].contents, loader: "text" };
      });
    },
  };
}

/** The sources in a folder by their names, as JSON. @param {string} folder */
async function textsIn(folder) {
  const paths = (await filesUnder(folder)).filter((path) => /\.(html|css|py)$/.test(path)).sort();
  const texts = paths.map((path) => [
    basename(path),
    readFileSync(path, "utf8").replaceAll("\r", ""),
  ]);
  return JSON.stringify(Object.fromEntries(texts));
}

/**
 * Makes `import ... from "playground:build"` give the catalog and the examples, so that a screen is
 * whole before Python has loaded. @param {string} catalog @returns {Promise<esbuild.Plugin>}
 */
async function builtIn(catalog) {
  const modules = `export const catalog = ${catalog};
    export const examples = ${await textsIn(join(WEB, "examples"))};
    export const laws = ${await textsIn(join(PLAYGROUND, "stage/laws"))};`;
  return {
    name: "built-in",
    setup(build) {
      build.onResolve({ filter: /^playground:build$/ }, () => ({
        path: "catalog",
        namespace: "built",
      }));
      build.onLoad({ filter: /./, namespace: "built" }, () => ({ contents: modules }));
    },
  };
}

/**
 * A screen is NAME.html at the top of the playground. Its NAME.js and NAME.css are bundled with all
 * that they import. The finished pages are there to be read, so they are copied as they are.
 * @param {Folder} site @param {string} catalog
 */
async function addPlayground(site, catalog) {
  const names = (await filesUnder(PLAYGROUND)).map((path) => urlPath(PLAYGROUND, path));
  const screens = names.filter((name) => /^[^/]+\.html$/.test(name));
  for (const name of screens) {
    const page = await readFile(join(PLAYGROUND, name), "utf8");
    if (name === "manual.html") await addManual(site, withShell(page, "manual/index.html"));
    else if (name === "million.html") await addPieces(site, withShell(page, name));
    else site.add(name, withShell(page, name));
  }
  for (const name of names.filter((name) => /^pages\/|^[^/]+\.svg$/.test(name))) {
    site.add(name, await readFile(join(PLAYGROUND, name)));
  }
  /** @type {string[]} */
  const inputs = [];
  const { outputFiles = [], metafile } = await esbuild.build({
    ...COMMON,
    plugins: [bundledAsText(inputs), await builtIn(catalog)],
    entryPoints: names
      .filter((name) => screens.includes(name.replace(/\.(js|css)$/, ".html")))
      .filter((name) => !screens.includes(name))
      .map((name) => join(PLAYGROUND, name)),
    loader: { ".html": "text", ".svg": "dataurl", ".woff2": "file" },
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    assetNames: "fonts/[name]-[hash]",
    outbase: PLAYGROUND,
    outdir: PLAYGROUND,
    metafile: true,
  });
  for (const file of outputFiles) site.add(urlPath(PLAYGROUND, file.path), file.contents);
  inputs.push(...Object.keys(metafile?.inputs ?? {}), ...(await addFonts(site)));
  site.add("licenses.txt", await packageLicenses(inputs));
}

const [catalog, out] = process.argv.slice(2);
const site = new Folder();
await addExamples(site);
await addPlayground(site, await readFile(catalog, "utf8"));
await site.write(out);
