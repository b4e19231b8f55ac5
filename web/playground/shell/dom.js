// Small services that every screen uses.

/**
 * The element that the page's own markup is known to hold.
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} selector @param {ParentNode} [within]
 */
export const find = (selector, within = document) =>
  /** @type {Kind} */ (within.querySelector(selector));

const TOAST_MS = 3200;
const toastBox = Object.assign(document.createElement("div"), {
  className: "toast",
  role: "status",
});
document.body.append(toastBox);
let toastTimer = 0;

/** Say briefly that something is done. @param {string} text */
export function toast(text) {
  toastBox.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => toastBox.replaceChildren(), TOAST_MS);
}

/** @param {string} text @param {string} what such as "Markup" @param {string} [advice] */
export async function copy(text, what, advice) {
  try {
    await navigator.clipboard.writeText(text);
    toast(advice ? `${what} copied. ${advice}` : `${what} copied`);
  } catch {
    toast("The browser refused the clipboard. Select the text and copy it.");
  }
}

/** @param {string} name @param {Blob} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
