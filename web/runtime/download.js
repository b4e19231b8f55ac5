// Fetches the runtime's large files: checked, compressed on any host, and kept for the next visit.

import { gunzipSync } from "fflate";
import * as failures from "./failures.js";
import { gunzip, isGzipped } from "./gzip.js";
import { fileUrl } from "./locations.js";
import { Store } from "./store.js";

/** @typedef {import("pyfield:build").Asset} Asset */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** The length that a download with this start should reach. @param {Bytes} start @param {Asset} asset */
const fullLength = (start, asset) => (isGzipped(start) ? asset.gzipSize : asset.size);

/** @param {Bytes} bytes @param {Asset} asset */
async function isIntact(bytes, asset) {
  if (bytes.length !== asset.size) return false;
  if (!crypto.subtle) return true; // plain HTTP offers no digests
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") === asset.sha256;
}

/** @param {string} url @param {Bytes} received @param {Asset} asset @param {string | null} type */
function badContent(url, received, asset, type) {
  if (type?.includes("html") && !isGzipped(received)) return failures.replacedByPage(url);
  return failures.damaged(url, received.length, fullLength(received, asset));
}

export class Downloader {
  store = new Store();
  /** Counted over all files: on a slow line, one may wait for the others without having stalled. */
  #received = 0;

  /** @param {string} base the drop-in folder's URL */
  constructor(base) {
    this.base = base;
  }

  /**
   * @param {Asset} asset @param {(bytes: number) => void} [onProgress] counts unpacked bytes
   * @returns {Promise<Bytes>}
   */
  async get(asset, onProgress = () => {}) {
    let bytes = await this.store.read(asset);
    if (!bytes) {
      bytes = await this.#download(asset, onProgress);
      this.store.write(asset, bytes);
    }
    onProgress(asset.size);
    return bytes;
  }

  /** @param {Asset} asset @param {(bytes: number) => void} onProgress */
  async #download(asset, onProgress) {
    const url = fileUrl(this.base, asset.file);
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
    /** @param {RequestCache} cache */
    const attempt = async (cache) =>
      this.#read(url, await fetch(url, { signal, cache }), asset, onProgress);
    try {
      // The browser may have cached a bad file.
      return await attempt("default").catch(() => attempt("reload"));
    } catch (error) {
      if (signal.aborted) throw failures.stalled(url);
      if (error instanceof failures.HostingError) throw error;
      throw (await refusal()) ?? failures.unreachable(url);
    } finally {
      clearInterval(timer);
      refusal();
    }
  }

  /** @param {string} url @param {Response} response @param {Asset} asset @param {(bytes: number) => void} onProgress */
  async #read(url, response, asset, onProgress) {
    if (!response.ok || !response.body) throw failures.missing(url, response.status);
    const reader = response.body.getReader();
    const buffer = new Uint8Array(Math.max(asset.size, asset.gzipSize));
    let length = 0;
    for (;;) {
      const { done, value } = await reader
        .read()
        .catch(() => Promise.reject(failures.interrupted(url)));
      if (done) break;
      if (length + value.length > buffer.length) {
        reader.cancel();
        throw failures.damaged(url, Infinity, asset.size);
      }
      buffer.set(value, length);
      length += value.length;
      this.#received += value.length;
      const share = length / fullLength(buffer, asset);
      if (share < 1) onProgress(Math.floor(share * asset.size));
    }
    const received = buffer.subarray(0, length);
    const bytes = isGzipped(received)
      ? new Uint8Array(await gunzip(received).catch(() => new ArrayBuffer(0)))
      : received;
    if (await isIntact(bytes, asset)) return bytes;
    throw badContent(url, received, asset, response.headers.get("Content-Type"));
  }

  /**
   * For an import that nobody saw coming: Python cannot wait for a promise there.
   * @param {Asset} asset @returns {Bytes}
   */
  getBlocking(asset) {
    const url = fileUrl(this.base, asset.file);
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.responseType = "arraybuffer";
    request.timeout = 4 * failures.STALL_SECONDS * 1000;
    try {
      request.send();
    } catch {
      throw failures.unreachable(url);
    }
    // Some hosts send a whole file with 206.
    if (request.status !== 200 && request.status !== 206)
      throw failures.missing(url, request.status);
    const received = new Uint8Array(request.response);
    const bad = badContent(url, received, asset, request.getResponseHeader("Content-Type"));
    let bytes = received;
    try {
      if (isGzipped(received)) bytes = gunzipSync(received);
    } catch {
      throw bad;
    }
    if (bytes.length !== asset.size) throw bad;
    isIntact(bytes, asset).then((intact) => intact && this.store.write(asset, bytes));
    return bytes;
  }
}
