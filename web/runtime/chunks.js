// What the build turns import() into inside a chunk. The loader has left its function behind.

import { fileUrl } from "./locations.js";

/** @param {import("pyfield:build").Script} chunk */
export const importChunk = (chunk) =>
  Reflect.get(globalThis, Symbol.for("pyfield.import"))(
    fileUrl(import.meta.url, chunk.file),
    chunk,
  );
