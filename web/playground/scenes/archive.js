// The drop-in folder beside the playground, and other files, as a zip.

import { strToU8, zip } from "fflate";

/**
 * @typedef {{ files: string[], parts: Record<string, string[]> }} Manifest
 * @typedef {Record<string, string | Uint8Array>} Files
 */

export const FOLDER = new URL("pyfield/", location.href).href;
const LOADER = /^pyfield\.m?js$/;
const COMPRESSED = /\.(bin|whl|woff2)$/;

/** @param {string} url */
export async function fetchBytes(url) {
  // With a range, the browser asks for the file as it is. A .bin's Brotli copy unpacks to far more.
  const response = await fetch(url, { headers: { Range: "bytes=0-" } });
  if (!response.ok) throw new Error(`${url} is missing (HTTP ${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * @param {string[]} without parts of the folder, as the manifest names them
 * @param {(share: number) => void} onProgress @returns {Promise<Files>}
 */
export async function folderFiles(without, onProgress) {
  /** @type {Manifest} */
  const manifest = JSON.parse(new TextDecoder().decode(await fetchBytes(`${FOLDER}manifest.json`)));
  const leftOut = [...without, "precompressed"];
  const parts = Object.entries(manifest.parts).filter(([part]) => !leftOut.includes(part));
  const names = parts.flatMap(([, files]) => files).sort();
  let done = 0;
  const entries = names.map(async (name) => {
    const bytes = await fetchBytes(FOLDER + name);
    onProgress(++done / names.length);
    if (!without.includes("python") || !LOADER.test(name)) return [`pyfield/${name}`, bytes];
    // As with `pyfield bundle --no-python`, a loader knows it by the empty name of Python's worker.
    const worker = manifest.parts.python.find((file) => file.startsWith("python.")) ?? "";
    return [`pyfield/${name}`, new TextDecoder().decode(bytes).replaceAll(worker, "")];
  });
  return {
    ...Object.fromEntries(await Promise.all(entries)),
    "pyfield/manifest.json": JSON.stringify(
      { ...manifest, files: names, parts: Object.fromEntries(parts) },
      null,
      2,
    ),
  };
}

/** @param {Files} files @returns {Promise<Blob>} */
export function zipOf(files) {
  const entries = Object.entries(files).map(([name, contents]) => [
    name,
    [
      typeof contents === "string" ? strToU8(contents) : contents,
      { level: COMPRESSED.test(name) ? 0 : 1 },
    ],
  ]);
  return new Promise((resolve, reject) => {
    zip(Object.fromEntries(entries), { consume: true }, (error, bytes) => {
      if (error) reject(error);
      else resolve(new Blob([/** @type {BlobPart} */ (bytes)], { type: "application/zip" }));
    });
  });
}

/**
 * Shows the progress of `work` in a button's label, and takes no second press meanwhile.
 * @param {HTMLElement} button @param {(onProgress: (share: number) => void) => Promise<void>} work
 */
export async function showingProgress(button, work) {
  if (button.ariaDisabled === "true") return;
  const label = button.querySelector("span") ?? button;
  const { textContent } = label;
  button.ariaDisabled = "true";
  let isOver = false;
  try {
    await work((share) => {
      // After one file has failed, the others still arrive.
      if (!isOver) label.textContent = share < 1 ? `${Math.round(100 * share)}%` : "Zipping";
    });
  } finally {
    isOver = true;
    button.ariaDisabled = "false";
    label.textContent = textContent;
  }
}
