// Slow build steps are kept under a hash of their inputs, in a folder all checkouts share.

import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, utimes, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";

const userCache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
const folder = process.env.PYFIELD_CACHE || join(userCache, "pyfield");

/** @param {(string | Uint8Array)[]} parts */
export function sha256(...parts) {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex");
}

/**
 * @param {string} name
 * @param {(string | Uint8Array)[]} inputs everything the result depends on
 * @param {() => Promise<Uint8Array>} make
 */
export async function cached(name, inputs, make) {
  const path = join(folder, `${name}-${sha256(...inputs).slice(0, 24)}`);
  if (!existsSync(path)) {
    // Renaming is atomic, so an interrupted or concurrent build never sees half a result.
    const draft = `${path}.${randomUUID()}`;
    await mkdir(folder, { recursive: true });
    await writeFile(draft, await make());
    await rename(draft, path);
  }
  // steps.py removes the files that no build has used for a month.
  await utimes(path, new Date(), new Date());
  return readFile(path);
}
