// The scene away from the stage: as markup to paste, and as the files of a page.

import fontUrl from "@fontsource-variable/inter/files/inter-latin-opsz-normal.woff2";
import fontLicence from "@fontsource-variable/inter/LICENSE" with { type: "text" };
import { fetchBytes, folderFiles } from "../scenes/archive.js";
import { isWholePage, PIECE_STYLES, sceneStyles } from "../scenes/styles.js";
import { currentTheme } from "../shell/theme.js";
import { PYTHON_FILE } from "./frame/protocol.js";
import { needsPython } from "./needs.js";
import { DOCTYPE, Outline } from "./outline.js";
import { attribute, words } from "./tags.js";

/** @import { Scene } from "../scenes/types.js" */

const README = `Upload this folder to any static host, or serve it here:

    python3 -m http.server

and open the address that it prints. Browsers do not run pyfield from a file:// page.
`;
const FONT_FACE = `@font-face {
  font-family: Inter;
  font-weight: 100 900;
  font-display: swap;
  src: url("fonts/inter.woff2");
}

`;

/** The HTML with a script tag that names its Python. @param {Scene} scene @param {Record<string, string>} [more] */
function withLoader({ html, python }, more) {
  const outline = new Outline(new Outline(html).withLoader());
  // The stage gives a scene with no other field the page's, even under data-manual.
  const needsPageField = outline.optionHolder === outline.loader && outline.scripts.length === 0;
  const own = attribute(outline.loader, "data-python");
  const edited = outline.withAttributes(outline.loader, {
    ...(needsPageField && { "data-manual": null }),
    ...(python.trim() && !own && { "data-python": PYTHON_FILE }),
    ...more,
  });
  if (!python.trim() || !own || own === PYTHON_FILE) return edited;
  // The tag takes one file, and that stays the page's own.
  const end = new Outline(edited).loader?.to;
  const field = `await pyfield.mount(document.querySelector("[data-field]") ?? undefined)`;
  const run = `(${field}).runPython(await (await fetch("${PYTHON_FILE}")).text());`;
  return `${edited.slice(0, end)}\n<script type="module">${run}</script>${edited.slice(end)}`;
}

/** With all that it needs in another page: the script tag and the pieces' styles. @param {Scene} scene */
export function markupToPaste(scene) {
  const outline = new Outline(withLoader(scene));
  return outline.hasPieces ? outline.withHead(`<style>\n${PIECE_STYLES}</style>`) : outline.html;
}

/**
 * Adds what the HTML lacks to be a whole page, and moves nothing.
 * @param {Scene} scene @param {string} styleSheet its name, or "" for none
 */
function pageOf(scene, styleSheet) {
  const outline = new Outline(withLoader(scene, { src: "pyfield/pyfield.js" }).trimStart());
  /** @param {string} name @param {string} [key] @param {string} [word] */
  const has = (name, key, word = "") =>
    outline.tags.some(
      (tag) => tag.name === name && (!key || words(attribute(tag, key)).includes(word)),
    );
  const lines = [
    !has("html") && '<html lang="en">',
    // The first one counts, and the file is UTF-8 whatever the text was pasted from.
    !has("meta", "charset", "utf-8") && '<meta charset="utf-8">',
    !has("meta", "name", "viewport") &&
      '<meta name="viewport" content="width=device-width, initial-scale=1">',
    !has("title") && "<title>My pyfield page</title>",
    !has("link", "rel", "icon") && '<link rel="icon" href="data:,">',
    styleSheet && `<link rel="stylesheet" href="${styleSheet}">`,
  ].filter(Boolean);
  const page = lines.length ? outline.withHead(lines.join("\n")) : outline.html;
  return DOCTYPE.test(page) ? page : `<!doctype html>\n${page}`;
}

/**
 * @param {Scene} scene @param {(share: number) => void} onProgress
 * @returns {Promise<import("../scenes/archive.js").Files>}
 */
export async function pageFiles(scene, onProgress) {
  const { html, python } = scene;
  const styles = sceneStyles(html, currentTheme());
  const usesInter = /\bInter\b/i.test(styles + html);
  const outline = new Outline(html);
  const isStyled = usesInter || outline.hasPieces || !isWholePage(html);
  // The page may have a file of its own by that name.
  let styleSheet = isStyled ? "style.css" : "";
  while (styleSheet && html.toLowerCase().includes(styleSheet)) styleSheet = `stage-${styleSheet}`;
  // A page's own Python, or its script, may import anything.
  const mayImport =
    python.trim() || outline.scripts.length || attribute(outline.loader, "data-python");
  const leftOut = mayImport ? ["tools"] : ["tools", "lazy"];
  if (!mayImport && !(await needsPython(outline))) leftOut.push("python");
  return {
    "index.html": pageOf(scene, styleSheet),
    ...(styleSheet && { [styleSheet]: usesInter ? FONT_FACE + styles : styles }),
    "README.txt": README,
    ...(python.trim() && { [PYTHON_FILE]: python }),
    ...(usesInter && {
      "fonts/inter.woff2": await fetchBytes(fontUrl),
      "fonts/LICENSE.txt": fontLicence,
    }),
    ...(await folderFiles(leftOut, onProgress)),
  };
}
