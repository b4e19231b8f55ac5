// Fetches the runtime's large files: checked, compressed on any host, and kept for the next visit.

import * as failures from "./failures.js";

/** @typedef {import("pyfield:build").Asset} Asset */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const KEEPING_DELAY_MS = 400;

/** @param {Bytes} bytes @param {Asset} asset */
async function isIntact(bytes, asset) {
  if (bytes.length !== asset.size) return false;
  if (!crypto.subtle) return true; // plain HTTP offers no digests
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") === asset.sha256;
}

export class Downloader {
  /** Counted over all files: on a slow line, one may wait for the others without having stalled. */
  #received = 0;
  /** @type {(value?: unknown) => void} */
  #allowKeeping = () => {};
  /** Storing a file copies it, which the first frame should not wait for. */
  #keeping = new Promise((resolve) => (this.#allowKeeping = resolve));

  /** @param {string} base the drop-in folder's URL */
  constructor(base) {
    this.base = base;
    // Sandboxed frames and plain HTTP have no Cache API, and rely on the HTTP cache.
    this.store = (async () => caches.open(`pyfield ${base}`))().catch(() => undefined);
  }

  /** @param {Asset} asset @param {(bytes: number) => void} [onProgress] @returns {Promise<Bytes>} */
  async get(asset, onProgress = () => {}) {
    const url = this.base + asset.file;
    const store = await this.store;
    const kept = await store
      ?.match(url)
      .then((response) => response?.arrayBuffer())
      .catch(() => undefined);
    if (kept?.byteLength === asset.size) {
      onProgress(asset.size);
      return new Uint8Array(kept);
    }
    const bytes = await this.#download(url, asset, onProgress);
    // A full disk only costs the next visit.
    this.#keeping.then(() => store?.put(url, new Response(bytes))).catch(() => {});
    return bytes;
  }

  /** Soon, store what is downloaded and drop the files of earlier builds. @param {Asset[]} current */
  startKeeping(current) {
    setTimeout(this.#allowKeeping, KEEPING_DELAY_MS);
    this.#keeping.then(() => this.#prune(current)).catch(() => {});
  }

  /** @param {Asset[]} current */
  async #prune(current) {
    const store = await this.store;
    const wanted = new Set(current.map(({ file }) => this.base + file));
    for (const request of (await store?.keys()) ?? []) {
      if (!wanted.has(request.url)) await store?.delete(request);
    }
  }

  /** @param {string} url @param {Asset} asset @param {(bytes: number) => void} onProgress */
  async #download(url, asset, onProgress) {
    const refusal = failures.watchPolicy(url);
    const watchdog = new AbortController();
    const { signal } = watchdog;
    // Ticks, not the clock: a busy worker or a sleeping laptop is no stall.
    let seen = this.#received;
    let quietSeconds = 0;
    const timer = setInterval(() => {
      quietSeconds = seen === this.#received ? quietSeconds + 1 : 0;
      seen = this.#received;
      if (quietSeconds >= failures.STALL_SECONDS) watchdog.abort();
    }, 1000);
    try {
      // A host that would send every byte as it is gets asked for the gzip copy instead.
      const { headers } = await fetch(url, { method: "HEAD", signal });
      const gzipped = Number(headers.get("Content-Length")) === asset.size;
      const first = await fetch(gzipped ? `${url}.gz` : url, { signal });
      // Some hosts label a .gz file as an encoding, and then the browser has unpacked it already.
      const packed = gzipped && !first.headers.has("Content-Encoding");
      return await this.#read(first, packed, asset, onProgress).catch(async () => {
        // The gzip copy may be absent, or the browser may have cached a bad file.
        const second = await fetch(url, { signal, cache: "reload" });
        return this.#read(second, false, asset, onProgress);
      });
    } catch (error) {
      if (signal.aborted) throw failures.stalled(url);
      if (error instanceof failures.HostingError) throw error;
      throw (await refusal()) ?? failures.unreachable(url);
    } finally {
      clearInterval(timer);
      refusal();
    }
  }

  /** @param {Response} response @param {boolean} gzipped @param {Asset} asset @param {(bytes: number) => void} onProgress */
  async #read(response, gzipped, asset, onProgress) {
    const url = this.base + asset.file;
    if (!response.ok || !response.body) throw failures.missing(url, response.status);
    const body = gzipped
      ? response.body.pipeThrough(new DecompressionStream("gzip"))
      : response.body;
    const reader = body.getReader();
    const bytes = new Uint8Array(asset.size);
    let size = 0;
    for (;;) {
      const { done, value } = await reader
        .read()
        .catch(() => Promise.reject(failures.interrupted(url)));
      if (done) break;
      if (size + value.length > asset.size) {
        reader.cancel();
        throw failures.damaged(url, Infinity, asset.size);
      }
      bytes.set(value, size);
      size += value.length;
      this.#received += value.length;
      onProgress(size);
    }
    if (await isIntact(bytes.subarray(0, size), asset)) return bytes;
    const isPage = response.headers.get("Content-Type")?.includes("html");
    throw isPage ? failures.replacedByPage(url) : failures.damaged(url, size, asset.size);
  }

  /**
   * For an import that nobody saw coming: Python cannot wait for a promise there.
   * @param {Asset} asset @returns {Bytes}
   */
  getBlocking(asset) {
    const url = this.base + asset.file;
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.timeout = 4 * failures.STALL_SECONDS * 1000;
    try {
      request.send();
    } catch {
      throw failures.unreachable(url);
    }
    if (request.status !== 200) throw failures.missing(url, request.status);
    const bytes = new Uint8Array(request.response);
    if (bytes.length !== asset.size) throw failures.damaged(url, bytes.length, asset.size);
    return bytes;
  }
}
