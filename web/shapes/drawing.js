// What an element shows, first as plain data that can be compared, then as pixels.

import { childrenOf } from "../page/dom/tree.js";
import { toRgba } from "../page/observe/colors.js";
import { readPixels } from "../paint/readback.js";
import { gradientBehind, readRun, writeRun } from "./lettering.js";
import { standalone, writeLetters } from "./svg.js";

/**
 * @import { Rect, Shape } from "../page/protocol.js"
 *
 * @typedef {object} Figure an image or an SVG
 * @property {string} url
 * @property {import("./svg.js").Letter[]} [letters]
 * @property {Rect} [box] absent if it is fitted into the body
 * @property {string} [fit] its object-fit
 * @property {number} [radius] that of its corners
 *
 * @typedef {object} Drawing boxes count from the corner of the element
 * @property {import("./lettering.js").Run[]} runs
 * @property {Figure[]} figures
 * @property {number[] | null} size that of the body, if all is drawn where it stands
 * @property {Node[]} originals what the particles can stand in for
 */

const MOST_NODES = 400;
const MOST_CHARACTERS = 600;
const MOST_PIXELS = 300_000;
const FITTED_SIDE = 400;
// Smaller or longer text cannot be read as dots, so it stays over them.
const LEGIBLE = { px: 20, characters: 160 };

/**
 * The texts and pictures that can be seen in an element.
 * @param {Element} element
 */
function contentsOf(element) {
  /** @type {[Text, Element][]} */
  const texts = [];
  /** @type {(SVGSVGElement | HTMLImageElement)[]} */
  const pictures = [];
  let [nodes, characters] = [MOST_NODES, 0];
  /** @param {Element} parent */
  const visit = (parent) => {
    if (parent instanceof SVGSVGElement || parent instanceof HTMLImageElement) {
      return void pictures.push(parent);
    }
    const { visibility, overflowX } = getComputedStyle(parent);
    // Text for screen readers sits in a box of one pixel.
    if (overflowX !== "visible" && parent.clientWidth === 1) return;
    for (const node of childrenOf(parent)) {
      if (nodes-- <= 0) return;
      if (node instanceof Element) visit(node);
      else if (node instanceof Text && node.data.trim() && visibility === "visible") {
        characters += node.data.replace(/\s/g, "").length;
        texts.push([node, parent]);
      }
    }
  };
  visit(element);
  return { texts: characters > MOST_CHARACTERS ? [] : texts, pictures, characters };
}

/** @type {(picture: SVGSVGElement | HTMLImageElement, box?: Rect) => Figure} */
function figureOf(picture, box) {
  if (picture instanceof SVGSVGElement) return { ...standalone(picture, Boolean(box)), box };
  const url = picture.currentSrc || picture.src;
  if (!box) return { url };
  const { objectFit: fit, borderTopLeftRadius: corner } = getComputedStyle(picture);
  const radius = parseFloat(corner) * (corner.includes("%") ? box[2] / 100 : 1);
  return { url, box, fit, radius: radius || 0 };
}

/**
 * Particles are behind an element, where its own background hides them.
 * @param {Element} element
 */
export function isOpaque(element) {
  const { backgroundColor, backgroundClip } = getComputedStyle(element);
  return (toRgba(backgroundColor)?.[3] ?? 0) > 0.5 && !backgroundClip.includes("text");
}

/**
 * A canvas writes level lines only.
 * @param {Element} element
 */
function isLevel(element) {
  const { writingMode, transform, rotate } = getComputedStyle(element);
  const { b, c } = new DOMMatrix(transform);
  return writingMode.startsWith("horizontal") && !b && !c && !parseFloat(rotate);
}

/**
 * @param {Element | string} source an element, or the URL of an image
 * @param {boolean} isBody whether it is the body itself
 * @returns {Drawing | null}
 */
