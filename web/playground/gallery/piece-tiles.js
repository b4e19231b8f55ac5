// A tile for each of the large pieces. It is a picture, as each piece takes a machine to itself.

import { html } from "lit-html";
import pieces from "../million/index.json" with { type: "json" };

/** @param {(text: string) => boolean} [matches] */
export const pieceTiles = (matches = () => true) =>
  pieces
    .filter(({ title, description }) => matches(`GPU numpy ${title} ${description}`))
    .map(
      ({ name, title, description }) => html`<a class="tile card" href="million/${name}.html">
      <img src="million/${name}.webp" alt="" width="640" height="520">
      <h3>${title}</h3>
      <p>${description}</p>
    </a>`,
    );
