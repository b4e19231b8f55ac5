// Lays out the npm package around a built drop-in folder: node npm.js FOLDER OUT VERSION

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import * as esbuild from "esbuild";
import { CONTENT_HASH, leavePythonOut, readFolder } from "../npm/bundle.js";
import { WEB } from "./scripts.js";

/** Where the files are, unless a bundler or `configure` says otherwise. */
const USUAL_FOLDER = "/pyfield/";

/** @param {object} value */
const asJson = (value) => `${JSON.stringify(value, null, 2)}\n`;

/**
 * Bundlers know the `module` condition, so they take the ES module even for a `require`.
 * @param {string} types @param {string} file @param {object} [onServers]
 */
const conditions = (types, file, onServers) => ({
  types: { require: `./${basename(types).split(".")[0]}.d.cts`, default: types },
  ...onServers,
  module: `./${file}.js`,
  require: `./${file}.cjs`,
  default: `./${file}.js`,
});

/** @param {string} prefix "" or "lite" */
function exportsOf(prefix) {
  /** @param {string} name */
  const file = (name) => posix.join(prefix, name);
  // A server has no use for the runtime's files, so its bundle does not get them.
  const alone = { require: `./${file("index.cjs")}`, default: `./${file("module.js")}` };
  const onServers = { node: alone, "edge-light": alone, workerd: alone };
  return {
    [prefix ? `./${prefix}` : "."]: conditions("./folder/pyfield.d.mts", file("index"), onServers),
    [`./${file("react")}`]: conditions("./react.d.ts", file("react")),
  };
}

/** @param {string} version */
function packageJson(version) {
  return {
    name: "pyfield",
    version,
    description: "Turn the elements of a web page into forces in a live particle field",
    license: "MIT",
    type: "module",
    engines: { node: ">=20.12" },
    main: "./index.js",
    types: "./folder/pyfield.d.mts",
    exports: {
      ...exportsOf(""),
      ...exportsOf("lite"),
      "./folder/*": "./folder/*",
      "./package.json": "./package.json",
    },
    bin: { pyfield: "cli.js" },
    // For TypeScript's older resolution, which does not read `exports`.
    typesVersions: { "*": { lite: ["folder/pyfield.d.mts"], "lite/react": ["react.d.ts"] } },
    // Pyodide imports this under Node only, and Vite's development server would look for it.
    browser: { ws: false },
    peerDependencies: { react: ">=18" },
    peerDependenciesMeta: { react: { optional: true } },
  };
}

/**
 * The entry for bundlers, which emit the file behind each `new URL(…, import.meta.url)`.
 * @param {string[]} names @param {string} folder the way to them
 */
function entry(names, folder) {
  // Without the query, Vite turns a small script into a data: URL, which a strict policy refuses.
  const urls = names.map(
    (name) => `    "${name}": url(new URL("${folder}/${name}?no-inline", import.meta.url)),`,
  );
  return `import { configure } from "./module.js";

export * from "./module.js";
export { default } from "./module.js";

function locate() {
  // Next.js gives a path with no origin.
  const url = ({ href }) => new URL(href, document.baseURI).href;
  const files = {
${urls.join("\n")}
  };
  const folderOf = (file) => file.replace(/[^/]*$/, "");
  const base = folderOf(files["${names[0]}"]);
  if (!/\\/(deps|\\.vite)\\/folder\\/$/.test(base)) return { base, files };
  // Before version 8, Vite's development server moves this module and breaks relative paths.
  const file = url(new URL("pyfield/folder/${names[0]}?no-inline", import.meta.url));
  return { base: folderOf(file) };
}

try {
  if (typeof document !== "undefined") configure(locate());
} catch {
  // A bundle that is not an ES module has no import.meta. The folder is then at ${USUAL_FOLDER}.
}
`;
}

/**
 * Write the module and its React binding, as ES modules and for `require`.
 * @param {string} prefix "" or "lite" @param {Map<string, Buffer>} contents of a drop-in folder
 */
async function writeEntries(prefix, contents) {
  /** @type {(name: string, text: string) => Promise<void>} */
  const write = (name, text) => writeFile(join(out, prefix, name), text);
  /** @param {string} text */
  const commonJs = async (text) => (await esbuild.transform(text, { format: "cjs" })).code;
  // webpack would write the builder's own path in place of import.meta.url.
  const module = String(contents.get("pyfield.mjs")).replaceAll(
    "import.meta.url",
    `(globalThis.location?.origin + "${USUAL_FOLDER}")`,
  );
  const react = (await readFile(join(WEB, "npm/react.js"), "utf8")).replace(
    'from "pyfield";',
    `from "${posix.join("pyfield", prefix)}";`,
  );
  const hashed = [...contents.keys()].filter((name) => CONTENT_HASH.test(name));
  await mkdir(join(out, prefix), { recursive: true });
  await write("index.js", entry(hashed, prefix ? "../folder" : "./folder"));
  await write("module.js", module);
  await write("index.cjs", await commonJs(module));
  await write("react.js", react);
  await write("react.cjs", await commonJs(react));
}

const [source, out, version] = process.argv.slice(2);
const { files, parts, ...manifest } = JSON.parse(
  await readFile(join(source, "manifest.json"), "utf8"),
);
/** @type {string[]} */
const names = files.filter((/** @type {string} */ name) => !parts.precompressed.includes(name));

await mkdir(join(out, "folder"), { recursive: true });
for (const name of names) await copyFile(join(source, name), join(out, "folder", name));
for (const name of ["react.d.ts", "cli.js", "bundle.js"]) {
  await copyFile(join(WEB, "npm", name), join(out, name));
}
await copyFile(join(source, "pyfield.d.mts"), join(out, "pyfield.d.cts"));
await copyFile(join(WEB, "npm/react.d.ts"), join(out, "react.d.cts"));
await copyFile(join(WEB, "../LICENSE"), join(out, "LICENSE"));
// The package has none of the manual's other pages to link to.
const manual = await readFile(join(WEB, "../docs/npm.md"), "utf8");
await writeFile(
  join(out, "README.md"),
  manual.replace(/\[([^\]]+)\]\(([\w-]+\.md)[^)]*\)/g, "$1 (`docs/$2` in pyfield's source)"),
);
await writeFile(
  join(out, "folder/manifest.json"),
  asJson({ ...manifest, files: names, parts: { ...parts, precompressed: [] } }),
);
await writeEntries("", readFolder(join(out, "folder")));
await writeEntries("lite", leavePythonOut(readFolder(join(out, "folder"))));
await writeFile(join(out, "package.json"), asJson(packageJson(version)));
