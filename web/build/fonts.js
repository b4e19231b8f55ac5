// The fonts of the sample pages and the examples, so that they are laid out alike on every machine.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";

const FACES = [
  { family: "Inter", file: "inter/files/inter-latin-opsz-normal" },
  { family: "JetBrains Mono", file: "jetbrains-mono/files/jetbrains-mono-latin-wght-normal" },
  { family: "Source Serif", file: "source-serif-4/files/source-serif-4-latin-wght-normal" },
  { family: "Source Serif", file: "source-serif-4/files/source-serif-4-latin-wght-italic" },
];

/**
 * Adds fonts/fonts.css and the files that it names. A browser fetches only those that a page uses.
 * @param {import("./folder.js").Folder} site
 * @returns {Promise<string[]>} where they came from, for their licences
 */
export async function addFonts(site) {
  const paths = FACES.map(({ file }) => `node_modules/@fontsource-variable/${file}.woff2`);
  for (const path of paths) site.add(`fonts/${basename(path)}`, await readFile(path));
  const rules = FACES.map(
    ({ family, file }) => `@font-face {
  font-family: "${family}";
  font-style: ${file.split("-").at(-1)};
  font-weight: 100 900;
  font-display: swap;
  src: url("${basename(file)}.woff2");
}
`,
  );
  site.add("fonts/fonts.css", rules.join("\n"));
  return paths;
}
