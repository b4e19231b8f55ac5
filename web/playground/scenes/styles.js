// The styles that a scene can count on, as text. The stage and the export use the same.

import page from "./page.css" with { type: "text" };
import pieces from "./pieces.css" with { type: "text" };

export const PIECE_STYLES = pieces;

/** @param {string} html */
export const isWholePage = (html) => /<(!doctype|html|head)[\s>]/i.test(html);

/**
 * A whole page looks as it was written. A fragment is shown on a page of ours, in one theme: it may
 * name colours that do not read in the other. @param {string} html @param {string} theme
 */
export const sceneStyles = (html, theme) =>
  isWholePage(html) ? pieces : `:root {\n  color-scheme: ${theme};\n}\n\n${page}\n${pieces}`;
