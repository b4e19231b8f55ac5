// An output folder: collects files, names them by content, and writes their compressed copies.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { cached, sha256 } from "./cache.js";

const COMPRESSIBLE = /\.(m?js|wasm|bin|css)$/;
const BEST_QUALITY = Number(process.env.PYFIELD_BROTLI_QUALITY ?? 11);
const brotli = promisify(zlib.brotliCompress);
const gzip = promisify(zlib.gzip);

export class Folder {
  /** @type {Map<string, Uint8Array>} */
  files = new Map();
  /** Files that no first frame waits for, so not worth the slowest compression. */
  lazy = new Set();

  /** @param {string} name @param {string | Uint8Array} content */
  add(name, content) {
    this.files.set(name, Buffer.from(content));
  }

  /**
   * Add a file with its hash before its extension.
   * @param {string} name @param {Uint8Array} content
   * @returns {import("pyfield:build").Asset}
   */
  addHashed(name, content) {
    const hash = sha256(content);
    const file = name.replace(/\.\w+$/, (extension) => `.${hash.slice(0, 12)}${extension}`);
    this.add(file, content);
    return { file, size: content.length, sha256: hash };
  }

  async addCompressedCopies() {
    const originals = [...this.files].filter(([name]) => COMPRESSIBLE.test(name));
    const jobs = originals.map(async ([name, bytes]) => {
      const quality = Math.min(BEST_QUALITY, this.lazy.has(name) ? 9 : 11);
      const params = {
        [zlib.constants.BROTLI_PARAM_QUALITY]: quality,
        [zlib.constants.BROTLI_PARAM_LGWIN]: 24,
      };
      const [smallest, common] = await Promise.all([
        cached(`br${quality}`, [bytes], () => brotli(bytes, { params })),
        cached("gz", [bytes], () => gzip(bytes, { level: 9 })),
      ]);
      this.add(`${name}.br`, smallest);
      this.add(`${name}.gz`, common);
    });
    await Promise.all(jobs);
  }

  /** List the files, for `pyfield bundle` and for the playground's export. */
  addManifest() {
    const names = [...this.files.keys(), "manifest.json"].sort();
    this.add(
      "manifest.json",
      `${JSON.stringify({ generator: "pyfield", files: names }, null, 2)}\n`,
    );
  }

  /** @param {string} path */
  async write(path) {
    for (const [name, bytes] of this.files) {
      await mkdir(dirname(join(path, name)), { recursive: true });
      await writeFile(join(path, name), bytes);
    }
  }
}
