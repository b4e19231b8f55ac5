/**
 * A Python file, with a character for each byte. Python decodes it, as it alone knows the encodings
 * that a coding line can name.
 * @param {Response} response
 */
export async function bytesAsText(response) {
  const bytes = new Uint8Array(await response.arrayBuffer());
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}
