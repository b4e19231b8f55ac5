import { html } from "lit-html";

/** A text of the catalog, with what is in `backticks` as code. @param {string} text */
export const prose = (text) =>
  text.split("`").map((part, place) => (place % 2 ? html`<code>${part}</code>` : part));
