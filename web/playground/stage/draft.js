// The scene that the visitor last edited, kept in this browser.

import { isScene } from "../scenes/share-link.js";

/**
 * @import { Scene } from "../scenes/types.js"
 * @typedef {Scene & { ran: boolean }} Draft `ran`: the visitor has run this very Python to its end
 */

const KEY = "pyfield.draft";
const VERSION = 1;

/** @returns {Draft | null} throws if there is one that cannot be read */
export function loadDraft() {
  let text;
  try {
    text = localStorage.getItem(KEY);
  } catch {
    return null; // Storage is off, which the first edit will report.
  }
  if (text === null) return null;
  try {
    const { version, html, python, ran } = JSON.parse(text);
    const draft = { html, python, ran: ran === true };
    if (version === VERSION && isScene(draft)) return draft;
  } catch {
    // Told below, with the other drafts that cannot be read.
  }
  localStorage.setItem(`${KEY}.unread`, text);
  throw new Error(
    `Your draft is damaged, or from a newer playground. A copy is in localStorage as ${KEY}.unread.`,
  );
}

/** @param {Draft} draft @returns {boolean} whether the browser took it */
export function saveDraft(draft) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...draft }));
    return true;
  } catch {
    return false;
  }
}
