// What every canvas of ours has in common.

import { hideFromHydration } from "../dom/hydration.js";

const FADE_IN_MS = 900;
export const FOREMOST = "2147483647";

// A canvas marks what its parent needs, so that the author's element is never written to.
// A stacking context keeps the canvas above the parent's background and below its content.
const RULES = `
  :where(:has(> canvas[data-pyfield~="isolated"])) { isolation: isolate; }
  :where(:has(> canvas[data-pyfield~="anchored"])) { position: relative; }
  :where(:has(+ canvas[data-pyfield~="layered"])) { will-change: opacity; }
  canvas[data-pyfield]::backdrop { display: none !important; }
  @media print, (forced-colors: active) { canvas[data-pyfield] { display: none !important; } }
`;

/** @type {CSSStyleSheet | undefined} */
let sheet;
/** @type {WeakMap<HTMLCanvasElement, Record<string, string>>} */
const written = new WeakMap();

/** @param {Node} root */
export function adoptRules(root) {
  if (!(root instanceof Document || root instanceof ShadowRoot)) return;
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(RULES);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) {
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  }
}

export function createCanvas() {
  const canvas = document.createElement("canvas");
  canvas.dataset.pyfield = "";
  canvas.setAttribute("aria-hidden", "true");
  hideFromHydration(canvas);
  resetStyles(canvas);
  return canvas;
}

/** @param {HTMLCanvasElement} canvas */
export function resetStyles(canvas) {
  written.delete(canvas);
  canvas.style.cssText = "";
  setStyles(canvas, {
    all: "initial", // The author's rules for `canvas` or `.hero > *` are not meant for this one.
    display: "block",
    visibility: "inherit",
    "pointer-events": "none",
    "-webkit-user-select": "none",
    "user-select": "none",
  });
}

/**
 * Writes only what has changed, so that it can be called every frame.
 * @param {HTMLCanvasElement} canvas
 * @param {Record<string, string>} styles
 */
export function setStyles(canvas, styles) {
  const before = written.get(canvas) ?? {};
  for (const [name, value] of Object.entries(styles)) {
    if (before[name] !== value) canvas.style.setProperty(name, value);
  }
  written.set(canvas, Object.assign(before, styles));
}

/** @param {HTMLCanvasElement} canvas */
export function fadeIn(canvas) {
  canvas.animate({ opacity: [0, 1] }, { duration: FADE_IN_MS, easing: "ease" });
}

/** @param {HTMLCanvasElement} canvas */
export function removeCanvas(canvas) {
  for (const fade of canvas.getAnimations()) fade.cancel();
  canvas.remove();
}

/**
 * The `zoom` that undoes that of a parent and its ancestors, under which viewport units shrink.
 * @param {Element | null} parent
 */
export function unzoom(parent) {
  let zoom = 1;
  for (let node = parent; node; node = node.parentElement) {
    zoom *= Number(getComputedStyle(node).zoom) || 1;
  }
  return String(1 / zoom);
}

/**
 * A page that is restored from a copy of its nodes, as by Turbo or htmx, brings blank canvases.
 * @param {Element} parent
 */
export function removeCopiedCanvases(parent) {
  for (const canvas of parent.querySelectorAll(":scope > canvas[data-pyfield]")) {
    if (!written.has(/** @type {HTMLCanvasElement} */ (canvas))) canvas.remove();
  }
}
