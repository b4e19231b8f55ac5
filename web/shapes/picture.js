// A picture of an element, painted by the browser from a copy of it.

import { createContext, destroyContext, domToCanvas } from "modern-screenshot";
import { isInside, parentOf } from "../page/dom/tree.js";
import { embedFonts } from "./fonts.js";

/**
 * @typedef {object} Request
 * @property {DOMRect} area the part of the screen to take
 * @property {number} scale pixels for each CSS pixel
 * @property {DOMRect} [box] for an SVG: where to put it, if not where it is
 * @property {boolean} [isAlone] an inline element is laid out without its neighbours
 * @property {(copy: HTMLElement, original: Element) => void} [edit] changes each element's copy
 * @property {(copy: HTMLElement) => void} [withoutFonts] changes the whole, if a font is missing
 * @property {number} [patienceMs] for images
 */

// Further elements are left out, so that a huge one does not stall the page.
const MOST_COPIES = { html: 400, svg: 2000 };
// Reading styles is most of the cost. These change nothing in a still picture, or repeat others.
const UNSEEN =
  /^(--|animation|transition|scroll|overscroll|view-|anchor|position-|timeline|interest|math|ruby|offset|caret|cursor|pointer|touch|user-|will-|speak|app-|print|break-|orphans|widows|contain-intrinsic|content-visibility|corner-)|(^|-)(inline|block)(-|$)|-(start|end)-(start|end)-/;
/** @type {string[] | undefined} */
let properties;

/** @param {Element} element an inline one has its lines only among its neighbours */
function blockOf(element) {
  let block = element;
  while (/^(inline|contents)$/.test(getComputedStyle(block).display)) {
    if (block instanceof HTMLImageElement) break;
    block = parentOf(block) ?? document.body;
  }
  return block;
}

/**
 * Its size before transforms, and how much those of its ancestors enlarge it.
 * @type {(element: Element, box: DOMRect) => [width: number, height: number, zoom: number]}
 */
function layoutOf(element, box) {
  const { transform, rotate, scale } = getComputedStyle(element);
  const { offsetWidth: width, offsetHeight: height } = /** @type {HTMLElement} */ (element);
  if (!width || Math.hypot(box.width - width, box.height - height) < 1.5) {
    return [box.width, box.height, 1];
  }
  // offsetWidth is rounded, and a line that only just fits would wrap.
  const isPlain = [transform, rotate, scale].every((value) => value === "none");
  return [width + 0.5, height, isPlain ? box.width / width : 1];
}

/**
 * @param {Element} element
 * @param {Request} request
 * @returns {Promise<HTMLCanvasElement>} rejects with the reason if part of it cannot be painted
 */
