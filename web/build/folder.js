// An output folder: collects files, names them by content, and writes their compressed copies.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { cached, sha256 } from "./cache.js";

/**
 * Who needs a file. docs/hosting.md describes the parts.
 * @typedef {"core" | "python" | "lazy" | "tools" | "notices" | "precompressed"} Part
 */

const SCRIPT = /\.m?js$/;
const BEST_QUALITY = Number(process.env.PYFIELD_BROTLI_QUALITY ?? 11);

/** @param {Uint8Array} bytes */
const gzip = (bytes) => cached("gz", [bytes], () => promisify(zlib.gzip)(bytes, { level: 9 }));

/** Slower, and 7% smaller. @param {Uint8Array} bytes */
const gzipHard = (bytes) =>
  cached("zopfli-3-40", [bytes], async () => {
    const { default: zopfli } = await import("@gfx/zopfli");
    return zopfli.gzipAsync(Buffer.from(bytes), { numiterations: 3, blocksplittingmax: 40 });
  });

/** @param {Uint8Array} bytes @param {number} quality */
function brotli(bytes, quality) {
  const params = {
    [zlib.constants.BROTLI_PARAM_QUALITY]: quality,
    [zlib.constants.BROTLI_PARAM_LGWIN]: 24,
  };
  return cached(`br${quality}`, [bytes], () => promisify(zlib.brotliCompress)(bytes, { params }));
}

export class Folder {
  /** @type {Map<string, Uint8Array>} */
  files = new Map();
  /** @type {Map<string, Part>} */
  parts = new Map();
  /** What the gzipped files hold. @type {Map<string, Uint8Array>} */
  #unpacked = new Map();

  /** @param {string} name @param {string | Uint8Array} content @param {Part} [part] */
  add(name, content, part = "core") {
    this.files.set(name, Buffer.from(content));
    this.parts.set(name, part);
  }

  /**
   * Add a file with its hash before its extension.
   * @param {string} name @param {Uint8Array} content @param {Part} [part]
   * @returns {import("pyfield:build").Script}
   */
  addHashed(name, content, part) {
    const hash = sha256(content).slice(0, 12);
    const file = name.replace(/\.\w+$/, (extension) => `.${hash}${extension}`);
    this.add(file, content, part);
    return { file, size: content.length };
  }

  /**
   * Add a large file, gzipped, for the runtime's downloader. It is named .bin because some hosts
   * refuse or relabel a .gz.
   * @param {string} stem @param {Uint8Array} content @param {Part} part
   * @returns {Promise<import("pyfield:build").Asset>}
   */
  async addGzipped(stem, content, part) {
    // The first frame waits for the core.
    const packed = await (part === "core" && stem !== "shaders" ? gzipHard : gzip)(content);
    const { file, size } = this.addHashed(`${stem}.bin`, packed, part);
    this.#unpacked.set(file, content);
    return { file, size: content.length, gzipSize: size, sha256: sha256(content) };
  }

  /** Gzipped bytes do not shrink again, so such a file's Brotli copy is made from what it holds. */
  async addCompressedCopies() {
    const scripts = [...this.files].filter(([name]) => SCRIPT.test(name));
    const jobs = [...scripts, ...this.#unpacked].map(async ([name, bytes]) => {
      // No first frame waits for a lazy file, so it is not worth the slowest compression.
      const isLazy = this.parts.get(name) === "lazy" || name.startsWith("shaders.");
      const quality = Math.min(BEST_QUALITY, isLazy ? 9 : 11);
      this.add(`${name}.br`, await brotli(bytes, quality), "precompressed");
      const pack = quality === 11 && this.parts.get(name) === "core" ? gzipHard : gzip;
      if (SCRIPT.test(name)) this.add(`${name}.gz`, await pack(bytes), "precompressed");
    });
    await Promise.all(jobs);
  }

  /** List the files, for whatever copies the folder or some parts of it. */
  addManifest() {
    this.parts.set("manifest.json", "notices");
    const files = [...this.parts.keys()].sort();
    /** @type {Part[]} */
    const names = ["core", "python", "lazy", "tools", "notices", "precompressed"];
    const parts = Object.fromEntries(
      names.map((part) => [part, files.filter((file) => this.parts.get(file) === part)]),
    );
    const manifest = JSON.stringify({ generator: "pyfield", files, parts }, null, 2);
    this.add("manifest.json", `${manifest}\n`, "notices");
  }

  /** @param {string} path */
  async write(path) {
    for (const [name, bytes] of this.files) {
      await mkdir(dirname(join(path, name)), { recursive: true });
      await writeFile(join(path, name), bytes);
    }
  }
}
