// A card for each of the finished pages, with a live sketch of it.

import { html } from "lit-html";
import pages from "../pages/index.json" with { type: "json" };

const SKETCHES = new Map([
  [
    "landing.html",
    html`<b class="title"></b><i class="line"></i>
      <b class="call" data-body="attract" data-range="150"></b>`,
  ],
  [
    "board.html",
    html`<span class="column"><i></i><i></i><i></i></span><span class="column"><i></i><i></i></span>
      <span class="column" data-body="attract sink" data-range="200" data-absorb="14" data-max="90"></span>`,
  ],
  [
    "article.html",
    html`<b class="title" data-body="wall"></b>
      <i class="line" data-body="fall" data-strength="0.03"></i><i class="line"></i><i class="line"></i>`,
  ],
  ["shop.html", html`<b class="title"></b><b class="call" data-body="trace" data-speed="1"></b>`],
  [
    "story.html",
    html`<b class="title" data-body="morph" data-target="bars" data-range="0"
      style="height: 5rem; background: none"></b>`,
  ],
  ["explainer.html", html`<b class="sun" data-body="tether swirl" data-range="110"></b>`],
]);

/** @param {(text: string) => boolean} [matches] */
export const pageTiles = (matches = () => true) =>
  pages
    .filter(({ file, title, description }) => matches(`${file} ${title} ${description}`))
    .map(
      ({ file, title, description }) => html`<a class="tile card" href="pages/${file}">
      <div class="picture sketch" data-field data-count="320">${SKETCHES.get(file)}</div>
      <h3>${title}</h3>
      <p>${description}</p>
    </a>`,
    );
