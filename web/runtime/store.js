// Keeps the runtime's large files in Cache Storage, under their hashes, so that the folders of an
// origin share them. Sandboxed frames and plain HTTP have no Cache Storage, and rely on the HTTP cache.

/** @typedef {import("pyfield:build").Asset} Asset */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{ usedAt: number, files: string[] }} Visit what a folder needed, and when */

const NAME = "pyfield";
const FILES = `${origin}/pyfield/files/`;
const VISITS = `${origin}/pyfield/visits/`;
const WRITING_DELAY_MS = 400;
// Two apps on one origin may use two versions, and should not evict each other.
const MOST_FOLDERS = 2;
const KEPT_FOR_MS = 30 * 24 * 3600 * 1000;

/** @param {Asset} asset */
const keyOf = (asset) => FILES + asset.sha256;

/** Delete every file that none of the latest folders needs. @param {Cache} cache */
async function prune(cache) {
  const keys = (await cache.keys()).map(({ url }) => url);
  /** @type {(Visit & { key: string })[]} */
  const visits = await Promise.all(
    keys
      .filter((key) => key.startsWith(VISITS))
      .map(async (key) => ({ key, ...(await (await cache.match(key))?.json()) })),
  );
  const wanted = visits
    .filter(({ usedAt }) => Date.now() - usedAt < KEPT_FOR_MS)
    .sort((one, other) => other.usedAt - one.usedAt)
    .slice(0, MOST_FOLDERS)
    .flatMap(({ key, files }) => [key, ...files]);
  for (const key of keys) if (!wanted.includes(key)) await cache.delete(key);
  // Version 0.1.0 made a cache for each folder.
  for (const name of await caches.keys()) {
    if (name.startsWith(`${NAME} http`)) await caches.delete(name);
  }
}

export class Store {
  #cache = (async () => caches.open(NAME))().catch(() => undefined);
  /** @type {(value?: unknown) => void} */
  #allowWriting = () => {};
  /** Storing a file copies it, which the first frame should not wait for. */
  #writing = new Promise((resolve) => (this.#allowWriting = resolve));

  /** @param {Asset} asset @returns {Promise<Bytes | undefined>} */
  async read(asset) {
    const kept = await (await this.#cache)
      ?.match(keyOf(asset))
      .then((response) => response?.arrayBuffer())
      .catch(() => undefined);
    return kept?.byteLength === asset.size ? new Uint8Array(kept) : undefined;
  }

  /** @param {Asset} asset @param {Bytes} bytes */
  write(asset, bytes) {
    this.#writing
      .then(async () => (await this.#cache)?.put(keyOf(asset), new Response(bytes)))
      .catch(() => {}); // A full disk only costs the next visit.
  }

  /**
   * Soon, make room and store what has been downloaded.
   * @param {string} base the folder's URL @param {Asset[]} assets all of its large files
   */
  startWriting(base, assets) {
    const noteVisit = async () => {
      const cache = await this.#cache;
      if (!cache) return;
      const visit = JSON.stringify({ usedAt: Date.now(), files: assets.map(keyOf) });
      // On a full disk the note fails, and pruning is all the more needed.
      await cache.put(VISITS + encodeURIComponent(base), new Response(visit)).catch(() => {});
      await prune(cache);
    };
    setTimeout(() => noteVisit().then(this.#allowWriting, this.#allowWriting), WRITING_DELAY_MS);
  }
}
