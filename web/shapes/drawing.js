// The pixels that a morph body forms.

import { readPixels } from "../paint/readback.js";
import { boxOf, hasInk, hidesDots } from "./contents.js";
import { toDataUrl } from "./fonts.js";
import { writeWords } from "./lettering.js";

/**
 * @import { Rect, Shape } from "../page/protocol.js"
 * @import { Contents } from "./contents.js"
 * @import { Request } from "./picture.js"
 */

const MOST_PIXELS = 300_000;
// Words are painted with room around them, which is then cut off.
const MOST_PIXELS_UNCUT = 1_200_000;
const FITTED_SIDE = 400;

/** @type {(element: Element, request: Request) => Promise<HTMLCanvasElement>} */
const takePicture = async (element, request) =>
  (await import("./picture.js")).takePicture(element, request);

/** @type {(width: number, height: number) => CanvasRenderingContext2D} */
function newCanvas(width, height) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [width, height].map((px) => Math.max(Math.round(px), 1));
  const context = canvas.getContext("2d", { willReadFrequently: true });
  return Object.assign(/** @type {CanvasRenderingContext2D} */ (context), {
    imageSmoothingQuality: "high",
  });
}

/** @type {(area: { width: number, height: number }, most: number) => number} */
const scaleFor = ({ width, height }, most) => Math.min(Math.sqrt(most / (width * height)), 2);

/** @type {(bytes: BufferSource) => Promise<string>} */
export const toBase64 = async (bytes) => (await toDataUrl(new Blob([bytes]))).split(",")[1];

/** @type {(area: DOMRect, box: DOMRect) => Rect} */
export const sharesOf = (area, { x, y, width, height }) => [
  (area.x - x) / width,
  (area.y - y) / height,
  area.width / width,
  area.height / height,
];

/** @type {(context: CanvasRenderingContext2D, within: Rect | null, colored?: boolean) => Promise<Shape>} */
const toShape = async (context, within, colored = true) => [
  context.canvas.width,
  await toBase64(readPixels(context).data),
  within,
  colored,
];

/** @param {DOMRect[]} boxes */
export function around(boxes) {
  const [x, y] = [Math.min(...boxes.map((b) => b.left)), Math.min(...boxes.map((b) => b.top))];
  const right = Math.max(...boxes.map((box) => box.right));
  return new DOMRect(x, y, right - x, Math.max(...boxes.map((box) => box.bottom)) - y);
}

/** @param {string} url */
async function load(url) {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: url });
  await image.decode().catch(() => {
    throw new Error("the image did not load; one from another origin needs CORS headers");
  });
  return image;
}

/**
 * An image or an SVG that is fitted into the body.
 * @param {string | HTMLImageElement | SVGSVGElement} source
 */
export async function fitted(source) {
  /** @type {(width: number, height: number) => DOMRect} */
  const fit = (width, height) => {
    const scale = FITTED_SIDE / Math.max(width, height, 1);
    return new DOMRect(0, 0, width * scale || FITTED_SIDE, height * scale || FITTED_SIDE);
  };
  /** @type {HTMLImageElement | HTMLCanvasElement} */
  let picture;
  if (source instanceof SVGSVGElement) {
    const { baseVal: view } = source.viewBox;
    const size = view?.width ? view : boxOf(source);
    const box = view?.width
      ? fit(size.width, size.height)
      : new DOMRect(0, 0, size.width, size.height);
    const scale = FITTED_SIDE / Math.max(box.width, box.height, 1);
    picture = await takePicture(source, { area: box, box, scale });
  } else {
    picture = await load(typeof source === "string" ? source : source.currentSrc || source.src);
  }
  const { width, height } = fit(picture.width, picture.height);
  const scale = picture instanceof Image ? scaleFor({ width, height }, MOST_PIXELS) : 1;
  const context = newCanvas(width * scale, height * scale);
  context.drawImage(picture, 0, 0, context.canvas.width, context.canvas.height);
  return toShape(context, null);
}

/** Only words and pictures are formed. Boxes stay painted as they are. @type {NonNullable<Request["edit"]>} */
function keepInk({ style }, original) {
  if (!(original instanceof HTMLElement)) return;
  if (!getComputedStyle(original).backgroundClip.includes("text")) style.background = "none";
  Object.assign(style, { borderColor: "transparent", outline: "none", boxShadow: "none" });
  Object.assign(style, { textShadow: "none", opacity: "1" });
  if (!hasInk(original)) style.webkitTextFillColor = "gray";
}

/**
 * Other words in an element's place. Where its box only fits its own, they reach beyond that.
 * @type {(copy: HTMLElement, element: Element, words: string) => void}
 */
