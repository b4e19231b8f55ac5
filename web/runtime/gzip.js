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
