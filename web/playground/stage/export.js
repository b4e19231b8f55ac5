// The scene as a zip: a page, its Python and the drop-in folder.

import { strToU8, zip } from "fflate";
import { SCENE_STYLES } from "../scenes/styles.js";
import { FOLDER } from "./folder.js";
import { PYTHON_FILE } from "./frame/protocol.js";

/** @import { Scene } from "../scenes/types.js" */

const COMPRESSED = /\.(gz|br|whl)$/;
const README = `Upload this folder to any static host, or serve it here:

    python3 -m http.server

and open the address that it prints. Browsers do not run pyfield from a file:// page.
`;

/** Completes the HTML, be it a fragment or a whole page. @param {Scene} scene */
function pageOf({ html, python }) {
  // Trimmed, because the parser would take a byte-order mark for the start of the body.
  const page = new DOMParser().parseFromString(html.trimStart(), "text/html");
  const { head, documentElement: root } = page;
  let loader = page.querySelector('script[src*="pyfield.js"]');
  if (!loader) {
    loader = head.appendChild(Object.assign(page.createElement("script"), { defer: true }));
    loader.toggleAttribute("data-manual", page.querySelector("[data-field]:not(body)") !== null);
  }
  loader.setAttribute("src", "pyfield/pyfield.js");
  if (python.trim()) loader.setAttribute("data-python", PYTHON_FILE);
  else loader.removeAttribute("data-python");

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

/** @param {Blob | Response} source */
const bytesOf = async (source) => new Uint8Array(await source.arrayBuffer());

/** @param {string} name */
async function fetchFile(name) {
  const response = await fetch(FOLDER + name);
  if (!response.ok) throw new Error(`pyfield/${name} is missing (HTTP ${response.status})`);
  return response;
}

/** @param {Scene} scene @param {(share: number) => void} onProgress @returns {Promise<Blob>} */
export async function exportZip(scene, onProgress) {
  /** @type {import("fflate").AsyncZippable} */
  const files = {
    "index.html": strToU8(pageOf(scene)),
    "style.css": strToU8(SCENE_STYLES),
    "README.txt": strToU8(README),
    ...(scene.python.trim() && { [PYTHON_FILE]: strToU8(scene.python) }),
  };
  /** @type {{ files: string[] }} */
  const manifest = await (await fetchFile("manifest.json")).json();
  // Brotli copies would add half to the download, and only a host set up for them sends them.
  const names = manifest.files.filter((name) => !name.endsWith(".br"));
  let done = 0;
  await Promise.all(
    names.map(async (name) => {
      // The gzip copies are made again here, to spare their download.
      if (name.endsWith(".gz")) return;
      const blob = await (await fetchFile(name)).blob();
      files[`pyfield/${name}`] = [await bytesOf(blob), { level: COMPRESSED.test(name) ? 0 : 1 }];
      if (names.includes(`${name}.gz`)) {
        const copy = new Response(blob.stream().pipeThrough(new CompressionStream("gzip")));
        files[`pyfield/${name}.gz`] = [await bytesOf(copy), { level: 0 }];
        done++;
      }
      onProgress(++done / names.length);
    }),
  );
  files["pyfield/manifest.json"] = strToU8(JSON.stringify({ ...manifest, files: names }, null, 2));
  return new Promise((resolve, reject) => {
    zip(files, { consume: true }, (error, bytes) => {
      if (error) reject(error);
      else resolve(new Blob([/** @type {BlobPart} */ (bytes)], { type: "application/zip" }));
    });
  });
}
