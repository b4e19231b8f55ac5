// A pack is many files in one: the length of a JSON index, the index, then the contents. It is
// left uncompressed, so that the host's brotli or gzip sees all of it at once.

/** @typedef {Map<string, Uint8Array>} Files */

/** @param {Files} files @returns {Promise<Uint8Array>} */
export async function pack(files) {
  const sizes = [...files].map(([path, bytes]) => [path, bytes.length]);
  const index = new TextEncoder().encode(JSON.stringify(sizes));
  const parts = [Uint32Array.of(index.length), index, ...files.values()];
  return new Uint8Array(await new Blob(/** @type {BlobPart[]} */ (parts)).arrayBuffer());
}

/** @param {Uint8Array} bytes @returns {Files} */
export function unpack(bytes) {
  let end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const files = new Map();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)))) {
    files.set(path, bytes.subarray(end, end + size));
    end += size;
  }
  return files;
}

/** Write files into Pyodide's file system. @param {any} fileSystem @param {Files} files */
export function install(fileSystem, files) {
  const folders = new Set([...files.keys()].map((path) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) fileSystem.mkdirTree(folder);
  for (const [path, bytes] of files) fileSystem.writeFile(path, bytes, { canOwn: true });
}
