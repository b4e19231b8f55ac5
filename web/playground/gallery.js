// The gallery: shelves of live cards, made from the catalog.

import { catalog } from "playground:build";
import { html, render } from "lit-html";
import { repeat } from "lit-html/directives/repeat.js";
import { cardView } from "./gallery/card.js";
import {
  appearanceEntries,
  catalogEntries,
  exampleEntries,
  lawEntries,
} from "./gallery/entries.js";
import { find } from "./shell/dom.js";
import { showLoading } from "./shell/loading.js";
import { pageTiles } from "./shell/page-tiles.js";
import "./shell/theme.js";

const search = /** @type {HTMLInputElement} */ (find("#search"));
const entries = [
  ...catalogEntries(catalog),
  ...appearanceEntries(catalog),
  ...lawEntries(),
  ...exampleEntries(),
];

/** @param {string} title */
const anchorOf = (title) => title.toLowerCase().replaceAll(" ", "-");

/** @param {string} title @param {unknown} contents */
const shelf = (title, contents) =>
  html`<section id=${anchorOf(title)}><h2>${title}</h2>${contents}</section>`;

function show() {
  const terms = search.value
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const matching = entries.filter(({ name, summary, use, group }) =>
    terms.every((term) => `${name} ${summary} ${use ?? ""} ${group}`.toLowerCase().includes(term)),
  );
  const shelves = [...Map.groupBy(matching, ({ group }) => group)].map(([title, cards]) => ({
    title,
    count: cards.length,
    contents: html`<div class="cards">${repeat(cards, ({ name }) => name, cardView)}</div>`,
  }));
  if (!terms.length) {
    const tiles = pageTiles();
    shelves.push({
      title: "Finished pages",
      count: tiles.length,
      contents: html`<div class="tiles">${tiles}</div>`,
    });
  }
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

// The shelves are there before the page has loaded, so the browser restores its scroll position.
search.value = history.state?.search ?? "";
show();
search.addEventListener("input", () => {
  history.replaceState({ search: search.value }, "", location.pathname);
  show();
  if (find("#shelves").getBoundingClientRect().top < 0) scrollTo(0, 0);
});
showLoading(find("#loading"));
