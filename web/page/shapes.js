// Turns the SVG or image that a morph body names into a small mask.

import { attribute } from "./markup.js";
import { findNamed } from "./tree.js";

/** @typedef {NonNullable<import("./protocol.js").Update["shapes"]>} Masks */

const MASK_SIZE = 160;
const PAINT = ["fill", "fill-rule", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin"];
const LOOKS_LIKE_URL = /^(data:|blob:)|\/|\.(svg|png|jpe?g|gif|webp|avif)([?#]|$)/i;

/**
 * An inline SVG as an image of its own, with the paint that style sheets give it and no text.
 * @param {SVGSVGElement} svg
 */
function standalone(svg) {
  const copy = /** @type {SVGSVGElement} */ (svg.cloneNode(true));
  const copies = [copy, ...copy.querySelectorAll("*")];
  [svg, ...svg.querySelectorAll("*")].slice(0, 2000).forEach((original, index) => {
    const style = getComputedStyle(original);
    for (const name of PAINT) copies[index]?.setAttribute(name, style.getPropertyValue(name));
  });
  const sprites = copy.appendChild(document.createElementNS(svg.namespaceURI, "defs"));
  for (const use of svg.querySelectorAll("use")) {
    const symbol = findNamed(use.href.baseVal, svg);
    if (symbol && !svg.contains(symbol)) sprites.append(symbol.cloneNode(true));
  }
  for (const text of copy.querySelectorAll("text, foreignObject")) text.remove();
  for (const name of ["style", "hidden", "display"]) copy.removeAttribute(name);
  const box = svg.viewBox.baseVal?.width ? svg.viewBox.baseVal : svg.getBoundingClientRect();
  if (box.width) {
    copy.setAttribute("width", String(box.width));
    copy.setAttribute("height", String(box.height));
  }
  return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
}

/**
 * @param {Element} element
 * @returns {string | undefined} the URL of the picture that it is or holds
 */
function pictureIn(element) {
  const picture = element.matches("svg, img") ? element : element.querySelector("svg, img");
  if (picture instanceof SVGSVGElement) return standalone(picture);
  return picture instanceof HTMLImageElement ? picture.currentSrc || picture.src : undefined;
}

/**
 * @param {Element} element
 * @param {string} target a selector, an id or a URL; empty for the element's own picture
 */
function locate(element, target) {
  if (!target) return pictureIn(element);
  const named = findNamed(target, element);
  const url = named ? pictureIn(named) : LOOKS_LIKE_URL.test(target) && target;
  if (!url) throw new Error("it names no SVG or image on this page");
  return url;
}

/**
 * @param {string} url
 * @returns {Promise<[width: number, alpha: number[]]>}
 */
async function rasterize(url) {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous", src: url });
  await image.decode().catch(() => {
    throw new Error("the image did not load; one from another origin needs CORS headers");
  });
  const scale = MASK_SIZE / Math.max(image.naturalWidth, image.naturalHeight, 1);
  const width = Math.max(1, Math.round(image.naturalWidth * scale));
  const height = Math.max(1, Math.round(image.naturalHeight * scale));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
  context.drawImage(image, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);

  /** @param {(offset: number) => number} read */
  const mask = (read) => Array.from({ length: width * height }, (_, pixel) => read(pixel * 4));
  const at = (/** @type {number} */ offset) => data[offset] ?? 0;
  const alpha = mask((offset) => at(offset + 3));
  if (alpha.some((value) => value < 128)) return [width, alpha];
  // An opaque picture is a mark on a ground, and its corner shows the ground.
  const contrast = mask((offset) =>
    Math.max(...[0, 1, 2].map((c) => Math.abs(at(offset + c) - at(c)))),
  );
  return [
    width,
    contrast.some((value) => value > 48) ? contrast.map((v) => (v > 48 ? 255 : 0)) : alpha,
  ];
}

export class Shapes {
  /** @type {Map<number, { target: string }>} */
  #wanted = new Map();
  /** @type {Masks} */
  #ready = [];
  #site;

  /** @param {import("./site.js").Site} site */
  constructor(site) {
    this.#site = site;
  }

  /**
   * @param {number} id
   * @param {Element} element
   * @param {string | false} target false if the body needs no shape
   */
  async want(id, element, target) {
    if (target === false) return void this.#wanted.delete(id);
    // Python's copy may be cut short, and a data: URL is long.
    if (target) target = element.getAttribute(attribute("target"))?.trim() ?? "";
    if (this.#wanted.get(id)?.target === target) return;
    const request = { target };
    this.#wanted.set(id, request);
    try {
      const url = locate(element, target);
      const mask = url && (await rasterize(url));
      if (!mask || this.#wanted.get(id) !== request) return;
      this.#ready.push([id, ...mask]);
      this.#site.loop.wake();
    } catch (error) {
      const what = target
        ? `${attribute("target")}="${target.slice(0, 80)}"`
        : "the picture in this body";
      const reason = /** @type {Error} */ (error).message;
      this.#site.notices.warn(`${what}: ${reason}. The outline is used instead.`, element);
    }
  }

  take() {
    return this.#ready.length ? this.#ready.splice(0) : undefined;
  }

  reset() {
    this.#wanted.clear();
    this.#ready = [];
  }
}
