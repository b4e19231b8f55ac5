// Bundles the loader, its lazily fetched chunks and the workers.

import { readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";

export const WEB = fileURLToPath(new URL("..", import.meta.url));

/** @type {esbuild.BuildOptions} */
export const COMMON = {
  bundle: true,
  minify: true,
  write: false,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
  // Pyodide's loader imports these only under Node.
  external: ["node:*", "ws"],
};

/** Makes `import ... from "pyfield:build"` give facts about this build. @param {object} facts @returns {esbuild.Plugin} */
function buildFacts(facts) {
  return {
    name: "build-facts",
    setup(build) {
      build.onResolve({ filter: /^pyfield:build$/ }, ({ path }) => ({ path, namespace: "facts" }));
      build.onLoad({ filter: /./, namespace: "facts" }, () => ({
        contents: JSON.stringify(facts),
        loader: "json",
      }));
    },
  };
}

/**
 * Turns each import() into a hashed file of its own. esbuild splits only ES modules, and a classic
 * script from another origin cannot import a relative URL. Chunks share no module state.
 * @param {import("./folder.js").Folder} folder @param {object} facts
 * @param {boolean} [inChunk] @returns {esbuild.Plugin}
 */
function lazyChunks(folder, facts, inChunk) {
  return {
    name: "lazy-chunks",
    setup(build) {
      build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
        kind === "dynamic-import"
          ? { path: relative(WEB, join(resolveDir, path)), namespace: "chunk" }
          : null,
      );
      build.onLoad({ filter: /./, namespace: "chunk" }, async ({ path }) => {
        const name =
          basename(path) === "index.js" ? `${basename(dirname(path))}.js` : basename(path);
        const plugins = [lazyChunks(folder, facts, true)];
        const chunk = folder.addHashed(name, await bundle(join(WEB, path), facts, { plugins }));
        // import() unwraps a module that exports `then`, so the caller receives the real chunk.
        const contents = `import { importChunk } from "./runtime/${inChunk ? "chunks" : "scripts"}.js";
          export const then = (resolve, reject) =>
            importChunk(${JSON.stringify({ file: chunk.file, size: chunk.size })}).then(resolve, reject);`;
        return { contents, resolveDir: WEB };
      });
    },
  };
}

/** @param {string} entry @param {object} facts @param {esbuild.BuildOptions} [options] */
export async function bundle(entry, facts, options = {}) {
  const plugins = [buildFacts(facts), ...(options.plugins ?? [])];
  const result = await esbuild.build({ ...COMMON, ...options, entryPoints: [entry], plugins });
  return /** @type {esbuild.OutputFile[]} */ (result.outputFiles)[0].contents;
}

/**
 * @param {import("./folder.js").Folder} folder
 * @param {import("pyfield:build").Runtime} runtime
 * @param {string} kernels the name of the precompiled file
 * @param {object} declared what the page knows of Python's declarations
 */
export async function addScripts(folder, runtime, kernels, declared) {
  const banner = { js: 'postMessage("started");' }; // what spawnWorker waits for
  /** @param {string} name @param {import("./folder.js").Part} part */
  const addWorker = async (name, part) => {
    // The core's private names. Python's worker has Pyodide's, which must stay.
    const mangleProps = name === "worker" ? /^_[a-z]/ : undefined;
    const code = await bundle(join(WEB, name, "main.js"), { runtime }, { banner, mangleProps });
    return folder.addHashed(`${name}.js`, code, part);
  };
  const [worker, python] = [await addWorker("worker", "core"), await addWorker("python", "python")];
  const facts = { ...declared, worker, python, kernels };
  const plugins = [lazyChunks(folder, facts)];
  // Minified whitespace would take with it the comments that tell bundlers to leave import() alone.
  const readable = { plugins, minify: false, minifySyntax: true };
  folder.add("pyfield.mjs", await bundle(join(WEB, "module.js"), facts, readable));
  const classic = await bundle(join(WEB, "pyfield.js"), facts, {
    plugins,
    format: "iife",
    define: { "import.meta.url": "pyfieldScriptUrl" },
    // Without the byte-order mark, a page saved as UTF-16 would read this file as UTF-16 too.
    banner: { js: "\ufeff{const pyfieldScriptUrl=document.currentScript?.src;" },
    footer: { js: "}" },
  });
  folder.add("pyfield.js", classic);
}

/** The folder is flat, so imported declarations are inlined. @param {import("./folder.js").Folder} folder */
export function addTypes(folder) {
  /** @param {string} name */
  const read = (name) => readFileSync(join(WEB, `${name}.d.ts`), "utf8");
  const types = read("pyfield")
    .replace(/^export type \{.*\};$/gm, "")
    .replace(/^import type .* from "(.*)\.js";$/gm, (_, name) => read(name));
  folder.add("pyfield.d.ts", types, "tools");
  folder.add("pyfield.d.mts", types, "tools");
}
