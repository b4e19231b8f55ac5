// Lays out the npm package around a built drop-in folder: node npm.js FOLDER OUT VERSION

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CONTENT_HASH } from "../npm/bundle.js";
import { WEB } from "./scripts.js";

/** @param {object} value */
const asJson = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** @param {string} version */
function packageJson(version) {
  // A server has no use for the runtime's files, so its bundle does not get them.
  const onServers = ["node", "edge-light", "workerd"].map((name) => [name, "./folder/pyfield.mjs"]);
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
      ".": {
        types: "./folder/pyfield.d.mts",
        ...Object.fromEntries(onServers),
        default: "./index.js",
      },
      "./react": { types: "./react.d.ts", default: "./react.js" },
      "./folder/*": "./folder/*",
      "./package.json": "./package.json",
    },
    bin: { pyfield: "cli.js" },
    // Pyodide imports this under Node only, and Vite's development server would look for it.
    browser: { ws: false },
    peerDependencies: { react: ">=18" },
    peerDependenciesMeta: { react: { optional: true } },
  };
}

/**
 * The entry for bundlers, which emit the file behind each `new URL(…, import.meta.url)`.
 * @param {string[]} names
 */
function entry(names) {
  // Without the query, Vite turns a small script into a data: URL, which a strict policy refuses.
  const urls = names.map(
    (name) => `    "${name}": url(new URL("./folder/${name}?no-inline", import.meta.url)),`,
  );
  return `import { configure } from "./folder/pyfield.mjs";

export * from "./folder/pyfield.mjs";
export { default } from "./folder/pyfield.mjs";

if (typeof document !== "undefined") {
  // Next.js gives a path with no origin.
  const url = ({ href }) => new URL(href, document.baseURI).href;
  const files = {
${urls.join("\n")}
  };
  const folderOf = (file) => file.replace(/[^/]*$/, "");
  const base = folderOf(files["${names[0]}"]);
  if (base.endsWith("/deps/folder/")) {
    // Before version 8, Vite's development server moves this module and breaks relative paths.
    const file = url(new URL("pyfield/folder/${names[0]}?no-inline", import.meta.url));
    configure({ base: folderOf(file) });
  } else {
    configure({ base, files });
  }
}
`;
}

const [source, out, version] = process.argv.slice(2);
const { files, parts, ...manifest } = JSON.parse(
  await readFile(join(source, "manifest.json"), "utf8"),
);
/** @type {string[]} */
const names = files.filter((/** @type {string} */ name) => !parts.precompressed.includes(name));

await mkdir(join(out, "folder"), { recursive: true });
for (const name of names) await copyFile(join(source, name), join(out, "folder", name));
for (const name of ["react.js", "react.d.ts", "cli.js", "bundle.js"]) {
  await copyFile(join(WEB, "npm", name), join(out, name));
}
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
await writeFile(join(out, "index.js"), entry(names.filter((name) => CONTENT_HASH.test(name))));
await writeFile(join(out, "package.json"), asJson(packageJson(version)));
