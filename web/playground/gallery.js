// The gallery: shelves of live cards, made from the catalog.

import { catalog } from "playground:build";
import { html, render } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { cardView } from "./gallery/card.js";
import {
  appearanceEntries,
  catalogEntries,
  effectEntries,
  exampleEntries,
  lawEntries,
} from "./gallery/entries.js";
import { pieceTiles } from "./gallery/piece-tiles.js";
import { find } from "./shell/dom.js";
import { showLoading } from "./shell/loading.js";
import { pageTiles } from "./shell/page-tiles.js";
import { searchTerm } from "./shell/terms.js";
import "./shell/theme.js";

const search = /** @type {HTMLInputElement} */ (find("#search"));
const entries = [
  ...catalogEntries(catalog),
  ...appearanceEntries(catalog),
  ...effectEntries(),
  ...lawEntries(),
  ...exampleEntries(),
];

/** @param {string} title */
const anchorOf = (title) => title.toLowerCase().replaceAll(" ", "-");

/** @param {string} title @param {unknown} contents */
const shelf = (title, contents) =>
  html`<section id=${anchorOf(title)}><h2>${title}</h2>${contents}</section>`;

function show() {
  const terms = searchTerm(search.value).match(/[^\s,]+/g) ?? [];
  /** @param {string} text */
  const matches = (text) => terms.every((term) => searchTerm(text).includes(term));
  const matching = entries.filter(
    ({ name, qualifier, summary, use, group, params = [], snippet, page, python }) => {
      // A script tag and a style sheet are the same on every card.
      const markup = page || python ? "" : snippet.replace(/<\/?(script|div)|src=\S+ defer/g, "");
      return matches(
        [name, qualifier, summary, use, group, markup, ...params.map(({ name }) => name)].join(" "),
      );
    },
  );
  const ofCards = [...Map.groupBy(matching, ({ group }) => group)].map(([title, cards]) => ({
    title,
    count: cards.length,
    contents: html`<div class="cards">${repeat(cards, ({ name }) => name, cardView)}</div>`,
  }));
  /** @param {string} title @param {typeof pageTiles} tilesOf */
  const tiled = (title, tilesOf) => {
    const tiles = tilesOf((text) => matches(`${title} ${text}`));
    return { title, count: tiles.length, contents: html`<div class="tiles">${tiles}</div>` };
  };
  const shelves = [
    tiled("A million particles", pieceTiles),
    ...ofCards,
    tiled("Finished pages", pageTiles),
  ].filter(({ count }) => count);
  render(
    repeat(
      shelves,
      ({ title }) => title,
      ({ title, contents }) => shelf(title, contents),
    ),
    find("#shelves"),
  );
  render(
    shelves.map(
      ({ title, count }) => html`<a href="#${anchorOf(title)}">${title}<span>${count}</span></a>`,
    ),
    find("#contents"),
  );
  find("#nothing").textContent = shelves.length ? "" : `Nothing matches "${search.value.trim()}".`;
}

function followAddress() {
  search.value = new URLSearchParams(location.search).get("q") ?? "";
  show();
}

// The shelves are there before the page has loaded, so the browser restores its scroll position.
followAddress();
addEventListener("popstate", followAddress);
search.addEventListener("input", () => {
  // In the address, a search outlasts a link to a section.
  const query = search.value && `?${new URLSearchParams({ q: search.value })}`;
  history.replaceState(null, "", location.pathname + query);
  show();
  if (find("#shelves").getBoundingClientRect().top < 0) scrollTo(0, 0);
});
showLoading(find("#loading"));
