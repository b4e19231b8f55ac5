// The scene away from the stage: as markup to paste, and as the files of a page.

import fontUrl from "@fontsource-variable/inter/files/inter-latin-opsz-normal.woff2";
import fontLicence from "@fontsource-variable/inter/LICENSE" with { type: "text" };
import { fetchBytes, folderFiles } from "../scenes/archive.js";
import { PIECE_STYLES, sceneStyles } from "../scenes/styles.js";
import { currentTheme } from "../shell/theme.js";
import { PYTHON_FILE } from "./frame/protocol.js";
import { Outline } from "./outline.js";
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
  return outline.withAttributes(outline.loader, {
    ...(needsPageField && { "data-manual": null }),
    "data-python": python.trim() ? PYTHON_FILE : null,
    ...more,
  });
}

/** With all that it needs in another page: the script tag and the pieces' styles. @param {Scene} scene */
export function markupToPaste(scene) {
  const outline = new Outline(withLoader(scene));
  const hasPieces = outline.tags.some((tag) => words(attribute(tag, "class")).includes("piece"));
  return hasPieces ? outline.withStyleSheet(PIECE_STYLES) : outline.html;
}

/** Completes the HTML, be it a fragment or a whole page. @param {Scene} scene */
function pageOf(scene) {
  const html = withLoader(scene, { src: "pyfield/pyfield.js" });
  // Trimmed, because the parser would take a byte-order mark for the start of the body.
  const page = new DOMParser().parseFromString(html.trimStart(), "text/html");
  const { head, documentElement: root } = page;
  for (const declared of page.querySelectorAll("meta[charset]")) declared.remove();
  const lines = [
    '<meta charset="utf-8">',
    !head.querySelector('[name="viewport"]') &&
      '<meta name="viewport" content="width=device-width, initial-scale=1">',
    !page.title && "<title>My pyfield page</title>",
    !head.querySelector('[rel~="icon"]') && '<link rel="icon" href="data:,">',
    '<link rel="stylesheet" href="style.css">',
  ];
  head.insertAdjacentHTML("afterbegin", `\n${lines.filter(Boolean).join("\n")}\n`);
  root.lang ||= "en";
  page.body.prepend("\n");
  return `<!doctype html>\n${root.outerHTML}\n`;
}

/**
 * @param {Scene} scene @param {(share: number) => void} onProgress
 * @returns {Promise<import("../scenes/archive.js").Files>}
 */
export async function pageFiles(scene, onProgress) {
  const { html, python } = scene;
  const styles = sceneStyles(html, currentTheme());
  const usesInter = /\bInter\b/i.test(styles + html);
  // A script of the page's own may run Python too.
  const mayImport = python.trim() || new Outline(html).scripts.length > 0;
  return {
    "index.html": pageOf(scene),
    "style.css": usesInter ? FONT_FACE + styles : styles,
    "README.txt": README,
    ...(python.trim() && { [PYTHON_FILE]: python }),
    ...(usesInter && {
      "fonts/inter.woff2": await fetchBytes(fontUrl),
      "fonts/LICENSE.txt": fontLicence,
    }),
    ...(await folderFiles(mayImport ? ["tools"] : ["tools", "lazy"], onProgress)),
  };
}
