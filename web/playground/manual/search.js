// Search in the manual's sections, which the build lists in search.json.

import { html, nothing, render } from "lit-html";
import MiniSearch from "minisearch";
import { searchTerm } from "../shell/terms.js";

/** @typedef {{ id: string, page: string, heading: string, text: string }} Section `id` is its address */

const MOST_RESULTS = 12;
const LETTERS_BEFORE = 40;
const LETTERS_AFTER = 110;

/** @type {MiniSearch<Section>} */
const index = new MiniSearch({
  fields: ["page", "heading", "text"],
  storeFields: ["page", "heading", "text"],
  tokenize: (text) => text.split(/[^\p{L}\p{N}]+/u),
  processTerm: searchTerm,
  searchOptions: { boost: { heading: 4, page: 2 }, prefix: true, fuzzy: 0.15 },
});

export async function load() {
  const response = await fetch("search.json");
  if (!response.ok) throw new Error(`search.json is missing (HTTP ${response.status})`);
  index.addAll(await response.json());
}

/** @param {import("minisearch").SearchResult} result */
function resultView({ id, page, heading, text, terms: [term] }) {
  const at = Math.max(0, text.search(new RegExp(term.replace("or", "ou?r"), "i")));
  const from = text.lastIndexOf(" ", at - LETTERS_BEFORE) + 1;
  return html`<li><a href=${id}>
    <b>${page}${heading ? ` › ${heading}` : nothing}</b>
    <span>${from ? "… " : ""}${text.slice(from, at + LETTERS_AFTER)} …</span>
  </a></li>`;
}

/** @param {string} query @param {HTMLElement} box */
export function showResults(query, box) {
  const results = index.search(query).slice(0, MOST_RESULTS);
  const view = results.length
    ? html`<ul>${results.map(resultView)}</ul>`
    : html`<p class="quiet" role="status">Nothing matches "${query}".</p>`;
  render(query ? view : nothing, box);
}
