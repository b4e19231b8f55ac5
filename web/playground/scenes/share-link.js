// A scene in a URL fragment: "#v1." and the base64url of its gzipped JSON.

import { gzipSync } from "fflate";

/** @import { Scene } from "./types.js" */

const VERSION = 1;
export const MOST_BYTES = 1_000_000;
const DAMAGED = "This link is damaged or cut short. Ask for it again.";
const TOO_LARGE = "This link holds more than 1 MB, which is the limit for a scene.";

/** @param {any} value @returns {value is Scene} */
export const isScene = (value) =>
  typeof value?.html === "string" && typeof value.python === "string";

/** @param {Scene} scene @returns {string} the address of the stage with this scene */
export function shareLink({ html, python }) {
  const json = new TextEncoder().encode(JSON.stringify({ html, python }));
  if (json.length > MOST_BYTES) {
    throw new Error("This scene is over 1 MB, which is the limit for a link. Export it instead.");
  }
  const binary = Array.from(gzipSync(json, { mtime: 0 }), (byte) => String.fromCharCode(byte));
  const text = btoa(binary.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`stage.html#v${VERSION}.${text}`, location.href).href;
}

/** Stops at the limit, however much a small link would unpack to. @param {string} text */
async function unpack(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error(TOO_LARGE);
      output.enqueue(chunk);
    },
  });
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  try {
    return await new Response(stream.pipeThrough(limit)).json();
  } catch (error) {
    if (size > MOST_BYTES) return TOO_LARGE;
    throw error;
  }
}

/** @param {string} fragment without its "#" @returns {Promise<Scene>} rejects with the cause */
export async function readLink(fragment) {
  // Mail wraps long links, and chat takes the punctuation after one for a part of it.
  const tidy = fragment
    .replace(/%(20|0A|0D|09)/gi, "")
    .replace(/([.,;:!?)\]'=]|%3E|%22){1,8}$/i, "");
  const [, version, text] = /^v(\d+)\.(.*)$/i.exec(tidy) ?? [];
  if (Number(version) > VERSION) {
    throw new Error(`This link is version ${version}, from a newer playground. Open it there.`);
  }
  const scene = Number(version) === VERSION ? await unpack(text).catch(() => null) : null;
  if (!isScene(scene)) throw new Error(scene === TOO_LARGE ? TOO_LARGE : DAMAGED);
  return { html: scene.html, python: scene.python };
}