export function describe(source, isBody) {
  const fitted = { runs: [], size: null, originals: [] };
  if (typeof source === "string") return { ...fitted, figures: [{ url: source }] };
  const outer = source.getBoundingClientRect();
  /** @param {number} value */
  const round = (value) => Math.round(value * 4 + 0.01) / 4;
  /** @type {(box: DOMRect) => Rect} */
  const measure = ({ x, y, width, height }) =>
    /** @type {Rect} */ ([x - outer.x, y - outer.y, width, height].map(round));
  const { texts, pictures, characters } = contentsOf(source);
  const written = (isBody && isOpaque(source) ? [] : texts)
    .filter(([, parent]) => isLevel(parent))
    .map(([node, parent]) => ({ node, parent, run: readRun(node, parent, measure) }))
    .filter(({ run }) => run.words.length);
  const shown = pictures.filter((picture) => picture.getBoundingClientRect().width > 0);
  const boxes = shown.map((picture) => measure(picture.getBoundingClientRect()));
  const hideable = isBody && !isOpaque(source) ? shown : [];

  // A lone picture that is small for its body is enlarged to fill it.
  const fills = boxes.some((box) => box[2] > outer.width / 2 || box[3] > outer.height / 2);
  if (!written.length && !(isBody && fills)) {
    const [first] = pictures;
    return first
      ? { ...fitted, figures: [figureOf(first)], originals: hideable.slice(0, 1) }
      : null;
  }
  const legible = written.filter(
    ({ parent }) =>
      isBody &&
      characters <= LEGIBLE.characters &&
      parseFloat(getComputedStyle(parent).fontSize) >= LEGIBLE.px &&
      !isOpaque(parent),
  );
  return {
    runs: written.map(({ run }) => run),
    figures: shown.map((picture, index) => figureOf(picture, boxes[index])),
    size: isBody ? [round(outer.width), round(outer.height)] : null,
    originals: [
      ...hideable,
      ...legible.map(({ node, parent }) => {
        const gradient = gradientBehind(parent);
        return gradient && source.contains(gradient) ? gradient : node;
      }),
    ],
  };
}

/** @param {string} url */
async function load(url) {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: url });
  await image.decode().catch(() => {
    throw new Error("the image did not load; one from another origin needs CORS headers");
  });
  return image;
}

/** @type {(context: CanvasRenderingContext2D, image: HTMLImageElement, box: Rect, figure: Figure) => void} */
function drawImage(context, image, [left, top, width, height], { fit = "fill", radius = 0 }) {
  const ratios = [width / image.naturalWidth, height / image.naturalHeight];
  const contain = Math.min(...ratios);
  const scale = {
    contain,
    cover: Math.max(...ratios),
    none: 1,
    "scale-down": Math.min(contain, 1),
  }[fit];
  const [across, down] = scale
    ? [image.naturalWidth * scale, image.naturalHeight * scale]
    : [width, height];
  context.save();
  context.beginPath();
  context.roundRect(left, top, width, height, radius);
  context.clip();
  context.imageSmoothingQuality = "high";
  context.drawImage(image, left + (width - across) / 2, top + (height - down) / 2, across, down);
  context.restore();
}

/**
 * @param {Drawing} drawing
 * @returns {Promise<Shape>}
 */
export async function compose({ runs, figures, size }) {
  const images = await Promise.all(figures.map(({ url }) => load(url)));
  const frames = figures.map(({ box }, index) => {
    const { naturalWidth, naturalHeight } = images[index];
    const scale = FITTED_SIDE / Math.max(naturalWidth, naturalHeight, 1);
    return box ?? /** @type {Rect} */ ([0, 0, naturalWidth * scale, naturalHeight * scale]);
  });
  // Italics and accents reach beyond a word's box.
  const words = runs.flatMap((run) => run.words.map(([, box]) => box));
  const padded = words.map(([x, y, w, h]) => [x - h / 5, y - h / 8, w + h / 2.5, h * 1.25]);
  const boxes = [...frames, ...padded];
  const [left, top] = [0, 1].map((axis) => Math.floor(Math.min(...boxes.map((b) => b[axis]))));
  const width = Math.max(...boxes.map((box) => box[0] + box[2] - left), 1);
  const height = Math.max(...boxes.map((box) => box[1] + box[3] - top), 1);
  const scale = Math.min(Math.sqrt(MOST_PIXELS / (width * height)), 2);

  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.scale(canvas.width / width, canvas.height / height);
  context.translate(-left, -top);
  for (const [index, figure] of figures.entries()) {
    drawImage(context, images[index], frames[index], figure);
    writeLetters(context, figure.letters ?? [], frames[index]);
  }
  for (const run of runs) writeRun(context, run);

  const { data } = readPixels(context);
  const [across = 0, down = 0] = size ?? [];
  return [
    canvas.width,
    await toBase64(data),
    across && down ? [left / across, top / down, width / across, height / down] : null,
    figures.length > 0 || runs.some(({ colors }) => colors.length),
  ];
}

/**
 * @param {Uint8ClampedArray<ArrayBuffer>} bytes
 * @returns {Promise<string>}
 */
function toBase64(bytes) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.readAsDataURL(new Blob([bytes]));
  });
}