function reword(copy, element, words) {
  const { display, textAlign } = getComputedStyle(element);
  const line = Object.assign(document.createElement("span"), { textContent: words });
  copy.replaceChildren(line);
  if (!display.startsWith("inline")) return;
  const justifyContent = display !== "inline" && textAlign === "center" ? "center" : "start";
  Object.assign(copy.style, { display: "flex", alignItems: "center", justifyContent });
  line.style.cssText = "flex: none; white-space: nowrap; background: inherit";
}

/** The part of a picture that is not blank, in its pixels. @param {CanvasRenderingContext2D} context */
function inkOf(context) {
  const { data, width, height } = readPixels(context);
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let y = 0, at = 3; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      if (data[at] < 8) continue;
      left = Math.min(left, x);
      right = Math.max(right, x);
      top = Math.min(top, y);
      bottom = y;
    }
  }
  return right < left ? null : new DOMRect(left - 3, top - 3, right - left + 7, bottom - top + 7);
}

/**
 * An element's words and pictures, as the browser paints them.
 * @param {Element} element
 * @param {Contents} contents
 * @param {boolean} isBody it is formed where it stands, and not fitted into another element
 * @param {string} [words] in place of its own
 * @returns {Promise<Shape | null>}
 */
export async function painted(element, contents, isBody, words) {
  const box = boxOf(element);
  const { pictures } = contents;
  const texts = isBody && hidesDots(element) ? [] : contents.texts;
  const boxes = pictures.map(boxOf).filter(({ width }) => width > 0);
  const hasWords = texts.length > 0 || words !== undefined;
  // A lone picture that is small for its body is enlarged to fill it.
  const fills = boxes.some(({ width, height }) => width > box.width / 2 || height > box.height / 2);
  if (!hasWords && !(isBody && fills)) return pictures.length ? fitted(pictures[0]) : null;

  // Italics and accents reach beyond the box.
  const em = parseFloat(getComputedStyle(element).fontSize);
  const [wider, higher] =
    words === undefined ? [em / 2, em / 2] : [(em * words.length) / 2, 2 * em];
  const all = around([box, ...boxes, ...texts.map(([node]) => boxOf(node))]);
  const area = hasWords
    ? new DOMRect(all.x - wider, all.y - higher, all.width + 2 * wider, all.height + 2 * higher)
    : around(boxes);
  const scale = scaleFor(area, hasWords ? MOST_PIXELS_UNCUT : MOST_PIXELS);
  const whole = newCanvas(area.width * scale, area.height * scale);
  let lacksLetters = false;
  /** @type {Request} */
  const request = {
    area,
    scale,
    isAlone: words !== undefined,
    edit(copy, original) {
      keepInk(copy, original);
      if (original === element && words !== undefined) reword(copy, element, words);
    },
    withoutFonts(copy) {
      lacksLetters = words === undefined;
      const holders = lacksLetters ? copy.querySelectorAll("*") : [];
      for (const { style, localName } of /** @type {Iterable<HTMLElement>} */ (holders)) {
        if (/^(text|tspan)$/.test(localName)) style.visibility = "hidden";
        else if (style)
          Object.assign(style, { webkitTextFillColor: "transparent", background: "none" });
      }
    },
  };
  try {
    whole.drawImage(await takePicture(element, request), 0, 0);
  } catch (error) {
    if (words !== undefined || boxes.length > Number(element instanceof Image)) throw error;
    if (element instanceof HTMLImageElement) return fitted(element);
    lacksLetters = true;
  }
  if (lacksLetters) {
    // The page may have scrolled meanwhile.
    const now = boxOf(element);
    whole.setTransform(scale, 0, 0, scale, 0, 0);
    whole.translate(box.x - now.x - area.x, box.y - now.y - area.y);
    for (const [node, parent] of texts) writeWords(whole, node, parent);
    for (const parent of pictures.flatMap((each) => [...each.querySelectorAll("text, tspan")])) {
      for (const node of parent.childNodes)
        if (node instanceof Text) writeWords(whole, node, parent);
    }
  }
  if (!hasWords) return toShape(whole, sharesOf(area, box));

  const ink = inkOf(whole);
  if (!ink) return null;
  const shrink = Math.min(scaleFor(ink, MOST_PIXELS), 1);
  const cut = newCanvas(ink.width * shrink, ink.height * shrink);
  const { width, height } = cut.canvas;
  cut.drawImage(whole.canvas, ink.x, ink.y, ink.width, ink.height, 0, 0, width, height);
  const [x, y] = [area.x + ink.x / scale, area.y + ink.y / scale];
  const within = sharesOf(new DOMRect(x, y, ink.width / scale, ink.height / scale), box);
  const inks = words === undefined ? texts.map(([, parent]) => parent) : [element];
  return toShape(cut, isBody ? within : null, boxes.length > 0 || inks.some(hasInk));
}
