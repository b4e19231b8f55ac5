import { STALL_SECONDS } from "./failures.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

const GZIP_SIGNATURE = [0x1f, 0x8b, 0x08];

/**
 * A file is gzipped on disk, but one that was sent from its Brotli copy arrives unpacked. Only its
 * first bytes can tell, as Content-Encoding is not readable across origins.
 * @param {Bytes} bytes
 */
export const isGzipped = (bytes) => GZIP_SIGNATURE.every((byte, index) => bytes[index] === byte);

/** @param {Bytes} bytes */
export function gunzip(bytes) {
  const body = /** @type {ReadableStream<Bytes>} */ (new Response(bytes).body);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** A file of the program, whichever way it has arrived. @param {ArrayBuffer} file */
export const unpacked = async (file) =>
  isGzipped(new Uint8Array(file)) ? gunzip(new Uint8Array(file)) : file;

/** @param {string} url */
export async function fetchUnpacked(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(1000 * STALL_SECONDS) });
  return unpacked(await response.arrayBuffer());
}
