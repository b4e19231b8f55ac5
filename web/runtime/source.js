/**
 * A user's file, with a character for each byte, or nothing if the server lacks it. Python decodes
 * it, as it alone knows the encodings that a coding line can name.
 *
 * The host of a single-page app answers with its page for a missing file: markup, labelled as HTML,
 * under a name that is no page's. The label alone would not do, as some hosts put it on everything.
 * `is_fallback` in pyfield/browser/siblings.py is the same rule.
 * @param {Response} response @param {string} name
 */
export async function readSource(response, name) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  const isHtml = response.headers.get("content-type")?.includes("html") && /^[^!-~]*</.test(text);
  if (response.ok && (!isHtml || /html?$/i.test(name))) return text;
}
