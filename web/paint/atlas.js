// Turns the `shape` option's entries into an atlas. It runs in the page, which has the fonts, the
// base URL and an SVG decoder. pyfield/render/atlas.py does the same with Pillow.
import OUTLINES from "../../pyfield/render/outlines.json" with { type: "json" };
import { outlineCell, pathCell } from "./outlines.js";
import { readPixels } from "./readback.js";
import { TEXTURE_SIDE } from "./textures.js";

/**
 * @import { Outline } from "./outlines.js"
 * @import { Atlas, Cell } from "./textures.js"
 */

const MOST_IMAGE_PIXELS = 4096 * 4096;
/** Starts the address of a shape from `shapeFromPath` or `shapeFromText`. */
const CONFETTI = "confetti:";
const PATIENCE_MS = 10_000;
/** Text is drawn at this size, which stands for two radii. */
const FONT_SIZE = 256;

/**
 * It never rejects: a shape that cannot be made gives one warning, and is painted as dots.
 * @param {readonly string[]} shapes as `read_shapes` gives them
 * @param {Element} element characters take its font
 * @param {(message: string) => void} warn
 * @returns {Promise<Atlas>} can be posted to a worker
 */
export async function makeAtlas(shapes, element, warn) {
  const distinct = [...new Set(shapes)];
  const cells = await Promise.all(
    distinct.map((shape) =>
      makeCell(shape, element).catch((/** @type {Error} */ error) => {
        const name = shape.length > 80 ? `${shape.slice(0, 77)}...` : shape;
        warn(`The shape ${name} is drawn as dots: ${error.message}.`);
        return null;
      }),
    ),
  );
  return shapes.map((shape) => cells[distinct.indexOf(shape)]);
}

/** @param {string} shape @param {Element} element @returns {Promise<Cell>} */
async function makeCell(shape, element) {
  const outlines = /** @type {Record<string, Outline>} */ (OUTLINES);
  if (Object.hasOwn(outlines, shape)) return outlineCell(outlines[shape]);
  const url = /^url\("(.*)"\)$/s.exec(shape)?.[1];
  if (url?.startsWith(CONFETTI)) {
    const { path, matrix, text, ...style } = JSON.parse(
      decodeURIComponent(url.slice(CONFETTI.length)),
    );
    return path
      ? pathCell(path, matrix)
      : textCell(String(text), element, { color: "#000", ...style });
  }
  return url ? imageCell(url) : textCell(shape.replace(/^"(.+)"$/s, "$1"), element);
}

/**
 * @param {number} halfWidth @param {number} halfHeight of what is drawn, around the origin
 * @param {(context: OffscreenCanvasRenderingContext2D) => void} draw
 */
function drawn(halfWidth, halfHeight, draw) {
  const context = newContext(TEXTURE_SIDE, TEXTURE_SIDE);
  const middle = TEXTURE_SIDE / 2;
  context.setTransform(middle / halfWidth, 0, 0, middle / halfHeight, middle, middle);
  draw(context);
  return readPixels(context);
}

/** @param {number} width @param {number} height */
function newContext(width, height) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
  context.imageSmoothingQuality = "high";
  return context;
}

/** @param {string} text @param {Element} element @param {{ color?: string, fontFamily?: string }} own */
async function textCell(text, element, own = {}) {
  const { fontStyle, fontWeight, fontFamily } = getComputedStyle(element);
  const font = `${fontStyle} ${fontWeight} ${FONT_SIZE}px ${own.fontFamily || fontFamily || "sans-serif"}`;
  // As in the page's own text, a web font that does not come gives way to the next one.
  await inTime(document.fonts.load(font, text)).catch(() => {});
  const box = Object.assign(newContext(1, 1), { font }).measureText(text);
  const [left, right] = [-box.actualBoundingBoxLeft, box.actualBoundingBoxRight];
  const [top, bottom] = [-box.actualBoundingBoxAscent, box.actualBoundingBoxDescent];
  const [halfWidth, halfHeight] = [(right - left) / 2 + 1, (bottom - top) / 2 + 1];
  const [black, white, colored] = ["#000", "#fff", ...(own.color ? [own.color] : [])].map(
    (fillStyle) =>
      drawn(halfWidth, halfHeight, (context) => {
        Object.assign(context, { font, fillStyle });
        context.fillText(text, -(left + right) / 2, -(top + bottom) / 2);
      }),
  );
  if (!black.data.some(Boolean)) throw new Error("no font here draws it");
  // Only the font knows whether a character is in colour. If so, it ignores the fill.
  const tinted = black.data.some((value, at) => white.data[at] - value > 200);
  // Emoji overflow their font size, and are brought back to it.
  const radius = tinted ? FONT_SIZE / 2 : halfHeight;
  const extent = [halfWidth / radius, halfHeight / radius];
  return { image: colored ?? black, extent, tinted: tinted && !colored };
}

/** @param {string} url */
async function imageCell(url) {
  const picture = new Image();
  const loading = new Promise((resolve, reject) => {
    const failure =
      "the image did not load; check its address, and its CORS headers if it is on another origin";
    picture.onload = resolve;
    picture.onerror = () => reject(new Error(failure));
  });
  Object.assign(picture, { crossOrigin: "anonymous", src: url });
  await inTime(loading);
  // An SVG need not have a size.
  const [width, height] = [picture.naturalWidth || 1, picture.naturalHeight || 1];
  if (width * height > MOST_IMAGE_PIXELS) {
    throw new Error(`the image has ${width} × ${height} pixels, and the limit is 4096 × 4096`);
  }
  // Off the main thread, where the browser can. Drawing decodes it otherwise.
  await picture.decode().catch(() => {});
  // An SVG keeps its proportions in any box, so it is stretched only once it is pixels.
  const extent = [width, height].map((side) => side / Math.max(width, height));
  const [across, down] = extent.map((share) => Math.ceil(2 * TEXTURE_SIDE * share));
  const copy = newContext(across, down);
  copy.drawImage(picture, 0, 0, across, down);
  const image = drawn(1, 1, (context) => context.drawImage(copy.canvas, -1, -1, 2, 2));
  return { image, extent, tinted: false };
}

/** @param {Promise<unknown>} work */
function inTime(work) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, PATIENCE_MS, new Error("it did not load in ten seconds"));
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