export async function takePicture(element, request) {
  const { area, scale, edit, withoutFonts, patienceMs = 10_000 } = request;
  // The library gives an SVG back as it is, without the page's styles, unless it is a child.
  const isSvg = element instanceof SVGElement;
  const holder = request.isAlone ? element : blockOf(element);
  const root = isSvg ? (parentOf(element) ?? element) : holder;
  const box = request.box ?? (isSvg ? element : root).getBoundingClientRect();
  const [width, height, zoom] = isSvg ? [box.width, box.height, 1] : layoutOf(root, box);
  const [across, down] = [area.width, area.height].map((px) => Math.max(Math.round(px * scale), 1));
  properties ??= [...getComputedStyle(document.documentElement)].filter((p) => !UNSEEN.test(p));

  /** @type {Element[]} the originals of the copies that are being made, the innermost last */
  const open = [root];
  /** @type {Set<string>} */
  const families = new Set();
  let [room, failure] = [isSvg ? MOST_COPIES.svg : MOST_COPIES.html, ""];
  /** @type {import("modern-screenshot").Context} */
  const context = await createContext(root, {
    width,
    height,
    font: false,
    timeout: patienceMs,
    drawImageInterval: 30,
    includeStyleProperties: properties,
    features: { restoreScrollPosition: true, copyScrollbar: false },
    filter(node) {
      if (!(node instanceof Element)) return !isSvg || open.length > 1;
      if (node.hasAttribute("data-pyfield") || room <= 0) return false;
      if (isSvg && !isInside(node, element)) return false;
      // A box that is out of the picture keeps its size without its contents.
      const { top, bottom } = /** @type {Element} */ (open.at(-1)).getBoundingClientRect();
      const isOut = top > area.bottom + 200 || bottom < area.top - 200;
      if (isOut && !isSvg && bottom > top) return false;
      room--;
      return open.push(node) > 0;
    },
    onCloneEachNode(node) {
      if (node.nodeType !== Node.ELEMENT_NODE) return;
      const [copy, original] = [/** @type {HTMLElement} */ (node), open.pop()];
      if (!original || !copy.style) return;
      const { style } = copy;
      // That is how an element is hidden while particles stand in for it.
      if (style.filter.startsWith("opacity(")) style.filter = "none";
      if (original instanceof HTMLInputElement) copy.toggleAttribute("checked", original.checked);
      if (original instanceof HTMLOptionElement)
        copy.toggleAttribute("selected", original.selected);
      if (original instanceof HTMLTextAreaElement) copy.textContent = original.value;
      // A control that is given any border, even its own, loses the browser's look.
      if (original.matches("input, button, select") && /set$/.test(style.borderTopStyle)) {
        Object.assign(style, { border: "", borderRadius: "", background: "" });
      }
      if (!isInside(original, element)) return void style.setProperty("visibility", "hidden");
      const { visibility, fontFamily } = getComputedStyle(original);
      style.visibility = request.box ? "visible" : visibility;
      families.add(fontFamily);
      if (isSvg && original === element) {
        const size = { width: `${width}px`, height: `${height}px`, maxWidth: "none" };
        Object.assign(style, size, { display: "block", position: "static", margin: "0" });
        Object.assign(style, { transform: "none", translate: "none", opacity: "1" });
      }
      edit?.(copy, original);
    },
    // Its frame for default styles must not stay in the page while images are fetched.
    onCloneNode: () => context.sandbox?.remove(),
    async onCreateForeignObjectSvg(svg) {
      const frame = /** @type {SVGForeignObjectElement} */ (
        svg.querySelector(":scope > foreignObject")
      );
      const copy = /** @type {HTMLElement} */ (frame.firstElementChild);
      const placed = document.createElement("div");
      placed.lang = element.closest("[lang]")?.getAttribute("lang") ?? "";
      const [x, y] = [box.x + box.width / 2 - area.x, box.y + box.height / 2 - area.y];
      placed.style.cssText = `width: ${width}px; height: ${height}px; transform-origin: 0 0;
        transform: scale(${across / area.width}, ${down / area.height}) translate(${x}px, ${y}px)
        scale(${zoom}) translate(-50%, -50%)`;
      if (!isSvg) centre(copy, getComputedStyle(root));
      placed.append(...(isSvg ? copy.children : [copy]));
      frame.replaceChildren(placed);
      const { css, isWhole } = await embedFonts(families);
      svg.querySelector(":scope > style")?.append(css);
      if (!isWhole) withoutFonts?.(placed);
      svg.setAttribute("width", `${across}`);
      svg.setAttribute("height", `${down}`);
      svg.removeAttribute("viewBox");
      // Safari paints an image before what is embedded in it has loaded, so it is painted again.
      const isLate = css && navigator.vendor.includes("Apple");
      const drawImageCount = Math.min(context.drawImageCount + (isLate ? 2 : 0), 3);
      Object.assign(context, { width: across, height: down, drawImageCount });
    },
  });
  context.log.warn = (message, address) => {
    if (/fetch image|fetch css data|clone canvas/.test(message)) {
      failure = "an image in it cannot be read; one from another origin needs CORS headers";
    } else if (/image load|decode image/.test(message) && /^data:image\/svg/.test(address)) {
      failure = "its picture was refused; a Content-Security-Policy needs data: in img-src";
    }
  };
  try {
    const canvas = await domToCanvas(context);
    if (failure) throw new Error(failure);
    return canvas;
  } finally {
    destroyContext(context);
  }
}

/**
 * The copy turns as the original does, but about its middle, which is put in place for it.
 * @type {(copy: HTMLElement, original: CSSStyleDeclaration) => void}
 */
function centre({ style }, { transform }) {
  const { a, b, c, d } = new DOMMatrix(transform);
  if (transform !== "none") style.transform = `matrix(${[a, b, c, d, 0, 0]})`;
  Object.assign(style, { translate: "none", transformOrigin: "center", margin: "0", inset: "0" });
  Object.assign(style, { position: "relative", maxWidth: "none", maxHeight: "none" });
  if (/^(inline|table-)/.test(style.display)) {
    style.display = /^inline-(flex|grid|table)$/.exec(style.display)?.[1] ?? "block";
  }
}
