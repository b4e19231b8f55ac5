// The licences that must travel with what the build redistributes.

import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const BUNDLED = ["node_modules/fflate/", "node_modules/modern-screenshot/"];

/** @param {string} title @param {string} text */
const section = (title, text) =>
  `${"=".repeat(80)}\n${title}\n${"=".repeat(80)}\n\n${text.trim()}\n\n`;

/** @param {import("../runtime/pack.js").Files} wheelLicenses */
export async function runtimeLicenses(wheelLicenses) {
  const sections = [section("pyfield", await readFile("LICENSE", "utf8"))];
  // Pyodide's npm package carries no licence texts, so they are kept here.
  for (const name of ["Pyodide", "Python", "Emscripten"]) {
    const file = new URL(`licenses/${name.toLowerCase()}.txt`, import.meta.url);
    sections.push(section(name, await readFile(file, "utf8")));
  }
  for (const [path, bytes] of wheelLicenses) {
    const title = path.replace(/.*site-packages\//, "").replace(".dist-info/licenses/", ": ");
    sections.push(section(title, new TextDecoder().decode(bytes)));
  }
  return sections.join("") + (await packageLicenses(BUNDLED));
}

/** The licences of the npm packages that a bundle's source files belong to. @param {string[]} inputs */
export async function packageLicenses(inputs) {
  const folders = inputs.flatMap((path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const sections = [...new Set(folders)].sort().map(async (folder) => {
    const { name, version, license } = JSON.parse(
      await readFile(join(folder, "package.json"), "utf8"),
    );
    const file = (await readdir(folder)).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
    const text = file ? await readFile(join(folder, file), "utf8") : `Licence: ${license}`;
    return section(`${name} ${version}`, text);
  });
  return (await Promise.all(sections)).join("");
}
